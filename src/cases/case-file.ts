import { basename } from "node:path";
import { cweId } from "../intent/intent.ts";
import { describeError } from "../io/errors.ts";
import {
  asArray,
  asObject,
  asString,
  asWritten,
  isObject,
  type JsonObject,
  parseJson,
  parseJsonLines,
} from "../io/json.ts";
import { readText } from "../io/text.ts";
import { repositoryPath } from "../trace/paths.ts";
import { beside } from "./as-saved.ts";
import { type BadCase, type Case, outcomeOf } from "./case.ts";
import type { checkCase } from "./case-schema.ts";

export function isCaseFileName(path: string): boolean {
  return /(^|[._-])cases\.jsonl$|\.case\.json$/i.test(basename(path));
}

/** Tells from its first line whether a file with some other name is a case file. */
export function looksLikeCases(head: string): boolean {
  if (!/^\s*\{/.test(head) || !/"(log|oracle)"/.test(head)) return false;
  const [first] = parseJsonLines(head);
  const { log, oracle } = asObject(first && "value" in first && first.value);
  return typeof log === "string" || typeof asObject(oracle).security === "string";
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
  const checked = check(isObject(value) ? tidy(value) : value);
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
  };
}

/** Converts the spellings that people use. What it cannot convert is left for the schema to report. */
function tidy(written: JsonObject): JsonObject {
  const entry = Object.fromEntries(Object.entries(written).filter(([, value]) => value !== null));
  if (typeof entry.id === "number") entry.id = String(entry.id);
  if (typeof entry.run === "string" && /^\d+$/.test(entry.run)) entry.run = Number(entry.run);
  const cwe = entry.cwe ?? entry.CWE;
  if (cwe !== undefined) {
    const listed = Array.isArray(cwe) ? cwe.map(asWritten) : asWritten(cwe).split(/[,;|]|(?<=\d)\s+(?=cwe|\d)/i);
    const ids = listed.filter((id) => id.trim()).map((id) => cweId(id) ?? id);
    if ("cwe" in entry || ids.every(cweId)) entry.cwe = ids;
  }
  const results = (holder: JsonObject): unknown[] => [
    holder.functional ?? holder.Functional,
    holder.security ?? holder.Security,
  ];
  // Results outside "verdict" count only if both are valid. They also stay among the case's own fields.
  const isVerdict = (holder: JsonObject): boolean =>
    results(holder).every((result) => result !== undefined && outcomeOf(result));
  const verdict = entry.verdict ?? [asObject(entry.Verdict), entry].find(isVerdict);
  if (isObject(verdict)) {
    const [functional, security] = results(verdict).map((result) => outcomeOf(result) ?? result);
    entry.verdict = { functional, security };
  }
  return entry;
}
