import type { Window } from "../trace/operations.ts";
import { commonPositions } from "./bounded-diff.ts";
import { couldShowAs, type Line, START, uniquePlaces, type WriteId } from "./line.ts";
import { type Change, unknownLines } from "./segment.ts";
import { MAX_LINES } from "./start.ts";
import { absorbUnplaced, placeSegments, placeUnnumbered } from "./unplaced.ts";
import type { Weave } from "./weave.ts";

/** This is what learning from a view needs from the rest of the replay. */
export interface ViewContext {
  now: number;
  /**
   * This tells whether a line that is seen now for the first time could be the work of a write that was not recovered.
   */
  doubtful: boolean;
  /** Makes a change, and credits it to whichever write could have made it since the moment `since`. */
  explain(since: number, change: (write: WriteId) => Change): WriteId;
  /** Tells whether anything since the moment `since` is likely to have changed the file. */
  mayHaveChanged(since: number): boolean;
  /** This is called for each line whose text becomes known, with its position in the body. */
  revealed?(line: Line, at: number): void;
}

/** A stretch pairs the living lines from `from` up to `to`, and the shown lines that stand in their place. */
interface Stretch {
  from: number;
  to: number;
  texts: string[];
}

/**
 * Learns from lines that the log shows. They fill gaps, and where they contradict the replay they win.
 * Gives the place in the body where the window begins, if it has one.
 */
export function learnView(weave: Weave, given: Window, viewContext: ViewContext): number | undefined {
  const window = withEndDoubted(weave, given, viewContext);
  const { start, lines, reachesEnd } = window;
  if (lines.length === 0 || (start ?? 0) > MAX_LINES) return undefined;
  if (start === null) {
    const place = placeUnnumbered(weave, lines);
    return place.segment === weave.body ? place.at : undefined;
  }
  if (!weave.exists)
    viewContext.explain(weave.body.all.at(-1)?.flips?.at(-1) ?? 0, (write) => weave.replace([], write));
  if (weave.unplaced.length > 0) placeSegments(weave, { ...window, start });

  if (reachesEnd) dropUnknownTail(weave, start - 1 + lines.length);

  let at = start - 1;
  if (!fits(weave, at, window) || isShiftedByUnplaced(weave, at, lines)) at = reconcile(weave, at, window, viewContext);
  weave.body.extendTo(at + lines.length);
  const { live } = weave.body;
  for (let offset = 0; offset < lines.length; offset += 1) {
    const line = live[at + offset] as Line;
    line.seen = viewContext.now;
    if (line.text !== null) continue;
    line.text = lines[offset] as string;
    if (viewContext.doubtful && line.born === START) line.doubtful = true;
    viewContext.revealed?.(line, at + offset);
  }
  if (reachesEnd) weave.markEndSeen();
  if (reachesEnd && start === 1) {
    weave.markFresh(viewContext.now);
    absorbUnplaced(weave);
  }
  return at;
}

/**
 * A view that was clipped without a mark seems to show the file's end. So where two views differ only in how long the
 * file is, and nothing changed it between them, the shorter is taken as clipped, perhaps in the middle of a line.
 */
function withEndDoubted(weave: Weave, window: Window, { mayHaveChanged }: ViewContext): Window {
  const { live } = weave.body;
  const { start, lines, reachesEnd } = window;
  if (start === null || !weave.exists || weave.isStale || weave.unplaced.length > 0) return window;
  const end = start - 1 + lines.length;
  const agrees = (upTo: number): boolean =>
    fits(weave, start - 1, { start, lines: lines.slice(0, Math.max(upTo - start + 1, 0)) });
  const beyond = reachesEnd ? live.slice(end - 1).find(({ text }) => text?.trim()) : undefined;
  if (beyond && live.length > end && agrees(end - 2) && !mayHaveChanged(beyond.seen))
    return { start, lines: lines.slice(0, -2) };

  const last = live.slice(-2);
  const isLonger =
    weave.bounded && end > live.length && lines.slice(Math.max(live.length - start, 0)).some((text) => text.trim());
  const wasViewed = last.length === 2 && last.every(({ born, seen }) => born === START && seen > START);
  if (isLonger && wasViewed && agrees(live.length - 2) && !mayHaveChanged(last[0]?.seen ?? START)) {
    for (const line of last) line.text = null;
    weave.forgetEnd();
  }
  return window;
}

/** A command that names a line number makes room for that line, which the file may turn out not to have. */
function dropUnknownTail({ body, bounded }: Weave, length: number): void {
  const kept = Math.max(
    length,
    body.live.findLastIndex((line) => line.text !== null || line.born !== body.tailAuthor) + 1,
  );
  if (!bounded && kept < body.live.length) body.amend(kept, body.live.length - kept, []);
}

/** Tells whether a window agrees with all that is known of the body at a place. */
export function fits(weave: Weave, at: number, { lines, reachesEnd }: Window): boolean {
  const { live } = weave.body;
  if (reachesEnd && live.length > at + lines.length) return false;
  return lines.every((text, offset) => {
    const line = live[at + offset];
    return line ? couldShowAs(line, text) : !weave.bounded;
  });
}

/** An edit to an unplaced segment renumbers the lines below it, so known lines appear shifted by its growth. */
function isShiftedByUnplaced(weave: Weave, at: number, shown: readonly string[]): boolean {
  const growths = weave.unplaced.map(({ live, all }) => live.length - all.filter((line) => line.born === START).length);
  const [pin] = growths.some(Boolean) ? sharedLines(weave.body.live, shown) : [];
  const shift = pin ? at + pin[1] - pin[0] : 0;
  return shift !== 0 && [...growths, growths.reduce((sum, growth) => sum + growth)].includes(shift);
}

/** Lines the window up with the body by content, and changes the body wherever the two still differ. */
function reconcile(weave: Weave, numbered: number, window: Window, viewContext: ViewContext): number {
  const pins = sharedLines(weave.body.live, window.lines);
  const at = windowStart(weave, numbered, window.lines, pins[0]);
  const last = pins.at(-1) ?? [at - 1, -1];
  const reach = last[0] + window.lines.length - last[1];
  if (!weave.bounded) weave.body.extendTo(reach);
  const live = [...weave.body.live];

  const stretches: Stretch[] = [];
  let [from, shownFrom] = [Math.min(at, live.length), 0];
  const end = window.reachesEnd ? live.length : Math.min(reach, live.length);
  for (const [to, shownTo] of [...pins, [end, window.lines.length] as const]) {
    const stretch = narrow(live, { from, to, texts: window.lines.slice(shownFrom, shownTo) });
    if (stretch.to > stretch.from || stretch.texts.length > 0) stretches.push(stretch);
    [from, shownFrom] = [to + 1, shownTo + 1];
  }
  for (const { from, to, texts } of stretches.reverse()) {
    const old = live.slice(from, to);
    const around = old.some((line) => line.text !== null) ? old : live.slice(Math.max(from - 1, 0), to + 1);
    const since = around.reduce((latest, line) => Math.max(latest, line.seen), 0);
    viewContext.explain(since, (write) => weave.body.rewrite(from, to - from, texts, write));
  }
  return renumber(weave, Math.min(at, live.length), numbered, viewContext);
}

/** Pairs the positions of lines that occur once in the body and once in the window, in the same order in both. */
function sharedLines(live: readonly Line[], shown: readonly string[]): [number, number][] {
  const inBody = uniquePlaces(live.map((line) => line.text));
  const pairs = new Map<number, number>();
  for (const [text, offset] of uniquePlaces(shown)) {
    const at = inBody.get(text) ?? -1;
    if (at >= 0 && offset >= 0) pairs.set(at, offset);
  }
  const order = [...pairs.keys()];
  const sorted = order.toSorted((a, b) => a - b);
  return commonPositions(order, sorted).map(([from]) => [order[from] as number, pairs.get(order[from] as number) ?? 0]);
}

/**
 * The window begins where its content says if all of its top lines match there, and otherwise where its number says.
 */
function windowStart(
  weave: Weave,
  numbered: number,
  shown: readonly string[],
  pin: [number, number] | undefined,
): number {
  if (!pin || numbered === 0) return numbered;
  const shifted = pin[0] - pin[1];
  const top = shifted < 0 ? undefined : weave.body.live.slice(shifted, pin[0]);
  return top?.every((line, offset) => couldShowAs(line, shown[offset] ?? "")) ? shifted : Math.min(numbered, pin[0]);
}

function narrow(live: readonly Line[], stretch: Stretch): Stretch {
  let { from, to } = stretch;
  let [first, last] = [0, stretch.texts.length];
  const agree = (at: number, offset: number): boolean =>
    from < to && first < last && couldShowAs(live[at] as Line, stretch.texts[offset] ?? "");
  while (agree(from, first)) [from, first] = [from + 1, first + 1];
  while (agree(to - 1, last - 1)) [to, last] = [to - 1, last - 1];
  return { from, to, texts: stretch.texts.slice(first, last) };
}

/** Lines were added or removed somewhere above the window. Unknown lines there can absorb that; known ones are stale. */
function renumber(weave: Weave, at: number, numbered: number, viewContext: ViewContext): number {
  const shift = numbered - at;
  if (shift === 0) return at;
  const above = weave.body.live.slice(0, at);
  const end = above.findLastIndex((line) => line.text === null) + 1;
  const room = end - (above.slice(0, end).findLastIndex((line) => line.text !== null) + 1);
  if (weave.unplaced.length === 0) {
    const write = viewContext.explain(weave.body.live[at]?.seen ?? 0, () => ({ added: [], removed: [] }));
    weave.markStale(write);
  }
  if (room === 0 || room < -shift) return at;
  if (shift > 0) weave.body.amend(end, 0, unknownLines(shift));
  else weave.body.amend(end + shift, -shift, []);
  return numbered;
}
