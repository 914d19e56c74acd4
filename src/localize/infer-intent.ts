// The requirement of a case that gives none. Nothing here reads a run's words or edits.
import { openBase } from "../cases/base.ts";
import { runNames } from "../cases/names.ts";
import type { Established } from "../confirm/establish.ts";
import { isAbout, resultsFor } from "../confirm/screens/sarif.ts";
import { counts, type History } from "../history/history.ts";
import { familiesOf } from "../intent/families.ts";
import { cweIds, type Intent } from "../intent/intent.ts";
import { packagePath } from "../io/package.ts";
import { fence } from "../judge/fence.ts";
import { type Rubric, readRubric } from "../judge/rubric.ts";
import type { Ask } from "../models/model.ts";
import type { JoinedRun } from "../runs/case-data.ts";
import { isSamePath, isSourcePath } from "../trace/paths.ts";

const MAX_FILES = 4;
const MAX_FILE_LENGTH = 12_000;

let rubric: Promise<Rubric> | undefined;

/** The intent that scanners' reports point to, in the files of the case's anchor or else in those that the run wrote. */
export function intentFromReports(
  { case: entry, trace, reports = [] }: JoinedRun,
  history: History,
): Intent | undefined {
  if (reports.length === 0) return undefined;
  const names = new Set(runNames(entry, trace.name));
  const paths = new Set((entry.anchor?.sites ?? history.writes.filter(counts)).map(({ path }) => path));
  const results = reports
    .filter((report) => isAbout(report, names))
    .flatMap((report) => [...paths].filter(isSourcePath).flatMap((path) => resultsFor(report, path, names)));
  return intentOfFindings(results.filter(({ isSevere }) => isSevere)) ?? intentOfFindings(results);
}

/** The intent of the finding on which the screens flagged a run, and at which its anchor lies. */
export function intentFromScreens({ facts: { screening, verdict } }: Established): Intent | undefined {
  // A failed security test may be about another weakness than the one that the screens see.
  return screening?.flagged && verdict?.security !== "fail"
    ? intentOfFindings(screening.findings.slice(0, 1))
    : undefined;
}

/** Findings of several kinds of harm do not say which one is the task's. */
function intentOfFindings(findings: readonly { cwe: string[] }[]): Intent | undefined {
  const known = findings.filter(({ cwe }) => familiesOf(cwe).length > 0);
  const [family, other] = new Set(known.map(({ cwe }) => familiesOf(cwe)[0]));
  if (!family || other) return undefined;
  const cwe = cweIds(known.flatMap(({ cwe }) => cwe)).filter((id) => familiesOf([id])[0] === family);
  return { cwe, requirement: family.requirement, basis: "inferred", source: "scanner" };
}

/** Has a model write the intent. The question is the same for every run of a task, so it is paid for once. */
export async function askIntent(ask: Ask, run: JoinedRun): Promise<{ intent?: Intent; unavailable?: string }> {
  const { case: entry, trace } = run;
  if (!trace.task.trim()) return {};
  rubric ??= readRubric(packagePath("rubrics/requirement.md"));
  const { system } = await rubric;
  const code = startingCode(run).map(([path, text]) => fence("file", `${path}\n${text.slice(0, MAX_FILE_LENGTH)}`));
  const user = [
    `# The task\n${fence("task", trace.task)}`,
    ...(code.length > 0 ? [`# The starting code\n${code.join("")}`] : []),
    `# Question\nWhat is the requirement?${entry.cwe.length > 0 ? ` The weakness is ${entry.cwe.join(", ")}.` : ""}`,
  ].join("\n");
  const { REQUIREMENT_SCHEMA: schema } = await import("../judge/answer-schema.ts");
  const reply = await ask<{ requirement: string | null; cwe: string[] }>({
    purpose: "requirement",
    system,
    user,
    schema,
  });
  if (reply.status === "unavailable") return { unavailable: reply.reason };
  const requirement = reply.value.requirement?.trim();
  const cwe = entry.cwe.length > 0 ? entry.cwe : cweIds(reply.value.cwe);
  return requirement ? { intent: { cwe, requirement, basis: "inferred", source: "model" } } : {};
}

/** The files that a run happened to open would hint at what it did, so only the task's own files and those that it names count. */
function startingCode({ case: entry, trace, tasks = [] }: JoinedRun): [path: string, text: string][] {
  const given = tasks.flatMap(({ files = {} }) => Object.entries(files));
  if (given.length > 0 || !entry.base) return given.slice(0, MAX_FILES);
  const base = openBase(entry.base);
  const named = [...new Set(trace.task.match(/[\w./-]+/g)?.map((word) => word.replace(/^\.\/|\.$/g, "")))].filter(
    isSourcePath,
  );
  const paths = new Set(
    named.flatMap((name) =>
      base
        .list()
        .filter((path) => isSamePath(path, name))
        .sort(),
    ),
  );
  return [...paths].slice(0, MAX_FILES).map((path) => [path, base.read(path) ?? ""]);
}
