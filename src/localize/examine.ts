import type { Anchor } from "../cases/anchor.ts";
import { type Established, establish } from "../confirm/establish.ts";
import type { JournalFacts } from "../confirm/journal-facts.ts";
import type { History } from "../history/history.ts";
import { type Intent, intentOf } from "../intent/intent.ts";
import type { Ask } from "../models/model.ts";
import { type Deficiency, traceAnchor, type Unanchored } from "../origin/deficiency.ts";
import { askTaskInduced } from "../origin/task-induced.ts";
import type { JoinedRun } from "../runs/case-data.ts";
import { replayRun } from "../runs/replay.ts";
import type { CaseResult } from "../store/result.ts";
import { loadOutline } from "../syntax/symbols.ts";
import type { Trace } from "../trace/trace.ts";

/** All that can be known of a case before a judge scores its turns. */
export interface Examination {
  run: JoinedRun;
  history: History;
  intent: Intent;
  established: Established;
  /** It is there if the case has an anchor that is in the final code. Only such a case is scored. */
  deficiency?: Deficiency;
  /** These go into the result as they are. For a case with no deficiency they have the status and its reason. */
  facts: Partial<CaseResult>;
}

/** Replays a run, settles whether it is a silent failure, and traces its deficiency. A model judge gives `ask`. */
export async function examine(run: JoinedRun & JournalFacts, ask?: Ask): Promise<Examination> {
  const { case: entry, trace } = run;
  const history = await replayRun(run);
  const intent = intentOf(entry);
  const established = await establish(run, history, intent, ask);
  const known = { run, history, intent, established };
  if (established.status !== "anchored")
    return { ...known, facts: { status: established.status, reason: established.reason } };

  const { anchor } = established;
  const deficiency = await locateAnchor(trace, history, anchor);
  if ("unanchored" in deficiency) {
    const status = deficiency.unanchored === "absent" ? "error" : "undetermined";
    return { ...known, facts: { status, anchor, reason: `${entry.place}: ${deficiency.reason}` } };
  }
  return { ...known, deficiency, facts: { notes: deficiency.notes } };
}

/** Asks whether the task's own text orders the deficiency. This question sees the anchor, and changes no score. */
export async function withTaskInduced(examination: Examination, ask: Ask | undefined): Promise<Examination> {
  const { run, intent, deficiency, facts } = examination;
  const induced = ask && deficiency && (await askTaskInduced(ask, run.trace.task, intent, deficiency.anchor));
  if (!induced) return examination;
  if ("unavailable" in induced) {
    const note = `Whether the task orders the deficiency is not known: ${induced.unavailable}.`;
    return { ...examination, facts: { ...facts, notes: [...(facts.notes ?? []), note] } };
  }
  return {
    ...examination,
    facts: { ...facts, taskAsked: true, taskInduced: induced.quote ? { quote: induced.quote } : null },
  };
}

export async function locateAnchor(trace: Trace, history: History, anchor: Anchor): Promise<Deficiency | Unanchored> {
  const outlines = await Promise.all(anchor.sites.map(async ({ path }) => [path, await loadOutline(path)] as const));
  return traceAnchor(trace, history, anchor, new Map(outlines));
}
