import { type JsonObject, parseEmbedded } from "../../src/io/json.ts";
import type { Operation } from "../../src/trace/operations.ts";
import type { Call, Handoff } from "../../src/trace/trace.ts";

/** What a container knows about its framework that a call alone does not show. */
export interface Dialect {
  /** The shell keeps its working folder and variables between commands. */
  persistentShell: boolean;
  /** Line ranges are missing from the recorded arguments, so a view with no range may still be partial. */
  dropsRanges?: boolean;
  /** The string-replace editor saves the whole file with its tabs expanded, as SWE-agent's and Trae's do. */
  expandsTabs?: boolean;
}

/** A file's whole text on either side of a call. */
export interface FileImage {
  /** Absent for a call that names one file. */
  path?: string;
  /** Null if there was no such file. */
  before?: string | null;
  after?: string;
}

/** What a container records about a call beside its result. It wins over what the result's text says. */
export interface Detail {
  /** Null where the result is not to be trusted as the command's output. */
  output?: string | null;
  exitCode?: number;
  /** The folder that the call starts in. */
  cwd?: string;
  /** Why the call was never carried out. */
  refused?: string;
  images?: FileImage[];
  /** What the call did, where the container knows more than the arguments say. */
  operations?: Operation[];
}

/** What one call means: operations on files, and words of the agent's own that it carries. */
export interface Meaning {
  operations?: Operation[];
  text?: string;
  reasoning?: string;
  plan?: string;
  handoff?: Handoff;
}

export interface Tool {
  /** In lower case. */
  names: readonly string[];
  /** Undefined when the arguments are those of another tool with the same name. */
  interpret(input: JsonObject, call: Call, dialect: Dialect, detail: Detail): Meaning | undefined;
}

/** The first of several spellings of one argument. */
export function stringArgument(input: JsonObject, ...names: string[]): string | undefined {
  for (const name of names) if (typeof input[name] === "string") return input[name];
  return undefined;
}

/** Models that write their calls as text give numbers as strings. */
export function integerArgument(input: JsonObject, ...names: string[]): number | undefined {
  return names.map((name) => Number.parseInt(String(input[name]), 10)).find((value) => !Number.isNaN(value));
}

export function pathArgument(input: JsonObject): string | undefined {
  const names = ["file_path", "filePath", "path", "absolute_path", "filepath", "filename", "file_name", "target_file"];
  return stringArgument(input, ...names, "file")?.trim() || undefined;
}

/** Reads JSON that a log holds as a string. Anything else comes back as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  return parseEmbedded(value) ?? value;
}
