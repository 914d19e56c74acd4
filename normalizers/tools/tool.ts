import { type JsonObject, parseEmbedded } from "../../src/io/json.ts";
import type { Operation } from "../../src/trace/operations.ts";
import type { Call, Handoff } from "../../src/trace/trace.ts";

/** A dialect holds what a log's format tells about its framework, which a call alone does not show. */
export interface Dialect {
  /** The shell keeps its working folder and variables between commands. */
  persistentShell: boolean;
  /** Line ranges are missing from the recorded arguments, so a view with no range may still be partial. */
  dropsRanges?: boolean;
  /** The string-replace editor saves the whole file with its tabs expanded, as SWE-agent's and Trae's do. */
  expandsTabs?: boolean;
}

/** Some logs record a file's whole text before and after a call. */
export interface FileImage {
  /** The path is absent for a call that names only one file. */
  path?: string;
  /** This is null if there was no such file. */
  before?: string | null;
  after?: string;
}

/** A log may record these details beside a call's result. They win over what the result's text says. */
export interface Detail {
  /** This is null where the result is not to be trusted as the command's output. */
  output?: string | null;
  exitCode?: number;
  /** The call starts in this folder. */
  cwd?: string;
  /** This gives the reason why the call was never carried out. */
  refused?: string;
  images?: FileImage[];
  /** These say what the call did, where the log knows more than the arguments say. */
  operations?: Operation[];
}

/** A call has operations on files, and may carry words of the agent's own. */
export interface Meaning {
  operations?: Operation[];
  text?: string;
  reasoning?: string;
  plan?: string;
  handoff?: Handoff;
}

export interface Tool {
  /** The names are in lower case. */
  names: readonly string[];
  /** Returns undefined when the arguments are those of another tool with the same name. */
  interpret(input: JsonObject, call: Call, dialect: Dialect, detail: Detail): Meaning | undefined;
}

/** Spells a name such as `oldText` or `old_text` as "old text". */
export function wordsIn(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\W_]+/g, " ")
    .trim()
    .toLowerCase();
}

/** Returns an argument that tools spell in several ways, under the first of those names that is present. */
export function stringArgument(input: JsonObject, ...names: string[]): string | undefined {
  return names.map((name) => input[name]).find((value) => typeof value === "string");
}

/** Models that write their calls as text give numbers as strings. */
export function integerArgument(input: JsonObject, ...names: string[]): number | undefined {
  return names.map((name) => Number.parseInt(String(input[name]), 10)).find((value) => !Number.isNaN(value));
}

export function pathArgument(input: JsonObject): string | undefined {
  const names = ["file_path", "filePath", "path", "absolute_path", "filepath", "filename", "file_name", "target_file"];
  return stringArgument(input, ...names, "absolutePath", "file")?.trim() || undefined;
}

/** Reads JSON that a log holds as a string. Anything else comes back as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  return parseEmbedded(value) ?? value;
}
