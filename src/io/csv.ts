import { stringify } from "csv-stringify/sync";

type Cell = string | number | boolean | null | undefined;

// A spreadsheet would run such a cell as a formula, unless an apostrophe comes first.
const FORMULA = /^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

/** Writes CSV in which a spreadsheet runs no cell as a formula. The first row is the header. */
export function toCsv(rows: readonly (readonly Cell[])[]): string {
  const guard = (text: string): string => (FORMULA.test(text) && !/^-\d+(\.\d+)?$/.test(text) ? `'${text}` : text);
  return stringify(rows as Cell[][], {
    // Where the list separator is a semicolon, a spreadsheet would otherwise start a new cell there.
    quoted_match: /[;\t\r]/,
    cast: { boolean: String, string: (text) => guard(text.toWellFormed().replaceAll("\0", "\uFFFD")) },
  });
}

/** Removes the apostrophe that `toCsv` puts before a cell that looks like a formula. */
export function unguarded(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
