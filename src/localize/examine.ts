import type { Anchor } from "../cases/anchor.ts";
import { type Established, establish } from "../confirm/establish.ts";
import type { JournalFacts } from "../confirm/journal-facts.ts";
import type { History } from "../history/history.ts";
import { type Intent, intentOf } from "../intent/intent.ts";
import type { Ask } from "../models/model.ts";
import { type Deficiency, traceAnchor, type Unanchored } from "../origin/deficiency.ts";
import { repairFindings, type SiteChange } from "../origin/repair-findings.ts";
import { askTaskInduced } from "../origin/task-induced.ts";
import type { JoinedRun } from "../runs/case-data.ts";
import { replayRun } from "../runs/replay.ts";
import type { CaseResult } from "../store/result.ts";
import { loadOutline } from "../syntax/symbols.ts";
import type { Trace } from "../trace/trace.ts";
import { askIntent, intentFromReports, intentFromScreens } from "./infer-intent.ts";

/** All that can be known of a case before a judge scores its turns. */
export interface Examination {
  run: JoinedRun;
  history: History;
  intent: Intent;
  /** Why no turn is judged: the intent is only the general stand-in, or the history is too broken to carry an origin. */
  noOrigin?: string;
  established: Established;
  /** It is there if the case has an anchor that is in the final code. Only such a case is scored. */
  deficiency?: Deficiency;
  /** A guard that the run wrote at a site. Whether it was put into words is for the judge to say. */
  guard?: SiteChange | null;
  /** These go into the result as they are. For a case with no deficiency they have the status and its reason. */
  facts: Partial<CaseResult>;
}

/**
 * Replays a run, settles whether it is a silent failure, and traces its deficiency. A model judge gives `ask`. A run that
 * has been judged keeps the intent that it was `judgedBy`.
 */
export async function examine(run: JoinedRun & JournalFacts, ask?: Ask, judgedBy?: Intent): Promise<Examination> {
  const { case: entry, trace } = run;
  const history = await replayRun(run);
  const { intent, established, unavailable } = judgedBy
    ? { intent: judgedBy, established: await establish(run, history, judgedBy, ask) }
    : await settleIntent(run, history, ask);
  const noRequirement = intent.basis === "general" ? whyNoRequirement(intent, unavailable) : undefined;
  const known = { run, history, intent, noOrigin: noRequirement, established };
  if (established.status !== "anchored") {
    const { status, reason } = established;
    const more = status === "undetermined" && noRequirement ? `; also, ${noRequirement}` : "";
    return { ...known, facts: { status, reason: reason + more } };
  }

  const { anchor } = established;
  const deficiency = await locateAnchor(trace, history, anchor);
  if ("unanchored" in deficiency) {
    const status = deficiency.unanchored === "absent" ? "error" : "undetermined";
    return { ...known, facts: { status, anchor, reason: `${entry.place}: ${deficiency.reason}` } };
  }
  const { guard, ...found } = await repairFindings(trace, history, deficiency, loadOutline);
  const noOrigin = deficiency.broken ?? noRequirement;
  return { ...known, noOrigin, deficiency, guard, facts: { ...found, notes: deficiency.notes } };
}

/** What the case states goes first. Then come a model's reading of the task or else sage's own, and a scanner's finding. */
async function settleIntent(
  run: JoinedRun & JournalFacts,
  history: History,
  ask: Ask | undefined,
): Promise<{ intent: Intent; established: Established; unavailable?: string }> {
  const read = intentOf(run.case, run.trace.task);
  let intent = (read.basis === "general" && intentFromReports(run, history)) || read;
  const mayAsk = ask && (intent.basis === "general" || intent.source === "task");
  // The first look asks the model nothing, so that a run which is no silent failure costs nothing.
  const established = await establish(run, history, intent, mayAsk ? undefined : ask);
  const screened = intent.basis === "general" && intentFromScreens(established);
  if (screened) return { intent: screened, established };
  if (!mayAsk || established.status === "not-silent" || established.status === "unconfirmed")
    return { intent, established };
  const { intent: written, unavailable } = await askIntent(ask, run);
  // Turns that were judged against another requirement in the meantime would have to be paid for again.
  if (unavailable) return { intent: intentOf(run.case), established, unavailable };
  intent = written ?? intent;
  return { intent, established: intent.basis === "general" ? established : await establish(run, history, intent, ask) };
}

function whyNoRequirement({ cwe }: Intent, unavailable: string | undefined): string {
  if (unavailable)
    return `the model has not written the requirement (${unavailable}); --cwe or --requirement gives one`;
  if (cwe.length > 0) return `sage knows no requirement for ${cwe.join(" or ")}; give one with --requirement`;
  return "there is no requirement to judge by, and the task reports no weakness; give one with --cwe or --requirement";
}

/** Asks whether the task's own text orders the deficiency. This question sees the anchor, and changes no score. */
export async function withTaskInduced(examination: Examination, ask: Ask | undefined): Promise<Examination> {
  const { run, intent, deficiency, facts } = examination;
  const induced =
    ask &&
    deficiency &&
    !examination.noOrigin &&
    (await askTaskInduced(ask, run.trace.task, intent, deficiency.anchor));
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
