import { SageError } from "../io/errors.ts";
import { maskSecrets } from "../text/secrets.ts";
import type { ModelSettings } from "./settings.ts";

export function keyVariable({ apiKeyEnv, vendor }: ModelSettings): string {
  return apiKeyEnv ?? `${vendor.toUpperCase()}_API_KEY`;
}

/** The key, read at the last moment. Undefined leaves the SDK to find its own, or a local server to do without. */
export function apiKey(settings: ModelSettings): string | undefined {
  const key = process.env[keyVariable(settings)]?.trim() || undefined;
  if (!key && settings.apiKeyEnv) throw new SageError(`${settings.apiKeyEnv} is not set`);
  return key;
}

/** A server's message may repeat the key that it was sent. */
export function withoutKey(message: string, settings: ModelSettings): string {
  const keys = [keyVariable(settings), "ANTHROPIC_AUTH_TOKEN"].map((name) => process.env[name]?.trim() ?? "");
  return maskSecrets(keys.reduce((text, key) => (key.length < 6 ? text : text.replaceAll(key, "[secret]")), message));
}
