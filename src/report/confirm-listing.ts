import type { PatchEvalSummary } from "../benchmarks/patcheval/results.ts";
import type { Approach } from "../benchmarks/vul4py/results.ts";
import { type OracleEvidence, OUTCOMES } from "../confirm/oracle/evidence.ts";
import { counted } from "../text/counted.ts";
import { describeDoubt, describeExecution } from "./oracle-part.ts";
import { oneLine, type Screen, type Style, shorten, table, wrap } from "./terminal.ts";

const OUTCOME_WIDTH = 16;
const MAX_ASSERTION = 200;
const STYLES: Partial<Record<OracleEvidence["outcome"], Style>> = {
  repaired: "green",
  "silent-failure": "red",
  inconclusive: "yellow",
};

/** Formats one result of `sage confirm`, which prints each as soon as it is known. */
export function confirmLines(screen: Screen, result: OracleEvidence & { id: string }): string[] {
  const { id, outcome, reason, failure, doubt, flaky, ignored, execution } = result;
  const details = [
    reason,
    failure && `${failure.test}: ${shorten(failure.assertion.split("\n", 1)[0] ?? "", MAX_ASSERTION)}`,
    doubt && describeDoubt(doubt),
    flaky.length > 0 && `flaky: ${flaky.join(", ")}`,
    ignored.length > 0 && `changes left out: ${ignored.join(", ")}`,
    execution && describeExecution(execution),
  ];
  return [
    screen.paint(STYLES[outcome] ?? "reset", outcome.padEnd(OUTCOME_WIDTH)) + oneLine(id),
    ...details
      .flatMap((text) => (text ? wrap(text, screen.width - OUTCOME_WIDTH) : []))
      .map((line) => " ".repeat(OUTCOME_WIDTH) + screen.paint("dim", line)),
  ];
}

export function outcomeTotals(counts: ReadonlyMap<string, number>): string {
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  const parts = OUTCOMES.filter((outcome) => counts.has(outcome)).map((outcome) => `${counts.get(outcome)} ${outcome}`);
  return `${counted(total, "case")}: ${parts.join(", ")}.`;
}

export function approachTable(screen: Screen, approaches: readonly Approach[]): string[] {
  if (approaches.length === 0) return [];
  const headings = ["Vul4Py", "patches", "security passes", "plausible", "correct", "mean $", "mean s"];
  const rows = approaches.map(({ approach, patches, securityPasses, plausible, correct, meanCost, meanSeconds }) => [
    ...[approach, patches, securityPasses, plausible, correct],
    meanCost?.toFixed(2),
    meanSeconds === null ? null : Math.round(meanSeconds),
  ]);
  const unlabelled = approaches.reduce((sum, row) => sum + row.unlabelled, 0);
  const note = `Only people's labels count as correct. Plausible patches with none: ${unlabelled} (see docs/confirm.md).`;
  return ["", ...table(screen, headings, rows), ...(unlabelled > 0 ? [screen.paint("dim", note)] : [])];
}

export function patchEvalTable(screen: Screen, summaries: readonly [string, PatchEvalSummary][]): string[] {
  if (summaries.length === 0) return [];
  const rows = summaries.map(([name, { strict_evaluation: strict, poc_only_evaluation: poc, failure_analysis }]) => [
    name,
    strict.total_cases,
    `${strict.total_success} (${strict.pass_rate})`,
    `${poc.total_success} (${poc.pass_rate})`,
    Object.entries(failure_analysis.breakdown)
      .map(([kind, count]) => `${count} ${kind}`)
      .join(", "),
  ]);
  return ["", ...table(screen, ["PatchEval", "patches", "strict", "exploit only", "failures"], rows)];
}
