import type { Window } from "../trace/operations.ts";
import { couldShowAs, isTelling, type Line, newLine, START, uniquePlaces } from "./line.ts";
import { Strand, unknownLines } from "./strand.ts";
import type { Weave } from "./weave.ts";

export interface Place {
  strand: Strand;
  /** Counted from 0 among the strand's living lines. */
  at: number;
}

/**
 * Finds a home for lines that are in the file, though the log gives no number and not all of them are known: where they
 * overlap known lines, or else on an island of their own.
 */
export function placeUnnumbered(weave: Weave, texts: readonly string[]): Place {
  for (const strand of weave.strands) {
    const isIsland = strand !== weave.body;
    const at = overlap(strand.live, texts, { before: isIsland, after: isIsland || !weave.bounded });
    if (at === undefined) continue;
    if (at < 0) strand.amend(0, 0, unknownLines(-at));
    const from = Math.max(at, 0);
    strand.extendTo(from + texts.length);
    for (const [offset, line] of strand.live.slice(from, from + texts.length).entries())
      line.text ??= texts[offset] ?? "";
    return { strand, at: from };
  }
  const strand = new Strand(texts.map((text) => newLine(text, START)));
  weave.islands.push(strand);
  return { strand, at: 0 };
}

/** The one offset at which `texts` agree with `lines` and share a telling line with them. */
function overlap(
  lines: readonly Line[],
  texts: readonly string[],
  open: { before: boolean; after: boolean },
): number | undefined {
  if (lines.length === 0) return undefined;
  const positions = new Map<string, number>();
  texts.forEach((text, position) => {
    if (isTelling(text)) positions.set(text, position);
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

/** Joins to the body the islands that a numbered sight shows, from the top down so that each shifts those below it. */
export function settleIslands(weave: Weave, window: Window & { start: number }): void {
  const found = weave.islands.flatMap((island) => {
    const offset = findWhole(island, window.lines) ?? overlap(island.live, window.lines, { before: true, after: true });
    return offset === undefined ? [] : [{ island, at: window.start - 1 - offset }];
  });
  for (const { island, at } of found.sort((a, b) => a.at - b.at)) {
    const original = island.all.filter((line) => line.born === START);
    if (!weave.bounded) weave.body.extendTo(at + original.length);
    const taken = at < 0 ? [] : weave.body.live.slice(at, at + original.length);
    const isFree = (line: Line, offset: number): boolean =>
      line.born === START && couldShowAs(line, original[offset]?.text ?? "");
    const hasRoom = taken.length === original.length && taken.every(isFree);
    // The body keeps no room for lines that had been deleted when it was numbered.
    const next = window.lines[at + 1 - window.start + island.live.length];
    if (!hasRoom && (next === undefined || weave.body.live[at]?.text !== next)) continue;
    weave.body.amend(at, hasRoom ? original.length : 0, island.all);
    weave.islands = weave.islands.filter((other) => other !== island);
  }
}

/** An edit's text can begin and end in mid-line, so an island that is shown whole also gets its edges completed. */
function findWhole(island: Strand, shown: readonly string[]): number | undefined {
  const { live, all } = island;
  const text = live.map((line) => line.text).join("\n");
  const window = shown.join("\n");
  const at = live.some((line) => isTelling(line.text)) ? window.indexOf(text) : -1;
  if (at < 0 || window.includes(text, at + 1)) return undefined;
  const above = window.slice(0, at).split("\n");
  const [prefix = "", suffix = ""] = [above.at(-1), window.slice(at + text.length).split("\n", 1)[0]];
  const original = all.filter((line) => line.born === START);
  for (const line of new Set([live[0], original[0]])) if (line) line.text = prefix + line.text;
  for (const line of new Set([live.at(-1), original.at(-1)])) if (line) line.text += suffix;
  return 1 - above.length;
}

/** The body is wholly known, so an island that found no place in it gives its authors to the lines that match it. */
export function absorbIslands(weave: Weave): void {
  const written = weave.islands.flatMap((island) => island.live.filter((line) => line.born !== START));
  const places = uniquePlaces(
    written.length > 0 ? weave.body.live.map(({ born, text }) => (born === START ? text : null)) : [],
  );
  for (const line of written) {
    const at = places.get(line.text ?? "") ?? -1;
    if (at >= 0) weave.body.amend(at, 1, [line]);
  }
  weave.islands = weave.islands.filter((island) => island.live.length === 0);
}
