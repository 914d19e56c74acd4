import type { Operation, Patch } from "../../src/trace/operations.ts";
import { between } from "../run/fences.ts";

/** A snippet is code that a search showed. */
export interface Snippet {
  path: string;
  lines: string[];
}

export function snippetsIn(message: string): Snippet[] {
  // A search for a class shows only its signatures, which are not consecutive lines.
  if (message.startsWith("Result of search_class(")) return [];
  const [, ...results] = message.split("<file>");
  return results.flatMap((result) => {
    const [code] = between(result, "<code>", "</code>");
    if (code === undefined) return [];
    const lines = trimNewlines(code).split("\n");
    const isNumbered = lines.every((line) => /^\d+( |$)/.test(line));
    const path = result.slice(0, result.indexOf("</file>")).trim();
    return [{ path, lines: isNumbered ? lines.map((line) => line.replace(/^\d+ ?/, "")) : lines }];
  });
}

function codeLines(text = ""): string[] {
  const lines = trimNewlines(text).split("\n");
  return lines.filter((line) => line.trim() !== "# Rest of the code...");
}

function trimNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end -= 1;
  return text.slice(0, end).replace(/^\n+/, "");
}

/** Returns a reply's edits. If a search showed the code that an edit replaces, a sight of it comes first. */
export function operationsIn(reply: string, snippets: readonly Snippet[]): Operation[] {
  const [paths = [], originals = [], patches = []] = ["file", "original", "patched"].map((tag) =>
    between(reply, `<${tag}>`, `</${tag}>`),
  );
  const sights = new Map<Snippet, Operation>();
  const edits = paths.slice(0, Math.min(originals.length, patches.length)).map((written, position): Patch => {
    const [before, after] = [codeLines(originals[position]), codeLines(patches[position])];
    const named = snippets.filter(({ path }) => `/${path}`.endsWith(`/${written.trim()}`));
    const path = named[0]?.path ?? written.trim();
    const startIn = ({ lines }: Snippet): number =>
      lines.findIndex((_, at) => before.every((line, offset) => lines[at + offset]?.trim() === line.trim()));
    const snippet = named.findLast((candidate) => startIn(candidate) !== -1);
    if (!snippet) return { kind: "patch", path, hunks: [{ before, after }] };
    sights.set(snippet, { kind: "sight", path, window: { start: null, lines: snippet.lines } });
    const actual = snippet.lines.slice(startIn(snippet), startIn(snippet) + before.length);
    return { kind: "patch", path, hunks: [{ before: actual, after: reindented(after, before, actual) }] };
  });
  return [...sights.values(), ...edits];
}

function indentOf(line = ""): number {
  return line.length - line.trimStart().length;
}

/**
 * AutoCodeRover matches lines whatever their indentation, and then shifts either all the new lines or only the first,
 * whichever passes pylint. Here the quoted lines decide: if only the first of them was off, only the first is shifted.
 */
function reindented(after: string[], before: string[], actual: string[]): string[] {
  const shift = indentOf(actual[0]) - indentOf(before[0]);
  const later = before.findIndex((line, at) => at > 0 && line.trim());
  const second = after.find((line, at) => at > 0 && line.trim());
  const isFirstOnly =
    later > 0 ? indentOf(before[later]) === indentOf(actual[later]) : indentOf(second) >= indentOf(actual[0]);
  return after.map((line, at) => {
    if (at > 0 && isFirstOnly) return line;
    return shift >= 0 ? " ".repeat(shift) + line : line.slice(Math.min(-shift, indentOf(line)));
  });
}
