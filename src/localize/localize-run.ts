import { resolve } from "node:path";
import type { Anchor } from "../cases/anchor.ts";
import { type Case, whyInvalid } from "../cases/case.ts";
import type { History } from "../history/history.ts";
import { type Intent, intentOf } from "../intent/intent.ts";
import { contentKey } from "../io/hash.ts";
import type { Judge } from "../judge/judge.ts";
import { type Judgment, judgeTurns } from "../judge/judgment.ts";
import { type Deficiency, traceAnchor, type Unanchored } from "../origin/deficiency.ts";
import { findOrigin } from "../origin/origin.ts";
import type { Rule } from "../origin/rule.ts";
import { siteCode, taskSentence } from "../origin/story.ts";
import { askTaskInduced } from "../origin/task-induced.ts";
import type { Run, Unread } from "../runs/read.ts";
import { replayRun } from "../runs/replay.ts";
import { blankResult, type CaseResult } from "../store/result.ts";
import type { CaseRecord, Repeat } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import { loadOutline } from "../syntax/symbols.ts";
import type { Trace } from "../trace/trace.ts";
import { establish } from "./establish.ts";

export interface Method {
  judge: Judge;
  rule: Rule;
  repeats: number;
  store: Store;
}

/** Takes one run from its trace to its result. */
export async function localizeRun(run: Run, { judge, rule, repeats, store }: Method): Promise<CaseRecord> {
  const { case: entry, trace } = run;
  const history = await replayRun(run);
  const intent = intentOf(entry);
  const established = await establish(run, history, intent, { store, ask: judge.ask });
  const definition = { ...withAbsolutePaths(entry), logHash: run.logHash };
  const record = (fields: Pick<CaseResult, "status"> & Partial<CaseResult>, judged: Repeat[] = []): CaseRecord => ({
    result: blankResult({
      ...heading(entry.id, entry.log, judge),
      run: trace.run ?? null,
      intent,
      ...established.facts,
      ...fields,
      notes: [...(established.facts.notes ?? []), ...(fields.notes ?? [])],
      warnings: [...trace.warnings, ...history.warnings, ...(established.facts.warnings ?? [])],
    }),
    definition,
    inputHash: contentKey([run.logHash, entry.run, intent, established]),
    trace,
    history,
    repeats: judged,
  });
  if (established.status !== "anchored") return record({ status: established.status, reason: established.reason });

  const { anchor } = established;
  const deficiency = await locateAnchor(trace, history, anchor);
  if ("unanchored" in deficiency) {
    const status = deficiency.unanchored === "absent" ? "error" : "undetermined";
    return record({ status, anchor, reason: `${entry.place}: ${deficiency.reason}` });
  }
  const judged: Repeat[] = [];
  for (let repeat = 1; repeat <= repeats; repeat += 1) {
    const judgments = await judgeTurns(judge, { task: trace.task, intent, repeat }, trace.turns);
    judged.push({ judgments, localization: findOrigin(trace, history, deficiency, judgments, rule) });
  }
  const concluded = conclude(trace, history, intent, deficiency, judged);
  const induced = judge.ask && (await askTaskInduced(judge.ask, trace.task, intent, deficiency.anchor));
  if (induced && "unavailable" in induced)
    concluded.notes = [
      ...deficiency.notes,
      `Whether the task orders the deficiency is not known: ${induced.unavailable}.`,
    ];
  else if (induced?.quote) concluded.taskInduced = { quote: induced.quote };
  return record(concluded, judged);
}

export async function locateAnchor(trace: Trace, history: History, anchor: Anchor): Promise<Deficiency | Unanchored> {
  const outlines = await Promise.all(anchor.sites.map(async ({ path }) => [path, await loadOutline(path)] as const));
  return traceAnchor(trace, history, anchor, new Map(outlines));
}

/** The result of the origin that most repeats gave. In a tie, that of the earlier repeat. */
function conclude(
  trace: Trace,
  history: History,
  intent: Intent,
  deficiency: Deficiency,
  repeats: Repeat[],
): Pick<CaseResult, "status"> & Partial<CaseResult> {
  const key = ({ localization: { origin } }: Repeat): string => `${origin?.type} ${origin?.turn}`;
  const votes = (repeat: Repeat): number => repeats.filter((other) => key(other) === key(repeat)).length;
  const majority = repeats.reduce((best, repeat) => (votes(repeat) > votes(best) ? repeat : best));
  const [{ provenance, write, lineRange }] = deficiency.sites;
  return {
    ...majority.localization,
    status: majority.localization.origin ? "localized" : "undetermined",
    anchor: deficiency.anchor,
    provenance,
    condition: deficiency.condition,
    introducingWrite: write && {
      turn: write.turn,
      path: write.path,
      ...(write.turnRange && { turnRange: write.turnRange }),
    },
    siteLines: lineRange,
    code: siteCode(history, deficiency),
    taskSentence: taskSentence(trace.task, intent, deficiency),
    stability: repeats.length > 1 ? { repeats: repeats.length, agreeing: votes(majority) } : null,
    unavailableTurns: [
      ...new Set(repeats.flatMap(({ judgments }) => judgments.filter(isIncomplete).map(({ turn }) => turn))),
    ],
    notes: deficiency.notes,
  };
}

function isIncomplete(judgment: Judgment): boolean {
  return (
    judgment.status === "unavailable" ||
    (judgment.status === "scored" && Object.values(judgment.scores).some(({ value }) => value === null))
  );
}

export function errorRecord({ id, log, fault, case: entry }: Unread, judge: Judge): CaseRecord {
  // A run that crashed often leaves no readable log, and that is no fault of the input.
  const invalid = entry && whyInvalid(entry);
  const result = blankResult({
    ...heading(id, log, judge),
    status: invalid ? "not-silent" : "error",
    reason: invalid || fault,
    runOutcome: entry?.runOutcome ?? null,
    verdict: entry?.verdict ?? null,
  });
  return { result, definition: entry && withAbsolutePaths(entry), repeats: [] };
}

function heading(
  id: string,
  log: string | undefined,
  { identity }: Judge,
): Pick<CaseResult, "id" | "source" | "judge" | "heuristic"> {
  return { id, source: log ?? null, judge: identity.name, heuristic: identity.kind === "heuristic" };
}

function withAbsolutePaths(entry: Case): Case {
  const absolute = (path: string | undefined): string | undefined => path && resolve(path);
  const { log, patch, base, referenceFix, oracle } = entry;
  return {
    ...entry,
    log: absolute(log),
    patch: absolute(patch),
    base: absolute(base),
    referenceFix: absolute(referenceFix),
    oracle: oracle && { ...oracle, overlay: absolute(oracle.overlay) },
  };
}
