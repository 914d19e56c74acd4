import { readFile } from "node:fs/promises";
import { describeError, SageError } from "../io/errors.ts";
import { contentKey } from "../io/hash.ts";
import { decodeTable } from "../io/table.ts";
import { Store } from "../store/store.ts";
import { parseLabels } from "./label-files.ts";
import type { LabelDefaults } from "./label-record.ts";
import { copyLabelsToDatabase } from "./label-rows.ts";
import { type Label, labelsOf } from "./labels.ts";
import { annotatorSpeller, idSpeller } from "./spelling.ts";
import { inOrder } from "./table.ts";

export interface Imported {
  added: number;
  changed: number;
  unchanged: number;
  /** Records in which nothing was filled in. */
  blank: number;
  /** Labelled ids that no analysis has. Their labels are kept all the same. */
  unknownCases: string[];
  /** Fields that are no part of a label. They are kept, and not compared. */
  otherFields: string[];
  /** Each annotator in the files, so that a name that was typed two ways shows. */
  annotators: string[];
  faults: string[];
}

/** Adds the labels in some files to a store. What a record leaves out stays as its annotator had it. */
export async function importLabels(
  paths: readonly string[],
  options: LabelDefaults & { store?: string } = {},
): Promise<Imported> {
  const store = new Store(options.store);
  const book = labelsOf(store.journal);
  const imported: Imported = {
    added: 0,
    changed: 0,
    unchanged: 0,
    blank: 0,
    unknownCases: [],
    otherFields: [],
    annotators: [],
    faults: [],
  };
  const stored = store.exists ? (await store.query("SELECT DISTINCT case_id FROM cases")).rows : [];
  const known = new Set(stored.map(({ case_id }) => String(case_id)));
  const [idFor, annotatorFor] = [idSpeller(known), annotatorSpeller(book.all().map(({ annotator }) => annotator))];
  const respell = (label: Label): Label => ({
    ...label,
    id: idFor(label.id),
    annotator: annotatorFor(label.annotator),
  });
  const ids = new Set<string>();
  for (const path of paths) {
    const file = await readFile(path)
      .then((bytes) => parseLabels(decodeTable(bytes, path), path, options, respell))
      .catch((error: unknown) => ({ labels: [], blank: 0, faults: [describeError(error)] }));
    imported.blank += file.blank;
    imported.otherFields = [
      ...new Set(imported.otherFields.concat(file.labels.flatMap(({ fields = {} }) => Object.keys(fields)))),
    ];
    imported.annotators = [...new Set(imported.annotators.concat(file.labels.map(({ annotator }) => annotator)))];
    imported.faults = imported.faults.concat(file.faults);
    const changes = file.labels.flatMap((label) => {
      const earlier = book.get(label.id, label.annotator);
      const merged = { ...earlier, ...label };
      const outcome = !earlier ? "added" : contentKey(earlier) === contentKey(merged) ? "unchanged" : "changed";
      imported[outcome] += 1;
      ids.add(label.id);
      return outcome === "unchanged" ? [] : merged;
    });
    if (changes.length > 0 && !store.exists) store.create();
    book.put(changes);
  }
  if (!store.exists) return imported;
  await copyLabelsToDatabase(store);
  return { ...imported, unknownCases: [...ids].filter((id) => !known.has(id)) };
}

/** The labels that stand, by case and then by annotator. */
export function exportLabels({ store, annotator }: { store?: string; annotator?: string } = {}): Label[] {
  const all = labelsOf(new Store(store).journal).all();
  const name = annotator && annotatorSpeller(all.map((label) => label.annotator))(annotator);
  const labels = all.filter((label) => label.annotator === (name ?? label.annotator));
  if (labels.length > 0) return labels.sort((a, b) => inOrder(a.id, b.id) || inOrder(a.annotator, b.annotator));
  const annotators = [...new Set(all.map((label) => label.annotator))].join(", ");
  throw new SageError(
    annotators
      ? `"${annotator}" has no labels; these have: ${annotators}`
      : "the store has no labels; add some with sage review or sage labels import",
  );
}

/** Takes back an annotator's labels on some cases, or with no ids on all. Gives how many. */
export async function retractLabels(
  annotator: string,
  ids: readonly string[],
  options: { store?: string } = {},
): Promise<number> {
  const own = new Map(exportLabels({ ...options, annotator }).map((label) => [label.id, label]));
  const subjects = [...(ids.length > 0 ? new Set(ids.map(idSpeller(own.keys()))) : own.keys())].map((id) => {
    const label = own.get(id);
    if (!label) throw new SageError(`${annotator} has no label on "${id}"; sage labels export lists the ids`);
    return label;
  });
  const store = new Store(options.store);
  labelsOf(store.journal).retract(subjects);
  await copyLabelsToDatabase(store);
  return subjects.length;
}
