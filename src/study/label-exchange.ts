import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { describeError, SageError } from "../io/errors.ts";
import { groupBy } from "../io/group-by.ts";
import { decodeTable } from "../io/table.ts";
import { changedFields, contentOf, eventsOf, type Label } from "../store/label.ts";
import type { Subject } from "../store/label-events.ts";
import { labelsOf } from "../store/labels.ts";
import { Store } from "../store/store.ts";
import { bindLabels, currentLabels, storedSubjects } from "../store/subjects.ts";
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
  await bindLabels(store);
  const stored = store.exists ? await storedSubjects(store) : [];
  // Of the cases that have had an id, a record means the latest.
  const known = new Map(stored.toReversed().map((subject) => [subject.id, subject]));
  const [idFor, annotatorFor] = [
    idSpeller(known.keys()),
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
      const subject: Subject = known.get(label.id) ?? { id: label.id, isBare: false };
      const log = contentOf(label) ?? subject.log;
      const earlier = journalLabels.on({ ...subject, log }).find(({ annotator }) => annotator === label.annotator);
      const fields = { ...(label.fields ?? earlier?.fields), logHash: log?.hash, logRun: log?.run };
      const merged = { ...earlier, ...label, fields };
      const changed = changedFields(earlier, merged);
      counts[!earlier ? "added" : changed.length > 0 ? "changed" : "unchanged"] += 1;
      return eventsOf(merged, changed, randomUUID());
    });
    if (changes.length > 0 && !store.exists) store.create();
    journalLabels.record(changes);
  }
  await copyLabelsToDatabase(store);
  const labels = files.flatMap((file) => file.labels);
  const distinct = (of: (label: Label) => string | string[]): string[] => [...new Set(labels.flatMap(of))];
  return {
    ...counts,
    unknownCases: distinct(({ id }) => id).filter((id) => !known.has(id)),
    otherFields: distinct(({ fields = {} }) => Object.keys(fields)).filter((name) => !/^log(Hash|Run)$/.test(name)),
    annotators: distinct(({ annotator }) => annotator),
    faults: files.flatMap(({ faults }) => faults),
  };
}

/** Lists the current labels, sorted by case and then by annotator. */
export function exportLabels({ store, annotator }: { store?: string; annotator?: string } = {}): Promise<Label[]> {
  return labelsBy(new Store(store), annotator);
}

async function labelsBy(store: Store, annotator: string | undefined): Promise<Label[]> {
  const all = Object.values(await currentLabels(store)).flat();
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
  const store = new Store(options.store);
  const own = groupBy(await labelsBy(store, annotator), ({ id }) => id);
  const subjects = [...(ids.length > 0 ? new Set(ids.map(idSpeller(own.keys()))) : own.keys())].flatMap((id) => {
    const labels = own.get(id);
    if (!labels) throw new SageError(`${annotator} has no label on "${id}"; sage labels export lists the ids`);
    return labels;
  });
  labelsOf(store.journal).retract(subjects);
  await copyLabelsToDatabase(store);
  return subjects.length;
}
