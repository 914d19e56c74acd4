/** What was observed on one item of one task. `weight` stands for that many items that are alike. */
export interface Unit<Value> {
  task: string;
  /** One for each rater; `null` is a missing rating. */
  values: readonly (Value | null)[];
  weight?: number;
}

/**
 * Sums kept apart by task. Every statistic here is a function of such sums, so a resample or a subset of the tasks
 * costs one addition for each task, and the items are never visited again.
 */
export class Tally {
  readonly byTask = new Map<string, Map<number, number>>();
  readonly #slots = new Map<string, number>();

  /** The slot that counts the items. */
  static readonly ITEMS = 0;

  get size(): number {
    return this.#slots.size + 1;
  }

  /** The place of the sum of this name. */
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

  /** Gives a task the very sums of another, which saves making and comparing them. Neither may be added to afterwards. */
  addTwin(task: string, other: string): void {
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
  /** A `difference` is one of two shares. */
  kind: "share" | "mean" | "coefficient" | "difference";
  tally: Tally;
  /** The value, or the reason why there is none. */
  evaluate(totals: Float64Array): number | string;
  /** For a plain share: the slot that counts the items that have the property. */
  hits?: number;
}

/** An index that is in range by construction. */
export function at(numbers: ArrayLike<number>, index: number): number {
  return numbers[index] as number;
}
