import type { Command } from "commander";
import { table } from "../../report/terminal.ts";
import { cacheIn } from "../../sandbox/builds.ts";
import { findProgram } from "../../sandbox/host-view.ts";
import { probeSandbox, REMEDIES } from "../../sandbox/open.ts";
import { SANDBOX_KINDS, type SandboxKind } from "../../sandbox/sandbox.ts";
import { type CommonOptions, examples } from "../options.ts";
import { print, printJson, screen } from "../output.ts";

interface Check {
  name: string;
  available: boolean;
  /** A version or a path, or what is wrong. */
  detail: string;
  use: string;
  remedy: string | null;
}

const PROGRAMS: [names: string[], use: string][] = [
  [["git"], "task from-commit, Vul4Py"],
  [["python3"], "Python tests in bubblewrap"],
  [["go"], "Go tests in bubblewrap"],
  [["micromamba", "mamba", "conda"], "pinned Pythons in bubblewrap"],
];

export function define(command: Command): void {
  command.addHelpText("after", examples("sage doctor", "sage doctor --json")).action(async () => {
    const { store, json } = command.optsWithGlobals<CommonOptions>();
    const sandboxes = await Promise.all(SANDBOX_KINDS.map((kind) => checkSandbox(kind, store)));
    const node = { name: "node", available: true, detail: process.versions.node, use: "sage itself", remedy: null };
    const checks = [node, ...sandboxes, ...PROGRAMS.map(checkProgram)];
    if (json) return checks.forEach(printJson);
    const rows = checks.map(({ name, available, use, detail }) => [name, available ? "yes" : "no", use, detail]);
    print([
      ...table(screen, ["", "here", "for", ""], rows),
      "",
      sandboxes.some(({ available }) => available)
        ? "sage can run tests here."
        : "There is no sandbox, so sage will run no tests or agents. Everything else works.",
      ...sandboxes.flatMap(({ name, remedy }) => (remedy ? [`For ${name}: ${remedy}.`] : [])),
    ]);
  });
}

async function checkSandbox(kind: SandboxKind, store: string): Promise<Check> {
  const probe = await probeSandbox(kind, { cache: cacheIn(store) });
  const use = kind === "docker" ? "tests in an image, PatchEval" : "tests with no daemon";
  return "sandbox" in probe
    ? { name: kind, available: true, detail: probe.sandbox.version, use, remedy: null }
    : { name: kind, available: false, detail: probe.fault, use, remedy: REMEDIES[kind] };
}

function checkProgram([names, use]: (typeof PROGRAMS)[number]): Check {
  const [name = ""] = names;
  const path = names.map(findProgram).find(Boolean);
  if (path) return { name, available: true, detail: path, use, remedy: null };
  return { name, available: false, detail: "not on the PATH", use, remedy: `install ${name}` };
}
