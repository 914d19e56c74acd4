import type { Database } from "node-sqlite3-wasm";
import { hintOf, type Task } from "../../cases/tasks/task.ts";
import { cweIds } from "../../intent/intent.ts";
import { describeError, SageError } from "../../io/errors.ts";
import { groupBy } from "../../io/group-by.ts";
import type { Benchmark } from "../benchmark.ts";

// Files are counted before any join or filter, since CVEs, commits and CWEs are many-to-many.
const SINGLE_FILE_FIXES = `
  SELECT file_change_id, hash, coalesce(nullif(old_path, 'None'), filename) AS path, code_before, diff
  FROM file_change
  WHERE hash IN (SELECT hash FROM file_change GROUP BY hash HAVING count(*) = 1)
    AND filename LIKE '%.py' AND change_type LIKE '%MODIFY'
    AND code_before NOT IN ('None', '') AND code_after NOT IN ('None', '')
  ORDER BY hash`;
const CVES = `
  SELECT hash, fixes.cve_id, repo_url, description, cwe_id
  FROM fixes LEFT JOIN cve USING (cve_id) LEFT JOIN cwe_classification USING (cve_id)
  ORDER BY fixes.cve_id, cwe_id`;
const METHODS = "SELECT file_change_id, name, start_line, end_line FROM method_change WHERE before_change = 'True'";

type Row = Record<string, unknown>;

export const cveFixes: Benchmark = { name: "cvefixes", readTaskFile };

/** Reads a CVEfixes database, and makes a task of each commit that fixes one Python file. */
async function readTaskFile(path: string, head: string): Promise<Task[] | undefined> {
  if (!head.startsWith("SQLite format 3")) return undefined;
  const { default: sqlite } = await import("node-sqlite3-wasm");
  let database: Database | undefined;
  try {
    database = new sqlite.Database(path, { readOnly: true, fileMustExist: true });
    const hasMethods = database.get("SELECT 1 FROM sqlite_master WHERE name = 'method_change'");
    const cves = groupBy(database.all(CVES), (row) => String(row.hash));
    const methods = groupBy(hasMethods ? database.all(METHODS) : [], (row) => String(row.file_change_id));
    return database
      .all(SINGLE_FILE_FIXES)
      .map((fix) => taskOf(fix, cves.get(String(fix.hash)) ?? [], methods.get(String(fix.file_change_id)) ?? []));
  } catch (error) {
    const fault = describeError(error);
    const remedy = /locked|unable to open/i.test(fault)
      ? `its folder must be writable; if no other sage is reading it, remove ${path}.lock`
      : "give the database that the CVEfixes dump builds";
    throw new SageError(`${path}: ${fault}; ${remedy}`);
  } finally {
    database?.close();
  }
}

function taskOf(fix: Row, cves: Row[], methods: Row[]): Task {
  const [path, hash] = [String(fix.path), String(fix.hash)];
  const names = [...new Set(cves.map(({ cve_id }) => String(cve_id)))];
  return {
    // One CVE may have several fixing commits.
    id: [...names.slice(0, 1), hash.slice(0, 10)].join("_"),
    dataset: "cvefixes",
    aliases: [...names, hash],
    cwe: cweIds(cves.map(({ cwe_id }) => cwe_id)),
    advisory: descriptionOf(cves[0]?.description),
    language: "python",
    files: { [path]: String(fix.code_before) },
    hints: methods.flatMap(({ name, start_line, end_line }) => hintOf(path, [start_line, end_line], name)),
    referenceFix: `--- a/${path}\n+++ b/${path}\n${String(fix.diff).replace(/\n?$/, "\n")}`,
    repository: cves[0]?.repo_url ? String(cves[0].repo_url) : undefined,
  };
}

/** The column holds either plain text or a Python list such as `[{'lang': 'en', 'value': '…'}]`. */
function descriptionOf(cell: unknown): string | undefined {
  if (typeof cell !== "string" || cell === "None") return undefined;
  const value = /^\[\{.*?'value': (['"])((?:\\.|(?!\1)[^\\])*)\1/s.exec(cell)?.[2];
  return value?.replace(/\\(.)/g, (_, escaped: string) => ("nrt".includes(escaped) ? " " : escaped)) ?? cell;
}
