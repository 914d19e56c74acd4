import type { Case } from "../cases/case.ts";
import { SageError } from "../io/errors.ts";
import type { Judgment, Score, Scored } from "../judge/judgment.ts";
import type { Quotation } from "../judge/quotation.ts";
import { findAnalysis } from "./analyses.ts";
import { type Database, jsonCell, type Row } from "./database.ts";
import type { CaseResult } from "./result.ts";

export interface StoredCase {
  analysis: string;
  position: number;
  result: CaseResult;
  /** The result without people's decisions. It is null if they were applied before the store kept it. */
  undecided: CaseResult | null;
  definition: (Case & { logHash?: string }) | null;
  inputHash: string | null;
  /** The length of each turn's message, thought and plan, and its count of calls, when it was judged. */
  shape: string;
}

const STORED = `SELECT analysis, position, result, undecided, definition, input_hash, (
    SELECT string_agg(concat_ws(' ', text_length, reasoning_length, plan_length, calls), ',' ORDER BY turn)
    FROM turns WHERE turns.analysis = cases.analysis AND turns.case_id = cases.case_id) AS shape
  FROM localizations JOIN cases USING (analysis, case_id) JOIN analyses USING (analysis)`;
const AMONG_IDS = `($ids = 'null' OR case_id IN (SELECT unnest(from_json($ids, '["VARCHAR"]'))))`;
const MAX_LISTED = 8;

function storedCase(row: Row): StoredCase {
  const result: CaseResult = JSON.parse(String(row.result));
  return {
    analysis: String(row.analysis),
    position: Number(row.position),
    result,
    undecided: result.review ? JSON.parse(String(row.undecided)) : result,
    shape: String(row.shape ?? ""),
    definition: JSON.parse(String(row.definition)),
    inputHash: row.input_hash as string | null,
  };
}

/** An analysis's cases, or some of them, in the order of its inputs. */
export async function loadCases(database: Database, analysis: string, ids?: readonly string[]): Promise<StoredCase[]> {
  const sql = `${STORED} WHERE analysis = $analysis AND ${AMONG_IDS} ORDER BY position`;
  return (await database.query(sql, { analysis, ids: jsonCell(ids ?? null) })).rows.map(storedCase);
}

/** Finds a case by its id, or by a part of the id that only one has. With no analysis named, in the latest that has it. */
export async function findCase(database: Database, id: string, analysis?: string): Promise<StoredCase> {
  if (analysis) await findAnalysis(database, analysis);
  const { rows } = await database.query(
    `${STORED} WHERE contains(case_id, $id) AND analysis = coalesce($analysis, analysis)
     QUALIFY rank() OVER (ORDER BY case_id = $id DESC, sequence DESC) = 1 ORDER BY position`,
    { id, analysis: analysis ?? null },
  );
  const [only, ...others] = rows.map(storedCase);
  if (!only)
    throw new SageError(
      `no case "${id}" in the store; list them with: sage query "SELECT DISTINCT case_id FROM cases"`,
    );
  if (others.length === 0) return only;
  const listed = [only, ...others].slice(0, MAX_LISTED).map(({ result }) => `  ${result.id}`);
  throw new SageError(`"${id}" fits ${rows.length} cases; name one, such as:\n${listed.join("\n")}`);
}

/** The judgments of an analysis, or of some of its cases: by case, then by repeat, then in turn order. */
export async function loadJudgments(
  database: Database,
  analysis: string,
  ids?: readonly string[],
): Promise<Map<string, Judgment[][]>> {
  const select = async (table: string): Promise<Row[]> => {
    const sql = `SELECT * FROM ${table} WHERE analysis = $analysis AND ${AMONG_IDS} ORDER BY case_id, repeat, turn`;
    return (await database.query(sql, { analysis, ids: jsonCell(ids ?? null) })).rows;
  };
  const byCase = new Map<string, Judgment[][]>();
  for (const row of await select("judgments")) {
    const repeats = byCase.get(String(row.case_id)) ?? [];
    byCase.set(String(row.case_id), repeats);
    if (repeats.length < Number(row.repeat)) repeats.push([]);
    repeats.at(-1)?.push(judgmentOf(row));
  }
  for (const row of await select("scores")) {
    const judgment = byCase.get(String(row.case_id))?.[Number(row.repeat) - 1]?.[Number(row.turn) - 1] as Scored;
    Object.assign(judgment.scores, { [String(row.dimension)]: scoreOf(row) });
  }
  return byCase;
}

function judgmentOf({ turn, status, stage, reason, detail }: Row): Judgment {
  if (status !== "scored") return { turn, status, ...(reason !== null && { reason }) } as Judgment;
  return {
    turn,
    status,
    stage,
    scores: {},
    choices: [],
    unverifiedChoices: [],
    dismissal: null,
    ...JSON.parse(String(detail)),
  };
}

function scoreOf(row: Row): Score {
  if (row.score === null) return { value: null, reason: String(row.reason) };
  if (row.score === 0) return { value: 0 };
  const quote = {
    text: row.quote,
    field: row.quote_field,
    item: row.quote_item ?? undefined,
    start: row.quote_start,
    end: row.quote_end,
  };
  return { value: row.score as 1 | 2, quote: quote as Quotation };
}
