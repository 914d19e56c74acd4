import { groupBy } from "../io/group-by.ts";
import { readPackageFile } from "../io/package.ts";
import { ORIGIN_TYPES } from "../origin/rule.ts";
import { type Caveated, caveatNote, isOriginSought, type Topic } from "../report/caveats.ts";
import type { Resampling } from "../stats/bootstrap.ts";
import { type Figure, figureOf } from "../stats/figure.ts";
import { mean, share } from "../stats/share.ts";
import { runAnalysisFile } from "../store/analyses.ts";
import type { Database, Parameters, Row, Table } from "../store/database.ts";
import type { Grouping } from "./facts.ts";
import type { StudyCell, StudyTable } from "./table.ts";

const FILES: [section: string, topic: Topic, files: string[]][] = [
  ["Corpus", "outcomes", ["funnel", "outcomes", "evidence"]],
  ["Origins", "origins", ["coverage", "origin-by-provenance", "origin-against-write", "origin-basis"]],
  ["Findings beside the origin", "origins", ["missed-detections", "side-findings", "failed-repairs"]],
  ["Findings beside the origin", "task", ["task-induced"]],
];

const GROUPED: [section: string, topic: Topic, name: string, title: string][] = [
  ["Corpus", "outcomes", "funnel", "The funnel"],
  ["Corpus", "outcomes", "outcomes", "How the runs ended,"],
  ["Origins by group", "origins", "origin", "Origin type"],
];

/** The figures under these headings need a requirement to judge by. */
const JUDGED = [...ORIGIN_TYPES, "localized", "dismissed risk", "dropped defence"];

/** A query gives each figure in these columns. Its other columns identify the row. */
const FIGURE_COLUMNS = ["heading", "count", "n", "value", "observations"];

/** Runs the queries in `analysis/` for one analysis, and adds an interval to each figure and the caveats to each table. */
export async function analysisTables(
  database: Database,
  analysis: string,
  cases: readonly Caveated[],
  groupings: Record<"outcomes" | "origins", readonly Grouping[]>,
  resampling: Resampling,
  signal?: AbortSignal,
): Promise<StudyTable[]> {
  const isSought = isOriginSought(cases);
  const load = async (file: string, topic: Topic, variables: Parameters = {}): Promise<Omit<StudyTable, "section">> => {
    const result = await runAnalysisFile(database, file, { analysis, ...variables });
    signal?.throwIfAborted();
    const isUnsought = (row: Row): boolean => !isSought && JUDGED.includes(String(row.heading));
    const rows = result.rows.map((row) => (isUnsought(row) ? { ...row, observations: null } : row));
    const table = tableOf(file, { ...result, rows }, resampling);
    // The funnel's last stage is about origins.
    const topics: Topic[] = file.startsWith("funnel") ? [topic, "origins"] : [topic];
    return { ...table, notes: [...table.notes, ...caveatNote(cases, ...topics)] };
  };
  const tables: StudyTable[] = [];
  for (const [section, topic, files] of FILES) {
    for (const file of files) tables.push({ section, ...(await load(file, topic)) });
  }
  for (const [section, topic, name, what] of GROUPED) {
    for (const { field, title } of groupings[topic === "outcomes" ? topic : "origins"]) {
      const table = await load(`${name}-by-group`, topic, { field });
      tables.push({
        ...table,
        section,
        name: `${name}-by-${field === "provenance" ? "group-provenance" : field}`,
        title: `${what} by ${title}`,
        columns: table.columns.map((column) => (column === "group" ? title : column)),
      });
    }
  }
  return tables;
}

function tableOf(name: string, { columns, rows }: Table, resampling: Resampling): Omit<StudyTable, "section"> {
  const keys = columns.filter((column) => !FIGURE_COLUMNS.includes(column));
  const headings = [...new Set(rows.map(({ heading }) => String(heading ?? "share")))];
  return {
    name,
    ...describeFile(name),
    columns: [...keys.map((key) => key.replaceAll("_", " ")), ...headings],
    rows: [...groupBy(rows, (row) => JSON.stringify(cellsOf(row, keys))).values()].map((parts) => [
      ...cellsOf(parts[0] as Row, keys),
      ...headings.map((heading) => {
        const part = parts.find((row) => (row.heading ?? "share") === heading);
        return part ? figureOfRow(part, resampling) : null;
      }),
    ]),
  };
}

function cellsOf(row: Row, columns: string[]): StudyCell[] {
  return columns.map((column) => row[column] as StudyCell);
}

function figureOfRow({ count, observations }: Row, resampling: Resampling): Figure {
  const listed: [number, number][] = JSON.parse(String(observations ?? "[]")) ?? [];
  return figureOf((count === null ? mean : share)(listed.map(([task, value]) => [String(task), value])), resampling);
}

/** Reads a table's title and notes from its SQL file's opening comment, leaving out the line about variables. */
function describeFile(name: string): { title: string; notes: string[] } {
  const comment = /^(--.*\n)+/.exec(readPackageFile(`analysis/${name}.sql`).replaceAll("\r", ""))?.[0] ?? name;
  const [title = name, ...rest] = comment
    .split("\n")
    .map((line) => line.replace(/^--\s*/, ""))
    .filter((line) => line && !line.includes("SET VARIABLE"));
  return { title: title.replace(/\.$/, ""), notes: rest.length > 0 ? [rest.join(" ")] : [] };
}
