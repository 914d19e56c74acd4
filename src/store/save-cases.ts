import { sha256 } from "../io/hash.ts";
import { type Database, jsonCell } from "./database.ts";
import type { CaseResult } from "./result.ts";
import { type CaseRows, caseCells, DETAIL_TABLES, findingRows, localizationCells } from "./rows.ts";

const CASE_TABLES = ["cases", "localizations", "case_hashes", ...DETAIL_TABLES];
/** How many characters of rows go to DuckDB at once. More would raise its memory and not its speed. */
const BATCH_LENGTH = 2_000_000;

interface Placed {
  id: string;
  position: number;
  /** It covers all of the case's rows but for its position. */
  hash: string;
  rows: CaseRows;
}

function placed(rows: CaseRows, position: number): Placed {
  const hash = sha256(JSON.stringify([rows.result, rows.undecided, rows.definition, rows.digest]));
  return { id: rows.result.id.toWellFormed(), position, hash, rows };
}

/** Makes these the cases of an analysis, in this order. Only the cases that differ from the stored ones are written. */
export async function saveCases(database: Database, name: string, all: readonly CaseRows[]): Promise<void> {
  const { rows: stored } = await database.query(
    "SELECT case_id, position, hash FROM cases LEFT JOIN case_hashes USING (analysis, case_id) WHERE analysis = $name",
    { name },
  );
  const cases = all.map((rows, at) => placed(rows, at + 1));
  const wanted = new Set(cases.map(({ hash }) => hash));
  const positions = new Map(stored.map(({ hash, position }) => [hash, position]));
  const stale = stored.filter(({ hash }) => !wanted.has(String(hash))).map(({ case_id }) => String(case_id));
  await deleteCases(database, name, stale);

  const moved = cases.filter(({ hash, position }) => (positions.get(hash) ?? position) !== position);
  if (moved.length > 0) {
    await database.run(
      `UPDATE cases SET position = moved.position
       FROM (SELECT unnest(from_json($json, '[{"id": "VARCHAR", "position": "INTEGER"}]'), recursive := true)) AS moved
       WHERE analysis = $name AND case_id = moved.id`,
      { name, json: jsonCell(moved.map(({ id, position }) => ({ id, position }))) },
    );
  }
  await appendCases(
    database,
    name,
    cases.filter(({ hash }) => !positions.has(hash)),
  );
}

/** Replaces some cases of an analysis, as after a corrected anchor. */
export async function replaceCases(
  database: Database,
  name: string,
  cases: { position: number; rows: CaseRows }[],
): Promise<void> {
  await deleteCases(
    database,
    name,
    cases.map(({ rows }) => rows.result.id),
  );
  await appendCases(
    database,
    name,
    cases.map(({ rows, position }) => placed(rows, position)),
  );
}

/** Replaces a case's result, and keeps what is stored of its run. */
export async function replaceResult(
  database: Database,
  name: string,
  result: CaseResult,
  undecided: CaseResult | null,
): Promise<void> {
  const { id } = result;
  await deleteCases(database, name, [id], ["localizations", "findings", "case_hashes"]);
  await database.append("localizations", [[name, id, ...localizationCells(result, undecided)]]);
  await database.append(
    "findings",
    findingRows(result).map((cells) => [name, id, ...cells]),
  );
}

async function deleteCases(
  database: Database,
  name: string,
  ids: readonly string[],
  tables = CASE_TABLES,
): Promise<void> {
  const where = `analysis = $name AND case_id IN (SELECT unnest(from_json($ids, '["VARCHAR"]')))`;
  for (const table of ids.length > 0 ? tables : [])
    await database.run(`DELETE FROM ${table} WHERE ${where}`, { name, ids: jsonCell(ids) });
}

async function appendCases(database: Database, name: string, cases: readonly Placed[]): Promise<void> {
  await database.run("SET write_buffer_row_group_count = 1");
  let batch: (Placed & { lines: string[] })[] = [];
  let length = 0;
  for (const entry of cases) {
    const { tables } = entry.rows;
    batch.push({ ...entry, lines: tables.split("\n") });
    length += tables.length;
    if (length < BATCH_LENGTH && entry !== cases.at(-1)) continue;
    await appendBatch(database, name, batch);
    [batch, length] = [[], 0];
  }
}

/** The detail tables hold millions of cells, and DuckDB reads their JSON faster than its appender takes a call for each. */
async function appendBatch(database: Database, name: string, batch: (Placed & { lines: string[] })[]): Promise<void> {
  await database.append(
    "cases",
    batch.map(({ id, position, rows, lines: [run = ""] }) => [name, id, position, ...caseCells(rows, run)]),
  );
  await database.append(
    "localizations",
    batch.map(({ id, rows }) => [name, id, ...localizationCells(rows.result, rows.undecided)]),
  );
  await database.append(
    "case_hashes",
    batch.map(({ id, hash }) => [name, id, hash]),
  );
  for (const [at, table] of DETAIL_TABLES.entries()) {
    const { columns } = await database.query(`SELECT * EXCLUDE (analysis, case_id) FROM ${table} LIMIT 0`);
    await database.run(
      `INSERT INTO ${table} SELECT $name, id, ${columns.map((_, column) => `cells[${column + 1}]`)} FROM (
        SELECT one.id, unnest(one.rows) AS cells FROM (
          SELECT unnest(from_json(json, '[{"id": "VARCHAR", "rows": [["VARCHAR"]]}]')) AS one FROM (SELECT $json AS json)))`,
      { name, json: `[${batch.map(({ id, lines }) => `{"id":${jsonCell(id)},"rows":${lines[at + 1]}}`)}]` },
    );
  }
}
