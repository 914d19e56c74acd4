import type { Statistic } from "../../src/stats/tally.ts";

/** The statistic on all of its data, or the reason why it is undefined. */
export function evaluate(statistic: Statistic): number | string {
  return statistic.evaluate(statistic.tally.totals());
}
