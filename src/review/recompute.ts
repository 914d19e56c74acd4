import { journalFacts } from "../confirm/journal-facts.ts";
import { contentKey } from "../io/hash.ts";
import { type Judgment, judgeTurns } from "../judge/judgment.ts";
import { isOffline, openJudge } from "../judge/registry.ts";
import { conclude } from "../localize/conclude.ts";
import { type Examination, examine } from "../localize/examine.ts";
import type { JudgedCase } from "../report/html/judged-case.ts";
import type { Run } from "../runs/read.ts";
import type { Analysis } from "../store/analyses.ts";
import type { CaseResult } from "../store/result.ts";
import { rowsOf } from "../store/rows.ts";
import { replaceCase } from "../store/save-cases.ts";
import type { Store } from "../store/store.ts";

/** What came of a model's answers or the command's own options. Review has neither, so an undo needs it kept. */
type Unreviewed = Pick<CaseResult, "anchor" | "taskInduced" | "screening" | "alternatives" | "notes">;

const JOURNAL_KIND = "unreviewed";
const UNJUDGED = "the judge has not read this run; run sage localize again";

/** Works a case out again under the decisions that now stand, from its stored judgments, and saves the result. */
export async function recompute(store: Store, analysis: Analysis, judged: JudgedCase, run: Run): Promise<void> {
  const { stored, judgments } = judged;
  const key = contentKey([analysis.name, stored.result.id, run.logHash]);
  if (!stored.result.review) {
    const { anchor, taskInduced, screening, alternatives, notes } = stored.result;
    store.journal.append(JOURNAL_KIND, key, {
      anchor,
      taskInduced,
      screening,
      alternatives,
      notes,
    } satisfies Unreviewed);
  }
  const unreviewed = store.journal.get<Unreviewed>(JOURNAL_KIND, key);

  const anchor = run.case.anchor ?? unreviewed?.anchor ?? undefined;
  const examination = await examine(await journalFacts(store)({ ...run, case: { ...run.case, anchor } }));
  const scored = judgments.length > 0 ? judgments : await firstJudgments(examination, analysis, store);
  const record = conclude(examination, scored, analysis);
  const isSameAnchor =
    contentKey(record.result.anchor?.sites ?? null) === contentKey(unreviewed?.anchor?.sites ?? null);
  const result = {
    ...record.result,
    ...(isSameAnchor && unreviewed),
    anchor: record.result.anchor,
    id: stored.result.id,
    source: stored.result.source,
    warnings: stored.result.warnings,
  };
  // A false positive is not judged, but its scores must outlast the ruling for it to be undone.
  const repeats =
    record.repeats.length > 0 ? record.repeats : judgments.map((judgments) => ({ judgments, localization: result }));
  const rows = rowsOf({ ...record, result, repeats }, stored.definition ?? undefined);
  await store.write((database) => replaceCase(database, analysis.name, stored.position, rows));
}

/** A decision can make a silent failure of a run that was never scored. Review then scores it only if that is free. */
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
