import { asObject } from "../../src/io/json.ts";
import type { Edit, Opaque, Operation } from "../../src/trace/operations.ts";
import type { Call } from "../../src/trace/trace.ts";
import { decoded } from "./tool.ts";

const OPENS_WITH_FAILURE =
  /^\W*(tool_use_error|(\w*(error|exception))\b|an error|fail(ed|ure)\b|traceback|invalid\b|cannot\b|can't\b|could(n't| not)\b|unable\b|no (replacement|changes|edits?|match|such)|ran into|usage:|unsupported|aborted|denied|rejected|refus|validation|operation cancel|the user (denied|doesn't|rejected)|user (rejected|denied|cancel)|request interrupted|the tool execution failed|skipping tool)/i;
const NAMES_FAILURE =
  /\b(not found|does not exist|did not appear|already exists|has not been read|has been modified since|permission denied|requested permissions?|was not (applied|executed)|is required|(verification|validation) failed|patch rejected|found (\d+|multiple) (matches|occurrences)|must be unique|exactly the same|not allowed|not a valid)\b/i;
const NAMES_SUCCESS = /\bsuccess|^(ok|done)\b|\b(edited|created|replaced|inserted|updated|wrote|written|saved)\b/i;

/** Returns the first line of a result, to serve as the reason for a refusal. */
export function firstLine(result: string): string {
  const text = result.replace(/<\/?tool_use_error>/g, "").replace(/^\s*ERROR:\s*/, "");
  return text.trim().split("\n", 1)[0]?.slice(0, 300) || "the tool gave no reason";
}

/** Many logs have no error flag, so the result's opening words decide. File content never comes that early. */
export function reportsFailure(result: string): boolean {
  const { error, success, isError, status } = asObject(decoded(result));
  if (error || isError === true || success === false || status === "error") return true;
  if (decoded(result) !== result) return false;
  const line = result.trimStart().split("\n", 1)[0]?.slice(0, 500) ?? "";
  return OPENS_WITH_FAILURE.test(line) || (NAMES_FAILURE.test(line) && !/\bsuccessfully\b/i.test(line));
}

export function reportsSuccess(result: string): boolean {
  return !reportsFailure(result) && NAMES_SUCCESS.test(firstLine(result));
}

export function unanswered(path: string | null): Opaque {
  return { kind: "opaque", path, reason: "the log holds no result for this edit" };
}

/** The result decides whether a call's edits happened. Either all of them did, or none. */
export function editsByResult(edits: Edit[], { result, isError }: Call): Operation[] {
  if (result === null) return [...new Set(edits.map(({ path }) => path))].map(unanswered);
  return isError || reportsFailure(result) ? edits.map((edit) => ({ ...edit, refused: firstLine(result) })) : edits;
}
