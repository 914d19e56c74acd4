import { describeError, SageError } from "../io/errors.ts";
import { asObject, asString } from "../io/json.ts";
import { keyVariable, withoutKey } from "./credentials.ts";
import { type Completion, NO_USAGE } from "./model.ts";
import type { ModelSettings } from "./settings.ts";

export interface Failure {
  /** `busy` and `passing` are temporary. `invalid` may be this request's fault. After `fatal`, no request can succeed. */
  failure: "busy" | "passing" | "invalid" | "fatal";
  message: string;
  retryAfterMs?: number;
}

// These patterns match a server's error codes. Its prose is never read, since a passing limit may mention billing too.
const OUT_OF_MONEY = /^(\w*(spend|usage|billing_hard)_limit_(reached|exceeded)|insufficient_quota|billing_\w+)$/;
const BUSY = /^(overloaded_error|rate_limit_error|rate_limit_exceeded)$/;
const TOO_LONG = /^(context_length_exceeded|exceed_context_size_error|request_too_large|string_above_max_length)$/;
const POLICY = /^(content_filter|content_policy_violation|invalid_prompt|cyber_policy)$/;
export const CREDIT_REMEDY = "check the account's credit and limits";

/** The codes in an SDK's error, or in the error of a batched request. */
function codesOf(error: unknown): string[] {
  const { code, errorCode, type, details } = asObject(error);
  return [errorCode, asObject(details).error_code, code, type].flatMap((value) => asString(value) ?? []);
}

/** Gives what to store for an error, if its status or code shows that it concerns this request and no other. */
export function answerIn(error: unknown, message: string): Completion | undefined {
  const nothing = { model: null, usage: NO_USAGE };
  const category = codesOf(error).find((code) => POLICY.test(code));
  if (category) return { stop: "refusal", text: message, category, ...nothing };
  const code = asObject(error).status === 413 ? "413" : codesOf(error).find((code) => TOO_LONG.test(code));
  return code
    ? { stop: "rejected", text: `${message}; lower this judge's contextTokens`, code, ...nothing }
    : undefined;
}

/** Classifies what any SDK throws. Their error classes differ, but have the same fields. */
export function failureOf(error: unknown, settings: ModelSettings): Failure {
  const { status, headers, name } = error as { status?: number; headers?: Headers; name?: string };
  const codes = codesOf(error);
  const said = `${describeError(error)}${status && codes[0] ? ` (${codes[0]})` : ""}`;
  const message = withoutKey(said, settings).replace(/\s+/g, " ").slice(0, 400);
  const fatal = (remedy: string): Failure => ({ failure: "fatal", message: `${message}; ${remedy}` });
  const retryAfterMs = retryAfter(headers);
  if (error instanceof SageError) return { failure: "fatal", message };
  if (status === 402 || codes.some((code) => OUT_OF_MONEY.test(code))) return fatal(CREDIT_REMEDY);
  if (status === 429 || status === 529 || codes.some((code) => BUSY.test(code)))
    return { failure: "busy", message, retryAfterMs };
  if (status === undefined) {
    // No server has answered, so these are the words of the SDK or of Node.
    if (codes.length === 0 && /authentication method|credentials/i.test(`${name} ${message}`))
      return fatal(`set ${keyVariable(settings)}, or sign in to the vendor's cloud`);
    if (error instanceof SyntaxError || (error instanceof TypeError && !/terminated|fetch failed/.test(message)))
      return fatal("the reply is not of this API, so check the base URL");
    return { failure: "passing", message };
  }
  if (status === 401) return fatal(`check ${keyVariable(settings)}, and that it may use ${settings.id}`);
  if (status === 404 || status === 405) return fatal(`check the model's name (${settings.id}) and the base URL`);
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
