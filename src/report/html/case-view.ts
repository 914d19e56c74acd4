import type { Anchor } from "../../cases/anchor.ts";
import type { History } from "../../history/history.ts";
import { describeError } from "../../io/errors.ts";
import { locateAnchor } from "../../localize/examine.ts";
import { reread } from "../../localize/reread.ts";
import type { Run } from "../../runs/read.ts";
import { replayRun } from "../../runs/replay.ts";
import type { Analysis } from "../../store/analyses.ts";
import type { StoredCase } from "../../store/results.ts";
import { oracleParts } from "../oracle-part.ts";
import { fileViews } from "./file-views.ts";
import type { JudgedCase } from "./judged-case.ts";
import { type Abridge, turnViews } from "./turn-views.ts";
import type { CaseRow, CaseView } from "./view.ts";

export type Reopened = { run: Run; history: History } | { unavailable: string };

/** Reads stored cases' logs again, and replays them. */
export async function* reopenAll(cases: readonly StoredCase[], analysis: Analysis): AsyncGenerator<Reopened> {
  for await (const [, run] of reread(cases, analysis)) {
    yield "unavailable" in run
      ? run
      : await replayRun(run).then(
          (history) => ({ run, history }),
          (error: unknown) => ({ unavailable: `The run cannot be replayed: ${describeError(error)}.` }),
        );
  }
}

/** The anchor that a case is about. A case that was ruled a false positive has none in its result. */
export function anchorInQuestion({ result, undecided, definition }: StoredCase): Anchor | null {
  return (
    result.anchor ?? (result.review ? (result.review.anchor ?? undecided?.anchor ?? definition?.anchor ?? null) : null)
  );
}

export async function caseView(
  row: CaseRow,
  { stored, readings }: JudgedCase,
  reopened: Reopened,
  { abridge, withRead }: { abridge: Abridge; withRead: boolean },
): Promise<CaseView> {
  const { result } = stored;
  const anchor = anchorInQuestion(stored);
  const oracleNotes = oracleParts(result).flatMap(([, prose]) => prose.filter(Boolean).join(" ") || []);
  const view = { row, source: result.source, intent: result.intent, anchor, answer: { result, readings, oracleNotes } };
  if ("unavailable" in reopened) return { ...view, ...reopened, task: "", turns: [], files: [] };
  const { run, history } = reopened;
  const located = anchor && (await locateAnchor(run.trace, history, anchor));
  const deficiency = located && "sites" in located ? located : null;
  return {
    ...view,
    unavailable: null,
    task: run.trace.task,
    turns: turnViews(run.trace, history, abridge),
    files: fileViews(history, { anchor, deficiency, withRead }),
  };
}
