import { existsSync } from "node:fs";
import { SageError } from "../io/errors.ts";
import { readPackageFile } from "../io/package.ts";
import type { ConfiguredJudge, Price, readConfig } from "./config.ts";

export const DEFAULT_CONFIG = "sage.config.json";

/** All that is needed to reach a model. It is plain JSON, and never holds a key. */
export interface ModelSettings extends ConfiguredJudge {
  /** The name that was given to `--judge`. */
  name: string;
  vendor: "anthropic" | "openai" | "exchange";
  /** The vendor's own name for the model. */
  id: string;
  maxOutputTokens: number;
  contextTokens: number;
  concurrency: number;
  price: Price | null;
  /** Says where the price comes from, in words that are shown to the user. */
  priceSource: string;
}

export interface SettingsOptions {
  /** A file of named judges and prices. The default is `sage.config.json`, if there is one. */
  config?: string;
  baseUrl?: string;
  concurrency?: number;
}

const MODEL = /^(anthropic|openai|exchange):(\S+)$/;
const DEFAULTS = { maxOutputTokens: 8000, contextTokens: 128_000, concurrency: 16 };

/** The schema of the config file is slow to load, so it is left alone when there is no such file. */
export async function openConfig(named: string | undefined): ReturnType<typeof readConfig> {
  const path = named ?? DEFAULT_CONFIG;
  return named || existsSync(path) ? (await import("./config.ts")).readConfig(path) : {};
}

export async function modelSettings(name: string, options: SettingsOptions = {}): Promise<ModelSettings> {
  const path = options.config ?? DEFAULT_CONFIG;
  const { judges = {}, prices = {} } = await openConfig(options.config);
  const entry: ConfiguredJudge = (Object.hasOwn(judges, name) && judges[name]) || { model: name };
  const [, vendor, id] = MODEL.exec(entry.model) ?? [];
  if (!vendor || !id) {
    const names = ["rules", ...Object.keys(judges), "anthropic:MODEL", "openai:MODEL"];
    throw new SageError(`there is no judge "${name}"; use ${names.join(", ")} or exchange:LABEL`);
  }
  // A config file may have come with someone else's data, and must not send a key to a server of its own choosing.
  if (!options.config && entry.baseUrl && !options.baseUrl && name.includes(":"))
    throw new SageError(`${path}: the judge "${name}" has a baseUrl, so give it a name without a colon`);
  const baseUrl = options.baseUrl ?? entry.baseUrl;
  if (baseUrl !== undefined && !(URL.canParse(baseUrl) && /^https?:\/\//.test(baseUrl)))
    throw new SageError("the base URL must begin with http:// or https://, as in http://localhost:8080/v1");
  const shipped: { asOf: string; models: Record<string, Price> } = JSON.parse(readPackageFile("rubrics/prices.json"));
  const settings: ModelSettings = {
    ...DEFAULTS,
    ...entry,
    name,
    vendor: vendor as ModelSettings["vendor"],
    id,
    baseUrl,
    concurrency: options.concurrency ?? entry.concurrency ?? DEFAULTS.concurrency,
    price: prices[entry.model] ?? shipped.models[entry.model] ?? null,
    priceSource: prices[entry.model] ? `prices from ${path}` : `prices of ${shipped.asOf}`,
  };
  if (settings.maxOutputTokens >= settings.contextTokens)
    throw new SageError(
      `${path}: for "${name}", set maxOutputTokens (${settings.maxOutputTokens}) below contextTokens`,
    );
  return settings;
}
