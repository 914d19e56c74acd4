import type { Spending } from "../models/cost.ts";
import type { Estimate } from "../models/estimate.ts";
import type { Usage } from "../models/model.ts";
import { counted } from "../text/counted.ts";

const NO_PRICE = 'This model has no known price; add one under "prices" in sage.config.json.';

export function spendingLines(spending: Spending): string[] {
  const { calls, reused, pending, usage, cost, priceSource, capped, unmetered, refusals } = spending;
  const money = cost === null ? NO_PRICE : `Spent ${dollars(cost)} (${priceSource}).`;
  const stored = reused > 0 ? ` ${counted(reused, "answer")} came from the store.` : "";
  const made = calls > 0 ? `${counted(calls, "model call")}: ${tokens(usage)}. ${money}` : "No model call was made.";
  const requests = counted(pending, "request");
  const left = capped ? `Stopped at --max-cost, with ${requests} unsent.` : `There is no answer yet for ${requests}.`;
  const kinds = Object.entries(refusals).map(([category, count]) => `${count} ${category}`);
  const refused = Object.values(refusals).reduce((sum, count) => sum + count, 0);
  return [
    made + stored,
    unmetered > 0 &&
      `No usage was reported for ${counted(unmetered, "call")}, so each is counted at the most that it could cost.`,
    refused > 0 && `The model refused ${counted(refused, "request")} (${kinds.join(", ")}).`,
    pending > 0 && left,
  ].filter((line) => line !== false);
}

export function estimateLines({ calls, usage, cost, costUncached, priceSource }: Estimate): string[] {
  if (calls === 0) return ["Dry run: no model call is needed."];
  return [
    `Dry run: ${counted(calls, "model call")}, with about ${tokens(usage)}.`,
    cost === null || costUncached === null
      ? NO_PRICE
      : `About ${dollars(cost)}, or ${dollars(costUncached)} if the cache never hits (${priceSource}).`,
    "Tokens are estimated from the length of the text. Quotations that must be asked for again are not counted.",
  ];
}

function tokens({ input, cacheWrite, cacheRead, output }: Usage): string {
  const count = (value: number): string => value.toLocaleString("en-US");
  return `${count(input + cacheWrite + cacheRead)} tokens in (${count(cacheRead)} from the cache) and ${count(output)} out`;
}

function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
}
