import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { errorCode, SageError } from "../io/errors.ts";
import { withScratch } from "../sandbox/cleanup.ts";
import { type Completion, NO_USAGE, type Prompt } from "./model.ts";
import { RECIPES } from "./recipes.ts";
import type { ModelSettings } from "./settings.ts";

const LIMITS = { timeout: 15 * 60_000, killSignal: "SIGKILL", maxBuffer: 64 << 20 } as const;

/** Runs a judge's program once, in an empty folder. It inherits the environment, and so finds its own login. */
export function askProgram(prompt: Prompt, settings: ModelSettings): Promise<Completion> {
  const recipe = RECIPES[settings.vendor as keyof typeof RECIPES];
  return withScratch(tmpdir(), undefined, async (scratch) => {
    const cwd = join(scratch, "empty");
    mkdirSync(cwd);
    const file = (name: string, text: string): string => {
      writeFileSync(join(scratch, name), text);
      return join(scratch, name);
    };
    const { args, input } = recipe.call(prompt, settings, file);
    const [program = "", ...first] = settings.command ?? [recipe.program];
    const { error, stdout, stderr } = await new Promise<{ error: Error | null; stdout: string; stderr: string }>(
      (done) => {
        const options = { cwd, env: { ...process.env, PWD: cwd }, ...LIMITS };
        const child = execFile(program, [...first, ...args], options, (error, stdout, stderr) =>
          done({ error, stdout, stderr }),
        );
        // A program that fails early never reads its input, and its status then tells why.
        child.stdin?.on("error", () => {}).end(input);
      },
    );
    if (["ENOENT", "EACCES"].includes(errorCode(error) ?? ""))
      throw new SageError(`${program} cannot be run; install it, or give its path as the judge's "command"`);
    const read = recipe.read(stdout, stderr);
    if (!("fault" in read) && (!error || read.stop !== "complete")) return { model: null, usage: NO_USAGE, ...read };
    const { code, killed } = (error ?? { code: 0 }) as { code?: number; killed?: boolean };
    const said = ("fault" in read && read.fault) || stderr.trim().split("\n").at(-1) || "it gave no answer";
    throw new Error(`${program} ${killed ? "was stopped at its limit" : `ended with status ${code}`}: ${said}`);
  });
}
