import type { DeclaredTool } from "../../src/io/declared-tool.ts";
import { asObject, asString, isObject, type JsonObject } from "../../src/io/json.ts";
import { parseApplyPatch } from "../../src/syntax/apply-patch.ts";
import { diffEdits, parseDiff } from "../../src/syntax/diff.ts";
import type { Edit } from "../../src/trace/operations.ts";
import { blockEdits } from "./block-editor.ts";
import { CREATED } from "./file-tools.ts";
import { decoded, wordsIn } from "./tool.ts";
import { linesOf } from "./windowed-editor.ts";

/** Gives a call's arguments as one flat set, or as one set for each item if it lists several edits. */
export function argumentSets(input: unknown): JsonObject[] {
  const entries = Object.entries(
    typeof input === "string" ? { input } : Array.isArray(input) ? { input } : asObject(input),
  )
    .flatMap(([key, value]): [string, unknown][] => (isObject(value) ? Object.entries(value) : [[key, value]]))
    .filter(([, value]) => value !== null && value !== undefined);
  const isList = ([, value]: [string, unknown]): boolean => Array.isArray(value) && value.some(isObject);
  const outer = Object.fromEntries(entries.filter((entry) => !isList(entry)));
  const items = entries.find(isList)?.[1] as unknown[] | undefined;
  return items?.map((item) => ({ ...outer, ...asObject(item) })) ?? [outer];
}

/** Reads a line's number, or a range given as `[3, 9]`, `"3-9"` or `"3:9"`. */
export function numbersIn(value: unknown): number[] {
  const text = typeof value === "string" && value.length > 30 ? "" : String(decoded(value));
  return /^(-?\d+)(?:\s*[-:,]\s*(-?\d+))?$/.exec(text)?.slice(1).filter(Boolean).map(Number) ?? [];
}

/** Gives the first and last line that a call names. The last is -1 for the end of the file. */
export function rangeOf(tool: DeclaredTool, input: JsonObject): { start?: number; end?: number } {
  const [[start, second], [end], [count]] = [tool.start, tool.end, tool.count].map((key = "") =>
    numbersIn(input[key]),
  ) as [number[], number[], number[]];
  return { start, end: end ?? second ?? (count === undefined ? undefined : (start ?? 1) + count - 1) };
}

/** Reads a patch in any of the three usual languages. `path` serves one that names no file. */
export function patchEdits(text: string, path: string | undefined): Edit[] {
  const isHeaded = !path || /^\+\+\+ /m.test(text);
  const diffs = parseDiff(isHeaded ? text : `--- a/file\n+++ b/file\n${text}`).flatMap(diffEdits);
  const isOneFile = path && diffs.length === 1;
  return (
    parseApplyPatch(text) ??
    (diffs.length === 0 ? blockEdits(text, path) : isOneFile ? diffs.map((edit) => ({ ...edit, path })) : diffs)
  );
}

/** Gives the edits that a call asks for, or undefined if it lacks an argument that they need. */
export function declaredEdits(tool: DeclaredTool, sets: readonly JsonObject[], result: string): Edit[] | undefined {
  const edits = sets.map((input) => editsOf(tool, input, result));
  if (edits.some((some) => !some?.length)) return undefined;
  const startOf = (edit: Edit): number => (edit.kind === "splice" ? (edit.start ?? 0) : 0);
  // The line numbers in a list are those from before the call, so the lowest edit is made first.
  return edits.flatMap((some) => some ?? []).sort((a, b) => startOf(b) - startOf(a));
}

function editsOf(tool: DeclaredTool, input: JsonObject, result: string): Edit[] | undefined {
  const [named, old, text] = [tool.path, tool.old, tool.text].map((key = "") => textOf(input[key]));
  const path = named?.trim();
  if (tool.does === "patch" || tool.does === "try-patch") return patchEdits(text ?? "", path);
  if (!path) return undefined;
  if (tool.does === "delete" || tool.does === "undo") return [{ kind: tool.does, path }];
  const { start, end = start } = rangeOf(tool, input);
  if (tool.does === "replace-lines") {
    if (!start || start < 0 || end === undefined) return undefined;
    const count = end < 0 ? Number.MAX_SAFE_INTEGER : Math.max(end - start + 1, 0);
    return [{ kind: "splice", path, start, count, lines: linesOf(text ?? "") }];
  }
  if (tool.does === "replace" && old) {
    const isAll = ([key, value]: [string, unknown]): boolean =>
      /\b(all|global|multiple)\b/.test(wordsIn(key)) && String(value) === "true";
    const all = Object.entries(input).some(isAll) || /^.*\b([2-9]|\d\d+|all) (occurrences|replacements)/i.test(result);
    return [{ kind: "replace", path, old, new: text ?? "", ...(all && { all }) }];
  }
  if (text === undefined) return undefined;
  if (tool.does === "move") return [{ kind: "move", path, to: text }];
  if (tool.does === "append") return [{ kind: "append", path, text }];
  if (tool.does === "insert-after" || tool.does === "insert-before") {
    // Editors with several commands follow Anthropic's, for which a last newline adds a blank line.
    const at = start === undefined || start < 0 ? null : Math.max(start + Number(tool.does === "insert-after"), 1);
    return [
      { kind: "splice", path, start: at, count: 0, lines: (tool.when ? text : text.replace(/\n$/, "")).split("\n") },
    ];
  }
  if (tool.does === "replace" && old === undefined) return undefined;
  return [{ kind: "put", path, text, ...(CREATED.test(result.slice(0, 200)) && { creates: true }) }];
}

/** Some tools take a text as a list of its lines. */
export function textOf(value: unknown): string | undefined {
  const isLines = Array.isArray(value) && value.every((line) => typeof line === "string");
  return isLines ? value.map((line) => line.replace(/\n?$/, "\n")).join("") : asString(value);
}
