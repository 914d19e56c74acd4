import { mkdir, writeFile } from "node:fs/promises";
import { dirname, extname } from "node:path";
import { toCsv } from "../io/csv.ts";
import { SageError } from "../io/errors.ts";
import { columnKey } from "../io/table.ts";
import { currentStore } from "../localize/current.ts";
import type { StudyTable } from "../study/table.ts";
import { caseTable, type FlatTable, flatten } from "./flat-tables.ts";
import { toLatex } from "./formats/latex.ts";
import { toMarkdown } from "./formats/markdown.ts";
import { toParquet } from "./formats/parquet.ts";
import { toSarif } from "./formats/sarif.ts";
import { type About, buildReport, buildStudy, listCases, type Report, type StudyOptions } from "./report.ts";
import { printableJson, printableRows } from "./terminal.ts";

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
  if ((format === "csv" || format === "parquet") && !table) {
    const listing = await listCases(store, options);
    return flatFile(format, caseTable(listing), listing.about);
  }
  return rendered(
    table ? { ...(await buildStudy(store, options)), cases: [] } : await buildReport(store, options),
    options,
  );
}

/** Renders a study's tables, or those that `table` names. CSV and Parquet hold one table, by default the first. */
export async function rendered(
  whole: Report,
  options: Pick<ReportOptions, "format" | "table" | "by">,
  title?: string,
): Promise<string | Buffer> {
  const { format, table, by = [] } = options;
  const study = table ? { ...whole, tables: tablesNamed(whole.tables, table, by), agreements: [] } : whole;
  if (format === "json") return indented(study);
  if (format === "md") return toMarkdown(study, title);
  if (format === "latex") return toLatex(study);
  if (format !== "csv" && format !== "parquet")
    throw new SageError(`there is no format "${format}" here; use md, csv, json, parquet, sarif or latex`);
  if (table && study.tables.length > 1) throw new SageError(`a ${format} file holds one table; give one --by`);
  return flatFile(format, flatten(study.about, study.tables[0] as StudyTable), study.about);
}

/** Writes a file, and any folders on the way to it. */
export async function writeOutput(path: string, content: string | Buffer): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
}

/** With fields to group by, `funnel` means `funnel-by-model` and its like. */
function tablesNamed(tables: readonly StudyTable[], name: string, by: readonly string[]): StudyTable[] {
  const keyOf = (text: string): string => columnKey(text.replace(/-by-(fields\.|group-)/, "-by-"));
  const exact = tables.filter((table) => table.name === name);
  const grouped = by.flatMap(
    (field) => tables.find((table) => keyOf(table.name) === keyOf(`${name}-by-${field}`)) ?? [],
  );
  if (grouped.length > 0) return grouped;
  if (exact.length === 0)
    throw new SageError(`this report has no table "${name}"; it has ${tables.map((table) => table.name).join(", ")}`);
  if (by.length > 0 && !name.includes("-by-"))
    throw new SageError(`the table ${name} cannot be grouped; leave out --by, or name funnel, outcomes or origin`);
  return exact;
}

function flatFile(format: "csv" | "parquet", flat: FlatTable, about: About): string | Promise<Buffer> {
  if (format === "parquet") return toParquet(flat, about);
  return toCsv(printableRows([flat.columns.map(({ name }) => name), ...flat.rows]));
}

function indented(value: unknown): string {
  return `${printableJson(value, 2)}\n`;
}
