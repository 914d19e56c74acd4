import { readFile } from "node:fs/promises";
import { describeError, SageError } from "../io/errors.ts";
import { contentKey } from "../io/hash.ts";
import { decodeTable } from "../io/table.ts";
import { type Label, labelsOf } from "../store/labels.ts";
import { Store } from "../store/store.ts";
import { type LabelFile, parseLabels } from "./label-files.ts";
import type { LabelDefaults } from "./label-record.ts";
import { copyLabelsToDatabase } from "./label-rows.ts";
import { annotatorSpeller, idSpeller } from "./spelling.ts";
import { inOrder } from "./table.ts";

export interface Imported {
  added: number;
  changed: number;
  unchanged: number;
  /** This counts the records in which nothing was filled in. */
  blank: number;
  /** No analysis has these labelled ids. Their labels are kept all the same. */
  unknownCases: string[];
  /** These fields are not part of a label. They are kept, but not compared. */
  otherFields: string[];
  /** Every annotator in the files is listed, so that the user notices a name that was typed in two ways. */
  annotators: string[];
  faults: string[];
}

/** Adds the labels in some files to a store. A field that a record leaves out keeps its earlier value. */
export async function importLabels(
  paths: readonly string[],
  options: LabelDefaults & { store?: string } = {},
): Promise<Imported> {
  const store = new Store(options.store);
  const journalLabels = labelsOf(store.journal);
  const counts = { added: 0, changed: 0, unchanged: 0, blank: 0 };
  const files: LabelFile[] = [];
  const stored = store.exists ? (await store.query("SELECT DISTINCT case_id FROM cases")).rows : [];
  const known = new Set(stored.map(({ case_id }) => String(case_id)));
  const [idFor, annotatorFor] = [
    idSpeller(known),
    annotatorSpeller(journalLabels.all().map(({ annotator }) => annotator)),
  ];
  const respell = (label: Label): Label => ({
    ...label,
    id: idFor(label.id),
    annotator: annotatorFor(label.annotator),
  });
  for (const path of paths) {
    const file = await readFile(path)
      .then((bytes) => parseLabels(decodeTable(bytes, path), path, options, respell))
      .catch((error: unknown) => ({ labels: [], blank: 0, faults: [describeError(error)] }));
    files.push(file);
    counts.blank += file.blank;
    const changes = file.labels.flatMap((label) => {
      const earlier = journalLabels.get(label.id, label.annotator);
      const merged = { ...earlier, ...label };
      const outcome = !earlier ? "added" : contentKey(earlier) === contentKey(merged) ? "unchanged" : "changed";
      counts[outcome] += 1;
      return outcome === "unchanged" ? [] : merged;
    });
    if (changes.length > 0 && !store.exists) store.create();
    journalLabels.put(changes);
  }
  await copyLabelsToDatabase(store);
  const labels = files.flatMap((file) => file.labels);
  const distinct = (of: (label: Label) => string | string[]): string[] => [...new Set(labels.flatMap(of))];
  return {
    ...counts,
    unknownCases: distinct(({ id }) => id).filter((id) => !known.has(id)),
    otherFields: distinct(({ fields = {} }) => Object.keys(fields)),
    annotators: distinct(({ annotator }) => annotator),
    faults: files.flatMap(({ faults }) => faults),
  };
}

/** Lists the current labels, sorted by case and then by annotator. */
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

/** Retracts an annotator's labels on some cases, or on all if no id is given. Returns how many were retracted. */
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
