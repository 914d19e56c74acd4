import { SageError } from "../io/errors.ts";
import { readPackageFile } from "../io/package.ts";
import type { JudgeIdentity } from "../judge/judge.ts";
import type { Rule } from "../origin/rule.ts";
import { type Cell, type Database, jsonCell, type Parameters, type Table } from "./database.ts";
import { CASE_TABLES, type CaseRows } from "./rows.ts";

const APPENDED_AT_ONCE = 2_000_000;

/** One set of cases, read by one judge under one rubric and rule. Every result belongs to exactly one. */
export interface Analysis {
  name: string;
  /** The absolute paths that it was run on. */
  inputs: string[];
  /** How the inputs were read and what was joined to them, with absolute paths, so that it can be run again. */
  sources?: { format?: string; tasks?: string[]; verdicts?: string[]; sarif?: string[] };
  judge: JudgeIdentity;
  rule: Rule;
  ruleVersion: string;
  repeats: number;
  sageVersion: string;
}

/** Saves an analysis as the latest, in the place of any earlier one of its name. */
export async function saveAnalysis(database: Database, analysis: Analysis, cases: Iterable<CaseRows>): Promise<void> {
  const { name, judge } = analysis;
  const { rows } = await database.query("SELECT coalesce(max(sequence), 0) + 1 AS next FROM analyses");
  for (const table of ["analyses", ...CASE_TABLES])
    await database.run(`DELETE FROM ${table} WHERE analysis = $name`, { name });
  await database.append("analyses", [
    [
      ...[
        name,
        Number(rows[0]?.next),
        jsonCell(analysis.inputs),
        judge.name,
        judge.kind,
        judge.deterministic,
        jsonCell(judge.settings),
      ],
      ...[
        judge.rubricVersion,
        judge.rubricHash,
        analysis.rule,
        analysis.ruleVersion,
        analysis.repeats,
        analysis.sageVersion,
        jsonCell(analysis.sources ?? {}),
      ],
    ],
  ]);
  await appendCases(database, name, cases);
}

/** Replaces some cases of an analysis, as after a corrected anchor. */
export async function replaceCases(database: Database, name: string, cases: readonly CaseRows[]): Promise<void> {
  for (const { id } of cases) {
    for (const table of CASE_TABLES)
      await database.run(`DELETE FROM ${table} WHERE analysis = $name AND case_id = $id`, { name, id });
  }
  await appendCases(database, name, cases);
}

/**
 * A table with a row for each case is filled by the appender. The others hold millions of cells, and DuckDB reads their
 * JSON faster than it takes a call for each. A few megabytes go at once, to bound its memory.
 */
async function appendCases(database: Database, name: string, cases: Iterable<CaseRows>): Promise<void> {
  await database.run("SET write_buffer_row_group_count = 1");
  let batch: CaseRows[] = [];
  let size = 0;
  for (const rows of cases) {
    batch.push(rows);
    size += rows.result.length + rows.rows.length;
    if (size < APPENDED_AT_ONCE) continue;
    await appendBatch(database, name, batch);
    [batch, size] = [[], 0];
  }
  await appendBatch(database, name, batch);
}

async function appendBatch(database: Database, name: string, batch: readonly CaseRows[]): Promise<void> {
  const lines = batch.map(({ rows }) => rows.split("\n"));
  for (const [at, table] of CASE_TABLES.entries()) {
    const rowsOf = (place: number): string => lines[place]?.[at] ?? "[]";
    const onlyRowOf = (place: number): Cell[] => JSON.parse(rowsOf(place))[0];
    if (table === "cases")
      await database.append(
        table,
        batch.map(({ id, position }, place) => [name, id, position, ...onlyRowOf(place)]),
      );
    else if (table === "localizations")
      await database.append(
        table,
        batch.map(({ id, result }, place) => [name, id, ...onlyRowOf(place), result]),
      );
    else
      await insertJson(
        database,
        table,
        name,
        batch.map(({ id }, place) => `{"id":${jsonCell(id)},"rows":${rowsOf(place)}}`),
      );
  }
}

async function insertJson(database: Database, table: string, name: string, cases: readonly string[]): Promise<void> {
  const { columns } = await database.query(`SELECT * EXCLUDE (analysis, case_id) FROM ${table} LIMIT 0`);
  await database.run(
    `INSERT INTO ${table} SELECT $name, id, ${columns.map((_, at) => `cells[${at + 1}]`)} FROM (
      SELECT one.id, unnest(one.rows) AS cells FROM (
        SELECT unnest(from_json(json, '[{"id": "VARCHAR", "rows": [["VARCHAR"]]}]')) AS one FROM (SELECT $json AS json)))`,
    { name, json: `[${cases.join()}]` },
  );
}

/** The latest first. */
export async function listAnalyses(database: Database): Promise<Analysis[]> {
  const { rows } = await database.query("SELECT * FROM analyses ORDER BY sequence DESC");
  return rows.map((row) => ({
    name: String(row.analysis),
    inputs: JSON.parse(String(row.inputs)),
    sources: JSON.parse(String(row.sources ?? "{}")),
    judge: {
      name: String(row.judge),
      kind: row.judge_kind as JudgeIdentity["kind"],
      deterministic: Boolean(row.deterministic),
      rubricVersion: String(row.rubric_version),
      rubricHash: String(row.rubric_hash),
      settings: JSON.parse(String(row.judge_settings)),
    },
    rule: row.rule as Rule,
    ruleVersion: String(row.rule_version),
    repeats: Number(row.repeats),
    sageVersion: String(row.sage_version),
  }));
}

/** The analysis of that name, or with no name the latest. */
export async function findAnalysis(database: Database, name?: string): Promise<Analysis> {
  const all = await listAnalyses(database);
  const found = all.find((analysis) => analysis.name === (name ?? analysis.name));
  if (found) return found;
  if (all.length === 0) throw new SageError("the store holds no analysis; run sage localize first");
  throw new SageError(`the store has no analysis "${name}"; it has ${all.map((analysis) => analysis.name).join(", ")}`);
}

/** Runs one of the files in `analysis/`. They take their inputs as DuckDB variables, so they also run in plain DuckDB. */
export async function runAnalysisFile(database: Database, file: string, variables: Parameters): Promise<Table> {
  for (const [name, value] of Object.entries(variables)) await database.run(`SET VARIABLE ${name} = $value`, { value });
  return database.query(readPackageFile(`analysis/${file}.sql`));
}
