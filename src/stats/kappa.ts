import { NO_PAIRS, NO_VARIATION } from "./alpha.ts";
import { type Interval, Z_95 } from "./share.ts";
import { at, type Statistic, Tally, type Unit } from "./tally.ts";

/** Weights go by the distance between the ratings as numbers, so a point of the scale that nobody used still counts. */
export type Weights = "none" | "linear" | "quadratic";

type Value = number | string;

const DISTANCES: Record<Weights, (a: Value, b: Value) => number> = {
  none: (a, b) => Number(a !== b),
  linear: (a, b) => Math.abs(Number(a) - Number(b)),
  quadratic: (a, b) => (Number(a) - Number(b)) ** 2,
};

function pairsOf(units: readonly Unit<Value>[]): { task: string; a: Value; b: Value; weight: number }[] {
  return units.flatMap(({ task, values: [a = null, b = null], weight = 1 }) =>
    a === null || b === null ? [] : [{ task, a, b, weight }],
  );
}

/** Gives Cohen's kappa between the first two raters, on the items that both rated. */
export function cohenKappa(units: readonly Unit<Value>[], weights: Weights = "none"): Statistic {
  const pairs = pairsOf(units);
  const domain = [...new Set(pairs.flatMap(({ a, b }) => [a, b]))].sort((a, b) => (a < b ? -1 : 1));
  const tally = new Tally();
  const observed = tally.slot("observed");
  const margins = domain.map((value, index) => ({
    value,
    first: tally.slot(`a${index}`),
    second: tally.slot(`b${index}`),
  }));
  const marginOf = new Map(margins.map((margin) => [margin.value, margin]));
  for (const { task, a, b, weight } of pairs) {
    tally.add(task, Tally.ITEMS, weight);
    tally.add(task, observed, weight * DISTANCES[weights](a, b));
    tally.add(task, marginOf.get(a)?.first as number, weight);
    tally.add(task, marginOf.get(b)?.second as number, weight);
  }
  return {
    kind: "coefficient",
    tally,
    evaluate(totals) {
      const n = at(totals, Tally.ITEMS);
      if (n === 0) return NO_PAIRS;
      if (margins.some(({ first, second }) => totals[first] === n && totals[second] === n)) return NO_VARIATION;
      return 1 - (n * at(totals, observed)) / chanceDistance(margins, totals, weights);
    },
  };
}

/** Sums the distance between each rating of one rater and each of the other, in one pass over the sorted values. */
function chanceDistance(
  margins: { value: Value; first: number; second: number }[],
  totals: Float64Array,
  weights: Weights,
): number {
  const n = at(totals, Tally.ITEMS);
  if (weights === "none")
    return margins.reduce((sum, { first, second }) => sum + at(totals, first) * (n - at(totals, second)), 0);
  const [a, b] = [new Moments(), new Moments()];
  let sum = 0;
  for (const { value, first, second } of margins) {
    const place = Number(value) - Number(margins[0]?.value);
    sum += at(totals, first) * b.distanceTo(place, weights) + at(totals, second) * a.distanceTo(place, weights);
    a.add(place, at(totals, first));
    b.add(place, at(totals, second));
  }
  return sum;
}

/** These are running sums over one rater's ratings below some value. */
class Moments {
  #count = 0;
  #sum = 0;
  #squares = 0;

  add(place: number, count: number): void {
    this.#count += count;
    this.#sum += count * place;
    this.#squares += count * place ** 2;
  }

  distanceTo(place: number, weights: Weights): number {
    return weights === "linear"
      ? this.#count * place - this.#sum
      : this.#count * place ** 2 - 2 * place * this.#sum + this.#squares;
  }
}

/**
 * Gives the large-sample standard error and 95% interval of Cohen's kappa (Fleiss, Cohen and Everitt, 1969), as other
 * programs print them. They assume independent items, and are undefined where kappa is.
 */
export function kappaError(
  units: readonly Unit<Value>[],
  weights: Weights = "none",
): { error: number; interval: Interval } | undefined {
  const pairs = pairsOf(units);
  const distance = DISTANCES[weights];
  const n = pairs.reduce((sum, { weight }) => sum + weight, 0);
  const average = (of: (a: Value, b: Value) => number): number =>
    pairs.reduce((sum, { a, b, weight }) => sum + weight * of(a, b), 0) / n;
  const domain = [...new Set(pairs.flatMap(({ a, b }) => [a, b]))];
  const toSecond = new Map(domain.map((value) => [value, average((_, b) => distance(value, b))]));
  const toFirst = new Map(domain.map((value) => [value, average((a) => distance(a, value))]));
  const expected = average((a) => toSecond.get(a) as number);
  if (!(expected > 0)) return undefined;
  const ratio = average(distance) / expected;
  const influence = (a: Value, b: Value): number =>
    distance(a, b) - ratio * ((toSecond.get(a) as number) + (toFirst.get(b) as number) - expected);
  const error = Math.sqrt(average((a, b) => influence(a, b) ** 2) / n) / expected;
  return { error, interval: [1 - ratio - Z_95 * error, 1 - ratio + Z_95 * error] };
}

/** Gives Fleiss' kappa. All items with two or more ratings must have the same number of them. */
export function fleissKappa(units: readonly Unit<Value>[]): Statistic {
  const tally = new Tally();
  const agreeing = tally.slot("agreeing");
  const margins = new Set<number>();
  const sizes = new Set<number>();
  for (const { task, values, weight = 1 } of units) {
    const given = values.filter((value) => value !== null);
    if (given.length < 2) continue;
    sizes.add(given.length);
    tally.add(task, Tally.ITEMS, weight);
    for (const value of given) {
      const slot = tally.slot(`=${value}`);
      margins.add(slot);
      tally.add(task, slot, weight);
      tally.add(task, agreeing, weight * (given.filter((other) => other === value).length - 1));
    }
  }
  const [raters = 0] = sizes;
  return {
    kind: "coefficient",
    tally,
    evaluate(totals) {
      if (sizes.size > 1) return "the items have different numbers of ratings; alpha allows that";
      const ratings = at(totals, Tally.ITEMS) * raters;
      if (ratings === 0) return NO_PAIRS;
      let chance = 0;
      for (const slot of margins) chance += (at(totals, slot) / ratings) ** 2;
      return chance === 1 ? NO_VARIATION : (at(totals, agreeing) / (ratings * (raters - 1)) - chance) / (1 - chance);
    },
  };
}
