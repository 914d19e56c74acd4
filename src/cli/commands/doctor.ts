import { existsSync } from "node:fs";
import type { Command } from "commander";
import { openConfig } from "../../models/settings.ts";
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

/** Each judge, with the variables and the program of which one shows that it is set up. No login is read. */
const JUDGES: [name: string, variables: string[], program?: string][] = [
  ["anthropic", ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"]],
  ["openai", ["OPENAI_API_KEY", "OPENAI_BASE_URL"]],
  ["bedrock", ["AWS_BEARER_TOKEN_BEDROCK", "AWS_PROFILE", "AWS_ACCESS_KEY_ID"]],
  ["vertex", ["CLOUD_ML_REGION"]],
  ["llm", [], "llm"],
  ["claude-code", [], "claude"],
  ["codex", [], "codex"],
];

export function define(command: Command): void {
  command.addHelpText("after", examples("sage doctor", "sage doctor --json")).action(async () => {
    const { store, json } = command.optsWithGlobals<CommonOptions>();
    const sandboxes = await Promise.all(SANDBOX_KINDS.map((kind) => checkSandbox(kind, store)));
    const node = { name: "node", available: true, detail: process.versions.node, use: "sage itself", remedy: null };
    const checks = [node, ...sandboxes, ...PROGRAMS.map(checkProgram), ...(await checkJudges())];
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

async function checkJudges(): Promise<Check[]> {
  const check = (name: string, variables: string[], program?: string): Check => {
    if (program) return { ...checkProgram([[program], "--judge"]), name };
    const set = variables.find((variable) => process.env[variable]);
    const detail = set ? `${set} is set` : `${variables[0]} is not set`;
    return { name, available: Boolean(set), detail, use: "--judge", remedy: set ? null : `set ${variables[0]}` };
  };
  const ready = (name: string, detail: string): Check => ({
    name,
    available: true,
    detail,
    use: "--judge",
    remedy: null,
  });
  const named = Object.entries((await openConfig(undefined)).judges ?? {}).map(([name, judge]) => {
    const [, variables = [], usual] = JUDGES.find(([vendor]) => judge.model.startsWith(`${vendor}:`)) ?? [];
    const program = judge.command?.[0] ?? usual;
    if (judge.apiKeyEnv) return check(name, [judge.apiKeyEnv]);
    if (program?.includes("/")) return { ...ready(name, program), available: existsSync(program) };
    return judge.baseUrl || !(program || variables[0]) ? ready(name, judge.model) : check(name, variables, program);
  });
  return [
    ready("rules", "built in"),
    ...JUDGES.map(([vendor, ...signs]) => check(`${vendor}:MODEL`, ...signs)),
    ...named,
  ];
}

function checkProgram([names, use]: (typeof PROGRAMS)[number]): Check {
  const [name = ""] = names;
  const path = names.map(findProgram).find(Boolean);
  if (path) return { name, available: true, detail: path, use, remedy: null };
  return { name, available: false, detail: "not on the PATH", use, remedy: `install ${name}` };
}
