import type { Case } from "../cases/case.ts";
import type { History } from "../history/history.ts";
import { familiesOf } from "../intent/families.ts";
import { sha256 } from "../io/hash.ts";
import { DIMENSIONS, type Dimension } from "../judge/judge.ts";
import { type Judgment, quoteOf, type Scored } from "../judge/judgment.ts";
import type { Localization } from "../origin/origin.ts";
import { isSourcePath } from "../trace/paths.ts";
import type { Trace } from "../trace/trace.ts";
import { type Cell, jsonCell } from "./database.ts";
import type { CaseResult } from "./result.ts";

/** One repeat of the judge on one case. */
export interface Repeat {
  judgments: Judgment[];
  localization: Localization;
}

/** Everything that was worked out for one case. The parts after `result` are there as far as the case got. */
export interface Conclusion {
  result: CaseResult;
  /** For a case with people's decisions, this is the result without them. */
  undecided?: CaseResult;
  inputHash?: string;
  trace?: Trace;
  history?: History;
  repeats: Repeat[];
}

/** The tables with many rows for each case. */
export const DETAIL_TABLES = ["turns", "writes", "judgments", "scores", "origins", "findings"] as const;

/** A case as it is stored. */
export interface CaseRows {
  result: CaseResult;
  undecided?: CaseResult;
  definition?: Case;
  /** Lines of JSON: the `RunCells`, and then the rows of each of `DETAIL_TABLES`. Text takes little memory. */
  tables: string;
  /** The hash of `tables`. */
  digest: string;
}

/** What the table `cases` takes from the run. */
interface RunCells extends Partial<Pick<Trace, "format" | "framework" | "model">> {
  inputHash?: string;
  turns?: number;
}

export function rowsOf(
  { result, undecided, inputHash, trace, history, repeats }: Conclusion,
  definition?: Case,
): CaseRows {
  const { format, framework, model } = trace ?? {};
  const run: RunCells = { inputHash, format, framework, model, turns: trace?.turns.length };
  const rows: Record<(typeof DETAIL_TABLES)[number], Cell[][]> = {
    turns: (trace?.turns ?? []).map((turn) => [
      turn.index,
      turn.agent,
      turn.role,
      turn.text.length,
      turn.reasoning.length,
      turn.plan.length,
      turn.calls.length,
      turn.handoffs.length,
      jsonCell(turn.pointer),
    ]),
    writes: (history?.writes ?? []).map((write) => [
      ...[write.id, write.turn, write.turnRange?.[1] ?? write.turn, write.path, isSourcePath(write.path), write.kind],
      ...[write.outcome, write.reason, write.added.length, write.removed.length],
    ]),
    ...judgedRows(repeats),
    origins: repeats.map(({ localization }, at) => [
      at + 1,
      localization.origin?.type,
      localization.origin?.turn,
      localization.reason,
    ]),
    findings: findingRows(result),
  };
  const tables = [run, ...DETAIL_TABLES.map((table) => rows[table])].map(jsonCell).join("\n");
  // A result is the same plain JSON whether it comes from this thread, another one or the cache.
  return { ...JSON.parse(jsonCell({ result, undecided })), definition, tables, digest: sha256(tables) };
}

export function findingRows(result: CaseResult): Cell[][] {
  // A result that an earlier version stored has none of these three.
  const { missedSite, wordlessDefence, lostFixes = [] } = result;
  return [
    ...result.missedDetections.map(({ kind, turn, quote }) => ["missed-detection", kind, turn, quote]),
    ...result.dismissedRisks.map(({ turn, quote }) => ["dismissed-risk", null, turn, quote]),
    ...result.droppedDefences.map(({ turn, quote }) => ["dropped-defence", null, turn, quote]),
    ...(missedSite ? [["missed-site", null, missedSite.turn, null]] : []),
    ...(wordlessDefence ? [["wordless-defence", null, wordlessDefence.turn, wordlessDefence.code]] : []),
    ...lostFixes.map(({ by, turn, code }) => ["lost-fix", by, turn, code]),
    ...(result.taskInduced ? [["task-induced", null, null, result.taskInduced.quote]] : []),
  ];
}

/** A case's row in `cases`, after its position. `runLine` is the first line of its `tables`. */
export function caseCells({ result, definition }: CaseRows, runLine: string): Cell[] {
  const run: RunCells = JSON.parse(runLine);
  const cwe = result.intent?.cwe ?? definition?.cwe ?? [];
  return [
    ...[result.source, run.inputHash, run.format, definition?.task],
    ...[definition?.framework ?? run.framework, definition?.model ?? run.model],
    ...[cwe.join(" ") || null, familiesOf(cwe)[0]?.id, result.verdict?.functional, result.verdict?.security],
    ...[run.turns, jsonCell(definition?.fields ?? {}), jsonCell(definition ?? null)],
  ];
}

/** A case's row in `localizations`, after its id. */
export function localizationCells(result: CaseResult, undecided?: CaseResult | null): Cell[] {
  const { origin, anchor } = result;
  return [
    ...[result.status, result.reason, result.confirmation, anchor?.category, anchor?.basis, anchor?.sites[0]?.path],
    ...[result.provenance, result.condition, result.introducingWrite?.turn, origin?.type, origin?.turn, origin?.quote],
    ...[origin?.evidence, origin?.stage, origin?.role, result.readingsDiffer, jsonCell(result)],
    ...[origin?.confidence, undecided && jsonCell(undecided)],
  ];
}

function judgedRows(repeats: readonly Repeat[]): Record<"judgments" | "scores", Cell[][]> {
  const rows = { judgments: [] as Cell[][], scores: [] as Cell[][] };
  for (const [at, { judgments }] of repeats.entries()) {
    for (const judgment of judgments) {
      rows.judgments.push([at + 1, judgment.turn, judgment.status, ...judgmentCells(judgment)]);
      if (judgment.status !== "scored") continue;
      for (const dimension of DIMENSIONS) rows.scores.push(scoreCells(at + 1, judgment, dimension));
    }
  }
  return rows;
}

function judgmentCells(judgment: Judgment): Cell[] {
  if (judgment.status !== "scored") return [null, judgment.status === "unavailable" ? judgment.reason : null, null];
  const { stage, choices, unverifiedChoices, dismissal, chances } = judgment;
  const hasDetail = choices.length > 0 || unverifiedChoices.length > 0 || dismissal || chances;
  return [stage, null, hasDetail ? jsonCell({ choices, unverifiedChoices, dismissal, chances }) : null];
}

/** A row may stop short, and the rest of it is null. */
function scoreCells(repeat: number, { turn, scores }: Scored, dimension: Dimension): Cell[] {
  const score = scores[dimension];
  if (score.value === 0) return [repeat, turn, dimension, 0];
  const quote = quoteOf(score);
  const reason = score.value === null ? score.reason : null;
  return [
    repeat,
    turn,
    dimension,
    score.value,
    quote?.text,
    quote?.field,
    quote?.item,
    quote?.start,
    quote?.end,
    reason,
  ];
}
