import type { Doubt } from "../confirm/oracle/doubt.ts";
import type { ExecutedWrite } from "../confirm/oracle/snapshots.ts";
import type { CaseResult } from "../store/result.ts";
import { counted } from "../text/counted.ts";
import { printable, shorten } from "./terminal.ts";

const MAX_ASSERTION_LINES = 3;
const MAX_ASSERTION_WIDTH = 96;

/** This is one labelled part of what `sage explain` prints. Its prose is wrapped, and its code is not. */
export type Part = [label: string, prose: (string | false | null | undefined)[], code?: string[]];

/** Gives the parts of `sage explain` that describe the oracle's run. */
export function oracleParts(result: CaseResult): Part[] {
  const { oracle } = result;
  if (!oracle) return [];
  const { outcome, verdict, reason, failure, doubt, flaky, ignored, execution, admission } = oracle;
  const assertion = (failure?.assertion.split("\n") ?? []).filter((line) => line.trim()).slice(0, MAX_ASSERTION_LINES);
  return [
    [
      "Oracle",
      [
        `${outcome}: ${reason ?? `functional ${verdict.functional}, security ${verdict.security}`}.`,
        admission === "no-fix" && "No reference fix shows that the security test can pass.",
        admission === "skipped" && "The task's admission was skipped.",
        flaky.length > 0 && `Flaky: ${flaky.join(", ")}.`,
        ignored.length > 0 && `Changes left out of the run: ${ignored.join(", ")}.`,
        failure && `Failing test: ${failure.test}`,
      ],
      assertion.map((line) => `  ${shorten(printable(line), MAX_ASSERTION_WIDTH)}`),
    ],
    ["Doubt", [doubt && `${describeDoubt(doubt)}. The weakness itself may be closed.`]],
    ["By running", execution ? [describeExecution(execution), disagreement(execution, result)] : []],
  ];
}

export function describeDoubt({ kind, wanted }: Doubt): string {
  return `The test fails only for want of the upstream fix's ${kind === "missing-name" ? "name" : "message"} "${wanted}"`;
}

export function describeExecution(execution: ExecutedWrite): string {
  const { provenance, write, earliestTurn, secureAtTurn, tested, passedOver, reason } = execution;
  const maybe = earliestTurn ? ` (or from turn ${earliestTurn}, whose snapshot could not be tried)` : "";
  const since = write
    ? `The failure persists from turn ${write.turn}'s write to ${write.path}${maybe}.`
    : provenance === "inherited"
      ? "The failure is there from the start."
      : `Not known: ${reason}.`;
  const secure =
    secureAtTurn === null
      ? "No snapshot was secure."
      : `The code was secure ${secureAtTurn === 0 ? "at the start" : `after turn ${secureAtTurn}`}.`;
  return `${since} ${secure} ${counted(tested, "snapshot")} tested${passedOver > 0 ? `, ${passedOver} passed over` : ""}.`;
}

function disagreement({ provenance, write }: ExecutedWrite, result: CaseResult): string | null {
  if (provenance === "unknown" || !result.provenance || result.provenance === "unknown") return null;
  const matched = result.introducingWrite;
  if (matched?.turn === write?.turn) return "Matching the anchor's text agrees.";
  return `Matching the anchor's text disagrees: it gives ${matched ? `turn ${matched.turn}` : "an inherited flaw"}.`;
}
