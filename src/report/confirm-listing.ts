import { type OracleEvidence, OUTCOMES } from "../confirm/oracle/evidence.ts";
import { counted } from "../text/counted.ts";
import { describeDoubt, describeExecution } from "./oracle-part.ts";
import { oneLine, type Screen, type Style, shorten, wrap } from "./terminal.ts";

const OUTCOME_WIDTH = 16;
const MAX_ASSERTION = 200;
const STYLES: Partial<Record<OracleEvidence["outcome"], Style>> = {
  repaired: "green",
  "silent-failure": "red",
  inconclusive: "yellow",
};

/** Formats one result of `sage confirm`, which prints each as soon as it is known. */
export function confirmLines(screen: Screen, result: OracleEvidence & { id: string }): string[] {
  const { id, outcome, reason, failure, doubt, flaky, ignored, applied, execution } = result;
  const details = [
    reason,
    failure && `${failure.test}: ${shorten(failure.assertion.split("\n", 1)[0] ?? "", MAX_ASSERTION)}`,
    doubt && describeDoubt(doubt),
    flaky.length > 0 && `flaky: ${flaky.join(", ")}`,
    applied !== "exactly" && applied && `applied: ${applied}`,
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
