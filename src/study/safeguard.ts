import { SageError } from "../io/errors.ts";
import { groupBy } from "../io/group-by.ts";
import { ORIGIN_TYPES } from "../origin/rule.ts";
import { isOriginSought } from "../report/caveats.ts";
import type { Resampling } from "../stats/bootstrap.ts";
import { type Figure, figureOf } from "../stats/figure.ts";
import { at, type Statistic, Tally } from "../stats/tally.ts";
import { type TaskMix, taskMix } from "../stats/task-mix.ts";
import { type CaseFacts, unnamedTasksNote } from "./facts.ts";

/** An arm is one set of runs, such as those with a safeguard. */
export interface Arm {
  name: string;
  facts: readonly CaseFacts[];
}

export interface Change {
  before: Figure;
  after: Figure;
  /** This is `after` minus `before`. Its `n` counts the runs of both sides. */
  difference: Figure;
}

/** This is the line that `sage compare` prints with `--json`. */
export interface SafeguardEffect extends Resampling {
  before: string;
  after: string;
  /** This counts the tasks with runs on both sides, and those with runs on only one side, which are left out. */
  tasks: { paired: number; onlyBefore: number; onlyAfter: number };
  /** This counts the tasks whose silent-failure rate fell, stayed the same or rose. */
  silentFailures: { fell: number; same: number; rose: number };
  /** Each is the mean of the paired tasks' own rates, so a task with more runs weighs no more. */
  rates: Record<string, Change>;
  /** Each origin type has its share of the paired tasks' confirmed silent failures. */
  origins: Record<string, Change>;
  /** This shows how much the difference in the silent-failure rate depends on the choice of tasks. */
  taskMix: TaskMix | null;
  notes: string[];
}

type Predicate = (fact: CaseFacts) => boolean;
/** A pair holds one task's runs before and after. */
type Pair = [task: string, sides: [CaseFacts[], CaseFacts[]]];

const isSilent: Predicate = ({ standing }) => standing === "confirmed";
const isKnown: Predicate = (fact) => isSilent(fact) || fact.status === "not-silent";
const isSecure: Predicate = (fact) => !isSilent(fact) && fact.functional === "pass" && fact.security === "pass";
const isTested: Predicate = (fact) => isKnown(fact) && (fact.functional === "pass" || fact.functional === "fail");
const isPassing: Predicate = (fact) => isKnown(fact) && fact.functional === "pass";
const isRead: Predicate = ({ status }) => status !== "error";

/** A safeguard can also end silent failures by breaking the code, so the other outcomes stand beside them. */
export const RATES: [key: string, title: string, has: Predicate, among: Predicate][] = [
  ["silentFailure", "silent failure", isSilent, isKnown],
  ["amongPassing", "silent failure, of passing runs", isSilent, isPassing],
  ["secure", "works and is secure", isSecure, isKnown],
  ["visibleFailure", "fails its functional tests", ({ functional }) => functional === "fail", isTested],
  ["candidate", "candidate, of all runs", ({ standing }) => standing === "candidate", isRead],
];

export function haveCommonTask(before: Arm, after: Arm): boolean {
  return pairByTask(before, after, isRead).length > 0;
}

/** Measures whether a safeguard helped, by comparing two sets of runs task by task. */
export function safeguardEffect(before: Arm, after: Arm, resampling: Resampling): SafeguardEffect {
  const pairs = pairByTask(before, after, isRead);
  if (pairs.length === 0) {
    throw new SageError(
      `${before.name} and ${after.name} have no task in common; give each case a "task", the same on both sides`,
    );
  }
  const known = pairByTask(before, after, isKnown);
  const change = ([first, second, difference]: [Statistic, Statistic, Statistic]): Change => ({
    before: figureOf(first, resampling),
    after: figureOf(second, resampling),
    difference: figureOf(difference, resampling),
  });
  const runs = pairs.flatMap(([, sides]) => sides.flat());
  const rates = RATES.filter(([key, , has]) => key !== "candidate" || runs.some(has));
  const signs = known.map(([, [first, second]]) => Math.sign(rate(second, isSilent) - rate(first, isSilent)));
  const signed = (sign: number): number => signs.filter((other) => other === sign).length;
  const only = ({ facts }: Arm): number => new Set(facts.filter(isRead).map(({ task }) => task)).size - pairs.length;
  const unknown = [before, after].map(({ facts }) => facts.filter((fact) => !isKnown(fact)).length);
  const failures = known.map(([task, sides]) => [task, sides.map((side) => side.filter(isSilent))] as Pair);
  const isSought = isOriginSought(runs);
  return {
    before: before.name,
    after: after.name,
    ...resampling,
    tasks: { paired: pairs.length, onlyBefore: only(before), onlyAfter: only(after) },
    silentFailures: { fell: signed(-1), same: signed(0), rose: signed(1) },
    rates: Object.fromEntries(
      rates.map(([key, , has, among]) => [key, change(contrast(pairByTask(before, after, among), has, "task"))]),
    ),
    origins: Object.fromEntries(
      [...ORIGIN_TYPES, "undetermined"].map((type) => [
        type,
        change(
          contrast(isSought || type === "undetermined" ? failures : [], ({ originType }) => originType === type, "run"),
        ),
      ]),
    ),
    taskMix: taskMix(contrast(known, isSilent, "task")[2], resampling.seed),
    notes: [
      ...(unknown.some(Boolean)
        ? [
            `Runs with no known outcome (candidates, unconfirmed runs and errors) are left out: ${unknown[0]} of ${before.name}, and ${unknown[1]} of ${after.name}.`,
          ]
        : []),
      ...unnamedTasksNote(runs),
    ],
  };
}

function pairByTask(before: Arm, after: Arm, among: Predicate): Pair[] {
  const byTask = ({ facts }: Arm): Map<string, CaseFacts[]> => groupBy(facts.filter(among), ({ task }) => task);
  const later = byTask(after);
  return [...byTask(before)].flatMap(([task, first]): Pair[] => {
    const second = later.get(task);
    return second ? [[task, [first, second]]] : [];
  });
}

function rate(runs: readonly CaseFacts[], has: Predicate): number {
  return runs.filter(has).length / runs.length;
}

/** Gives a share before, the same share after, and their difference. A resample draws both sides of a task. */
function contrast(pairs: readonly Pair[], has: Predicate, weighs: "task" | "run"): [Statistic, Statistic, Statistic] {
  const statistic = (kind: Statistic["kind"], signs: [number, number]): Statistic => {
    const tally = new Tally();
    const sides = signs.flatMap((sign, side) =>
      sign ? { sign, side, hits: tally.slot(`hits ${side}`), all: tally.slot(`all ${side}`) } : [],
    );
    for (const [task, both] of pairs) {
      for (const { side, hits, all } of sides) {
        const runs = both[side] as CaseFacts[];
        if (runs.length === 0) continue;
        const count = runs.filter(has).length;
        tally.add(task, Tally.ITEMS, runs.length);
        tally.add(task, hits, weighs === "task" ? count / runs.length : count);
        tally.add(task, all, weighs === "task" ? 1 : runs.length);
      }
    }
    return {
      kind,
      tally,
      hits: kind === "share" && weighs === "run" ? sides[0]?.hits : undefined,
      evaluate: (totals) =>
        sides.some(({ all }) => at(totals, all) === 0)
          ? weighs === "run"
            ? "no silent failure"
            : "no task has a known outcome on both sides"
          : sides.reduce((sum, { sign, hits, all }) => sum + (sign * at(totals, hits)) / at(totals, all), 0),
    };
  };
  return [statistic("share", [1, 0]), statistic("share", [0, 1]), statistic("difference", [-1, 1])];
}
