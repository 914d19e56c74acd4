import { followJournal } from "../localize/current.ts";
import { jsonCell, type Table } from "../store/database.ts";
import type { Label } from "../store/label.ts";
import type { Store } from "../store/store.ts";
import { currentLabels } from "../store/subjects.ts";
import { opinionOfLabel } from "./comparison.ts";

/** Copies the current labels into the database, for SQL. It writes only when they have changed. */
export async function copyLabelsToDatabase(store: Store): Promise<void> {
  if (!store.exists) return;
  const { applied, apart } = await currentLabels(store);
  const wanted = [
    ...applied.map((label) => [...rowOf(label), true]),
    ...apart.map((label) => [...rowOf(label), false]),
  ];
  const { rows } = await store.read((database) => database.query("SELECT label, applies FROM labels"));
  const copied = new Set(rows.map(({ label, applies }) => `${label},${applies}`));
  if (rows.length === wanted.length && wanted.every((cells) => copied.has(cells.slice(-2).join()))) return;
  await store.write(async (database) => {
    await database.run("DELETE FROM labels");
    await database.append("labels", wanted);
  });
}

function rowOf(label: Label): (string | number | boolean | undefined)[] {
  const { id, annotator, kind, ruling, provenance, introducingWrite, origin, blind } = label;
  const write = [opinionOfLabel(label).write !== undefined, introducingWrite?.turn];
  const originType = origin === null ? "undetermined" : origin?.type;
  return [id, annotator, kind, ruling, provenance, ...write, originType, origin?.turn, blind, jsonCell(label)];
}

/** Runs a user's SQL. */
export async function queryTable(sql: string, store: Store): Promise<Table> {
  await followJournal(store);
  if (/\blabels\b/i.test(sql)) await copyLabelsToDatabase(store);
  return store.query(sql);
}
