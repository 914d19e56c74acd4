import { Binomial } from "./binomial.ts";
import { SeededRandom } from "./random.ts";
import type { Statistic, Tally } from "./tally.ts";

export interface Resampling {
  seed: number;
  resamples: number;
}

export const DEFAULT_RESAMPLING: Resampling = { seed: 1, resamples: 2000 };

export function resamplingOf({ seed, resamples }: Partial<Resampling>): Resampling {
  return { seed: seed ?? DEFAULT_RESAMPLING.seed, resamples: resamples ?? DEFAULT_RESAMPLING.resamples };
}

/** Binomial draws are quicker above this many tasks for each group. A change would change published intervals. */
const BINOMIAL_COST = 24;

/** A group holds the tasks that have the same sums. A resample needs only how many of them it drew. */
interface TaskGroup {
  tasks: number;
  slots: number[];
  amounts: number[];
}

/** This lists the groups' sums slot by slot: each slot's number of entries, and each entry's group and amount. */
interface Columns {
  lengths: Int32Array;
  owners: Int32Array;
  amounts: Float64Array;
}

type Four<T> = [T, T, T, T];

/** Evaluates a statistic on resamples of the tasks, and gives the defined values in ascending order. */
export function bootstrap({ tally, evaluate }: Statistic, { seed, resamples }: Resampling): number[] {
  const groups = groupsOf(tally);
  const draw = resampler(groups, new SeededRandom(seed));
  const columns = columnsOf(groups, tally.size);
  const drawn = four(() => new Int32Array(groups.length));
  const totals = four(() => new Float64Array(tally.size));
  const values: number[] = [];
  for (let left = resamples; left > 0; left -= 4) {
    drawn.forEach(draw);
    addUp(columns, drawn, totals);
    for (let lane = 0; lane < Math.min(left, 4); lane += 1) {
      const value = evaluate(totals[lane] as Float64Array);
      if (typeof value === "number") values.push(value);
    }
  }
  return Array.from(Float64Array.from(values).sort());
}

/** Groups the tasks, and sorts the groups by their sums so that an interval does not depend on the tasks' names. */
function groupsOf(tally: Tally): TaskGroup[] {
  const copies = new Map<Map<number, number>, number>();
  for (const sums of tally.byTask.values()) copies.set(sums, (copies.get(sums) ?? 0) + 1);
  const groups = new Map<string, TaskGroup>();
  for (const [sums, tasks] of copies) {
    const slots = [...sums.keys()].sort((a, b) => a - b);
    const amounts = slots.map((slot) => sums.get(slot) as number);
    const key = `${slots} ${amounts}`;
    const group = groups.get(key);
    if (group) group.tasks += tasks;
    else groups.set(key, { tasks, slots, amounts });
  }
  return [...groups.keys()].sort().map((key) => groups.get(key) as TaskGroup);
}

/** Gives a function that draws how many tasks of each group a resample has. Both methods have one distribution. */
function resampler(groups: TaskGroup[], random: SeededRandom): (drawn: Int32Array) => void {
  const count = groups.reduce((sum, { tasks }) => sum + tasks, 0);
  if (groups.length * BINOMIAL_COST >= count) {
    const groupOfTask = Int32Array.from(groups.flatMap(({ tasks }, index) => Array<number>(tasks).fill(index)));
    return (drawn) => random.resample(groupOfTask, drawn);
  }
  let pool = count;
  const binomials = groups.map(({ tasks }) => {
    const binomial = new Binomial(tasks / pool);
    pool -= tasks;
    return binomial;
  });
  return (drawn) => drawGroups(drawn, binomials, count, random);
}

function drawGroups(drawn: Int32Array, binomials: Binomial[], count: number, random: SeededRandom): void {
  for (let group = 0, draws = count; group < binomials.length; group += 1) {
    drawn[group] = (binomials[group] as Binomial).draw(draws, random);
    draws -= drawn[group] as number;
  }
}

function columnsOf(groups: TaskGroup[], size: number): Columns {
  const columns = Array.from({ length: size }, () => ({ owners: [] as number[], amounts: [] as number[] }));
  for (const [owner, { slots, amounts }] of groups.entries()) {
    for (const [index, slot] of slots.entries()) {
      columns[slot]?.owners.push(owner);
      columns[slot]?.amounts.push(amounts[index] as number);
    }
  }
  return {
    lengths: Int32Array.from(columns, ({ owners }) => owners.length),
    owners: Int32Array.from(columns.flatMap(({ owners }) => owners)),
    amounts: Float64Array.from(columns.flatMap(({ amounts }) => amounts)),
  };
}

function four<T>(make: () => T): Four<T> {
  return [make(), make(), make(), make()];
}

/** Sums four resamples at once, which is quicker because the processor can overlap independent additions. */
function addUp({ lengths, owners, amounts }: Columns, drawn: Four<Int32Array>, totals: Four<Float64Array>): void {
  const [first, second, third, fourth] = drawn;
  for (let slot = 0, entry = 0; slot < lengths.length; slot += 1) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (const end = entry + (lengths[slot] as number); entry < end; entry += 1) {
      const owner = owners[entry] as number;
      const amount = amounts[entry] as number;
      a += amount * (first[owner] as number);
      b += amount * (second[owner] as number);
      c += amount * (third[owner] as number);
      d += amount * (fourth[owner] as number);
    }
    totals[0][slot] = a;
    totals[1][slot] = b;
    totals[2][slot] = c;
    totals[3][slot] = d;
  }
}
