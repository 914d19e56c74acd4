import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../io/hash.ts";
import { parseEmbedded } from "../io/json.ts";
import type { Analysis } from "./analyses.ts";
import type { CaseRows } from "./rows.ts";

/** All that it takes to store an analysis again, with no log read and no judge asked. */
interface Backup {
  analysis: Analysis;
  /** The bulk of a case's rows may wait in a file of the cache, whose path is relative to the store. */
  cases: (Omit<CaseRows, "tables"> & { tables?: string; file?: string })[];
}

const FOLDER = join("cache", "analyses");

export function saveBackup(store: string, backup: Backup): void {
  const draft = join(store, FOLDER, `${randomUUID()}.new`);
  mkdirSync(join(store, FOLDER), { recursive: true });
  writeFileSync(draft, JSON.stringify(backup));
  renameSync(draft, join(store, FOLDER, `${sha256(backup.analysis.name)}.json`));
}

/** Gives the analyses of which the cache still has every case, the oldest first. */
export function* backups(store: string): Generator<{ analysis: Analysis; cases: CaseRows[] }> {
  const read = (path: string): unknown => (existsSync(path) ? parseEmbedded(readFileSync(path, "utf8")) : undefined);
  const names = existsSync(join(store, FOLDER)) ? readdirSync(join(store, FOLDER)) : [];
  const paths = names.filter((name) => name.endsWith(".json")).map((name) => join(store, FOLDER, name));
  for (const path of paths.sort((a, b) => statSync(a).mtimeMs - statSync(b).mtimeMs)) {
    const backup = read(path) as Backup | undefined;
    const cases = backup?.cases.map(({ file = "", ...rows }) => ({
      ...rows,
      tables: rows.tables ?? (read(join(store, file)) as CaseRows | undefined)?.tables,
    }));
    if (backup && cases?.every(({ tables }) => tables)) yield { analysis: backup.analysis, cases: cases as CaseRows[] };
  }
}
