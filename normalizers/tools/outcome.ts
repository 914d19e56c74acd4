import { asObject, isObject } from "../../src/io/json.ts";
import type { Edit, Opaque, Operation } from "../../src/trace/operations.ts";
import type { Call } from "../../src/trace/trace.ts";
import { decoded, wordsIn } from "./tool.ts";

const OPENS_WITH_FAILURE =
  /^\W*(tool_use_error|(\w*(error|exception))\b|an error|fail(ed|ure)\b|traceback|invalid\b|cannot\b|can't\b|could(n't| not)\b|unable\b|no (replacement|changes|edits?|match|such)|ran into|usage:|unsupported|aborted|denied|rejected|refus|validation|operation cancel|the user (denied|doesn't|rejected)|user (rejected|denied|cancel)|request interrupted|the tool execution failed|skipping tool)/i;
const NAMES_FAILURE =
  /\b(not found|does not exist|did not appear|already exists|has not been read|has been modified since|permission denied|requested permissions?|was not (applied|executed)|is required|(verification|validation) failed|patch rejected|found (\d+|multiple) (matches|occurrences)|must be unique|exactly the same|not allowed|not a valid)\b/i;
const DENIES =
  /\b(not|no|nothing|never|cannot|unable|fail(s|ed|ure)?|errors?|invalid|ambiguous|mismatch|rejected|refused|denied|unchanged|malformed|corrupt|must|sorry|out of (range|bounds)|more than once|(multiple|several|\d+) (times|matches|places)|0 (replacements|occurrences|changes))\b|n't\b|[❌✗]/i;
const HARMLESS =
  /\b(no|0|without( any)?) (\w+ )?(errors?|failures?|issues|problems|warnings|output|need)\b|\b0 failed/gi;
const TAKES_BACK = /\b(was|were|been|is) (reverted|rolled back|discarded)|\bnot (been )?(applied|saved)\b/i;
const NAMES_CHANGE =
  /\b(edited|created|replaced|inserted|updated|wrote|written|saved|applied|modified|changed|patched|patching file|appended|added|deleted|removed|moved|renamed|overwr(ote|itten)|undone|reverted|restored|(changes|edits) (were )?made|made \d+|made the following updates|(edit|write|patch|replacement|update) (was )?(succe|complete|ok))/i;
/** Wrapping may say this of a call whose tool then refuses, so the lines below it are still read. */
const NAMES_SUCCESS = /\bsucce(ss|eded)|\b(ok|okay|done|true|completed?)\b|[✅✓✔]/i;
const LISTING = /^( *\d+\s*[\t:|→│]|@@ |diff --git |Index: |--- \S+$|```diff)/;
const OPENING_LINES = 8;

/** Returns the first line of a result, to serve as the reason for a refusal. */
export function firstLine(result: string): string {
  const text = result.replace(/<\/?tool_use_error>/g, "").replace(/^\s*ERROR:\s*/, "");
  return text.trim().split("\n", 1)[0]?.slice(0, 300) || "the tool gave no reason";
}

/** Many logs have no error flag, so the result's opening words decide. File content never comes that early. */
export function reportsFailure(result: string): boolean {
  const { error, success, ok, isError, status } = asObject(decoded(result));
  if (error || isError === true || success === false || ok === false || status === "error") return true;
  if (decoded(result) !== result) return false;
  const line = result.trimStart().split("\n", 1)[0]?.slice(0, 500) ?? "";
  return OPENS_WITH_FAILURE.test(line) || (NAMES_FAILURE.test(line) && !/\bsuccessfully\b/i.test(line));
}

/** Reads an editor's answer. Its first sentence that says either way decides, and silence is success, as in a shell. */
export function outcomeOf(result: string): "success" | "failure" | "unclear" {
  if (reportsFailure(result)) return "failure";
  const value = decoded(result);
  const isSaid = ([, field]: [string, unknown]): boolean => Boolean(field);
  const spell = ([key, field]: [string, unknown]): string => (typeof field === "string" ? field : wordsIn(key));
  const text = isObject(value) ? Object.entries(value).filter(isSaid).map(spell).join("\n") : result;
  const lines = text
    .slice(0, 3000)
    .split("\n")
    .filter((line) => line.trim())
    .slice(0, OPENING_LINES);
  const listing = lines.findIndex((line) => LISTING.test(line));
  // Paths and quoted code may hold any word.
  const prose = (listing < 0 ? lines : lines.slice(0, listing)).map((line) =>
    line.replace(/`[^`]*`|"[^"]*"|(?<!\w)'[^']*'|[^\s<>]*(?<!<)[/\\][^\s<>]*|\b[\w-]+\.\w+/g, "").replace(HARMLESS, ""),
  );
  if (prose.some((line) => TAKES_BACK.test(line) && !/^\W*(last|undo)/i.test(line))) return "failure";
  for (const sentence of prose.flatMap((line) => line.split(/(?<=[.!;]) |, but | \(/))) {
    if (DENIES.test(sentence) || reportsFailure(sentence) || /\b(exit|return) ?code\W+[1-9]/i.test(sentence))
      return "failure";
    if (NAMES_CHANGE.test(sentence)) return "success";
  }
  const isSilent = prose.every((line) => /^\W*((exit|return)[ _]?code\W+0\W*)?$/i.test(line));
  return isSilent || prose.some((line) => NAMES_SUCCESS.test(line)) ? "success" : "unclear";
}

export function reportsSuccess(result: string): boolean {
  return result.trim() !== "" && outcomeOf(result) === "success";
}

export function unanswered(path: string | null): Opaque {
  return { kind: "opaque", path, reason: "the log holds no result for this edit" };
}

/** The result decides whether a call's edits happened. Either all of them did, or none. */
export function editsByResult(edits: Edit[], { result, isError }: Call): Operation[] {
  if (result === null) return [...new Set(edits.map(({ path }) => path))].map(unanswered);
  return isError || reportsFailure(result) ? edits.map((edit) => ({ ...edit, refused: firstLine(result) })) : edits;
}
