import { at, type Statistic, Tally } from "./tally.ts";

export type Interval = [low: number, high: number];

export type Observation = readonly [task: string, has: boolean | number | undefined];

/** This is the normal quantile for a two-sided 95% interval. */
export const Z_95 = 1.959963984540054;

/** Gives the mean of some numbers, each of which belongs to a task. */
export function mean(observations: Iterable<readonly [task: string, value: number]>): Statistic {
  const tally = new Tally();
  const sum = tally.slot("sum");
  for (const [task, value] of observations) {
    tally.add(task, Tally.ITEMS);
    tally.add(task, sum, value);
  }
  return { kind: "mean", tally, evaluate: perItem(sum) };
}

/** Gives the share of items that have some property, among the items for which that is known. */
export function share(observations: Iterable<Observation>): Statistic {
  const byTask = new Map<string, { n: number; count: number }>();
  for (const [task, has] of observations) {
    if (has === undefined) continue;
    const sums = byTask.get(task);
    if (sums) {
      sums.n += 1;
      sums.count += Number(has);
    } else byTask.set(task, { n: 1, count: Number(has) });
  }
  const tally = new Tally();
  const hits = tally.slot("hits");
  // Most tasks have the same counts as some other task, so sharing their sums saves time in a large study.
  const firstWith: (string | undefined)[][] = [];
  for (const [task, { n, count }] of byTask) {
    firstWith[n] ??= [];
    const twin = firstWith[n][count];
    if (twin === undefined) {
      firstWith[n][count] = task;
      tally.add(task, Tally.ITEMS, n);
      tally.add(task, hits, count);
    } else tally.addCopy(task, twin);
  }
  return { kind: "share", hits, tally, evaluate: perItem(hits) };
}

function perItem(slot: number): Statistic["evaluate"] {
  return (totals) => (at(totals, Tally.ITEMS) > 0 ? at(totals, slot) / at(totals, Tally.ITEMS) : "no cases");
}

/** Gives Wilson's 95% score interval for `count` of `n` independent items. */
export function wilson(count: number, n: number): Interval {
  const centre = (count + Z_95 ** 2 / 2) / (n + Z_95 ** 2);
  const half = (Z_95 * Math.sqrt((count * (n - count)) / n + Z_95 ** 2 / 4)) / (n + Z_95 ** 2);
  return [count === 0 ? 0 : centre - half, count === n ? 1 : centre + half];
}
