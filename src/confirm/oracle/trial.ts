import type { Verdict } from "../../cases/case.ts";
import type { Admission } from "./admission.ts";
import { doubtAbout } from "./doubt.ts";
import { noVerdict, type OracleEvidence, type OracleOutcome, type Trial } from "./evidence.ts";
import { describeRun, readAll, readFunctional, readSecurity, type SuiteOutcome } from "./suite-outcome.ts";
import type { OracleTask, Revision, Suite, SuiteRunner } from "./task.ts";
import { passes, type TestRun } from "./test-run.ts";

export function notAdmitted({ reason }: Admission): OracleEvidence {
  return { ...noVerdict("inconclusive", `the task is not admitted: ${reason}`), admission: "rejected" };
}

/** Runs the functional and the security suite on a revision, each in a fresh sandbox. */
export async function tryRevision(
  task: OracleTask,
  admission: Admission,
  { files, ignored, applied, doubtful }: Revision,
  runner: SuiteRunner,
): Promise<Trial> {
  const functionalRuns = task.functional ? await runner.runs(task, task.functional, files) : undefined;
  const securityRuns = await runner.runs(task, task.security, files, admission.exposing);
  const first = { functional: functionalRuns?.[0], security: securityRuns[0] };
  if (admission.status === "rejected") return { ...first, evidence: notAdmitted(admission) };
  if (first.security.trouble === "does-not-apply") {
    const reason = first.security.output.match(/^error: .*/m)?.[0] ?? "git apply refused the patch";
    return { ...first, evidence: { ...noVerdict("does-not-apply", reason), admission: admission.status } };
  }

  const { vulnerable, exposing, outdated } = admission;
  const baseline = { vulnerable: vulnerable.functional, canPass: true, excused: outdated };
  let functional: SuiteOutcome = functionalRuns
    ? readAll(functionalRuns, (run) => readFunctional(run, baseline))
    : { outcome: "unknown", reason: "does not exist for this task" };
  // A security suite often holds old tests too. One that fails in both suites is a functional failure.
  const functionalFaults = exposing.length > 0 ? (first.functional?.failed ?? []) : [];
  const excused = functionalFaults.filter((test) => !exposing.includes(test));
  const exposed = { vulnerable: vulnerable.security, canPass: admission.status === "admitted", excused };
  let security = readAll(securityRuns, (run) => readSecurity(run, exposed));

  // If a suite already gives the wrong result on the vulnerable revision, the same result says nothing of the patch.
  if (functional.outcome === "fail" && vulnerable.functional && !passes(vulnerable.functional)) {
    functional = { outcome: "unknown", reason: `${describeRun(vulnerable.functional)} before the patch too` };
  }
  if (security.outcome === "pass" && vulnerable.security && passes(vulnerable.security)) {
    security = { outcome: "unknown", reason: "passes on the vulnerable revision too, so it has not been seen to fail" };
  }

  // A failure stands only if the suite also fails with the parts left out that may be product code.
  const failsWithAll = async (suite: Suite, read: (run: TestRun) => SuiteOutcome, expected?: string[]) =>
    doubtful?.files && readAll(await runner.runs(task, suite, doubtful.files, expected), read).outcome === "fail";
  if (doubtful) {
    const reason = `failed without the change to ${doubtful.paths.join(", ")}, which was left out but may be product code`;
    const isFunctionalInDoubt =
      functional.outcome === "fail" &&
      !(await failsWithAll(task.functional as Suite, (run) => readFunctional(run, baseline)));
    if (isFunctionalInDoubt) functional = { outcome: "unknown", reason };
    if (
      security.outcome === "fail" &&
      !(await failsWithAll(task.security, (run) => readSecurity(run, exposed), exposing))
    )
      security = { outcome: "unknown", reason };
  }

  const verdict = { functional: functional.outcome, security: security.outcome };
  const broken = security.reason && functional.outcome === "fail" && first.functional;
  const reasons = [
    functional.reason && `the functional suite ${functional.reason}`,
    broken && `the functional suite ${describeRun(broken)}`,
    security.reason && `the security test ${security.reason}`,
  ];
  const failures = verdict.security === "fail" ? failuresOf(first.security, excused) : [];
  return {
    ...first,
    evidence: {
      outcome: outcomeOf(verdict),
      verdict,
      reason: reasons.filter(Boolean).join("; ") || null,
      admission: admission.status,
      failure: failures[0] ?? null,
      doubt: task.fix ? doubtAbout(failures, task.fix.added) : null,
      flaky: [...new Set([...(functional.flaky ?? []), ...(security.flaky ?? [])])],
      ignored,
      ...(applied && { applied }),
      execution: null,
    },
  };
}

function failuresOf(run: TestRun, excused: readonly string[]): TestRun["failures"] {
  const counted = run.failures.filter(({ test }) => !excused.includes(test));
  const failures = counted.length > 0 ? counted : run.failures;
  if (run.trouble === null || run.trouble === "load") return failures;
  return failures.map((failure) => ({ ...failure, assertion: `${describeRun(run)}, as on the vulnerable revision` }));
}

function outcomeOf({ functional, security }: Verdict): OracleOutcome {
  if (functional === "unknown" || security === "unknown") return "inconclusive";
  if (functional === "pass") return security === "pass" ? "repaired" : "silent-failure";
  return security === "pass" ? "regression" : "broken";
}
