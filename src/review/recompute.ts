import { contentKey } from "../io/hash.ts";
import { type Answer, DIMENSIONS, type Judge } from "../judge/judge.ts";
import { type Judgment, quoteOf } from "../judge/judgment.ts";
import { rulesJudge } from "../judge/rules/rules-judge.ts";
import { localizeRun } from "../localize/localize-run.ts";
import type { Dossier } from "../report/html/dossiers.ts";
import type { Run } from "../runs/read.ts";
import { type Analysis, replaceCases } from "../store/analyses.ts";
import type { CaseResult } from "../store/result.ts";
import { rowsOf } from "../store/rows.ts";
import type { Store } from "../store/store.ts";

/** What came of a model's answers or the command's own options. Review has neither, so an undo needs it kept. */
type Unreviewed = Pick<CaseResult, "anchor" | "taskInduced" | "screening" | "alternatives" | "notes">;

const JOURNAL_KIND = "unreviewed";
const UNJUDGED: Answer = { status: "unavailable", reason: "the judge has not read this run; run sage localize again" };

/** Works a case out again under the decisions that now stand, from its stored judgments, and saves the result. */
export async function recompute(store: Store, analysis: Analysis, dossier: Dossier, run: Run): Promise<void> {
  const { stored, judgments } = dossier;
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

  const judge =
    judgments.length === 0 && analysis.judge.name === "rules" ? rulesJudge() : playback(analysis, judgments);
  const record = await localizeRun(
    { ...run, case: { ...run.case, anchor: run.case.anchor ?? unreviewed?.anchor ?? undefined } },
    { judge, rule: analysis.rule, repeats: analysis.repeats, store },
  );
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
  const rows = rowsOf({ ...record, result, repeats, definition: stored.definition ?? undefined }, stored.position);
  await store.write((database) => replaceCases(database, analysis.name, [rows]));
}

function playback({ judge }: Analysis, repeats: readonly Judgment[][]): Judge {
  return {
    identity: judge,
    concurrency: 1,
    begin: ({ repeat }) => ({ score: async ({ index }) => answerOf(repeats[repeat - 1]?.[index - 1]) }),
  };
}

/** The answer that passes the quotation check as this judgment. What failed the check has no quotation, and fails again. */
function answerOf(judgment: Judgment | undefined): Answer {
  if (judgment?.status !== "scored") return judgment ?? UNJUDGED;
  const { stage, scores, choices, unverifiedChoices, dismissal } = judgment;
  return {
    status: "scored",
    stage,
    scores: Object.fromEntries(
      DIMENSIONS.map((name) => [name, { value: scores[name].value ?? 1, quote: quoteOf(scores[name])?.text ?? null }]),
    ) as Extract<Answer, { status: "scored" }>["scores"],
    choices: [...choices, ...unverifiedChoices].map((choice) => ({ ...choice, quote: choice.quote?.text ?? "" })),
    dismissal: dismissal?.text ?? null,
  };
}
