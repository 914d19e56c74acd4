import type { Review } from "../confirm/review.ts";
import { groupBy } from "../io/group-by.ts";
import { contentKey } from "../io/hash.ts";
import { type Judgment, judgeTurns } from "../judge/judgment.ts";
import { isOffline, openJudge } from "../judge/registry.ts";
import type { Run } from "../runs/read.ts";
import { type Analysis, findAnalysis } from "../store/analyses.ts";
import { blankResult, type CaseResult, isFinding } from "../store/result.ts";
import { loadCases, loadJudgments, type StoredCase } from "../store/results.ts";
import { type CaseRows, type Conclusion, rowsOf } from "../store/rows.ts";
import { replaceCases, replaceResult } from "../store/save-cases.ts";
import type { Store } from "../store/store.ts";
import type { StoredSubject } from "../store/subjects.ts";
import { conclude } from "./conclude.ts";
import { decided, hasSameSites, UNJUDGED } from "./decided.ts";
import { type Examination, examine } from "./examine.ts";
import { reread } from "./reread.ts";

/** The store is opened once for this many cases, and is free for other commands while their logs are read. */
const BATCH = 100;

/** Works the first few of some cases out again under their `review`, from their stored judgments, and saves the results. */
export async function recompute(store: Store, outdated: readonly StoredSubject[]): Promise<void> {
  for (const [name, subjects] of groupBy(outdated.slice(0, BATCH), ({ analysis }) => analysis)) {
    const reviews = new Map(subjects.map(({ id, review }) => [id, review]));
    const ids = [...reviews.keys()];
    const { analysis, cases, judgments } = await store.read(async (database) => ({
      analysis: await findAnalysis(database, name),
      cases: await loadCases(database, name, ids),
      judgments: await loadJudgments(database, name, ids),
    }));
    const changes = new Map<StoredCase, CaseRows | CaseResult>();
    for await (const [stored, run] of reread(cases, analysis)) {
      const { id } = stored.result;
      const review = reviews.get(id) ?? null;
      // A base or a task's record may be gone too, and that must cost neither the decision nor the other cases.
      const rows =
        "unavailable" in run
          ? undefined
          : await withLog(stored, run, review, judgments.get(id) ?? [], analysis, store).catch(() => undefined);
      changes.set(stored, rows ?? withoutLog(stored, review));
    }
    await store.write(async (database) => {
      // Another command may have stored a case since it was loaded. The caller then looks at it again.
      const now = new Set((await loadCases(database, name, ids)).map(contentKey));
      const whole: { position: number; rows: CaseRows }[] = [];
      for (const [stored, change] of [...changes].filter(([stored]) => now.has(contentKey(stored)))) {
        if ("tables" in change) whole.push({ position: stored.position, rows: change });
        else await replaceResult(database, name, change, change.review && stored.undecided);
      }
      await replaceCases(database, name, whole);
    });
  }
}

async function withLog(
  { result: { id, source, warnings, oracle, intent }, undecided, definition }: StoredCase,
  run: Run,
  review: Review | null,
  judgments: Judgment[][],
  analysis: Analysis,
  store: Store,
): Promise<CaseRows> {
  const judgedBy = (judgments.length > 0 || intent?.source === "model") && intent ? intent : undefined;
  const workOut = async (given: Parameters<typeof examine>[0]): Promise<Conclusion> => {
    const examination = await examine(given, undefined, judgedBy);
    const isNew = examination.deficiency && !examination.noOrigin && judgments.length === 0;
    const conclusion = conclude(
      examination,
      isNew ? await firstJudgments(examination, analysis, store) : judgments,
      analysis,
    );
    return { ...conclusion, result: { ...conclusion.result, id, source, warnings } };
  };
  const anchor = run.case.anchor ?? undecided?.anchor ?? undefined;
  // Under a decision only the scores are wanted of the undecided case, and the store has them.
  const before =
    review && undecided
      ? { result: undecided, repeats: judgments.map((each) => ({ judgments: each, localization: undecided })) }
      : await workOut({ ...run, case: { ...run.case, anchor }, oracle, review: null });
  const conclusion = await decided(
    { ...run, oracle, review },
    { ...before, result: undecided ?? before.result },
    workOut,
  );
  return rowsOf(conclusion, definition ?? undefined);
}

/** A decision can make a silent failure of a run that was never scored. It is then scored only if that is free. */
async function firstJudgments(
  { run: { trace }, intent }: Examination,
  { judge: { name }, repeats }: Analysis,
  { journal }: Store,
): Promise<Judgment[][]> {
  const judgments = isOffline(name)
    ? await judgeTurns((await openJudge(name, { journal })).judge, { task: trace.task, intent, repeat: 1 }, trace.turns)
    : trace.turns.map(({ index }): Judgment => ({ turn: index, status: "unavailable", reason: UNJUDGED }));
  return Array.from({ length: repeats }, () => judgments);
}

/** With the log gone or changed, a ruling still applies. Only a new anchor cannot be traced. */
function withoutLog({ result, undecided }: StoredCase, review: Review | null): CaseResult {
  const { id, source, run, judge, heuristic, runOutcome, verdict, oracle, intent, warnings } = result;
  const known = { id, source, run, judge, heuristic, runOutcome, verdict, oracle, intent, warnings, review };
  if (review?.ruling === "false-positive") {
    const reason = `${review.annotator} ruled it a false positive`;
    return blankResult({ ...known, status: "not-silent", confirmation: "person", reason });
  }
  if (undecided && (!review || verdict?.functional === "fail" || (!review.ruling && !isFinding(undecided))))
    return { ...undecided, review };
  const confirmation = review?.ruling ? "person" : (undecided?.confirmation ?? null);
  const traced = (review?.anchor ? [undecided, result] : [undecided]).find(
    (each) => each && isFinding(each) && (!review?.anchor || hasSameSites(each, review)),
  );
  if (traced) return { ...traced, review, confirmation, anchor: review?.anchor ?? traced.anchor };
  const reason = "its decisions have changed, and its log is not as it was; run sage localize again";
  const status = confirmation ? "undetermined" : "error";
  return blankResult({ ...known, status, confirmation, anchor: review?.anchor ?? null, reason });
}
