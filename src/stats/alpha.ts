import { at, type Statistic, Tally, type Unit } from "./tally.ts";

export const LEVELS = ["nominal", "ordinal", "interval", "ratio"] as const;
export type Level = (typeof LEVELS)[number];

export const NO_PAIRS = "no item has two ratings";
export const NO_VARIATION = "every rating is the same, so agreement cannot be told from chance";

/**
 * Gives Krippendorff's alpha for any number of raters. Ratings may be missing, and an item with only one is left out.
 * Above the nominal level the ratings must be numbers.
 */
export function alpha(units: readonly Unit<number | string>[], level: Level): Statistic {
  const rated = units.filter(
    ({ values }) => values.reduce<number>((sum, value) => sum + Number(value !== null), 0) > 1,
  );
  const given = new Set<number | string>();
  for (const { values } of rated) for (const value of values) if (value !== null) given.add(value);
  const domain = [...given].sort((a, b) => (a < b ? -1 : 1));
  const rank = new Map(domain.map((value, index) => [value, index]));
  const tally = new Tally();
  // The first slots after the item count hold how often each value was given.
  const margins = domain.map((_, index) => tally.slot(`${index}`));
  const clashes = new Map<number, [number, number]>();
  for (const { task, values, weight = 1 } of rated) {
    tally.add(task, Tally.ITEMS, weight);
    const ranks: number[] = [];
    for (const value of values) if (value !== null) ranks.push(rank.get(value) as number);
    ranks.sort((a, b) => a - b);
    for (const high of ranks) {
      tally.add(task, at(margins, high), weight);
      for (const low of ranks) {
        if (low === high) break;
        const slot = tally.slot(`${low} ${high}`);
        clashes.set(slot, [low, high]);
        tally.add(task, slot, weight / (ranks.length - 1));
      }
    }
  }
  const pairs = [...clashes];
  const numbers = Float64Array.from(domain, Number);
  return {
    kind: "coefficient",
    tally,
    evaluate(totals) {
      const counts = totals.subarray(1, domain.length + 1);
      const n = counts.reduce((sum, count) => sum + count, 0);
      if (n === 0) return NO_PAIRS;
      if (counts.includes(n)) return NO_VARIATION;
      const { distance, expected } = metric(level, numbers, counts, n);
      const observed = pairs.reduce((sum, [slot, [low, high]]) => sum + at(totals, slot) * distance(low, high), 0);
      return 1 - ((n - 1) * observed) / expected;
    },
  };
}

interface Metric {
  /** Gives the squared distance between two different values, which are named by their ranks. */
  distance(low: number, high: number): number;
  /** This is the squared distance, summed over every pair of ratings. */
  expected: number;
}

function metric(level: Level, numbers: Float64Array, counts: Float64Array, n: number): Metric {
  if (level === "nominal") {
    return { distance: () => 1, expected: counts.reduce((sum, count) => sum + count * (n - count), 0) / 2 };
  }
  if (level === "ratio") {
    const distance = (low: number, high: number): number =>
      ((at(numbers, high) - at(numbers, low)) / (at(numbers, high) + at(numbers, low))) ** 2;
    let expected = 0;
    counts.forEach((count, high) => {
      if (count > 0) for (let low = 0; low < high; low += 1) expected += count * at(counts, low) * distance(low, high);
    });
    return { distance, expected };
  }
  // The ordinal distance is the interval distance between mid-ranks.
  const places = level === "ordinal" ? midRanks(counts) : numbers;
  const centre = counts.reduce((sum, count, index) => sum + count * at(places, index), 0) / n;
  return {
    distance: (low, high) => (at(places, high) - at(places, low)) ** 2,
    expected: n * counts.reduce((sum, count, index) => sum + count * (at(places, index) - centre) ** 2, 0),
  };
}

function midRanks(counts: Float64Array): Float64Array {
  let upTo = 0;
  return counts.map((count) => {
    upTo += count;
    return upTo - count / 2;
  });
}
