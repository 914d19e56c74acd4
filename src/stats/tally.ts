/** A unit holds the ratings of one item of one task. With `weight`, it stands for that many identical items. */
export interface Unit<Value> {
  task: string;
  /** There is one value for each rater, and `null` is a missing rating. */
  values: readonly (Value | null)[];
  weight?: number;
}

/**
 * A tally keeps sums for each task. Every statistic is a function of such sums, so a resample or a subset of the tasks
 * costs one addition for each task, and the items are never visited again.
 */
export class Tally {
  readonly byTask = new Map<string, Map<number, number>>();
  readonly #slots = new Map<string, number>();

  /** This slot counts the items. */
  static readonly ITEMS = 0;

  get size(): number {
    return this.#slots.size + 1;
  }

  /** Gives the index of the sum with this name. */
  slot(name: string): number {
    const slot = this.#slots.get(name) ?? this.size;
    this.#slots.set(name, slot);
    return slot;
  }

  add(task: string, slot: number, amount = 1): void {
    let sums = this.byTask.get(task);
    if (!sums) {
      sums = new Map();
      this.byTask.set(task, sums);
    }
    if (amount !== 0) sums.set(slot, (sums.get(slot) ?? 0) + amount);
  }

  /** Makes a task share another's sums, which saves building and comparing them. Neither may be added to afterwards. */
  addCopy(task: string, other: string): void {
    this.byTask.set(task, this.byTask.get(other) ?? new Map());
  }

  totals(tasks: Iterable<string> = this.byTask.keys()): Float64Array {
    const totals = new Float64Array(this.size);
    const add = (amount: number, slot: number): void => {
      totals[slot] = at(totals, slot) + amount;
    };
    for (const task of tasks) this.byTask.get(task)?.forEach(add);
    return totals;
  }
}

export interface Statistic {
  /** A `difference` is one share minus another. */
  kind: "share" | "mean" | "coefficient" | "difference";
  tally: Tally;
  /** Gives the value, or the reason why there is none. */
  evaluate(totals: Float64Array): number | string;
  /** For a plain share, this slot counts the items that have the property. */
  hits?: number;
}

/** Reads a number at an index that the caller knows to be in range. */
export function at(numbers: ArrayLike<number>, index: number): number {
  return numbers[index] as number;
}
