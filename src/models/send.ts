import { describeError, SageError } from "../io/errors.ts";
import { keyVariable, withoutKey } from "./credentials.ts";
import { type Completion, NO_USAGE, type Prompt } from "./model.ts";
import type { ModelSettings } from "./settings.ts";
import type { Vendor } from "./vendor.ts";

export interface ModelRequest {
  settings: ModelSettings;
  prompt: Prompt;
}

export interface Failure {
  /** `busy` and `passing` are temporary. `invalid` may be this request's fault. After `fatal`, no request can succeed. */
  failure: "busy" | "passing" | "invalid" | "fatal";
  message: string;
  retryAfterMs?: number;
}

/** No request to this model can succeed, so the whole command stops, and not only one case. */
export class ModelUnusable extends SageError {}

const OUT_OF_MONEY = /enforced_spend_limit_reached|insufficient_quota|credit balance|billing/i;
const TOO_LONG = /^413 |context[ _](length|size|window)|prompt is too long|too many tokens|maximum.{0,20}length/i;
const POLICY = /content_filter|content_policy|invalid_prompt|cyber_policy|usage polic/i;

/** Loads a vendor's SDK, which is done only for a request that is really sent. */
export async function openVendor(settings: ModelSettings): Promise<Vendor> {
  return settings.vendor === "anthropic"
    ? (await import("./anthropic.ts")).anthropic(settings)
    : (await import("./openai.ts")).openai(settings);
}

/** The one place where a request is sent: one try, with plain JSON in and out. It never throws. */
export async function send({ settings, prompt }: ModelRequest): Promise<Completion | Failure> {
  try {
    return await (await openVendor(settings)).complete(prompt);
  } catch (error) {
    const failure = failureOf(error, settings);
    if (failure.failure !== "invalid") return failure;
    const isRefusal = POLICY.test(failure.message);
    if (!isRefusal && !TOO_LONG.test(failure.message)) return failure;
    const text = isRefusal ? failure.message : `${failure.message}; lower this judge's contextTokens`;
    return { stop: isRefusal ? "refusal" : "rejected", text, model: null, usage: NO_USAGE };
  }
}

/** Classifies what either SDK throws. Their error classes differ, but have the same fields. */
export function failureOf(error: unknown, settings: ModelSettings): Failure {
  const { status, headers, code } = error as { status?: number; headers?: Headers; code?: unknown };
  const said = `${describeError(error)}${status && typeof code === "string" ? ` (${code})` : ""}`;
  const message = withoutKey(said, settings).replace(/\s+/g, " ").slice(0, 400);
  const fatal = (remedy: string): Failure => ({ failure: "fatal", message: `${message}; ${remedy}` });
  if (error instanceof SageError) return { failure: "fatal", message };
  if (status === undefined) {
    if (/authentication method|credentials/i.test(message))
      return { failure: "fatal", message: `${keyVariable(settings)} is not set` };
    if (error instanceof TypeError && !/terminated|fetch failed/.test(message))
      return fatal("the reply is not of this API, so check the base URL");
    return { failure: "passing", message };
  }
  if (status === 401 || status === 403)
    return fatal(`check ${keyVariable(settings)}, and that it may use ${settings.id}`);
  if (status === 404 || status === 405) return fatal(`check the model's name (${settings.id}) and the base URL`);
  if (status === 402 || OUT_OF_MONEY.test(message)) return fatal("check the account's credit and limits");
  const retryAfterMs = retryAfter(headers);
  if (status === 429 || status === 529) return { failure: "busy", message, retryAfterMs };
  return { failure: status >= 500 || status === 408 || status === 409 ? "passing" : "invalid", message, retryAfterMs };
}

function retryAfter(headers: Headers | undefined): number | undefined {
  const hint = headers?.get("retry-after") ?? "";
  return [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    hint ? Number(hint) * 1000 : Number.NaN,
    Date.parse(hint) - Date.now(),
  ].find((wait) => wait >= 0);
}
