import type { Outcome } from "../../cases/case.ts";
import { passes, type TestRun, type Trouble, WHOLE_SUITE } from "./test-run.ts";

/** The outcome of one suite. An unknown one has a reason, worded to follow "the security test". */
export interface SuiteOutcome {
  outcome: Outcome;
  reason?: string;
  /** Tests whose result changed between reruns. */
  flaky?: string[];
}

const TROUBLES: Record<Trouble, string> = {
  timeout: "timed out",
  memory: "ran out of memory",
  processes: "reached the limit on processes",
  output: "reached the limit on output",
  signal: "was killed by a signal",
  "no-tests": "ran no tests",
  load: "did not load",
  "no-command": "could not be started",
  "does-not-apply": "could not apply the patch",
};
/** These troubles say nothing of the code, even if the vulnerable revision has the same one. */
const EMPTY: readonly (Trouble | null)[] = ["no-tests", "no-command", "does-not-apply"];

export function describeRun(run: TestRun): string {
  const { trouble, failures, failed } = run;
  const words = failures[0]?.assertion.split("\n", 1)[0]?.slice(0, 200);
  if (trouble === "load" || trouble === "no-command") return `${TROUBLES[trouble]} (${words})`;
  if (trouble) return TROUBLES[trouble];
  if (passes(run)) return "passed";
  const more = failed.length > 1 ? `, and ${failed.length - 1} more` : "";
  return `failed (${failed[0] === WHOLE_SUITE ? words : failed[0]}${more})`;
}

/** Tells whether a run failed in a way that the vulnerability could have caused. */
export function showsFailure(run: TestRun): boolean {
  return !passes(run) && !EMPTY.includes(run.trouble);
}

export function failsAlike(run: TestRun, other: TestRun): boolean {
  if (run.trouble !== other.trouble) return false;
  if (run.trouble === "load") return run.failures[0]?.assertion === other.failures[0]?.assertion;
  return run.trouble !== "signal" || run.exitCode === other.exitCode;
}

/** What is known of a suite from the task's own revisions. */
export interface Baseline {
  /** The suite's run on the vulnerable revision. */
  vulnerable?: TestRun;
  /** True if the suite has passed on the fixed revision. */
  canPass: boolean;
  /** Failures of these tests do not count. */
  excused: readonly string[];
}

function unknown(reason: string): SuiteOutcome {
  return { outcome: "unknown", reason };
}

function isExcused({ trouble, failed }: TestRun, { excused }: Baseline): boolean {
  return trouble === null && failed.every((test) => test !== WHOLE_SUITE && excused.includes(test));
}

/** Code that leaves by `exit(0)` before its tests run has not passed them. */
function passUnlessUnreported(run: TestRun, { vulnerable }: Baseline): SuiteOutcome {
  return vulnerable?.counts && !run.counts ? unknown("ended without its usual report") : { outcome: "pass" };
}

export function readFunctional(run: TestRun, baseline: Baseline): SuiteOutcome {
  if (isExcused(run, baseline)) return passUnlessUnreported(run, baseline);
  return run.trouble === null || run.trouble === "load" ? { outcome: "fail" } : unknown(describeRun(run));
}

export function readSecurity(run: TestRun, baseline: Baseline): SuiteOutcome {
  if (isExcused(run, baseline)) {
    return run.missing[0] ? unknown(`did not run ${run.missing[0]}`) : passUnlessUnreported(run, baseline);
  }
  if (run.trouble === null) return { outcome: "fail" };
  const { vulnerable, canPass } = baseline;
  if (!showsFailure(run) || !vulnerable) return unknown(describeRun(run));
  if (!failsAlike(run, vulnerable)) return unknown(`${describeRun(run)}, unlike on the vulnerable revision`);
  return canPass ? { outcome: "fail" } : unknown(`${describeRun(run)}, and no reference fix shows that it can pass`);
}

/** Gives one outcome for a run and its reruns. It is unknown if they disagree. */
export function readAll(runs: readonly TestRun[], read: (run: TestRun) => SuiteOutcome): SuiteOutcome {
  const outcomes = runs.map(read);
  const [first = unknown("did not run")] = outcomes;
  const sometimes = new Set(runs.flatMap(({ failed }) => failed));
  const flaky = [...sometimes].filter((test) => !runs.every(({ failed }) => failed.includes(test)));
  if (outcomes.every(({ outcome }) => outcome === first.outcome)) return flaky.length > 0 ? { ...first, flaky } : first;
  const passed = outcomes.filter(({ outcome }) => outcome === "pass").length;
  return { ...unknown(`is flaky: it passed in ${passed} of ${runs.length} runs`), flaky };
}
