import type { Edit, Window } from "../trace/operations.ts";
import { couldShowAs, type Line, START } from "./line.ts";
import type { Weave } from "./weave.ts";

/** A line number beyond this is a misreading, and believing it would exhaust memory. */
export const MAX_LINES = 1_000_000;

/** Drops the line numbers of an edit that are beyond the limit. A range that long means the rest of the file. */
export function withinLineLimit(weave: Weave, edit: Edit): Edit {
  if (edit.kind === "patch") {
    const hunks = edit.hunks.map((hunk) => ((hunk.start ?? 0) > MAX_LINES ? { ...hunk, start: undefined } : hunk));
    return { ...edit, hunks };
  }
  if (edit.kind !== "splice" || edit.start === null || weave.bounded) return edit;
  if (edit.start > MAX_LINES) return { ...edit, start: null };
  return edit.count > MAX_LINES ? { ...edit, count: Math.max(weave.body.live.length - edit.start + 1, 0) } : edit;
}

/** This is what is known of a file before the run: some numbered windows, or null if it did not exist. */
export type Start = Window[] | null;

/** Fills gaps in a file's starting state. Gives false, and leaves a window out, if the replay has no room for it. */
export function learnStart(weave: Weave, start: Start): boolean {
  if (start === null) {
    const isFree = weave.segments.every((segment) => segment.all.every((line) => line.born !== START));
    if (isFree && weave.extentAt(START).exists) {
      weave.markAbsentAtStart();
      for (const line of weave.body.all) line.doubtful = false;
    }
    return isFree;
  }
  const original = weave.body.all.filter((line) => line.born === START);
  return start.map((window) => fill(weave, original, window)).every(Boolean);
}

function fill(weave: Weave, original: Line[], { start, lines, reachesEnd }: Window): boolean {
  const { body } = weave;
  if (start === null || start > MAX_LINES || weave.unplaced.length > 0 || !weave.extentAt(START).exists) return false;
  const missing = start - 1 + lines.length - original.length;
  if (missing > 0 && (weave.bounded || body.tailAuthor !== START)) return false;
  body.extendTo(body.live.length + missing);
  if (missing > 0) for (const line of body.live.slice(-missing)) original.push(line);
  const known = original.slice(start - 1, start - 1 + lines.length);
  if (!known.every((line, offset) => couldShowAs(line, lines[offset] ?? ""))) return false;
  for (const [offset, line] of known.entries()) line.text ??= lines[offset] ?? "";
  if (reachesEnd && known.at(-1) === original.at(-1)) weave.markEndSeen();
  return true;
}
