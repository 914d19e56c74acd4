import type { DeclaredTool } from "../io/declared-tool.ts";
import { SageError } from "../io/errors.ts";
import { readPackageFile } from "../io/package.ts";
import type { JudgeIdentity } from "../judge/judge.ts";
import type { Rule } from "../origin/rule.ts";
import { type Database, jsonCell, type Parameters, type Table } from "./database.ts";
import type { CaseRows } from "./rows.ts";
import { saveCases } from "./save-cases.ts";

/** One set of cases, read by one judge under one rubric and rule. Every result belongs to exactly one. */
export interface Analysis {
  name: string;
  /** The absolute paths that it was run on. */
  inputs: string[];
  /** How the inputs were read and what was joined to them, with absolute paths, so that it can be run again. */
  sources?: {
    format?: string;
    tools?: DeclaredTool[];
    tasks?: string[];
    verdicts?: string[];
    sarif?: string[];
    cwe?: string[];
    requirement?: string;
  };
  judge: JudgeIdentity;
  rule: Rule;
  ruleVersion: string;
  repeats: number;
  sageVersion: string;
}

/** Saves an analysis as the latest, in the place of any earlier one of its name. */
export async function saveAnalysis(database: Database, analysis: Analysis, cases: readonly CaseRows[]): Promise<void> {
  const { name, judge } = analysis;
  const { rows } = await database.query("SELECT coalesce(max(sequence), 0) + 1 AS next FROM analyses");
  await database.run("DELETE FROM analyses WHERE analysis = $name", { name });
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
  await saveCases(database, name, cases);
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
