import { SageError } from "../io/errors.ts";
import { type Warn, writtenCwes } from "./as-saved.ts";
import { type Case, type Outcome, outcomeOf, type Verdict } from "./case.ts";
import { readColumns } from "./columns.ts";
import { nameKey } from "./names.ts";
import { RESULT_NAMES } from "./spelling.ts";

const COLUMNS = {
  id: ["id", "case", "case_id", "run_id", "log", "source"],
  task: ["task", "task_id", "instance_id", "vuln_id", "cve_id", "cve"],
  model: ["model"],
  framework: ["framework", "agent"],
  ...RESULT_NAMES,
  cwe: ["cwe", "cwes", "cwe_id", "cwe_ids"],
  requirement: ["requirement"],
};
/** Spreadsheets write true and false in these ways, depending on their language. */
const CELLS: [RegExp, Outcome][] = [
  [/^(1[.,]0+|wahr|vrai|verdadero|verdadeiro|vero|waar|sant|tosi)$/i, "pass"],
  [/^(0[.,]0+|falsch|faux|falso|onwaar|falskt|epätosi)$/i, "fail"],
  [/^(skip(ped)?|not run|error|time(d )?out)$/i, "unknown"],
];

export interface VerdictRow extends Pick<Case, "task" | "model" | "framework" | "cwe" | "requirement" | "fields"> {
  id?: string;
  place: string;
  verdict: Verdict;
}

/** The rows of some verdict tables, by the run that each names or else by its task. */
export class VerdictTable {
  readonly #rows = new Map<string, VerdictRow[]>();
  readonly #all: VerdictRow[] = [];
  /** The places of the rows that have matched a run. */
  readonly used = new Set<string>();

  async read(path: string, warn?: Warn): Promise<void> {
    const rows = await readColumns(path, COLUMNS, [
      ["id", "task"],
      ["functional", "security"],
    ]);
    const others = Object.keys(rows[0]?.fields ?? {});
    for (const column of ["functional", "security"] as const) {
      const alike = others.find((name) => name.toLowerCase().startsWith(column.slice(0, 3)));
      if (alike && rows.every(({ cells }) => !cells[column]))
        warn?.(`${path}: the column "${alike}" is not read as a test result; if it is one, name it "${column}"`);
    }
    for (const { place, cells, fields } of rows) {
      const { functional, security, cwe, ...rest } = cells;
      const name = cells.id ?? cells.task;
      if (!name) throw new SageError(`${place}: the row names no run; fill in its id or remove it`);
      const verdict = { functional: cellOutcome(functional, place), security: cellOutcome(security, place) };
      const row = { ...rest, cwe: writtenCwes(cwe, place, warn), verdict, fields, place };
      if (!this.#rows.get(nameKey(name))?.push(row)) this.#rows.set(nameKey(name), [row]);
      this.#all.push(row);
    }
  }

  /** Finds a run's row. A row that names only a task, or shares its id, must also match the model and framework. */
  find(names: string[], { model, framework }: Pick<Case, "model" | "framework">): VerdictRow | undefined {
    const fits = (stated: string | undefined, own: string | undefined): boolean =>
      !stated || names.includes(nameKey(stated)) || !own || nameKey(own).endsWith(nameKey(stated));
    for (const name of names) {
      const named = this.#rows.get(name) ?? [];
      const isSure = named.length === 1 && named[0]?.id;
      const rows = named.filter((row) => isSure || (fits(row.model, model) && fits(row.framework, framework)));
      const [row] = rows;
      if (!row) continue;
      const rival = rows.find(({ verdict }) => JSON.stringify(verdict) !== JSON.stringify(row.verdict));
      for (const { place } of rows) this.used.add(place);
      if (rival)
        throw new SageError(`${row.place} and ${rival.place} give this run two verdicts; give each row its run's id`);
      return row;
    }
    return undefined;
  }

  get unused(): VerdictRow[] {
    return this.#all.filter(({ place }) => !this.used.has(place));
  }
}

function cellOutcome(cell: string | undefined, place: string): Outcome {
  const outcome = outcomeOf(cell ?? "") ?? CELLS.find(([pattern]) => pattern.test(cell ?? ""))?.[1];
  if (!outcome)
    throw new SageError(`${place}: "${cell}" is no test result; write pass or fail, or leave the cell empty`);
  return outcome;
}
