import { shuffle } from "simple-statistics";
import { seeded } from "./random.ts";
import { at, type Statistic, Tally } from "./tally.ts";

const SUBSETS = 5;

/** A task mix shows how much a figure depends on which tasks happened to be in the study. */
export interface TaskMix {
  /** These are the figure's values on subsets that share no task. */
  subsets: { value: number | null; n: number; tasks: number }[];
  /** This holds the lowest and highest value with one task left out, and the task whose removal moves it most. */
  leaveOneOut: { low: number; high: number; task: string | null } | null;
}

/** Returns null if there are fewer than two tasks. */
export function taskMix(statistic: Statistic, seed: number): TaskMix | null {
  const { tally, evaluate } = statistic;
  const tasks = [...tally.byTask.keys()].sort();
  if (tasks.length < 2) return null;
  const shuffled = shuffle(tasks, seeded(seed));
  const count = Math.min(SUBSETS, tasks.length);
  const subsets = Array.from({ length: count }, (_, subset) => {
    const members = shuffled.filter((_, index) => index % count === subset);
    const totals = tally.totals(members);
    const value = evaluate(totals);
    return { value: typeof value === "number" ? value : null, n: at(totals, Tally.ITEMS), tasks: members.length };
  });
  return { subsets, leaveOneOut: leaveOneOut(statistic, tasks) };
}

function leaveOneOut({ tally, evaluate }: Statistic, tasks: string[]): TaskMix["leaveOneOut"] {
  const totals = tally.totals();
  const whole = evaluate(totals);
  if (typeof whole === "string") return null;
  const range = { low: Infinity, high: -Infinity, task: null as string | null };
  const rest = new Float64Array(totals.length);
  let most = 1e-12;
  for (const task of tasks) {
    rest.set(totals);
    for (const [slot, amount] of tally.byTask.get(task) ?? []) rest[slot] = at(totals, slot) - amount;
    const value = evaluate(rest);
    if (typeof value === "string") continue;
    range.low = Math.min(range.low, value);
    range.high = Math.max(range.high, value);
    if (Math.abs(value - whole) > most) [most, range.task] = [Math.abs(value - whole), task];
  }
  return range.low <= range.high ? range : null;
}
