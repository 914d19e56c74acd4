import { addUsage, BATCH_DISCOUNT, costOf, likelyUsage } from "./cost.ts";
import { NO_USAGE, type Prompt, type Usage } from "./model.ts";
import type { ModelSettings } from "./settings.ts";

/** What the requests that have no answer yet would take. Costs are in US dollars, and null without a price. */
export interface Estimate {
  calls: number;
  usage: Usage;
  cost: number | null;
  /** The cost if the vendor's cache is never hit. */
  costUncached: number | null;
  priceSource: string;
}

export class Estimator {
  #calls = 0;
  #usage = NO_USAGE;

  add(prompt: Prompt, settings: ModelSettings): void {
    this.#calls += 1;
    this.#usage = addUsage(this.#usage, likelyUsage(prompt, settings));
  }

  total(settings: ModelSettings | undefined, isBatch: boolean): Estimate {
    const usage = this.#usage;
    const priced = (counted: Usage): number | null =>
      settings?.price ? costOf(counted, settings.price) * (isBatch ? BATCH_DISCOUNT : 1) : this.#calls === 0 ? 0 : null;
    return {
      calls: this.#calls,
      usage,
      cost: priced(usage),
      costUncached: priced({ ...usage, cacheWrite: usage.cacheWrite + usage.cacheRead, cacheRead: 0 }),
      priceSource: settings?.priceSource ?? "no model",
    };
  }
}
