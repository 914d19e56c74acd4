import { resolve } from "node:path";
import type { Case } from "../cases/case.ts";
import { counted } from "../text/counted.ts";
import type { Database } from "./database.ts";
import type { Label } from "./label.ts";
import { type Subject, subjectOf } from "./label-events.ts";
import { labelsOf } from "./labels.ts";
import type { CaseResult } from "./result.ts";
import type { Store } from "./store.ts";

/** A stored case, with the decisions that its result was worked out under. */
export interface StoredSubject extends Subject, Pick<CaseResult, "review">, Pick<Case, "anchor"> {
  analysis: string;
  /** The log was read, so that a decision can change the result. */
  wasRead: boolean;
}

/** Lists the cases of every analysis, the latest analysis first. */
export function storedSubjects(store: Store): Promise<StoredSubject[]> {
  return store.recall("subjects", loadSubjects);
}

export async function loadSubjects(database: Database): Promise<StoredSubject[]> {
  const { rows } = await database.query(
    `SELECT analysis, case_id, input_hash, json_extract(definition, ['log', 'place', 'logHash', 'anchor']) AS stated,
       json_extract(result, ['run', 'review']) AS found
     FROM cases JOIN localizations USING (analysis, case_id) JOIN analyses USING (analysis)
     ORDER BY sequence DESC, position`,
  );
  const parsed = (cells: unknown) =>
    (cells as (string | null)[]).map((cell) => JSON.parse(cell ?? "null") ?? undefined);
  return rows.map((row) => {
    const [log, place = "", hash, anchor] = parsed(row.stated);
    const [run, review = null] = parsed(row.found);
    const subject = subjectOf(String(row.case_id), { log, place }, hash && { hash, run });
    return { ...subject, analysis: String(row.analysis), wasRead: row.input_hash !== null, anchor, review };
  });
}

/** Lists every label once, under the id that its case has in the latest analysis that has the case. */
export async function currentLabels(store: Store): Promise<{ applied: Label[]; apart: Label[] }> {
  const labels = labelsOf(store.journal);
  return labels.sortedOut(store.exists && !labels.isEmpty ? await storedSubjects(store) : []);
}

/** Ties the labels that know only an id to the logs that the store's cases have now. */
export async function bindLabels(store: Store): Promise<void> {
  const labels = labelsOf(store.journal);
  if (store.exists && labels.hasUnbound) labels.bind(await storedSubjects(store));
}

/** A label that applies to no case of an analysis, though it may once have. */
export interface Lapsed {
  label: Label;
  /** This case has the label's id, and another log. It is null if no analysis has the label's case at all. */
  replacedBy: string | null;
}

export async function loadLapsed(store: Store, analysis: string): Promise<Lapsed[]> {
  const labels = labelsOf(store.journal);
  if (labels.isEmpty) return [];
  const subjects = await storedSubjects(store);
  const own = subjects.filter((subject) => subject.analysis === analysis);
  const byName = new Map(own.flatMap(({ id, path }) => [id, path].map((name) => [name, id])));
  const keyOf = ({ id, annotator, fields }: Label): string => JSON.stringify([id, annotator, fields?.logHash]);
  const orphans = new Set(labels.sortedOut(subjects).apart.map(keyOf));
  return labels.sortedOut(own).apart.flatMap((label) => {
    const replacedBy = byName.get(label.id) ?? byName.get(resolve(label.id)) ?? null;
    return replacedBy || orphans.has(keyOf(label)) ? { label, replacedBy } : [];
  });
}

/** Counts the labels that are kept in the journal and left out of an analysis. */
export function lapsedNotes(lapsed: readonly Lapsed[]): string[] {
  const note = (some: Lapsed[], why: string): string[] => {
    const [{ label } = { label: null }] = some;
    const verb = some.length === 1 ? "is" : "are";
    return label
      ? [
          `${counted(some.length, "label")} ${verb} not applied, since ${why}; the first is ${label.annotator}'s on ${label.id}.`,
        ]
      : [];
  };
  return [
    ...note(
      lapsed.filter(({ replacedBy }) => replacedBy),
      "the log has changed",
    ),
    ...note(
      lapsed.filter(({ replacedBy }) => !replacedBy),
      "no stored case has the log",
    ),
  ];
}
