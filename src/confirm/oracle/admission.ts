import { describeRun, failsAlike, showsFailure } from "./suite-outcome.ts";
import type { OracleTask, Runs, SuiteRunner } from "./task.ts";
import { passes, type TestRun, WHOLE_SUITE } from "./test-run.ts";

/** Whether a task's tests can tell a vulnerable revision from a fixed one. */
export interface Admission {
  /** The status is `no-fix` if only the vulnerable revision could be tried. */
  status: "admitted" | "rejected" | "no-fix" | "skipped";
  reason: string | null;
  vulnerable: { functional?: TestRun; security?: TestRun };
  /** The tests that fail on the vulnerable revision. */
  exposing: string[];
  /** Functional tests that the upstream fix itself breaks, and rewrites. */
  outdated: string[];
}

export const SKIPPED: Admission = { status: "skipped", reason: null, vulnerable: {}, exposing: [], outdated: [] };

export async function admit(task: OracleTask, runner: SuiteRunner): Promise<Admission> {
  const { functional, security, vulnerable, fix } = task;
  const exploited = await runner.runs(task, vulnerable.security ?? security, vulnerable.files);
  const working = functional ? await runner.runs(task, functional, vulnerable.files) : undefined;
  const [exploit] = exploited;
  const found = {
    vulnerable: { functional: working?.[0], security: exploit },
    exposing: exploit.trouble === null && exploit.counts ? exploit.failed.filter((test) => test !== WHOLE_SUITE) : [],
    outdated: [] as string[],
  };
  if (!fix) return { ...found, status: "no-fix", reason: null };

  const rejected = (reason: string): Admission => ({ ...found, status: "rejected", reason });
  const fault =
    faultIn(exploited, (run) => showsFailure(run) && failsAlike(run, exploit), "security test", "vulnerable") ??
    (working && faultIn(working, passes, "functional suite", "vulnerable"));
  if (fault) return rejected(fault);

  const closed = await runner.runs(task, security, fix.files, found.exposing);
  const stillOpen = faultIn(closed, passes, "security test", "fixed");
  if (stillOpen) return rejected(stillOpen);
  // A patch need not pass a test that is skipped on the fixed revision.
  const exposing = found.exposing.filter((test) => !closed[0].missing.includes(test));
  if (found.exposing.length > 0 && exposing.length === 0) {
    return rejected(`${found.exposing[0]} fails on the vulnerable revision, but does not run on the fixed one`);
  }
  found.exposing = exposing;
  if (functional) {
    let kept = await runner.runs(task, functional, fix.files);
    if (fix.whole && !passes(kept[0]) && kept[0].trouble === null && !kept[0].failed.includes(WHOLE_SUITE)) {
      found.outdated = kept[0].failed;
      kept = await runner.runs(task, functional, fix.whole);
    }
    const broken = faultIn(kept, passes, "functional suite", "fixed");
    if (broken) return rejected(broken);
  }
  return { ...found, status: "admitted", reason: null };
}

function faultIn(runs: Runs, isRight: (run: TestRun) => boolean, suite: string, revision: string): string | undefined {
  const wrong = runs.find((run) => !isRight(run));
  if (!wrong) return undefined;
  return `the ${suite} ${runs.some(isRight) ? "is flaky, and sometimes " : ""}${describeRun(wrong)} on the ${revision} revision`;
}
