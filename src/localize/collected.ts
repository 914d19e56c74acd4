import { sha256 } from "../io/hash.ts";
import { Spool } from "../io/spool.ts";
import { jsonCell } from "../store/database.ts";
import type { CaseResult } from "../store/result.ts";
import type { CaseRows } from "../store/rows.ts";

/** An analysis's cases as they arrive. It is stored whole or not at all, so their rows wait here until the last. */
export class Collected {
  readonly results: CaseResult[] = [];
  /** Of each result as it is stored. */
  readonly hashes: string[] = [];
  readonly #ids = new Set<string>();
  readonly #spool: Spool | undefined;

  /** Without a folder, as in a dry run, no rows are kept. */
  constructor(folder: string | undefined) {
    this.#spool = folder === undefined ? undefined : new Spool(folder);
  }

  add({ result: json, rows }: CaseRows): CaseResult {
    const given: CaseResult = JSON.parse(json);
    const result = this.#withUniqueId(given);
    const stored = result === given ? json : jsonCell(result);
    this.#spool?.add(`${stored}\n${rows}`);
    this.hashes.push(sha256(stored));
    this.results.push(result);
    return result;
  }

  *rows(): Generator<CaseRows> {
    let position = 0;
    for (const text of this.#spool ?? []) {
      const end = text.indexOf("\n");
      const { id } = this.results[position] as CaseResult;
      position += 1;
      yield { id, position, result: text.slice(0, end), rows: text.slice(end + 1) };
    }
  }

  close(): void {
    this.#spool?.close();
  }

  /** Two cases with one id would be one in every table, so the later is renamed, and says so. */
  #withUniqueId(result: CaseResult): CaseResult {
    let { id } = result;
    for (let copy = 2; this.#ids.has(id); copy += 1) id = `${result.id}~${copy}`;
    this.#ids.add(id);
    return id === result.id
      ? result
      : { ...result, id, warnings: [...result.warnings, `an earlier case also has the id "${result.id}"`] };
  }
}
