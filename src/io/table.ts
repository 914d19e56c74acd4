import { readFile } from "node:fs/promises";
import { parse } from "csv-parse/sync";
import Papa from "papaparse";
import { describeError, errorCode, SageError } from "./errors.ts";
import { decodeText, requireText } from "./text.ts";

export interface SheetRow {
  /** The line of the file on which the row starts. */
  line: number;
  /** There is exactly one cell for each column, and each is trimmed. */
  cells: string[];
}

/** A table as a spreadsheet saves it, without its title, its blank rows and columns, or Markdown's line of dashes. */
export interface Sheet {
  path: string;
  delimiter: string;
  header: SheetRow;
  rows: SheetRow[];
}

export interface SheetOptions {
  /** The first row that has the most of these column names is the header. If none has any, the table's shape decides. */
  expect?: readonly string[];
}

const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 50;

export async function readTable(path: string, options: SheetOptions = {}): Promise<Sheet> {
  const bytes = await readFile(path).catch((error: unknown) => {
    // Node names no path for a folder.
    throw errorCode(error) === "EISDIR" ? new SageError(`${path}: ${describeError(error)}`) : error;
  });
  return parseTable(decodeTable(bytes, path), path, options);
}

/** Decodes a table's bytes, and refuses a workbook. */
export function decodeTable(bytes: Buffer, path: string): string {
  if (["504b0304", "d0cf11e0"].includes(bytes.toString("hex", 0, 4)))
    throw new SageError(`${path}: this is a workbook or an archive; save the sheet as CSV`);
  return requireText(decodeText(bytes), path);
}

export function parseTable(source: string, path: string, { expect = [] }: SheetOptions = {}): Sheet {
  const unix = source.replace(/\r\n?/g, "\n");
  const declared = /^"?sep=(.)"?\n/i.exec(unix);
  const text = declared ? unix.slice(declared[0].length - 1) : unix;
  const delimiter = declared?.[1] ?? guessDelimiter(text);
  let all: SheetRow[];
  try {
    all = split(text, delimiter);
  } catch (error) {
    throw new SageError(`${path}: not a table (${describeError(error)}); mend the quotation marks or save it again`);
  }
  const at = headerIndex(all, expect);
  const header = all[at];
  if (!header)
    throw new SageError(`${path}: the file is empty; it needs a row of column names and a row for each item`);
  const names = header.cells.join("\n");
  const isRule = (cells: string[]): boolean => delimiter === "|" && cells.every((cell) => /^(:?-+:?)?$/.test(cell));
  const body = all.slice(at + 1).filter(({ cells }) => cells.join("\n") !== names && !isRule(cells));
  const long = body.find((row) => usedWidth(row) > header.cells.length);
  if (long) {
    throw new SageError(
      `${path}, line ${long.line}: ${usedWidth(long)} cells, but the header has ${header.cells.length}; put quotation marks round a cell that holds ${JSON.stringify(delimiter)}`,
    );
  }
  const used = header.cells.flatMap((name, column) => (name || body.some(({ cells }) => cells[column]) ? column : []));
  const narrow = ({ line, cells }: SheetRow): SheetRow => ({ line, cells: used.map((column) => cells[column] ?? "") });
  return { path, delimiter, header: narrow(header), rows: body.map(narrow) };
}

/** Takes case, spaces and punctuation out of a column's name, so that "Origin Type" and "origin_type" are one name. */
export function columnKey(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** Returns the position of the column with the first of these names that the table has, or -1. */
export function columnOf({ path, header }: Sheet, ...names: string[]): number {
  const keys = header.cells.map(columnKey);
  const key = names.map(columnKey).find((name) => keys.includes(name));
  if (key === undefined) return -1;
  const column = keys.indexOf(key);
  if (keys.lastIndexOf(key) === column) return column;
  throw new SageError(`${path}, line ${header.line}: two columns are named "${header.cells[column]}"; remove one`);
}

function split(text: string, delimiter: string): SheetRow[] {
  let next = 1;
  return recordsOf(text, delimiter)
    .map((cells) => {
      const line = next;
      next += 1;
      for (const cell of cells) if (cell.includes("\n")) next += cell.split("\n").length - 1;
      return { line, cells: cells.map((cell) => cell.replace(/^[\s\u200b]+/, "").trimEnd()) };
    })
    .filter((row) => usedWidth(row) > 0);
}

function recordsOf(text: string, delimiter: string): string[][] {
  const trim = delimiter !== "\t";
  const options = { delimiter, relax_column_count: true, relax_quotes: true };
  try {
    return parse(text, { ...options, trim });
  } catch {
    // `trim` allows spaces after a closing quotation mark but forbids words there, as in the cell `"safe" it said`.
    return parse(text, { ...options, ltrim: trim });
  }
}

/** Titles and footnotes are left out of the guess, because Papa Parse expects every row to have as many cells. */
function guessDelimiter(text: string): string {
  const table = text
    .split("\n")
    .filter((line) => /[\t;,|"]/.test(line))
    .join("\n");
  return Papa.parse(table, { delimitersToGuess: DELIMITERS, preview: 1 }).meta.delimiter;
}

function headerIndex(rows: SheetRow[], expect: readonly string[]): number {
  const sample = rows.slice(0, SAMPLE_ROWS);
  const wanted = new Set(expect.map(columnKey));
  const width = commonest(sample.map(usedWidth));
  const filled = ({ cells }: SheetRow): number => cells.filter(Boolean).length;
  const isWide = (row: SheetRow): boolean => filled(row) >= Math.min(2, width) && !/^# /.test(row.cells[0] ?? "");
  // A title such as "Model, GPT-5" also holds a column's name.
  const named = sample.map(
    (row) => new Set(isWide(row) ? row.cells.map(columnKey).filter((key) => wanted.has(key)) : []).size,
  );
  if (named.some(Boolean)) return named.indexOf(Math.max(...named));
  const firstFull = sample.findIndex((row) => isWide(row) && usedWidth(row) >= width && filled(row) * 2 >= width);
  return Math.max(firstFull, 0);
}

function usedWidth({ cells }: SheetRow): number {
  return cells.findLastIndex(Boolean) + 1;
}

function commonest(values: number[]): number {
  const count = (value: number): number => values.filter((other) => other === value).length;
  return [...new Set(values)].sort((a, b) => count(b) - count(a) || b - a)[0] ?? 0;
}
