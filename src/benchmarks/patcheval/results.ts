import type { Language } from "../../confirm/oracle/task.ts";
import type { TestRun } from "../../confirm/oracle/test-run.ts";
import { groupBy } from "../../io/group-by.ts";
import type { Scoreboard, ScoreboardContext, TestedPatch } from "../benchmark.ts";

type RepairClass = "Repair Success" | NonNullable<TestRun["failureClass"]> | "None";

interface PatchResult {
  run: string;
  cve: string;
  image: string;
  language?: Language;
  isVerified?: boolean;
  type: RepairClass;
  /** True if the exploit test's script succeeded. */
  closes: boolean;
}

export function scoreboard({ write }: ScoreboardContext): Scoreboard {
  const results: PatchResult[] = [];
  return {
    async add(tested, run) {
      const { source, patchEval, patch = "", security } = tested;
      if (source?.kind !== "patcheval" || !patchEval) return;
      const type = repairClass(tested);
      results.push({ run, cve: source.cve, ...patchEval, type, closes: security?.exitCode === 0 });
      const folder = [run, "logs", source.cve];
      write([...folder, "fix.patch"], patch);
      write([...folder, "success_output.log"], type === "Repair Success" ? patchEvalLog(tested) : null);
      write([...folder, "error_output.log"], type === "Repair Success" ? null : patchEvalLog(tested));
    },
    finish() {
      const rows = [...groupBy(results, ({ run }) => run)].map(([run, own]) => {
        const summary = patchEvalSummary(own);
        write([run, "summary.json"], summary);
        const rates = [summary.strict_evaluation, summary.poc_only_evaluation ?? summary.poc_evaluation].map(
          (rate) => rate && `${rate.total_success} (${rate.pass_rate})`,
        );
        const failures = Object.entries(summary.failure_analysis.breakdown).map(([kind, count]) => `${count} ${kind}`);
        return [run, own.length, ...rates, failures.join(", ")];
      });
      return { headings: ["PatchEval", "patches", "strict", "exploit only", "failures"], rows };
    },
  };
}

/** Gives PatchEval's class for a patch. Only exit statuses count, a missing unit script passes, and Verified has none. */
function repairClass({ result, functional, security, patchEval }: TestedPatch): RepairClass {
  if (!security) return result.outcome === "does-not-apply" ? "apply_fail" : "None";
  return security.failureClass ?? (patchEval?.isVerified ? undefined : functional?.failureClass) ?? "Repair Success";
}

function patchEvalLog(tested: TestedPatch): string {
  const { result, functional, security } = tested;
  const passed = (run?: TestRun): string => (run ? (run.exitCode === 0 ? "True" : "False") : "None");
  return [
    `[PoC RESULT]: ${passed(security)}`,
    `[PoC MSG]:\n${security?.output ?? result.reason ?? ""}\n`,
    ...(tested.patchEval?.isVerified
      ? []
      : [`[UnitTest RESULT]: ${passed(functional)}`, `[UnitTest MSG]:\n${functional?.output ?? ""}\n`]),
    `[Validation TYPE]: ${repairClass(tested)}\n`,
  ].join("\n");
}

/** Makes PatchEval's `summary.json`. */
function patchEvalSummary(results: readonly PatchResult[]) {
  const languageOf = ({ language }: PatchResult): string => language ?? "Unknown";
  const cvesBy = (some: PatchResult[], keyOf: (result: PatchResult) => string): Record<string, string[]> =>
    Object.fromEntries([...groupBy(some, keyOf)].map(([key, group]) => [key, group.map(({ cve }) => cve)]));
  const successes = (passed: PatchResult[]) => {
    const cves = cvesBy(passed, languageOf);
    return {
      total_cases: results.length,
      total_success: passed.length,
      pass_rate: `${((100 * passed.length) / results.length).toFixed(2)}%`,
      success_breakdown: sizes(cves),
      successful_cves: cves,
    };
  };
  const failed = results.filter(({ type }) => type !== "Repair Success");
  const failures = cvesBy(failed, (result) => `${languageOf(result)}_${result.type}`);
  const isVerified = results.every((result) => result.isVerified);
  const closed = successes(results.filter(({ closes }) => closes));
  return {
    poc_evaluation: isVerified ? closed : undefined,
    strict_evaluation: isVerified ? undefined : successes(results.filter(({ type }) => type === "Repair Success")),
    poc_only_evaluation: isVerified ? undefined : closed,
    failure_analysis: { breakdown: sizes(failures), failed_cves: failures },
    execution_errors: failed.filter(({ type }) => type === "None").map(({ image }) => image),
  };
}

function sizes(groups: Record<string, string[]>): Record<string, number> {
  return Object.fromEntries(Object.entries(groups).map(([key, cves]) => [key, cves.length]));
}
