import type { Edit, Replace, Window } from "../trace/operations.ts";
import { findText } from "./edits.ts";
import { fits } from "./learn-view.ts";
import type { Weave } from "./weave.ts";

/** These are the numbers of lines that an echo may show above the edit, likeliest first. */
const MARGINS = [3, 4, 2, 1, 0];
const TRAILING_MARGIN = 4;

/**
 * An echo is the numbered excerpt that an editor prints after an edit. This works out what it would have shown just
 * before the edit, which gives line numbers to an edit of lines that were never seen.
 */
export function echoBefore(weave: Weave, edit: Edit): Window | undefined {
  const { echo } = edit;
  if (!echo || echo.start === null || edit.expandsTabs) return undefined;
  if (edit.kind === "splice" && edit.count === 0 && edit.start !== null) {
    const offset = edit.start - echo.start;
    const isShown = offset >= 0 && edit.lines.every((text, at) => text === (echo.lines[offset + at] ?? text));
    return isShown ? { ...echo, lines: echo.lines.toSpliced(offset, edit.lines.length) } : undefined;
  }
  if (edit.kind !== "replace" || edit.all) return undefined;
  const shown = echo.lines.join("\n");
  const candidates = placesOf(edit, echo, shown).map((at) => ({
    ...echo,
    lines: (shown.slice(0, at) + edit.old + shown.slice(at + edit.new.length)).split("\n"),
  }));
  if (candidates.length === 1 && edit.new.trim()) return candidates[0];
  if (findText(weave, edit.old).length > 0) return undefined;
  return candidates.find((window) => fits(weave, (echo.start ?? 1) - 1, window));
}

/** Lists the offsets at which the new text may stand. A deletion leaves no text, so its margins must place it. */
function placesOf({ old, new: typed }: Replace, { start, lines }: Window, shown: string): number[] {
  if (typed.trim()) {
    const places: number[] = [];
    for (let at = shown.indexOf(typed); at >= 0; at = shown.indexOf(typed, at + 1)) places.push(at);
    return places;
  }
  const margins = start === 1 ? [Math.max(lines.length - TRAILING_MARGIN, 0), ...MARGINS] : MARGINS;
  return margins
    .filter((margin) => margin < lines.length && (old.endsWith("\n") || lines[margin] === ""))
    .map((margin) => lines.slice(0, margin).reduce((offset, line) => offset + line.length + 1, 0))
    .filter((at) => shown.startsWith(typed, at));
}

/** Some editors number their echo one line off. Where the known lines show that, the numbers are put right. */
export function withEchoAligned(weave: Weave, edit: Replace): Replace {
  const { echo } = edit;
  const found = weave.unplaced.length === 0 ? echoBefore(weave, edit) : undefined;
  if (!echo?.start || !found) return edit;
  const at = echo.start - 1;
  const isKnownThere = (from: number): boolean =>
    found.lines.every((_, offset) => weave.body.live[from + offset]?.text != null);
  const slip = fits(weave, at, found) ? 0 : [-1, 1].find((by) => isKnownThere(at + by) && fits(weave, at + by, found));
  return slip ? { ...edit, echo: { ...echo, start: echo.start + slip } } : edit;
}
