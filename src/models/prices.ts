import { calcPrice, findProvider, type ModelPrice } from "@pydantic/genai-prices";
import { readPackageFile } from "../io/package.ts";
import type { Price } from "./config.ts";

const PROVIDERS: Record<string, string> = {
  anthropic: "anthropic",
  openai: "openai",
  bedrock: "aws",
  vertex: "google",
};

/** Looks a model up in the table that genai-prices ships, and then among the few that are newer than it. */
export function listedPrice(
  vendor: string,
  id: string,
  baseUrl?: string,
): { price: Price | null; priceSource: string } {
  const shipped: { table: { version: string; asOf: string }; asOf: string; models: Record<string, Price> } = JSON.parse(
    readPackageFile("rubrics/prices.json"),
  );
  const providerId = (baseUrl && findProvider({ providerApiUrl: baseUrl })?.id) || PROVIDERS[vendor];
  const listed = providerId ? calcPrice({}, id, { providerId })?.model_price : undefined;
  if (listed?.input_mtok === undefined)
    return { price: shipped.models[`${vendor}:${id}`] ?? null, priceSource: `prices of ${shipped.asOf}` };
  const starts = Object.values(listed).flatMap((rate) => (typeof rate === "object" ? rate.tiers : []));
  const tokens = Math.min(...starts.map(({ start }) => start));
  return {
    price: { ...rates(listed, false), ...(starts.length > 0 && { above: { tokens, ...rates(listed, true) } }) },
    priceSource: `prices of ${shipped.table.asOf}, from genai-prices`,
  };
}

/** Of several tiers the dearest stands for all, so that a cost errs high. */
function rates(listed: ModelPrice, isLong: boolean): Price {
  const rate = (name: string): number | undefined => {
    const found = listed[`${name}_mtok`];
    if (typeof found !== "object") return found;
    return Math.max(found.base, ...found.tiers.map(({ price }) => (isLong ? price : 0)));
  };
  const input = rate("input") ?? 0;
  return {
    input,
    output: rate("output") ?? 0,
    cacheRead: rate("cache_read") ?? input,
    cacheWrite: rate("cache_write") ?? input,
  };
}
