import { jsonCell, type Table } from "../store/database.ts";
import { type Label, labelsOf } from "../store/labels.ts";
import type { Store } from "../store/store.ts";
import { opinionOfLabel } from "./comparison.ts";

/** Copies the current labels into the database, for SQL. It writes only when they have changed. */
export async function copyLabelsToDatabase(store: Store): Promise<void> {
  if (!store.exists) return;
  const labels = labelsOf(store.journal).all();
  const { rows } = await store.read((database) => database.query("SELECT label FROM labels"));
  const copied = new Set(rows.map(({ label }) => label));
  if (copied.size === labels.length && labels.every((label) => copied.has(jsonCell(label)))) return;
  await store.write(async (database) => {
    await database.run("DELETE FROM labels");
    await database.append("labels", labels.map(rowOf));
  });
}

function rowOf(label: Label): (string | number | boolean | undefined)[] {
  const { id, annotator, kind, ruling, provenance, introducingWrite, origin, blind } = label;
  const write = [opinionOfLabel(label).write !== undefined, introducingWrite?.turn];
  const originType = origin === null ? "undetermined" : origin?.type;
  return [id, annotator, kind, ruling, provenance, ...write, originType, origin?.turn, blind, jsonCell(label)];
}

/** Runs a user's SQL. The journal can be large, so it is read only for SQL that may want the labels. */
export async function queryTable(sql: string, store: Store): Promise<Table> {
  if (/\blabels\b/i.test(sql)) await copyLabelsToDatabase(store);
  return store.query(sql);
}
