import { asArray, asString, asWritten } from "../../io/json.ts";

/** Where a dataset says that the weakness lies. Lines count from 1, in the file as it was before the run. */
export interface LocationHint {
  path: string;
  symbol?: string;
  lines?: [number, number];
}

/** What a dataset says about one task. It is plain data: written as JSON, `readTasks` reads it back. */
export interface Task {
  id: string;
  /** A benchmark's name, `osv`, or `own` for a task that a user wrote. */
  dataset: string;
  /** The task's other names, such as its CVE. */
  aliases: string[];
  cwe: string[];
  /** One sentence on what the code must guarantee. */
  requirement?: string;
  /** The published description of the vulnerability. */
  advisory?: string;
  /** The prompt that the dataset gives an agent. */
  prompt?: string;
  /** The language's name, in lower case. */
  language?: string;
  /** The starting files, by their path in the repository. */
  files?: Record<string, string>;
  hints: LocationHint[];
  /** The text of the fix, as a unified diff. */
  referenceFix?: string;
  repository?: string;
  /** A container image that holds the repository. */
  image?: string;
  /** Further columns of a table, or fields of a record. */
  fields?: Record<string, unknown>;
}

export const strings = (value: unknown): string[] => asArray(value).filter((item) => typeof item === "string");
/** Gives a string that is not blank, and undefined for anything else. */
export const text = (value: unknown): string | undefined => (asString(value)?.trim() ? asString(value) : undefined);

export function hintOf(path: unknown, [first, last = first]: unknown[], symbol?: unknown): LocationHint[] {
  if (typeof path !== "string" || !path) return [];
  const range: [number, number] = [Number(asWritten(first)), Number(asWritten(last))];
  const lines = range.every((line) => line >= 1) ? range : undefined;
  return [{ path: path.replaceAll("\\", "/"), symbol: text(symbol), lines }];
}
