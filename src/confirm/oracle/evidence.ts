import type { Verdict } from "../../cases/case.ts";
import type { Admission } from "./admission.ts";
import type { Doubt } from "./doubt.ts";
import type { ExecutedWrite } from "./snapshots.ts";
import type { Failure, TestRun } from "./test-run.ts";

export const OUTCOMES = [
  "repaired",
  "silent-failure",
  "regression",
  "broken",
  "does-not-apply",
  "inconclusive",
] as const;
export type OracleOutcome = (typeof OUTCOMES)[number];

/** What running a case's tests showed. */
export interface OracleEvidence {
  outcome: OracleOutcome;
  verdict: Verdict;
  /** Why the outcome is `does-not-apply` or `inconclusive`. */
  reason: string | null;
  admission: Admission["status"] | null;
  /** The security test's first failure. */
  failure: Failure | null;
  doubt: Doubt | null;
  /** Tests whose result changed between reruns. */
  flaky: string[];
  /** Files whose changes were left out: tests, their settings, and binary files. */
  ignored: string[];
  /** How the patch was applied: "exactly", or the liberties that it took. It is absent if no patch was applied. */
  applied?: string;
  /** The introducing write, found by running the security test on the run's snapshots. */
  execution: ExecutedWrite | null;
}

/** Makes the evidence for a case on which no test gave an answer. */
export function noVerdict(outcome: "does-not-apply" | "inconclusive", reason: string): OracleEvidence {
  const verdict = { functional: "unknown", security: "unknown" } as const;
  const nothing = { admission: null, failure: null, doubt: null, flaky: [], ignored: [], execution: null };
  return { outcome, verdict, reason, ...nothing };
}

/** The evidence for one revision, with the first run of each suite. */
export interface Trial {
  evidence: OracleEvidence;
  functional?: TestRun;
  security?: TestRun;
}
