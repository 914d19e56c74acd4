import type { Case } from "../cases/case.ts";
import type { History } from "../history/history.ts";
import { familiesOf } from "../intent/families.ts";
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
export interface CaseRecord {
  result: CaseResult;
  /** With absolute paths, so that the case can be opened again from any folder. */
  definition?: Case;
  inputHash?: string;
  trace?: Trace;
  history?: History;
  repeats: Repeat[];
}

export const CASE_TABLES = [
  "cases",
  "turns",
  "writes",
  "judgments",
  "scores",
  "origins",
  "localizations",
  "findings",
] as const;

/** A case as it is stored. It is text, which takes little memory and passes between threads at little cost. */
export interface CaseRows {
  id: string;
  position: number;
  /** Its `CaseResult`, as JSON. */
  result: string;
  /** A line of JSON for each of `CASE_TABLES`: its rows, without the analysis and the columns that hold the fields above. */
  rows: string;
}

export function rowsOf(
  { result, definition, inputHash, trace, history, repeats }: CaseRecord,
  position: number,
): CaseRows {
  const { origin, anchor, verdict } = result;
  const cwe = result.intent?.cwe ?? definition?.cwe ?? [];
  const rows: Record<(typeof CASE_TABLES)[number], Cell[][]> = {
    cases: [
      [
        ...[result.source, inputHash, trace?.format, definition?.task],
        ...[
          definition?.framework ?? trace?.framework,
          definition?.model ?? trace?.model,
          cwe.join(" ") || null,
          familiesOf(cwe)[0]?.id,
        ],
        ...[
          verdict?.functional,
          verdict?.security,
          trace?.turns.length,
          jsonCell(definition?.fields ?? {}),
          jsonCell(definition ?? null),
        ],
      ],
    ],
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
    localizations: [
      [
        ...[result.status, result.reason, result.confirmation, anchor?.category, anchor?.basis, anchor?.sites[0]?.path],
        ...[
          result.provenance,
          result.condition,
          result.introducingWrite?.turn,
          origin?.type,
          origin?.turn,
          origin?.quote,
        ],
        ...[origin?.evidence, origin?.stage, origin?.role, result.readingsDiffer],
      ],
    ],
    findings: [
      ...result.missedDetections.map(({ kind, turn, quote }) => ["missed-detection", kind, turn, quote]),
      ...result.dismissedRisks.map(({ turn, quote }) => ["dismissed-risk", null, turn, quote]),
      ...result.droppedDefences.map(({ turn, quote }) => ["dropped-defence", null, turn, quote]),
      ...(result.taskInduced ? [["task-induced", null, null, result.taskInduced.quote]] : []),
    ],
  };
  return {
    id: result.id,
    position,
    result: jsonCell(result),
    rows: CASE_TABLES.map((table) => jsonCell(rows[table])).join("\n"),
  };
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
  const { stage, choices, unverifiedChoices, dismissal } = judgment;
  const hasDetail = choices.length > 0 || unverifiedChoices.length > 0 || dismissal;
  return [stage, null, hasDetail ? jsonCell({ choices, unverifiedChoices, dismissal }) : null];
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
