import { posix } from "node:path";
import { test } from "./conditions.ts";
import { cd, copyOrMove, find, mkdir, rm, touch, xargs } from "./file-tools.ts";
import { noteRewriter } from "./formatters.ts";
import { git } from "./git.ts";
import { CannotFollow } from "./limits.ts";
import { applyPatch, patch } from "./patch-tools.ts";
import { perl } from "./perl.ts";
import { isKnown, UNKNOWN } from "./placeholders.ts";
import { DONE, errorLine, FAILED, type Invocation, type Program, readOptions, UNKNOWN_RESULT } from "./program.ts";
import { python } from "./python/python.ts";
import { onlyReads } from "./readers.ts";
import type { Result } from "./result.ts";
import { sed } from "./sed/sed.ts";
import { cat, cut, echo, grep, headOrTail, printf, seq, tee, wc } from "./text-tools.ts";
import { viewOf } from "./views.ts";

const declare: Program = ({ args, host }) => {
  for (const [, name = "", value = ""] of args.map((arg) => /^(\w+)=(.*)$/s.exec(arg) ?? []))
    if (name) host.scope.variables.set(name, value);
  return DONE;
};

const read: Program = ({ args, input, host }) => {
  const names = readOptions(args).operands;
  const line = input();
  for (const name of names)
    host.scope.variables.set(
      name,
      names.length === 1 && line !== null && !/^[ \t]|[ \t]\n|\\/.test(line) ? line.replace(/\n$/, "") : UNKNOWN,
    );
  return { out: "", status: line === null ? undefined : Number(!line.endsWith("\n")) };
};

const shell: Program = ({ name, args, input, host }) => {
  const first = args.findIndex((arg) => !arg.startsWith("-"));
  const words = first < 0 ? [] : args.slice(first);
  const isInline = args.slice(0, first).some((arg) => /^-\w*c/.test(arg));
  const source = isInline ? words.shift() : words[0] ? host.disk.readWritten(host.resolve(words[0])) : input();
  if (typeof source === "string" && isKnown(source))
    return host.runScript(source, words, words.length > 0 || isInline ? input() : null);
  return name === "source" || name === "." ? DONE : UNKNOWN_RESULT;
};

/** Runs the command that follows its own options. */
const wrapper: Program = (invocation) => {
  const first = invocation.args.findIndex((arg) => !/^(-|\w+=|\d+[smh]?$|run$)/.test(arg));
  const [name, ...args] = first < 0 ? [] : invocation.args.slice(first);
  const isWrapping = !/^(uv|poetry|pipenv)$/.test(invocation.name) || invocation.args[0] === "run";
  return name && isWrapping && invocation.args[0] !== "-v" ? runProgram({ ...invocation, name, args }) : UNKNOWN_RESULT;
};

const printing =
  (text: (invocation: Invocation) => string): Program =>
  (invocation) => ({ out: `${text(invocation)}\n`, status: 0 });

const NAMES: [string, Program][] = [
  ["cd pushd popd", cd],
  ["cp mv", copyOrMove],
  ["head tail", headOrTail],
  ["egrep", grep],
  ["test [", test],
  ["apply_patch applypatch", applyPatch],
  ["export local declare readonly", declare],
  ["bash sh zsh dash source .", shell],
  ["sudo env timeout nohup command exec time npx uv poetry pipenv", wrapper],
  ["true : set unset chmod chown sleep conda sync", () => DONE],
  ["false", () => ({ out: "", status: 1 })],
  ["ls", (invocation) => (errorLine(invocation) ? FAILED : { out: null, status: 0 })],
  ["pwd", printing(({ host }) => host.scope.cwd)],
  ["dirname", printing(({ args }) => posix.dirname(args[0] ?? ""))],
  ["basename", printing(({ args }) => posix.basename(args[0] ?? "", args[1]))],
  ["mktemp", printing(({ host }) => `/tmp/tmp.${host.disk.workspace.timeline.tick()}`)],
  ...Object.entries({ cat, cut, echo, grep, perl, printf, sed, seq, tee, wc }),
  ...Object.entries({ find, git, mkdir, patch, python, read, rm, touch, xargs }),
];
const PROGRAMS = new Map(NAMES.flatMap(([names, program]) => names.split(" ").map((name) => [name, program] as const)));

/** Handles a program that is not followed. It may still be a script that the run wrote, or a formatter. */
function other(invocation: Invocation, given: string): Result {
  const { host, args } = invocation;
  const script = given.includes("/") ? host.disk.readWritten(host.resolve(given)) : null;
  if (script)
    return runProgram({ ...invocation, name: /^#!.*python/.test(script) ? "python" : "bash", args: [given, ...args] });
  noteRewriter(invocation);
  return UNKNOWN_RESULT;
}

export function runProgram(given: Invocation): Result {
  const name = posix.basename(given.name).replace(/^python[\d.]*$/, "python");
  const invocation = name === given.name ? given : { ...given, name };
  const { host, args } = invocation;
  if (name === "python" && args[0] === "-m") {
    host.hasRunOthers ||= !onlyReads(invocation);
    return other({ ...invocation, name: args[1] ?? "", args: args.slice(2) }, "");
  }
  if (host.output.includes(`${given.name}: command not found`))
    return name.includes("patch") ? (PROGRAMS.get(name)?.(invocation) ?? FAILED) : FAILED;
  const shows = invocation.isCaptured ? undefined : viewOf(invocation);
  if (shows) return { out: null, status: errorLine(invocation) ? 1 : /grep|rg/.test(name) ? undefined : 0, shows };
  const program = PROGRAMS.get(name);
  // These two only start other programs, which speak for themselves.
  const starts = program === wrapper || program === shell;
  host.hasRunOthers ||= !starts && !onlyReads(invocation);
  try {
    const result = program?.(invocation) ?? other(invocation, given.name);
    host.hasRunOthers ||= starts && result === UNKNOWN_RESULT && !onlyReads(invocation);
    return result;
  } catch (error) {
    if (error instanceof CannotFollow && !/^(bash|sh)$/.test(name)) return UNKNOWN_RESULT;
    throw error;
  }
}
