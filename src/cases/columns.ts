import { SageError } from "../io/errors.ts";
import { columnOf, readTable } from "../io/table.ts";

/** A row of a table, with its known columns under sage's names. An empty cell is absent. */
export interface NamedRow<Name extends string> {
  place: string;
  cells: Partial<Record<Name, string>>;
  /** The cells of the columns that sage does not know. */
  fields: Record<string, string>;
}

/** Reads a table whose columns go by any of several names. Of each group in `needs`, one column must be there. */
export async function readColumns<Name extends string>(
  path: string,
  names: Record<Name, string[]>,
  needs: NoInfer<Name>[][],
): Promise<NamedRow<Name>[]> {
  const entries = Object.entries(names) as [Name, string[]][];
  const sheet = await readTable(path, { expect: entries.flatMap(([, spellings]) => spellings) });
  const known = new Map(entries.map(([name, spellings]) => [name, columnOf(sheet, ...spellings)]));
  const lacking = needs.find((group) => group.every((name) => known.get(name) === -1));
  if (lacking) {
    if (/^(\[\s*)?\{/.test(sheet.header.cells[0] ?? ""))
      throw new SageError(`${path}: this is JSON, and a CSV table is needed; see docs/cases.md`);
    const wanted = lacking.map((name) => `"${name}"`).join(" or ");
    throw new SageError(
      `${path}, line ${sheet.header.line}: no column is named ${wanted} (it has ${sheet.header.cells.join(", ")}); see docs/cases.md`,
    );
  }
  const taken = new Set(known.values());
  // A table that was pasted from a chat ends with its code fence.
  const rows = sheet.rows.filter(({ cells }) => cells.join("") !== "```");
  if (rows.length === 0) throw new SageError(`${path}: the table has no row under its column names`);
  return rows.map(({ line, cells }) => ({
    place: `${path}, line ${line}`,
    cells: Object.fromEntries(
      [...known].flatMap(([name, column]) => (cells[column] ? [[name, cells[column]]] : [])),
    ) as NamedRow<Name>["cells"],
    fields: Object.fromEntries(
      sheet.header.cells.flatMap((name, column) =>
        name && cells[column] && !taken.has(column) ? [[name, cells[column]]] : [],
      ),
    ),
  }));
}
