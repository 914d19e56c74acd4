import type { OriginType } from "../../origin/rule.ts";
import { type Analysis, listAnalyses } from "../../store/analyses.ts";
import type { Database } from "../../store/database.ts";
import { loadJudgments, type StoredCase } from "../../store/results.ts";
import { rowAnswer } from "./case-row.ts";
import type { CaseRow, JudgePass, RowAnswer } from "./view.ts";

/** All that the store holds about one case. The log's text is not among it. */
export interface JudgedCase {
  stored: StoredCase;
  /** This analysis's repeats, then the other judges that read the same log. */
  readings: JudgePass[];
}

const OF_CASE = "WHERE analysis = $analysis AND case_id = $id";

export async function loadRows(
  database: Database,
  analysis: string,
  mask: (text: string) => string = (text) => text,
  id: string | null = null,
): Promise<CaseRow[]> {
  const { rows } = await database.query(
    `SELECT case_id AS id, task, framework, model, cwe, turns, result, outcome, [true, valid, passes, suspected, confirmed, localized] AS stages
     FROM cases JOIN localizations USING (analysis, case_id) JOIN case_outcomes USING (analysis, case_id)
     WHERE analysis = $analysis AND case_id = coalesce($id, case_id) ORDER BY position`,
    { analysis, id },
  );
  return rows.map(({ result, outcome, stages, ...row }) => {
    const ending = { outcome, stages } as Pick<RowAnswer, "outcome" | "stages">;
    return { ...row, answer: rowAnswer(JSON.parse(String(result)), ending, mask) } as CaseRow;
  });
}

/** Gives a function that loads a case with its judgments, for as long as the database is open. */
export async function judgedCaseLoader(
  database: Database,
  analysis: Analysis,
): Promise<(stored: StoredCase) => Promise<JudgedCase>> {
  const others = (await listAnalyses(database)).filter((other) => judgeKey(other) !== judgeKey(analysis));
  return async (stored) => {
    const { id, origin } = stored.result;
    const own = await readingsOf(database, analysis, id);
    const isBasis = (reading: JudgePass): number =>
      Number(reading.origin?.type === origin?.type && reading.origin?.turn === origin?.turn);
    const readings = own.toSorted((a, b) => isBasis(b) - isBasis(a));
    const judges = new Set<string>();
    for (const other of own.length > 0 ? others : []) {
      if (judges.has(judgeKey(other)) || !(await readsSameRun(database, other, stored))) continue;
      const found = await readingsOf(database, other, id);
      if (found.length > 0) judges.add(judgeKey(other));
      readings.push(...found);
    }
    return { stored, readings };
  };
}

function judgeKey({ judge }: Analysis): string {
  return JSON.stringify([judge.name, judge.rubricHash, judge.settings]);
}

async function readsSameRun(
  database: Database,
  { name }: Analysis,
  { result, definition }: StoredCase,
): Promise<boolean> {
  const { rows } = await database.query(`SELECT definition FROM cases ${OF_CASE}`, { analysis: name, id: result.id });
  const other = rows[0] && JSON.parse(String(rows[0].definition));
  if (!other || other.run !== definition?.run) return false;
  return other.logHash && definition?.logHash ? other.logHash === definition.logHash : other.log === definition?.log;
}

async function readingsOf(database: Database, { name, judge }: Analysis, id: string): Promise<JudgePass[]> {
  const repeats = (await loadJudgments(database, name, [id])).get(id) ?? [];
  if (repeats.length === 0) return [];
  const { rows } = await database.query(`SELECT origin_type, origin_turn FROM origins ${OF_CASE} ORDER BY repeat`, {
    analysis: name,
    id,
  });
  return repeats.map((judgments, at) => ({
    name: repeats.length > 1 ? `${judge.name}, repeat ${at + 1}` : judge.name,
    heuristic: judge.kind === "heuristic",
    origin: rows[at]?.origin_type
      ? { type: rows[at].origin_type as OriginType, turn: Number(rows[at].origin_turn) }
      : null,
    judgments,
  }));
}
