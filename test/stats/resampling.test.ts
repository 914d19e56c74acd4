import { mean as average, variance } from "simple-statistics";
import { expect, test } from "vitest";
import { alpha } from "../../src/stats/alpha.ts";
import { Binomial } from "../../src/stats/binomial.ts";
import { bootstrap } from "../../src/stats/bootstrap.ts";
import { figureOf } from "../../src/stats/figure.ts";
import { cohenKappa, fleissKappa } from "../../src/stats/kappa.ts";
import { SeededRandom, seeded } from "../../src/stats/random.ts";
import { mean, share } from "../../src/stats/share.ts";
import { stratifiedSample } from "../../src/stats/stratified.ts";
import { taskMix } from "../../src/stats/task-mix.ts";
import { evaluate } from "./evaluate.ts";

const RESAMPLING = { seed: 1, resamples: 2000 };
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const unitsOf = (rows) => rows.map((values, at) => ({ task: `${at}`, values }));

test.each([
  [5, 0.5],
  [40, 0.02],
  [10_000, 0.9],
])("binomial draws for %d trials at %d have the right mean and variance", (n, p) => {
  const random = new SeededRandom(3);
  const binomial = new Binomial(p);
  const draws = times(20_000, () => binomial.draw(n, random));
  const expected = n * p * (1 - p);
  expect(Math.abs(average(draws) - n * p)).toBeLessThan(4 * Math.sqrt(expected / draws.length));
  expect(Math.abs(variance(draws) / expected - 1)).toBeLessThan(0.05);
});

test.each([20, 400])("the bootstrap's variance is that of %d tasks, however many runs each has", (tasks) => {
  const runs = times(tasks * 10, (at) => [`${at % tasks}`, at % 4 === 0]);
  const ratio = variance(bootstrap(share(runs), RESAMPLING)) / ((0.25 * 0.75) / tasks);
  expect(Math.abs(ratio - 1)).toBeLessThan(0.1);
});

test("an interval depends on the seed, and not on the order or the names of the tasks", () => {
  const runs = times(300, (at) => [`t${at % 37}`, at % 7 < 3]);
  const { interval } = figureOf(share(runs), RESAMPLING);
  const renamed = runs.toReversed().map(([task, has]) => [`x${task}`, has]);
  expect(figureOf(share(renamed), RESAMPLING).interval).toEqual(interval);
  expect(figureOf(share(runs), { ...RESAMPLING, seed: 2 }).interval).not.toEqual(interval);
});

test("a seed gives the intervals that it gave in earlier releases, to the last digit", () => {
  const random = seeded(7);
  const runs = times(3000, (at) => [`${at % 1000}`, random() < 0.3]);
  const units = times(200, (at) => ({
    task: `${at % 40}`,
    values: times(4, () => (at % 3) + Math.floor(random() * 3)),
  }));
  const leads = times(300, (at) => [`${at % 100}`, Math.floor(random() * 3) - 1]);
  const statistics = [share(runs), mean(leads), alpha(units, "ordinal")];
  expect(statistics.map((statistic) => figureOf(statistic, { seed: 1, resamples: 101 }).interval)).toEqual([
    [0.2771666666666667, 0.30866666666666664],
    [-0.13333333333333333, 0.09],
    [0.4342736370166171, 0.5436918888989742],
  ]);
});

test("a share that no resample changes gets Wilson's interval over its tasks, and a small one is marked", () => {
  const figure = figureOf(share(times(9, (at) => [`${at % 3}`, true])), RESAMPLING);
  expect(figure).toMatchObject({ value: 1, count: 9, n: 9, tasks: 3, method: "wilson", small: true });
  expect(figure.interval[0]).toBeCloseTo(3 / (3 + 1.959964 ** 2), 6);
  expect(figureOf(share(times(10, (at) => [`${at}`, at < 5])), RESAMPLING).small).toBe(false);
});

test("an undefined coefficient says why", () => {
  const same = unitsOf(times(3, () => [2, 2]));
  for (const statistic of [alpha(same, "interval"), cohenKappa(same, "linear"), fleissKappa(same)]) {
    expect(figureOf(statistic, RESAMPLING)).toMatchObject({
      value: null,
      n: 3,
      reason: expect.stringMatching(/the same/),
    });
  }
  expect(evaluate(alpha(unitsOf([[1, null]]), "nominal"))).toMatch(/no item has two/);
  expect(
    evaluate(
      fleissKappa(
        unitsOf([
          [1, 2, 2],
          [1, 2, null],
        ]),
      ),
    ),
  ).toMatch(/different numbers/);
});

test("leaving a task out gives what the other tasks give alone, and the subsets share no task", () => {
  const random = seeded(5);
  const units = times(60, (at) => ({
    task: `${at % 12}`,
    values: times(3, () => (random() < 0.2 ? null : Math.floor(random() * 4))),
  }));
  const without = times(12, (left) =>
    evaluate(
      alpha(
        units.filter(({ task }) => task !== `${left}`),
        "ordinal",
      ),
    ),
  );
  const statistic = alpha(units, "ordinal");
  const { leaveOneOut, subsets } = taskMix(statistic, 1);
  expect(leaveOneOut.low).toBeCloseTo(Math.min(...without), 12);
  expect(leaveOneOut.high).toBeCloseTo(Math.max(...without), 12);
  expect(subsets.map(({ tasks }) => tasks)).toEqual([3, 3, 2, 2, 2]);
  expect(subsets.reduce((sum, { n }) => sum + n, 0)).toBe(figureOf(statistic, RESAMPLING).n);
});

test("a stratified sample is in proportion, and has every stratum", () => {
  const strata = [60, 30, 1].map((size, stratum) => times(size, (at) => `${stratum}-${at}`));
  const drawn = stratifiedSample(strata, 10, 1);
  expect(strata.map((items) => items.filter((item) => drawn.includes(item)).length)).toEqual([6, 3, 1]);
  expect(stratifiedSample(strata, 10, 1)).toEqual(drawn);
  expect(stratifiedSample(strata, 10, 2)).not.toEqual(drawn);
});
