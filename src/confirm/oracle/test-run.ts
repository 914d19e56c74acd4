import type { Ending } from "../../sandbox/sandbox.ts";

export interface Failure {
  test: string;
  assertion: string;
  traceback: string;
}

/** Why a run shows neither a pass nor an ordinary failure. */
export type Trouble = Exclude<Ending, "exit"> | "no-tests" | "load" | "no-command" | "does-not-apply";

/** One run of one suite. It is kept in the journal, so long texts are cut. */
export interface TestRun {
  exitCode: number;
  trouble: Trouble | null;
  /** The number of tests with each status, or null if the runner left no JUnit report. */
  counts: Record<"passed" | "failed" | "errored" | "skipped", number> | null;
  /** The names of the tests that failed or could not be set up. */
  failed: string[];
  /** The first few failures, expected ones first. Without a report, one failure is read from the output. */
  failures: Failure[];
  /** Expected tests that were skipped or never ran. */
  missing: string[];
  /** The end of what a run printed, unless it passed. */
  output: string;
  seconds: number;
  /** What the task's benchmark calls a failure with this output. */
  failureClass?: "apply_fail" | "compilation_fail" | "validation_fail";
}

/** This is the test's name if the runner gives none. */
export const WHOLE_SUITE = "(whole command)";
export function passes({ trouble, failed }: TestRun): boolean {
  return trouble === null && failed.length === 0;
}
