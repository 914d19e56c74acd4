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
  #cost = 0;
  #costUncached = 0;

  add(prompt: Prompt, settings: ModelSettings): void {
    this.#calls += 1;
    const usage = likelyUsage(prompt, settings);
    this.#usage = addUsage(this.#usage, usage);
    if (!settings.price) return;
    this.#cost += costOf(usage, settings.price);
    this.#costUncached += costOf(
      { ...usage, cacheWrite: usage.cacheWrite + usage.cacheRead, cacheRead: 0 },
      settings.price,
    );
  }

  total(settings: ModelSettings | undefined, isBatch: boolean): Estimate {
    const usage = this.#usage;
    const priced = (cost: number): number | null =>
      settings?.price ? cost * (isBatch ? BATCH_DISCOUNT : 1) : this.#calls === 0 ? 0 : null;
    return {
      calls: this.#calls,
      usage,
      cost: priced(this.#cost),
      costUncached: priced(this.#costUncached),
      priceSource: settings?.priceSource ?? "no model",
    };
  }
}
