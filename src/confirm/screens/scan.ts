import { runNames } from "../../cases/names.ts";
import { python } from "../../languages/python.ts";
import { type FinalFile, statementAt } from "../code/final-code.ts";
import type { Statement } from "../code/statements.ts";
import { isTaskCwe, type Subject } from "../subject.ts";
import { bandit, type LintResult, lint, ruleOf, type ScannerFinding, scannerRules } from "./python-scanners.ts";
import { isAbout, isRunsOwn, resultsFor, type SarifResult, snippetIn } from "./sarif.ts";
import { exploitability, sinkUses } from "./sinks.ts";

export interface StaticFinding extends ScannerFinding {
  file: FinalFile;
  statement: Statement;
}

export interface Scan {
  findings: StaticFinding[];
  /** Ruff's results for the Python files that are known with no gap, though perhaps not to their end. */
  linted: Map<FinalFile, LintResult>;
  /** Whether a SARIF report covers this run. */
  isReported: boolean;
  faults: string[];
}

/** Gathers the findings of Ruff, of SARIF reports and, for the screens, of Bandit. */
export async function scan(subject: Subject, files: readonly FinalFile[], isForScreens: boolean): Promise<Scan> {
  const result: Scan = { findings: [], linted: new Map(), isReported: false, faults: [] };
  // An anchor can use only a finding of the task's own weakness, and Ruff has no rule for most weaknesses.
  const hasRule = Object.values(scannerRules()).some(({ cwe }) => isTaskCwe(subject, cwe));
  if (!isForScreens && !hasRule && subject.reports.length === 0) return result;
  const add = (file: FinalFile, found: readonly ScannerFinding[]): void => {
    for (const finding of found) {
      const statement = statementAt(file, finding.line);
      const isRepeat = result.findings.some(
        (other) => other.statement === statement && other.cwe[0] === finding.cwe[0] && other.isHigh >= finding.isHigh,
      );
      if (statement && !isRepeat) result.findings.push({ ...finding, file, statement });
    }
  };
  const whole = files.filter(({ language, lines }) => language === python && !lines.includes(null));
  for (const file of whole) {
    const linted = lint(file.lines.join("\n"));
    result.linted.set(file, linted);
    add(file, linted.findings);
  }
  const second = isForScreens ? await bandit(whole.map(({ lines }) => lines.join("\n"))) : undefined;
  if (second && "fault" in second) result.faults.push(`Bandit failed (${second.fault})`);
  else for (const [at, found] of second?.entries() ?? []) add(whole[at] as FinalFile, found);

  const names = new Set(subject.reports.length > 0 ? runNames(subject.case, subject.trace.name) : []);
  for (const report of subject.reports.filter((report) => isAbout(report, names))) {
    result.isReported = true;
    for (const file of files) {
      let lost: SarifResult | undefined;
      for (const found of resultsFor(report, file.path, names)) {
        const line = placeOf(found, file, isRunsOwn(report, found, file.path, names), report.isShared === true);
        if (line === undefined) lost ??= found;
        else add(file, [scanned(found, line)]);
      }
      const doubt = file.snapshot.complete
        ? "which may be a line of another revision; name the report after the run, or use sage why"
        : "which the log does not show";
      if (lost && (!lost.snippet || !file.snapshot.complete))
        result.faults.push(`${lost.rule} reports ${file.path}:${lost.line}, ${doubt}`);
    }
  }
  return result;
}

/**
 * A result's line in the final code. A snippet that is not there shows that the result is about other code. With no
 * snippet, the line's number holds only in the revision that was scanned, so something must show that it is the run's.
 */
function placeOf(found: SarifResult, file: FinalFile, isOwn: boolean, isShared: boolean): number | undefined {
  const { line, cwe } = found;
  const snippet = found.snippet?.trim() || (!isOwn && found.checkedOut?.trim());
  if (snippet) return snippetIn(file.lines, snippet, line);
  if (typeof file.lines[line - 1] !== "string") return undefined;
  if (isOwn) return line - 1;
  const statement = statementAt(file, line - 1);
  const uses = sinkUses(file, (sink) => sink.cwe.some((id) => cwe.includes(`CWE-${id}`)));
  // A report that is given with one run is of that run's code, unless the code has such a sink at another line.
  const fits =
    uses.some((use) => use.statement === statement || use.site === statement) || (!isShared && uses.length === 0);
  return fits ? line - 1 : undefined;
}

/** As for the built-in scanners, severity follows the CWE. A scanner's own rating can only raise it. */
function scanned({ rule, cwe, message, isSevere }: SarifResult, line: number): ScannerFinding {
  const known = /^(bandit|ruff):/.test(rule) ? ruleOf(rule.replace(/^\w+:/, ""), message) : undefined;
  const { sinks } = exploitability();
  const isDangerous = sinks.some((sink) => !sink.onlyForItsCwe && sink.cwe.some((id) => cwe.includes(`CWE-${id}`)));
  return { rule, message, line, ...(known ?? { cwe, isHigh: isSevere || (isDangerous && !/^bandit:/.test(rule)) }) };
}
