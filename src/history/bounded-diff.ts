import { diffArrays } from "diff";

/** A diff takes time with the square of its differences, so beyond this many two texts are taken to share nothing. */
export const MAX_DIFFERENCES = 2000;

export interface DiffPart {
  added?: boolean;
  removed?: boolean;
  count: number;
}

/** Divides two lists into the runs of items that are kept, removed and added. */
export function commonParts<T>(before: T[], after: T[], maxEditLength = MAX_DIFFERENCES): DiffPart[] {
  const known = new Set(before);
  const shared = after.filter((item) => known.has(item)).length;
  const isWorthTrying = shared > 0 && before.length + after.length - 2 * shared <= maxEditLength;
  const replaced = [
    { removed: true, count: before.length },
    { added: true, count: after.length },
  ];
  return (isWorthTrying && diffArrays(before, after, { maxEditLength })) || replaced;
}

/** Gives the positions in both lists of each item that the diff keeps. */
export function commonPositions<T>(before: T[], after: T[], maxEditLength?: number): [number, number][] {
  const pairs: [number, number][] = [];
  let [from, to] = [0, 0];
  for (const { added, removed, count } of commonParts(before, after, maxEditLength)) {
    for (let step = 0; !added && !removed && step < count; step += 1) pairs.push([from + step, to + step]);
    if (!added) from += count;
    if (!removed) to += count;
  }
  return pairs;
}
