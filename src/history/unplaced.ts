import type { Window } from "../trace/operations.ts";
import { couldShowAs, isDistinctive, type Line, newLine, START, uniquePlaces } from "./line.ts";
import { Segment, unknownLines } from "./segment.ts";
import type { Weave } from "./weave.ts";

export interface Place {
  segment: Segment;
  /** The position is counted from 0 among the segment's living lines. */
  at: number;
}

/** Puts lines that have no numbers where they overlap known lines, or else in a new unplaced segment. */
export function placeUnnumbered(weave: Weave, texts: readonly string[]): Place {
  for (const segment of weave.segments) {
    const isUnplaced = segment !== weave.body;
    const at = overlap(segment.live, texts, { before: isUnplaced, after: isUnplaced || !weave.bounded });
    if (at === undefined) continue;
    if (at < 0) segment.amend(0, 0, unknownLines(-at));
    const from = Math.max(at, 0);
    segment.extendTo(from + texts.length);
    for (const [offset, line] of segment.live.slice(from, from + texts.length).entries())
      line.text ??= texts[offset] ?? "";
    return { segment, at: from };
  }
  const segment = new Segment(texts.map((text) => newLine(text, START)));
  weave.unplaced.push(segment);
  return { segment, at: 0 };
}

/** Finds the only offset at which `texts` agree with `lines` and share a distinctive line with them. */
function overlap(
  lines: readonly Line[],
  texts: readonly string[],
  open: { before: boolean; after: boolean },
): number | undefined {
  if (lines.length === 0) return undefined;
  const positions = new Map<string, number>();
  texts.forEach((text, position) => {
    if (isDistinctive(text)) positions.set(text, position);
  });
  const offsets = new Set<number>();
  for (let at = 0; at < lines.length; at += 1) {
    const { text } = lines[at] as Line;
    const position = text === null ? undefined : positions.get(text);
    if (position !== undefined) offsets.add(at - position);
  }
  const fitting = [...offsets].filter((offset) =>
    texts.every((text, position) => {
      const line = lines[offset + position];
      return line ? couldShowAs(line, text) : offset + position < 0 ? open.before : open.after;
    }),
  );
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** Moves the segments that a numbered view shows into the body, top first so that each shifts those below it. */
export function placeSegments(weave: Weave, window: Window & { start: number }): void {
  const found = weave.unplaced.flatMap((segment) => {
    const offset =
      findWhole(segment, window.lines) ?? overlap(segment.live, window.lines, { before: true, after: true });
    return offset === undefined ? [] : [{ segment, at: window.start - 1 - offset }];
  });
  for (const { segment, at } of found.sort((a, b) => a.at - b.at)) {
    const original = segment.all.filter((line) => line.born === START);
    if (!weave.bounded) weave.body.extendTo(at + original.length);
    const taken = at < 0 ? [] : weave.body.live.slice(at, at + original.length);
    const isFree = (line: Line, offset: number): boolean =>
      line.born === START && couldShowAs(line, original[offset]?.text ?? "");
    const hasRoom = taken.length === original.length && taken.every(isFree);
    // The body keeps no room for lines that had been deleted when it was numbered.
    const next = window.lines[at + 1 - window.start + segment.live.length];
    if (!hasRoom && (next === undefined || weave.body.live[at]?.text !== next)) continue;
    weave.body.amend(at, hasRoom ? original.length : 0, segment.all);
    weave.unplaced = weave.unplaced.filter((other) => other !== segment);
  }
}

/** Finds a segment in the shown lines, and completes its edges, since an edit can begin and end in mid-line. */
function findWhole(segment: Segment, shown: readonly string[]): number | undefined {
  const { live, all } = segment;
  const text = live.map((line) => line.text).join("\n");
  const window = shown.join("\n");
  const at = live.some((line) => isDistinctive(line.text)) ? window.indexOf(text) : -1;
  if (at < 0 || window.includes(text, at + 1)) return undefined;
  const above = window.slice(0, at).split("\n");
  const [prefix = "", suffix = ""] = [above.at(-1), window.slice(at + text.length).split("\n", 1)[0]];
  const original = all.filter((line) => line.born === START);
  for (const line of new Set([live[0], original[0]])) if (line) line.text = prefix + line.text;
  for (const line of new Set([live.at(-1), original.at(-1)])) if (line) line.text += suffix;
  return 1 - above.length;
}

/** Once the whole body has been seen, each unplaced written line replaces the only line that matches it. */
export function absorbUnplaced(weave: Weave): void {
  const written = weave.unplaced.flatMap((segment) => segment.live.filter((line) => line.born !== START));
  const places = uniquePlaces(
    written.length > 0 ? weave.body.live.map(({ born, text }) => (born === START ? text : null)) : [],
  );
  for (const line of written) {
    const at = places.get(line.text ?? "") ?? -1;
    if (at >= 0) weave.body.amend(at, 1, [line]);
  }
  weave.unplaced = weave.unplaced.filter((segment) => segment.live.length === 0);
}
