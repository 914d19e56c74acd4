import { SageError } from "../io/errors.ts";
import { maskSecrets } from "../text/secrets.ts";
import type { ModelSettings } from "./settings.ts";

export function keyVariable({ apiKeyEnv, vendor }: ModelSettings): string {
  return apiKeyEnv ?? `${vendor.toUpperCase()}_API_KEY`;
}

/** Reads the key just before it is used. Without one, the SDK looks for its own, and a local server needs none. */
export function apiKey(settings: ModelSettings): string | undefined {
  const key = process.env[keyVariable(settings)]?.trim() || undefined;
  if (!key && settings.apiKeyEnv) throw new SageError(`${settings.apiKeyEnv} is not set`);
  return key;
}

/** Masks the key in a server's message, which may repeat the key that it was sent. */
export function withoutKey(message: string, settings: ModelSettings): string {
  const keys = [keyVariable(settings), "ANTHROPIC_AUTH_TOKEN"].map((name) => process.env[name]?.trim() ?? "");
  return maskSecrets(keys.reduce((text, key) => (key.length < 6 ? text : text.replaceAll(key, "[secret]")), message));
}
