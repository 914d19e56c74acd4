import type { SeededRandom } from "./random.ts";
import { at } from "./tally.ts";

/** The mode's probability is cached for this many values of `n`. Those of one bootstrap lie close together. */
const CACHE_SIZE = 256;

const logFactorials = [0];

function logFactorial(n: number): number {
  for (let next = logFactorials.length; next <= n; next += 1) {
    logFactorials.push(at(logFactorials, next - 1) + Math.log(next));
  }
  return at(logFactorials, n);
}

/** Draws from the binomial distribution of trials that each succeed with probability `p`. */
export class Binomial {
  readonly #p: number;
  readonly #odds: number;
  readonly #trials = new Int32Array(CACHE_SIZE);
  readonly #peaks = new Float64Array(CACHE_SIZE);

  constructor(p: number) {
    this.#p = p;
    this.#odds = p / (1 - p);
  }

  /** Draws the successes in `n` trials. The search starts at the mode, so it takes a step for each standard deviation. */
  draw(n: number, random: SeededRandom): number {
    if (n === 0 || this.#p >= 1) return n;
    const odds = this.#odds;
    const mode = ((n + 1) * this.#p) | 0;
    let above = this.#peak(n, mode);
    let below = above;
    let left = random.next() - above;
    for (let high = mode, low = mode; left >= 0 && (high < n || low > 0); ) {
      if (high < n) {
        above *= (odds * (n - high)) / (high + 1);
        high += 1;
        left -= above;
        if (left < 0) return high;
      }
      if (low > 0) {
        below *= low / (odds * (n - low + 1));
        low -= 1;
        left -= below;
        if (left < 0) return low;
      }
    }
    return mode;
  }

  /** Gives the probability of the mode, which costs more to compute than the rest of a draw. */
  #peak(n: number, mode: number): number {
    const place = n % CACHE_SIZE;
    if (this.#trials[place] !== n) {
      const ways = logFactorial(n) - logFactorial(mode) - logFactorial(n - mode);
      this.#peaks[place] = Math.exp(ways + mode * Math.log(this.#odds) + n * Math.log1p(-this.#p));
      this.#trials[place] = n;
    }
    return this.#peaks[place] as number;
  }
}
