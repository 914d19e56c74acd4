import type { Edit, Hunk } from "../../src/trace/operations.ts";
import type { Block } from "./edit-blocks.ts";

const ELISION = /^\s*\.\.\.$/;

const asText = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join("");

/** Works out a block's edits as Aider does, keeping the text of each file that the log has shown whole. */
export class AiderFiles {
  readonly texts = new Map<string, string>();

  /** Returns a block's edits, or undefined if the file's text is known and the block does not fit it. */
  apply(block: Block, isNew: boolean): Edit[] | undefined {
    const { path, before, after } = block;
    const known = isNew ? (this.texts.get(path) ?? "") : this.texts.get(path);
    if (!before?.some((line) => line.trim())) {
      const text = asText(after);
      const replaces = !before || known === "";
      if (replaces || known !== undefined) this.texts.set(path, replaces ? text : known + text);
      return [replaces ? { kind: "put", path, text, ...(isNew && { creates: true }) } : { kind: "append", path, text }];
    }
    if (known === undefined) return unplaced(block, before);
    const lines = known.replace(/\n$/, "").split("\n");
    for (const wanted of formsToTry(block, before)) {
      const hunk = find(lines, wanted);
      if (!hunk) continue;
      this.texts.set(path, asText(lines.toSpliced((hunk.start ?? 1) - 1, hunk.before.length, ...hunk.after)));
      return [{ kind: "patch", path, hunks: [hunk] }];
    }
    const pieces = elided(path, before, after);
    if (!pieces?.every((piece) => piece.kind !== "replace" || known.includes(piece.old))) return undefined;
    let text = known;
    for (const piece of pieces) {
      if (piece.kind === "replace") text = text.replace(piece.old, () => piece.new);
      else if (piece.kind === "append") text += piece.text;
    }
    this.texts.set(path, text);
    return pieces;
  }
}

/** With the file unknown, the block is left for the replay to place. */
function unplaced({ path, after }: Block, before: string[]): Edit[] {
  const skip = before.length > 2 && before[0]?.trim() === "" && after[0]?.trim() === "" ? 1 : 0;
  const hunk = { before: before.slice(skip), after: after.slice(skip) };
  return elided(path, before, after) ?? [{ kind: "patch", path, hunks: [hunk] }];
}

/** Yields the forms that Aider tries: the block itself, then without a blank first line, then with less context. */
function* formsToTry({ format, after }: Block, before: string[]): Generator<Hunk> {
  yield { before, after };
  if (format === "diff" && before.length > 2 && !before[0]?.trim()) yield { before: before.slice(1), after };
  if (format !== "udiff") return;
  const most = Math.min(before.length - 1, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  for (let drop = 1; drop <= head + tail; drop++) {
    for (let top = Math.max(drop - tail, 0); top <= Math.min(drop, head); top++) {
      const trimmed = (lines: string[]): string[] => lines.slice(top, lines.length - drop + top);
      yield { before: trimmed(before), after: trimmed(after) };
    }
  }
}

/** Finds the first match of whole lines, or else the first that differs by the same indent on every line. */
function find(lines: readonly string[], { before, after }: Hunk): Hunk | undefined {
  const exact = lines.findIndex((_, at) => before.every((line, offset) => lines[at + offset] === line));
  if (exact >= 0) return { start: exact + 1, before, after };
  const indents = [...before, ...after].filter((line) => line.trim()).map((line) => line.search(/\S/));
  const common = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  const first = before.findIndex((line) => line.trim());
  const opening = before[first]?.slice(common);
  for (let at = 0; opening && at + before.length <= lines.length; at++) {
    const line = lines[at + first] ?? "";
    const indent = line.slice(0, line.length - opening.length);
    if (!line.endsWith(opening) || indent.trim()) continue;
    const shift = (text: string): string => (text.trim() ? indent + text.slice(common) : text);
    const found = lines.slice(at, at + before.length);
    if (before.every((text, offset) => (text.trim() ? found[offset] === shift(text) : !found[offset]?.trim()))) {
      return { start: at + 1, before: found, after: after.map(shift) };
    }
  }
  return undefined;
}

/** Splits a block into smaller edits at the lines of `...` that both of its sides have. */
function elided(path: string, before: string[], after: string[]): Edit[] | undefined {
  const marked = (lines: string[]): string => lines.map((line) => (ELISION.test(line) ? "\0" : `${line}\n`)).join("");
  const [olds, news] = [marked(before).split("\0"), marked(after).split("\0")];
  if (olds.length < 2 || olds.length !== news.length) return undefined;
  return olds.flatMap((old, at): Edit[] => {
    const typed = news[at] ?? "";
    if (old === typed) return [];
    return [old ? { kind: "replace", path, old, new: typed } : { kind: "append", path, text: typed }];
  });
}
