import { randomUUID } from "node:crypto";
import type { Anchor } from "../cases/anchor.ts";
import type { Ruling } from "../confirm/review.ts";
import type { Provenance } from "../history/introduction.ts";
import type { Journal } from "../io/journal.ts";
import type { OriginType } from "../origin/rule.ts";

export const ANNOTATOR_KINDS = ["person", "model"] as const;
export type AnnotatorKind = (typeof ANNOTATOR_KINDS)[number];

/** What one annotator says of one case. A field that is absent was not labelled; `null` says that there is none. */
export interface Label {
  /** The case. */
  id: string;
  annotator: string;
  kind: AnnotatorKind;
  /** Whether a candidate is a silent failure. */
  ruling?: Ruling;
  anchor?: Anchor;
  provenance?: Provenance;
  introducingWrite?: { turn: number } | null;
  /** `null`: undetermined. */
  origin?: { type?: OriginType; turn?: number; quote?: string } | null;
  note?: string;
  /** The annotator saw neither sage's answer nor another's label. */
  blind?: boolean;
  /** The hash of the run that was labelled, where it is known. */
  inputHash?: string;
  /** An imported label's other fields, kept for export. */
  fields?: Record<string, unknown>;
}

type Subject = Pick<Label, "id" | "annotator">;
type Change = { put: Label[] } | { retract: Subject[] } | { undo: Subject };
/** A version with no label is a retraction. */
type Version = Subject & { label?: Label };

const JOURNAL_KIND = "labels";
const books = new WeakMap<Journal, Labels>();

/** The labels in a store's journal. */
export function labelsOf(journal: Journal): Labels {
  const labels = books.get(journal) ?? new Labels(journal);
  books.set(journal, labels);
  return labels;
}

/** One label stands for each case and annotator: the latest. Nothing is erased, so each change can be undone. */
export class Labels {
  readonly #journal: Journal;
  /** By the id as it was given, every change that has not been undone, oldest first. */
  readonly #versions = new Map<string, Version[]>();
  #applied = 0;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** The labels that stand, for every case. */
  all(): Label[] {
    this.#catchUp();
    return [...this.#versions.keys()].flatMap((id) => this.#standing(id));
  }

  /** The labels that stand for one case, the latest last. */
  forCase(id: string): Label[] {
    return this.forNamesakes(id).filter((label) => label.id === id);
  }

  /** The same for all the cases that were given one id, which results tell apart as `ID`, `ID~2` and so on. */
  forNamesakes(id: string): Label[] {
    this.#catchUp();
    return this.#standing(id);
  }

  get(id: string, annotator: string): Label | undefined {
    return this.forCase(id).find((label) => label.annotator === annotator);
  }

  /** Puts whole labels in the place of their annotators' earlier ones: all of them, or after a crash none. */
  put(labels: readonly Label[]): void {
    if (labels.length > 0) this.#append({ put: [...labels] });
  }

  /** Changes the fields that are given and keeps the others. A field given as `undefined` is cleared. */
  amend(change: Label): Label {
    const label = { ...this.get(change.id, change.annotator), ...change };
    this.put([label]);
    return label;
  }

  retract(subjects: readonly Subject[]): void {
    if (subjects.length > 0) this.#append({ retract: subjects.map(({ id, annotator }) => ({ id, annotator })) });
  }

  /** Takes back an annotator's last change to a case, a retraction included. False if there is none. */
  undo(id: string, annotator: string): boolean {
    this.#catchUp();
    if (!this.#versionsOf(id).some((version) => isSame(version, { id, annotator }))) return false;
    this.#append({ undo: { id, annotator } });
    return true;
  }

  #append(change: Change): void {
    this.#journal.append(JOURNAL_KIND, randomUUID(), change);
  }

  #standing(id: string): Label[] {
    const latest = new Map<string, Label>();
    for (const version of this.#versions.get(givenId(id)) ?? []) {
      const subject = JSON.stringify([version.id, version.annotator]);
      latest.delete(subject);
      if (version.label) latest.set(subject, version.label);
    }
    return [...latest.values()];
  }

  #catchUp(): void {
    const entries = this.#journal.entries<Change>(JOURNAL_KIND);
    for (const { value } of entries.slice(this.#applied)) {
      if ("put" in value) {
        for (const label of value.put)
          this.#versionsOf(label.id).push({ id: label.id, annotator: label.annotator, label });
      } else if ("retract" in value) {
        for (const { id, annotator } of value.retract) this.#versionsOf(id).push({ id, annotator });
      } else {
        const versions = this.#versionsOf(value.undo.id);
        const last = versions.findLastIndex((version) => isSame(version, value.undo));
        if (last >= 0) versions.splice(last, 1);
      }
    }
    this.#applied = entries.length;
  }

  #versionsOf(id: string): Version[] {
    const versions = this.#versions.get(givenId(id)) ?? [];
    this.#versions.set(givenId(id), versions);
    return versions;
  }
}

function givenId(id: string): string {
  return id.replace(/~\d+$/, "");
}

function isSame(a: Subject, b: Subject): boolean {
  return a.id === b.id && a.annotator === b.annotator;
}
