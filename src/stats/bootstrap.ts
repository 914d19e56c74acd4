import { Binomial } from "./binomial.ts";
import { Sequence } from "./random.ts";
import type { Statistic, Tally } from "./tally.ts";

export interface Resampling {
  seed: number;
  resamples: number;
}

export const DEFAULT_RESAMPLING: Resampling = { seed: 1, resamples: 2000 };

/** With more tasks to a kind than this, binomial draws are quicker. Published intervals depend on it, so it must not change. */
const BINOMIAL_COST = 24;

/** Tasks with the same sums. A resample needs only how many of them it drew. */
interface Kind {
  tasks: number;
  slots: number[];
  amounts: number[];
}

/** The kinds' sums, slot by slot: how many each slot has, and each one's kind and amount. */
interface Columns {
  lengths: Int32Array;
  owners: Int32Array;
  amounts: Float64Array;
}

type Four<T> = [T, T, T, T];

/** The statistic on resamples of the tasks, drawn with replacement, in ascending order. Undefined values are left out. */
export function bootstrap({ tally, evaluate }: Statistic, { seed, resamples }: Resampling): number[] {
  const kinds = kindsOf(tally);
  const draw = drawer(kinds, new Sequence(seed));
  const columns = columnsOf(kinds, tally.size);
  const drawn = four(() => new Int32Array(kinds.length));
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

/** Sorted by their sums, so that an interval does not depend on the tasks' names. */
function kindsOf(tally: Tally): Kind[] {
  const twins = new Map<Map<number, number>, number>();
  for (const sums of tally.byTask.values()) twins.set(sums, (twins.get(sums) ?? 0) + 1);
  const kinds = new Map<string, Kind>();
  for (const [sums, tasks] of twins) {
    const slots = [...sums.keys()].sort((a, b) => a - b);
    const amounts = slots.map((slot) => sums.get(slot) as number);
    const key = `${slots} ${amounts}`;
    const kind = kinds.get(key);
    if (kind) kind.tasks += tasks;
    else kinds.set(key, { tasks, slots, amounts });
  }
  return [...kinds.keys()].sort().map((key) => kinds.get(key) as Kind);
}

/** Fills in how many tasks of each kind one resample has. The two ways have the same distribution. */
function drawer(kinds: Kind[], random: Sequence): (drawn: Int32Array) => void {
  const count = kinds.reduce((sum, { tasks }) => sum + tasks, 0);
  if (kinds.length * BINOMIAL_COST >= count) {
    const kindOfTask = Int32Array.from(kinds.flatMap(({ tasks }, index) => Array<number>(tasks).fill(index)));
    return (drawn) => random.resample(kindOfTask, drawn);
  }
  let pool = count;
  const binomials = kinds.map(({ tasks }) => {
    const binomial = new Binomial(tasks / pool);
    pool -= tasks;
    return binomial;
  });
  return (drawn) => drawKinds(drawn, binomials, count, random);
}

function drawKinds(drawn: Int32Array, binomials: Binomial[], count: number, random: Sequence): void {
  for (let kind = 0, draws = count; kind < binomials.length; kind += 1) {
    drawn[kind] = (binomials[kind] as Binomial).draw(draws, random);
    draws -= drawn[kind] as number;
  }
}

function columnsOf(kinds: Kind[], size: number): Columns {
  const columns = Array.from({ length: size }, () => ({ owners: [] as number[], amounts: [] as number[] }));
  for (const [owner, { slots, amounts }] of kinds.entries()) {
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

/** Four resamples at a time, because in one sum each addition must wait for the last. */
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
