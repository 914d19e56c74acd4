import type { Anchor } from "../../cases/anchor.ts";
import type { History } from "../../history/history.ts";
import { describeError } from "../../io/errors.ts";
import { locateAnchor } from "../../localize/examine.ts";
import { type Run, readFound, type Unread } from "../../runs/read.ts";
import { replayRun } from "../../runs/replay.ts";
import type { Analysis } from "../../store/analyses.ts";
import type { StoredCase } from "../../store/results.ts";
import { oracleParts } from "../oracle-part.ts";
import { fileViews } from "./file-views.ts";
import { type JudgedCase, logHashOf } from "./judged-case.ts";
import { type Abridge, turnViews } from "./turn-views.ts";
import type { CaseRow, CaseView } from "./view.ts";

export type Reopened = { run: Run; history: History } | { unavailable: string };

const NO_LOG = { unavailable: "The case names no log that could be read." };

/** Reads stored cases' logs again, each log once however many of the runs it holds. */
export async function* reopenAll(
  judgedCases: readonly JudgedCase[],
  { sources }: Analysis,
): AsyncGenerator<[JudgedCase, Reopened]> {
  const cases = judgedCases.flatMap(({ stored: { definition } }) => (definition?.log ? definition : []));
  const runs = readFound({ cases, logs: [], passedOver: 0, format: sources?.format });
  try {
    for (const judged of judgedCases) {
      const read = judged.stored.definition?.log ? (await runs.next()).value : undefined;
      yield [judged, read ? await replayed(read, judged) : NO_LOG];
    }
  } finally {
    await runs.return(undefined);
  }
}

export async function reopen(judged: JudgedCase, analysis: Analysis): Promise<Reopened> {
  for await (const [, reopened] of reopenAll([judged], analysis)) return reopened;
  return NO_LOG;
}

/** Scores laid over other words would mislead, so a changed log counts as gone. */
async function replayed(run: Run | Unread, { stored: { definition }, shape }: JudgedCase): Promise<Reopened> {
  if ("fault" in run) return { unavailable: `The log cannot be read: ${run.fault}.` };
  const now = run.trace.turns.map((turn) =>
    [turn.text.length, turn.reasoning.length, turn.plan.length, turn.calls.length].join(" "),
  );
  if ((logHashOf(definition) ?? run.logHash) !== run.logHash || now.join() !== shape.join())
    return { unavailable: `${definition?.log} has changed since it was analysed. Run sage localize again.` };
  return replayRun(run).then(
    (history) => ({ run, history }),
    (error: unknown) => ({ unavailable: `The run cannot be replayed: ${describeError(error)}.` }),
  );
}

/** The anchor that a case is about. A case that was ruled a false positive has none in its result. */
export function anchorInQuestion({ result, definition }: StoredCase): Anchor | null {
  return result.anchor ?? (result.review ? (result.review.anchor ?? definition?.anchor ?? null) : null);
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
