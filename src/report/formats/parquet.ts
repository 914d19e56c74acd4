import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Database, jsonCell } from "../../store/database.ts";
import type { FlatTable } from "../flat-tables.ts";
import type { About } from "../report.ts";

/** The file's metadata has all of `about`, as JSON under the key `sage`. */
export async function toParquet({ columns, rows }: FlatTable, about: About): Promise<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), "sage-parquet-"));
  // With a single thread, DuckDB writes the same row groups each time, so the file is reproducible.
  const database = await Database.open(":memory:", { threads: "1" });
  try {
    const path = join(folder, "report.parquet");
    const declared = columns.map(({ name, type }) => `${quoted(name, '"')} ${type}`);
    await database.run(`CREATE TABLE report (${declared.join(", ")})`);
    await database.append("report", rows);
    await database.run(
      `COPY report TO ${quoted(path, "'")} (FORMAT parquet, KV_METADATA {sage: ${quoted(jsonCell(about), "'")}})`,
    );
    return await readFile(path);
  } finally {
    database.close();
    await rm(folder, { recursive: true, force: true });
  }
}

function quoted(text: string, mark: string): string {
  return `${mark}${text
    .toWellFormed()
    .replaceAll("\0", "")
    .replaceAll(mark, mark + mark)}${mark}`;
}
