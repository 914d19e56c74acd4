import { execFile, execFileSync } from "node:child_process";
import { promisify } from "node:util";
import { errorCode, SageError } from "./errors.ts";

/** A user's hooks and line-ending settings must not change what sage reads from a repository. */
const SETTINGS = ["-c", "core.hooksPath=/dev/null", "-c", "core.autocrlf=false", "-c", "core.quotePath=false"];
const OPTIONS = { encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" } as const;

/** Runs Git in a folder, and gives what it prints. */
export async function git(folder: string, args: string[], signal?: AbortSignal): Promise<string> {
  const running = promisify(execFile)("git", [...SETTINGS, "-C", folder, ...args], { ...OPTIONS, signal });
  return (await running.catch((error) => fail(args, error))).stdout;
}

export function gitSync(folder: string, args: string[]): string {
  try {
    return execFileSync("git", [...SETTINGS, "-C", folder, ...args], OPTIONS);
  } catch (error) {
    return fail(args, error);
  }
}

function fail([command]: string[], error: unknown): never {
  if (errorCode(error) === "ENOENT") throw new SageError("git is not on the PATH; install it");
  throw new SageError(`git ${command}: ${(error as { stderr?: string }).stderr?.trim().split("\n")[0] || "failed"}`);
}
