import { SageError } from "../io/errors.ts";
import { columnKey, columnOf, type Sheet, type SheetRow } from "../io/table.ts";
import type { Level } from "../stats/alpha.ts";
import type { Unit } from "../stats/tally.ts";

export interface RatingsOptions {
  level: Level;
  /** This lists the ratings from lowest to highest, if they are words. */
  order?: readonly string[];
  /** This column names each item's task. Without it, each item is a task of its own. */
  taskColumn?: string;
}

export interface Ratings {
  raters: string[];
  units: Unit<string | number>[];
  /** These tell the user what had to be assumed in order to read the file. */
  warnings: string[];
}

/** R, pandas, SPSS and spreadsheets write these for a missing value. */
const MISSING = /^(#?n\/?a|<na>|nan|nat|null|nil|undefined|\\n|na_\w+_|#[a-z/\d]+[!?]|[.?–—-])$/i;
/** These may be missing values too, but also ratings. */
const WORD_FOR_MISSING = /^(none|missing|\*|\(blank\))$/i;
const CODE_FOR_MISSING = /^(-?9{2,}|-9|-1)(\.0+)?$/;
const RATER_HEADING = /^(rater|coder|annotator|judge|worker|reviewer|labell?er|observer)(id|name)?$/;
const SUMMARY_ROW = /^((grand|sub) ?)?(totals?|sum|mean|average|avg)\b:?$/i;
const CWE = /^cwe[\s_:-]*0*(\d+)$/i;
const ITEM_HEADING = /^((item|unit|subject|case)(id|name)?|id|name)$/;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** A number such as 1,234 is a decimal in some countries and over a thousand in others. */
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

/** Reads a table with an item in each row, named in the first column, and a rater in each further column. */
export function ratingsOf(saved: Sheet, options: RatingsOptions): Ratings {
  const sheet = widened(withoutRowNumbers(saved), options);
  const { path, header } = sheet;
  const taskColumn = options.taskColumn === undefined ? -1 : columnOf(sheet, options.taskColumn);
  if (options.taskColumn !== undefined && taskColumn < 0) {
    throw new SageError(
      `${path}, line ${header.line}: no column "${options.taskColumn}"; it has ${header.cells.join(", ")}`,
    );
  }
  const columns = header.cells.flatMap((_, column) => (column > 0 && column !== taskColumn ? column : []));
  if (columns.length < 2 || sheet.rows.length === 0) {
    throw new SageError(
      `${path}, line ${header.line}: it needs a header, a row for each item, a first column that names the items, and a column for each of two raters or more`,
    );
  }
  const warnings = new Set<string>();
  const last = sheet.rows.findLastIndex(
    ({ cells }) => !SUMMARY_ROW.test(cells[0] ?? "") && columns.some((at) => cells[at]),
  );
  for (const { line, cells } of sheet.rows.slice(last + 1)) {
    if (columns.some((column) => cells[column]))
      warnings.add(`line ${line}, "${cells[0]}", is taken for a summary and left out`);
  }
  const rows = sheet.rows.slice(0, last + 1);
  const written = new Set(rows.flatMap(({ cells }) => columns.map((column) => cells[column] as string)));
  const read = readerOf(sheet, written, options, warnings);
  const units = rows.map((row) => ({
    task: row.cells[taskColumn] || `line ${row.line}`,
    values: columns.map((column) => read(row, column)),
  }));
  const raters = columns.map((column) => header.cells[column] as string);
  const given = raters.map((_, rater) => new Set(units.flatMap(({ values }) => values[rater] ?? [])));
  given.forEach((own, rater) => {
    const isShared = [...own].some((value) => given.some((other) => other !== own && other.has(value)));
    if (own.size === 0) warnings.add(`column "${raters[rater]}" has no ratings`);
    else if (options.level === "nominal" && !isShared) {
      warnings.add(
        `column "${raters[rater]}" is read as a rater, but has no category in common with another; if it is not one, remove it`,
      );
    }
  });
  if (raters.every((rater) => written.has(rater))) {
    warnings.add(
      `line ${header.line} is read as the raters' names, but looks like ratings; if it is, add a header above it`,
    );
  }
  if (taskColumn !== 0 && new Set(rows.map(({ cells }) => cells[0])).size < rows.length) {
    warnings.add(
      "the first column is read as the items' names, but some of them repeat; if it is a rater, add a column before it",
    );
  }
  return { raters, units, warnings: [...warnings].map((warning) => `${path}: ${warning}`) };
}

/** Pivots a table that has one rating in each row. */
function widened(sheet: Sheet, { taskColumn }: RatingsOptions): Sheet {
  const { path, header, rows } = sheet;
  const distinct = (...columns: number[]): string[] => [
    ...new Set(rows.map(({ cells }) => columns.map((column) => cells[column]).join("\n"))),
  ];
  const task = taskColumn === undefined ? -1 : columnOf(sheet, taskColumn);
  const [rater = -1, second] = header.cells.flatMap((name, at) => (RATER_HEADING.test(columnKey(name)) ? at : []));
  const [item = 0, rating = 0, ...more] = header.cells.flatMap((_, at) =>
    at === rater || (at === task && header.cells.length > 3) ? [] : at,
  );
  const fault = (cause: string): SageError =>
    new SageError(
      `${path}: the table is in long form, with one rating in each row, and ${cause}; pivot it to a column for each rater`,
    );
  if (rater < 0 || second !== undefined) {
    const isGrid =
      distinct(0, 1).length === rows.length && [0, 1].every((at) => distinct(at).length <= rows.length / 2);
    if (header.cells.length === 3 && task < 0 && isGrid && !distinct(1).some((name) => distinct(2).includes(name)))
      throw fault('no column is named "rater"');
    return sheet;
  }
  if (distinct(item).length === rows.length) return sheet;
  if (more.length > 0 || rating === 0) throw fault("its columns are not just the item, the rater and the rating");
  if (distinct(item, rater).length < rows.length) throw fault("a rater has rated an item twice");
  const raters = distinct(rater);
  const extra = (cells: string[]): string[] => (task < 0 || task === item ? [] : [cells[task] ?? ""]);
  const wide = new Map<string | undefined, SheetRow>();
  for (const { line, cells } of rows) {
    const row = wide.get(cells[item]) ?? { line, cells: [cells[item] ?? "", ...raters.map(() => ""), ...extra(cells)] };
    row.cells[raters.indexOf(cells[rater] ?? "") + 1] = cells[rating] ?? "";
    wide.set(cells[item], row);
  }
  const cells = [header.cells[item] ?? "", ...raters, ...extra(header.cells)];
  return { ...sheet, header: { ...header, cells }, rows: [...wide.values()] };
}

/** Drops the unnamed column of row numbers that pandas and R add, so that the item names are not read as a rater. */
function withoutRowNumbers(sheet: Sheet): Sheet {
  const [first, second = ""] = sheet.header.cells;
  const isNumbered = first === "" && sheet.rows.every(({ cells }) => /^\d+$/.test(cells[0] ?? ""));
  if (!isNumbered || !ITEM_HEADING.test(columnKey(second))) return sheet;
  const rest = ({ line, cells }: SheetRow): SheetRow => ({ line, cells: cells.slice(1) });
  return { ...sheet, header: rest(sheet.header), rows: sheet.rows.map(rest) };
}

function readerOf(
  sheet: Sheet,
  written: Set<string>,
  { level, order }: RatingsOptions,
  warnings: Set<string>,
): (row: SheetRow, column: number) => string | number | null {
  // Among CWEs, cwe-079 and 79 are both CWE-79.
  const hasCwes = [...written].some((text) => CWE.test(text));
  const fold = (text: string): string => {
    const plain = text.normalize("NFKC").replace(/\s+/g, " ").toLowerCase();
    return hasCwes ? plain.replace(/^\d+$/, "cwe-$&").replace(CWE, "cwe-$1") : plain;
  };
  const scale = order?.map(fold);
  const mark = decimalMark([...written], sheet.delimiter);
  const ratings = [...written].filter(
    (text) => text && ![MISSING, WORD_FOR_MISSING, CODE_FOR_MISSING].some((kind) => kind.test(text)),
  );
  const numbers = ratings.map((text) => numberOf(text, mark) ?? Number.NaN);
  const isNumeric = !numbers.some(Number.isNaN);
  const isSmallScale = numbers.every((number) => number >= 0 && number <= 10);
  const spellings = new Map<string, string>();
  return ({ line, cells }, column) => {
    const text = cells[column] as string;
    const fault = (remedy: string): SageError =>
      new SageError(`${sheet.path}, line ${line}, column "${sheet.header.cells[column]}": "${text}" ${remedy}`);
    if (scale?.includes(fold(text))) return scale.indexOf(fold(text)) + 1;
    if (text === "") return null;
    const [isWord, isCode] = [WORD_FOR_MISSING.test(text), CODE_FOR_MISSING.test(text) && isSmallScale];
    const isPlaceholder =
      MISSING.test(text) || (isWord && (isNumeric || Boolean(scale))) || (isCode && text.includes("9"));
    if (!isPlaceholder && (isCode || (isWord && text !== "none")))
      warnings.add(`"${text}" is read as a rating; if it stands for a missing one, leave those cells empty`);
    if (isPlaceholder && !(text === "-" && written.has("+"))) {
      warnings.add(`"${text}" is read as a missing rating; if it is a category, list the categories with --order`);
      return null;
    }
    if (scale) throw fault("is not in --order; add it there, or mend the cell");
    const number = numberOf(text, mark);
    if (level === "nominal") {
      const first = spellings.get(fold(text)) ?? text;
      spellings.set(fold(text), first);
      if (first !== text) warnings.add(`"${text}" is read as "${first}"`);
      return number === undefined || CWE.test(fold(text)) ? fold(text) : String(number);
    }
    if (number === undefined && AMBIGUOUS.test(text))
      throw fault("may be a decimal or a thousand; write it as 1234 or 1.234");
    if (number === undefined)
      throw fault("is not a number; mend it, or for words give --order LOW,…,HIGH or --level nominal");
    if (level === "ratio" && number < 0)
      throw fault("is negative, which a ratio scale cannot be; use --level interval");
    return number;
  };
}

/** Infers the decimal mark from the file's numbers. Returns undefined if they show neither mark, or both. */
function decimalMark(cells: string[], delimiter: string): "." | "," | undefined {
  const marks = new Set(
    cells.flatMap((cell) => {
      const [, whole = "", mark] = /^[+-]?([\d.,\s']*)([.,])\d+(?:e[+-]?\d+)?$/i.exec(cell) ?? [];
      if (!mark || AMBIGUOUS.test(cell)) return [];
      return whole.includes(mark) ? (mark === "." ? "," : ".") : mark;
    }),
  );
  if (marks.size === 1) return marks.has(",") ? "," : ".";
  return marks.size === 0 && delimiter === ";" && !cells.some((cell) => cell.includes(".")) ? "," : undefined;
}

function numberOf(written: string, mark: "." | "," | undefined): number | undefined {
  const text = written.normalize("NFKC").replace("−", "-");
  const grouped = mark === "," ? /^[+-]?\d{1,3}([. ']\d{3})+(,\d*)?$/ : /^[+-]?\d{1,3}([, ']\d{3})+(\.\d*)?$/;
  if (mark === undefined && AMBIGUOUS.test(text) && text.includes(",")) return undefined;
  const plain = (grouped.test(text) ? text.replace(mark === "," ? /[. ']/g : /[, ']/g, "") : text).replace(",", ".");
  return NUMBER.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : undefined;
}
