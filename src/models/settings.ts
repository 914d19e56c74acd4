import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { SageError } from "../io/errors.ts";
import type { ConfiguredJudge, Price, readConfig } from "./config.ts";

export const DEFAULT_CONFIG = "sage.config.json";

/** All that is needed to reach a model. It is plain JSON, and never holds a key. */
export interface ModelSettings extends ConfiguredJudge {
  /** The name that was given to `--judge`. */
  name: string;
  vendor: (typeof SERVERS)[number] | (typeof PROGRAMS)[number] | "exchange";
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

const SERVERS = ["anthropic", "openai", "bedrock", "vertex"] as const;
const PROGRAMS = ["llm", "claude-code", "codex", "program"] as const;
const MODEL = new RegExp(`^(${[...SERVERS, ...PROGRAMS, "exchange"].join("|")}):(\\S+)$`);
/** Each request to a program is a process. */
const PROGRAMS_AT_ONCE = 4;
const DEFAULTS = { maxOutputTokens: 8000, contextTokens: 128_000, concurrency: 16 };

export function isProgram({ vendor }: { vendor: string }): boolean {
  return PROGRAMS.some((program) => program === vendor);
}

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
    const names = [
      "rules",
      ...Object.keys(judges),
      ...[...SERVERS, ...PROGRAMS.slice(0, -1)].map((kind) => `${kind}:MODEL`),
    ];
    throw new SageError(`there is no judge "${name}"; use ${names.join(", ")} or exchange:LABEL`);
  }
  // A config file may have come with someone else's data, and must not send a key to a server of its own choosing.
  if (!options.config && entry.baseUrl && !options.baseUrl && name.includes(":"))
    throw new SageError(`${path}: the judge "${name}" has a baseUrl, so give it a name without a colon`);
  const runs = isProgram({ vendor });
  // Nor may it have a program run for someone who names a model.
  if (name.includes(":") && (entry.command || (runs && entry.model !== name)))
    throw new SageError(`${path}: the judge "${name}" runs a program, so give it a name without a colon`);
  if (vendor === "program" ? !entry.command : entry.command && !runs)
    throw new SageError(
      `${path}: "${name}" needs both a "command" and a model such as program:LABEL; see docs/judges.md`,
    );
  if (runs && (options.baseUrl ?? entry.baseUrl ?? entry.apiKeyEnv))
    throw new SageError(`${name} is a program, which finds its own server and key; give it no base URL or apiKeyEnv`);
  const baseUrl = options.baseUrl ?? entry.baseUrl;
  if (baseUrl !== undefined && !(URL.canParse(baseUrl) && /^https?:\/\//.test(baseUrl)))
    throw new SageError("the base URL must begin with http:// or https://, as in http://localhost:8080/v1");
  const server = baseUrl ?? (vendor === "openai" ? process.env.OPENAI_BASE_URL : undefined);
  const own = prices[entry.model];
  const settings: ModelSettings = {
    ...DEFAULTS,
    ...entry,
    name,
    vendor: vendor as ModelSettings["vendor"],
    id,
    baseUrl,
    // The program starts in an empty folder, so its paths are made absolute.
    command: entry.command?.map((word) => (/^\.\.?\//.test(word) ? resolve(dirname(path), word) : word)),
    concurrency: options.concurrency ?? entry.concurrency ?? (runs ? PROGRAMS_AT_ONCE : DEFAULTS.concurrency),
    ...(own
      ? { price: own, priceSource: `prices from ${path}` }
      : (await import("./prices.ts")).listedPrice(vendor, id, server)),
  };
  if (settings.maxOutputTokens >= settings.contextTokens)
    throw new SageError(
      `${path}: for "${name}", set maxOutputTokens (${settings.maxOutputTokens}) below contextTokens`,
    );
  return settings;
}
