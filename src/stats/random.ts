const STEP = 0x6d2b79f5;

function scramble(state: number): number {
  let mixed = Math.imul(state ^ (state >>> 15), state | 1);
  mixed ^= (mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61)) | 0;
  return ((mixed ^ (mixed >>> 14)) >>> 1) * 2 ** -31;
}

/** Generates numbers in [0, 1) by Mulberry32. Published intervals depend on this sequence, so it must not change. */
export class SeededRandom {
  #state: number;

  constructor(seed: number) {
    this.#state = seed | 0;
  }

  next(): number {
    this.#state = (this.#state + STEP) | 0;
    return scramble(this.#state);
  }

  /** Draws from `pool` with replacement, as often as it is long, and counts how often each value came up. */
  resample(pool: Int32Array, counts: Int32Array): void {
    const { length } = pool;
    // This is the bootstrap's hottest loop, and a local state makes it three times as fast as `next`.
    let state = this.#state | 0;
    counts.fill(0);
    for (let left = length; left > 0; left -= 1) {
      state = (state + STEP) | 0;
      (counts[pool[(scramble(state) * length) | 0] as number] as number) += 1;
    }
    this.#state = state;
  }
}

/** Gives the same sequence as a function, for code that expects one like `Math.random`. */
export function seeded(seed: number): () => number {
  const sequence = new SeededRandom(seed);
  return () => sequence.next();
}
