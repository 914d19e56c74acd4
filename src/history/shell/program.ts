import type { Parse } from "../../syntax/parser.ts";
import type { Disk, Text } from "./disk.ts";
import type { Repository } from "./repository.ts";
import type { Result, Status } from "./result.ts";

/** A scope is what lasts from one command to the next in a shell that stays open. */
export interface Scope {
  cwd: string;
  variables: Map<string, string>;
  /** These are `$0` and the arguments of the running script. */
  positional: string[];
}

/** This is what a program may ask of the shell that runs it. */
export interface Host {
  readonly disk: Disk;
  readonly repository: Repository;
  readonly scope: Scope;
  readonly parsePython: Parse | undefined;
  /** These are the logged command, all that it printed, and how it ended. */
  readonly command: string;
  readonly output: string;
  readonly exitCode: Status;
  /** Some program ran that may do more than read. */
  hasRunOthers: boolean;
  /** Gives the workspace's name for a path that is given from the working folder. */
  resolve(path: string): string;
  /** Gives a `resolve` that keeps the present working folder. */
  resolver(): (path: string) => string;
  run(words: string[], input: Text): Result;
  runScript(source: string, positional: string[], input: Text): Result;
  /** Notes that something ran which may have written files. */
  notePossibleWrite(reason: string, text?: string): void;
}

export interface Invocation {
  name: string;
  args: string[];
  /** Reads standard input, which is worked out only when it is asked for. */
  input(): Text;
  /** Its output goes to a file or a variable, so it must be worked out. */
  isCaptured: boolean;
  host: Host;
}

export type Program = (invocation: Invocation) => Result;

export const DONE: Result = { out: "", status: 0 };
export const SUCCEEDED: Result = { out: null, status: 0 };
export const FAILED: Result = { out: null, status: 1 };
export const UNKNOWN_RESULT: Result = { out: null, status: undefined };

export interface Options {
  /** This holds each option's values, by its letter or long name. A switch has the value "". */
  flags: Map<string, string[]>;
  operands: string[];
  has(...names: string[]): boolean;
  get(...names: string[]): string | undefined;
  /** Tells whether every option that was given is one of these. */
  only(...names: string[]): boolean;
}

/** Reads options as GNU programs do. Those in `valued` take a value; those in `attached` take one only in the same word. */
export function readOptions(args: readonly string[], valued: readonly string[] = [], attached = ""): Options {
  const flags = new Map<string, string[]>();
  const operands: string[] = [];
  const set = (name: string, value = ""): unknown => flags.set(name, [...(flags.get(name) ?? []), value]);
  const rest = [...args];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === "--") operands.push(...rest.splice(0));
    else if (arg.startsWith("--")) {
      const [, name = "", value] = /^--([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
      set(name, value ?? (valued.includes(name) ? rest.shift() : ""));
    } else if (/^-\d+$/.test(arg)) set("#", arg.slice(1));
    else if (/^-./.test(arg)) {
      for (let at = 1; at < arg.length; at++) {
        const letter = arg[at] as string;
        const takesRest = valued.includes(letter) || attached.includes(letter);
        set(letter, takesRest ? arg.slice(at + 1) || (valued.includes(letter) ? rest.shift() : "") : "");
        if (takesRest) break;
      }
    } else operands.push(arg);
  }
  return {
    flags,
    operands,
    has: (...names) => names.some((name) => flags.has(name)),
    get: (...names) => names.flatMap((name) => flags.get(name) ?? []).at(-1),
    only: (...names) => [...flags.keys()].every((name) => names.includes(name)),
  };
}

/** Finds the line in which a program complained, about `subject` if one is given. */
export function errorLine({ name, host }: Pick<Invocation, "name" | "host">, subject = ""): string | undefined {
  if (!host.output.includes(`${name}: `)) return undefined;
  const isAbout = (line: string): boolean => !subject || line.split(/[\s'"‘’`]|:(?: |$)/).includes(subject);
  const speaks = (line: string): boolean =>
    line.replace(/^(\S*sh: )?(-c: )?(line \d+: |\d+: )?(\/\S*\/)?/, "").startsWith(`${name}: `);
  return host.output.split("\n").find((line) => speaks(line) && isAbout(line));
}

/** Reads the named files one after another, or standard input if there are none. */
export function readAll({ host, input }: Invocation, files: readonly string[]): Text {
  const texts = (files.length > 0 ? files : ["-"]).map((file) =>
    file === "-" ? input() : file === "/dev/null" ? "" : host.disk.read(host.resolve(file)),
  );
  return texts.includes(null) ? null : texts.join("");
}
