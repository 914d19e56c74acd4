import { mkdir, writeFile } from "node:fs/promises";
import { dirname, extname } from "node:path";
import { toCsv } from "../io/csv.ts";
import { SageError } from "../io/errors.ts";
import { currentStore } from "../localize/current.ts";
import type { Store } from "../store/store.ts";
import { caseTable, type FlatTable, flatten } from "./flat-tables.ts";
import { toLatex } from "./formats/latex.ts";
import { toMarkdown } from "./formats/markdown.ts";
import { toParquet } from "./formats/parquet.ts";
import { toSarif } from "./formats/sarif.ts";
import { type About, buildReport, buildStudy, listCases, type Report, type StudyOptions } from "./report.ts";

export const REPORT_FORMATS = ["html", "md", "csv", "json", "parquet", "sarif", "latex"] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

const EXTENSIONS: Record<string, ReportFormat> = { htm: "html", markdown: "md", tex: "latex" };

export interface ReportOptions extends StudyOptions {
  store?: string;
  format: Exclude<ReportFormat, "html">;
  /** When this is set, the report holds only the table of this name. */
  table?: string;
}

/** Gives the format that a file name's extension implies. */
export function formatOf(path: string): ReportFormat | undefined {
  const extension = extname(path.replace(/\.sarif\.json$/i, ".sarif"))
    .slice(1)
    .toLowerCase();
  return REPORT_FORMATS.find((format) => format === extension || format === EXTENSIONS[extension]);
}

/** Renders one analysis in a format. The same store and options give the same bytes. */
export async function report(options: ReportOptions): Promise<string | Buffer> {
  const store = await currentStore(options.store);
  const { format, table } = options;
  if (format === "sarif") {
    if (table) throw new SageError("SARIF holds cases and no tables; leave out --table, or choose another format");
    return indented(toSarif(await listCases(store, options)));
  }
  if (format === "csv" || format === "parquet") {
    const { about, flat } = await flatTable(store, options);
    return format === "csv" ? toCsv([flat.columns.map(({ name }) => name), ...flat.rows]) : toParquet(flat, about);
  }
  const whole = table ? await oneTable(store, options) : await buildReport(store, options);
  if (format === "json") return indented(whole);
  if (format === "md") return toMarkdown(whole);
  if (format === "latex") return toLatex(whole);
  throw new SageError(`there is no format "${format}" here; use md, csv, json, parquet, sarif or latex`);
}

/** Writes a file, and any folders on the way to it. */
export async function writeOutput(path: string, content: string | Buffer): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
}

async function oneTable(store: Store, options: ReportOptions): Promise<Report> {
  const study = await buildStudy(store, options);
  const tables = study.tables.filter(({ name }) => name === options.table);
  if (tables.length > 0) return { ...study, tables, agreements: [], cases: [] };
  throw new SageError(
    `this report has no table "${options.table}"; it has ${study.tables.map(({ name }) => name).join(", ")}`,
  );
}

async function flatTable(store: Store, options: ReportOptions): Promise<{ about: About; flat: FlatTable }> {
  if (options.table) {
    const { about, tables } = await oneTable(store, options);
    return { about, flat: flatten(about, tables[0] as Report["tables"][number]) };
  }
  const listing = await listCases(store, options);
  return { about: listing.about, flat: caseTable(listing) };
}

function indented(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
