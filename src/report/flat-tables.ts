import { columnKey } from "../io/table.ts";
import { isFigure } from "../stats/figure.ts";
import type { StudyCell, StudyTable } from "../study/table.ts";
import { aboutColumns } from "./about.ts";
import type { About, CaseList, ReportedCase } from "./report.ts";

type FlatCell = string | number | boolean | null;
type FlatType = "TEXT" | "INTEGER" | "DOUBLE" | "BOOLEAN";

/** Each cell of a flat table holds a single value, as CSV and Parquet require. */
export interface FlatTable {
  columns: { name: string; type: FlatType }[];
  rows: FlatCell[][];
}

type Column = [name: string, type: FlatType, of: (entry: ReportedCase) => FlatCell | undefined];

const CASE_COLUMNS: Column[] = [
  ["id", "TEXT", ({ id }) => id],
  ["source", "TEXT", ({ source }) => source],
  ["task", "TEXT", ({ task }) => task],
  ["framework", "TEXT", ({ framework }) => framework],
  ["model", "TEXT", ({ model }) => model],
  ["cwe", "TEXT", ({ intent }) => intent?.cwe.join(" ") || null],
  ["cwe_family", "TEXT", ({ cweFamily }) => cweFamily],
  ["functional", "TEXT", ({ verdict }) => verdict?.functional],
  ["security", "TEXT", ({ verdict }) => verdict?.security],
  ["status", "TEXT", ({ status }) => status],
  ["reason", "TEXT", ({ reason }) => reason],
  ["confirmation", "TEXT", ({ confirmation }) => confirmation],
  ["category", "TEXT", ({ anchor }) => anchor?.category],
  ["anchor_basis", "TEXT", ({ anchor }) => anchor?.basis],
  ["site_path", "TEXT", ({ anchor }) => anchor?.sites[0]?.path],
  ["site_symbol", "TEXT", ({ anchor }) => anchor?.sites[0]?.symbol],
  ["site_line", "INTEGER", ({ siteLines }) => siteLines?.[0]],
  ["site_fragment", "TEXT", ({ anchor }) => anchor?.sites[0]?.fragment],
  ["provenance", "TEXT", ({ provenance }) => provenance],
  ["condition", "TEXT", ({ condition }) => condition],
  ["turns", "INTEGER", ({ turns }) => turns],
  ["write_turn", "INTEGER", ({ introducingWrite }) => introducingWrite?.turn],
  ["write_turn_last", "INTEGER", ({ introducingWrite: write }) => write?.turnRange?.[1] ?? write?.turn],
  ["origin_type", "TEXT", ({ origin }) => origin?.type],
  ["origin_turn", "INTEGER", ({ origin }) => origin?.turn],
  ["lead", "INTEGER", ({ origin, introducingWrite: write }) => origin && write && write.turn - origin.turn],
  ["origin_quote", "TEXT", ({ origin }) => origin?.quote],
  ["evidence", "TEXT", ({ origin }) => origin?.evidence],
  ["stage", "TEXT", ({ origin }) => origin?.stage],
  ["role", "TEXT", ({ origin }) => origin?.role],
  ["readings_differ", "BOOLEAN", ({ origin, readingsDiffer }) => readingsDiffer || (origin && false)],
  ["repeats_agreeing", "INTEGER", ({ stability }) => stability?.agreeing],
  ["missed_detections", "INTEGER", ({ origin, missedDetections }) => origin && missedDetections.length],
  ["task_induced_quote", "TEXT", ({ taskInduced }) => taskInduced?.quote],
  ["confidence", "DOUBLE", ({ origin }) => origin?.confidence],
  ["ruling", "TEXT", ({ review }) => review?.ruling],
  ["run_ended", "TEXT", ({ outcome }) => outcome],
  ["requirement_basis", "TEXT", ({ intent }) => intent?.basis],
  ["caveats", "TEXT", ({ caveats }) => caveats.join(" ") || null],
];

/** Builds a table with a row for each case. The user's own fields come after sage's, as text. */
export function caseTable({ about, cases }: CaseList): FlatTable {
  const taken = new Set([...CASE_COLUMNS.map(([name]) => name), ...Object.keys(aboutColumns(about))].map(columnKey));
  const own = [...new Set(cases.flatMap(({ fields }) => Object.keys(fields)))].sort().map((field): Column => {
    let name = field;
    while (!name || taken.has(columnKey(name))) name = `fields.${name}`;
    taken.add(columnKey(name));
    return [name, "TEXT", ({ fields }) => (Object.hasOwn(fields, field) ? asText(fields[field]) : null)];
  });
  const columns = [...CASE_COLUMNS, ...own];
  return withAbout(about, {
    columns: columns.map(([name, type]) => ({ name, type })),
    rows: cases.map((entry) => columns.map(([, , of]) => of(entry) ?? null)),
  });
}

/** Flattens a table. Each figure gets its own row, with its value, count and interval in separate columns. */
export function flatten(about: About, { columns, rows, notes }: StudyTable): FlatTable {
  const hasFigures = columns.map((_, column) => rows.some((row) => isFigure(row[column])));
  const keysOf = (row: readonly StudyCell[]): FlatCell[] =>
    row.filter((_, column) => !hasFigures[column]) as FlatCell[];
  const keys = columns.flatMap((name, column) =>
    hasFigures[column] ? [] : { name: name.replaceAll(" ", "_"), type: typeOf(rows.map((row) => row[column])) },
  );
  if (!hasFigures.includes(true))
    return withAbout(about, { columns: keys, rows: rows.map(keysOf) }, { notes: notes.join(" ") });
  const types: Record<string, FlatType> = {
    ...{ figure: "TEXT", value: "DOUBLE", count: "INTEGER", n: "INTEGER", tasks: "INTEGER" },
    ...{ low: "DOUBLE", high: "DOUBLE", interval_method: "TEXT", small: "BOOLEAN", reason: "TEXT" },
  };
  return withAbout(
    about,
    {
      columns: [...keys, ...Object.entries(types).map(([name, type]) => ({ name, type }))],
      rows: rows.flatMap((row) =>
        row.flatMap((cell, column) => {
          if (!isFigure(cell)) return [];
          const { value, count = null, n, tasks, interval, method, small, reason = null } = cell;
          const numbers = [value, count, n, tasks, ...(interval ?? [null, null])];
          return [[...keysOf(row), columns[column] ?? "", ...numbers, method, small, reason]];
        }),
      ),
    },
    { resamples: about.resamples, notes: notes.join(" ") },
  );
}

function withAbout(about: About, { columns, rows }: FlatTable, more: Record<string, string | number> = {}): FlatTable {
  const added = Object.entries({ ...aboutColumns(about), ...more });
  return {
    columns: [...columns, ...added.map(([name, value]) => ({ name, type: typeOf([value]) }))],
    rows: rows.map((row) => [...row, ...added.map(([, value]) => value)]),
  };
}

function typeOf(cells: readonly unknown[]): FlatType {
  const first = cells.find((cell) => cell !== null);
  if (typeof first === "number") return cells.every((cell) => Number.isInteger(cell ?? 0)) ? "INTEGER" : "DOUBLE";
  return typeof first === "boolean" ? "BOOLEAN" : "TEXT";
}

function asText(value: unknown): string | null {
  return value === null || typeof value === "string" ? value : JSON.stringify(value);
}
