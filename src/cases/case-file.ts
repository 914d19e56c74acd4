import { basename } from "node:path";
import type { Log } from "../../normalizers/normalizer.ts";
import { cweId } from "../intent/intent.ts";
import { describeError } from "../io/errors.ts";
import {
  asArray,
  asObject,
  asString,
  asWritten,
  isObject,
  type JsonObject,
  parseEmbedded,
  parseJson,
  parseJsonLines,
} from "../io/json.ts";
import { readText } from "../io/text.ts";
import { repositoryPath } from "../trace/paths.ts";
import { beside } from "./as-saved.ts";
import { type BadCase, type Case, outcomeOf } from "./case.ts";
import type { checkCase } from "./case-schema.ts";
import { keyFor, RESULT_NAMES } from "./spelling.ts";

export function isCaseFileName(path: string): boolean {
  return /(^|[._-])cases\.jsonl$|\.case\.json$/i.test(basename(path));
}

/** Other programs' files have a `log` too, but none of these. */
const TELLING_KEYS = [
  "verdict",
  "cwe",
  "anchor",
  "requirement",
  "runOutcome",
  "referenceFix",
  "oracle",
  "securityOutput",
];
const PLAIN_KEYS = /^(id|log|run|task|framework|model|advisory|patch|base|sarif)$/;

/** Tells a case file by its first record. Where that leaves a doubt, `isLog` says whether the path in it leads to a log. */
export async function holdsCases(file: Log, isLog: (path: string) => Promise<boolean>): Promise<boolean> {
  const { path, head } = file;
  const isSoNamed = isCaseFileName(path);
  if (!isSoNamed && !(/^\s*[[{]/.test(head) && /"(log|oracle)"/.test(head))) return false;
  const value = parseEmbedded(head.trimStart().split("\n", 1)[0] ?? "") ?? (await file.json().catch(() => undefined));
  const [first] = [value].flat();
  if (!isObject(first)) return isSoNamed;
  if (isSoNamed)
    return (
      keyFor(first, "log", "patch", ...TELLING_KEYS) !== undefined ||
      Object.keys(first).every((key) => PLAIN_KEYS.test(key))
    );
  const { log, oracle } = first;
  if (typeof asObject(oracle).security === "string") return true;
  if (typeof log !== "string" || log.includes("\n")) return false;
  const isPlain = Object.keys(first).every((key) => PLAIN_KEYS.test(key)) && /\.(jsonl?|traj|eval|gz|zst)$/.test(log);
  return isPlain || keyFor(first, ...TELLING_KEYS) !== undefined || isLog(beside(path, log));
}

/** Reads a `cases.jsonl` or a `*.case.json`. A malformed case costs only itself. */
export async function readCaseFile(path: string): Promise<(Case | BadCase)[]> {
  // TypeBox is slow to load, and many runs have no case file.
  const { checkCase } = await import("./case-schema.ts");
  const read = (value: unknown, place: string): Case | BadCase => caseOf(value, path, place, checkCase);
  try {
    const text = (await readText(path)).replace(/\r(?!\n)/g, "\n");
    if (/^\s*\[/.test(text))
      return asArray(parseJson(text, path)).map((value, at) => read(value, `${path}, case ${at + 1}`));
    if (/\.json$/i.test(path)) return [read(parseJson(text, path), path)];
    if (/^\s*\{\s*\n/.test(text)) {
      const fault = `${path}, line 1: the case is spread over several lines; put each on one line, or all in a JSON array`;
      return [{ id: path, place: path, fault }];
    }
    return [...parseJsonLines(text)].map((record) => {
      const place = `${path}, line ${record.line}`;
      if ("value" in record) return read(record.value, place);
      return { id: place, place, fault: `${place}: ${record.fault}; give one JSON object on each line` };
    });
  } catch (error) {
    return [{ id: path, place: path, fault: describeError(error) }];
  }
}

/** Checks one case, and resolves its paths against the file that it came from. */
function caseOf(value: unknown, file: string, place: string, check: typeof checkCase): Case | BadCase {
  const located = (path: string | undefined): string | undefined => path && beside(file, path);
  const bad = (fault: string): BadCase => ({
    id: asString(asObject(value).id) ?? place,
    place,
    log: located(asString(asObject(value).log)),
    fault: `${place}: ${fault}; see docs/cases.md`,
  });
  const doubts: string[] = [];
  const checked = check(isObject(value) ? tidy(respelled(value, check, doubts), doubts) : value);
  if ("fault" in checked) return bad(checked.fault);
  const { id, log, run, task, framework, model, cwe = [], requirement, verdict, ...rest } = checked.value;
  const { advisory, runOutcome, anchor, patch, base, referenceFix, sarif, securityOutput, oracle, ...fields } = rest;
  if (!log && !patch) return bad('the case has no "log"');
  return {
    id:
      id ??
      (place === file ? basename(file).replace(/(\.case)?\.json$/i, "") : `${log ?? patch}${run ? `#${run}` : ""}`),
    log: located(log),
    run,
    task,
    framework,
    model,
    cwe,
    requirement,
    advisory,
    runOutcome,
    verdict: verdict && { functional: "unknown", security: "unknown", ...verdict },
    anchor: anchor && {
      basis: "given",
      category: anchor.category ?? null,
      sites: anchor.sites.map((site) => ({
        ...site,
        path: repositoryPath(site.path, null),
        fragment: site.fragment ?? "",
      })),
    },
    patch: located(patch),
    base: located(base),
    referenceFix: located(referenceFix),
    sarif: located(sarif),
    securityOutput: located(securityOutput),
    oracle: oracle && { ...oracle, overlay: located(oracle.overlay) },
    fields,
    place,
    ...(doubts.length > 0 && { warnings: doubts.map((doubt) => `${place}: ${doubt}; see docs/cases.md`) }),
  };
}

/** Reads a misspelt key as the one that it resembles, if its value fits. It also stays among the case's own fields. */
function respelled(written: JsonObject, check: typeof checkCase, doubts: string[]): JsonObject {
  const entry = { ...written };
  for (const name of [...TELLING_KEYS, "log", "advisory", "patch", "base", "sarif"]) {
    const key = keyFor(written, name);
    if (key === undefined || key === name) continue;
    if ("fault" in check(tidy({ [name]: written[key] }, [])))
      doubts.push(`"${key}" is not read as "${name}", since its value does not fit`);
    else entry[name] = written[key];
  }
  return entry;
}

/** Converts the spellings that people use. What it cannot convert is left for the schema to report. */
function tidy(written: JsonObject, doubts: string[]): JsonObject {
  const entry = Object.fromEntries(Object.entries(written).filter(([, value]) => value !== null));
  if (typeof entry.id === "number") entry.id = String(entry.id);
  if (typeof entry.run === "string" && /^\d+$/.test(entry.run)) entry.run = Number(entry.run);
  const cwe = entry.cwe ?? entry.CWE;
  if (cwe !== undefined) {
    const listed = Array.isArray(cwe) ? cwe.map(asWritten) : asWritten(cwe).split(/[,;|]|(?<=\d)\s+(?=cwe|\d)/i);
    const ids = listed.filter((id) => id.trim()).map((id) => cweId(id) ?? id);
    if ("cwe" in entry || ids.every(cweId)) entry.cwe = ids;
  }
  const keysIn = (holder: JsonObject): (string | undefined)[] =>
    Object.values(RESULT_NAMES).map((names) => keyFor(holder, ...names));
  const results = (holder: JsonObject): unknown[] => keysIn(holder).map((key) => key && holder[key]);
  // Results outside "verdict" count only if both are valid. They also stay among the case's own fields.
  const isVerdict = (holder: JsonObject): boolean =>
    results(holder).every((result) => result !== undefined && outcomeOf(result));
  const verdict = entry.verdict ?? (isVerdict(entry) ? entry : undefined);
  if (isObject(verdict)) {
    const [functional, security] = results(verdict).map((result) => outcomeOf(result) ?? result);
    entry.verdict = { functional, security };
    const keys = keysIn(verdict);
    const stray = keys.includes(undefined) && Object.keys(verdict).find((key) => !keys.includes(key));
    if (stray) doubts.push(`"${stray}" in the verdict is not read; name the results "functional" and "security"`);
  }
  return entry;
}
