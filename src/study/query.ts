import { currentStore } from "../localize/current.ts";
import type { CaseResult } from "../store/result.ts";
import { findCase } from "../store/results.ts";
import { Store } from "../store/store.ts";
import { queryTable } from "./label-rows.ts";

/** Runs read-only SQL over a store. */
export async function query(sql: string, options: { store?: string } = {}): Promise<Record<string, unknown>[]> {
  return (await queryTable(sql, new Store(options.store))).rows;
}

/** Gives a stored case's result. `id` may also be a part of the id that no other case has. */
export async function explain(id: string, options: { store?: string; analysis?: string } = {}): Promise<CaseResult> {
  return (await (await currentStore(options.store)).read((database) => findCase(database, id, options.analysis)))
    .result;
}
