import { randomUUID } from "node:crypto";
import type { Anchor } from "../cases/anchor.ts";
import type { Ruling } from "../confirm/review.ts";
import type { Provenance } from "../history/introduction.ts";
import type { Journal } from "../io/journal.ts";
import type { OriginType } from "../origin/rule.ts";

export const ANNOTATOR_KINDS = ["person", "model"] as const;
export type AnnotatorKind = (typeof ANNOTATOR_KINDS)[number];

/** A label is what one annotator says of one case. An absent field was not labelled; `null` means "there is none". */
export interface Label {
  /** This is the case's id. */
  id: string;
  annotator: string;
  kind: AnnotatorKind;
  /** This says whether a candidate is a silent failure. */
  ruling?: Ruling;
  anchor?: Anchor;
  provenance?: Provenance;
  introducingWrite?: { turn: number } | null;
  /** This is null if the origin is undetermined. */
  origin?: { type?: OriginType; turn?: number; quote?: string } | null;
  note?: string;
  /** The annotator saw neither sage's answer nor another's label. */
  blind?: boolean;
  /** This is the hash of the run that was labelled, if it is known. */
  inputHash?: string;
  /** An imported label's other fields are kept here for export. */
  fields?: Record<string, unknown>;
}

type Subject = Pick<Label, "id" | "annotator">;
type Change = { put: Label[] } | { retract: Subject[] } | { undo: Subject };
/** A version with no label is a retraction. */
type Version = Subject & { label?: Label };

const JOURNAL_KIND = "labels";
const labelsByJournal = new WeakMap<Journal, Labels>();

/** Gives the labels in a store's journal. */
export function labelsOf(journal: Journal): Labels {
  const labels = labelsByJournal.get(journal) ?? new Labels(journal);
  labelsByJournal.set(journal, labels);
  return labels;
}

/** The latest label for each case and annotator is the current one. Nothing is erased, so a change can be undone. */
export class Labels {
  readonly #journal: Journal;
  /** This holds the changes that were not undone, oldest first, under the case's id without its `~2` suffix. */
  readonly #versions = new Map<string, Version[]>();
  #applied = 0;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** Lists the current labels of every case. */
  all(): Label[] {
    this.#catchUp();
    return [...this.#versions.keys()].flatMap((id) => this.#standing(id));
  }

  /** Lists the current labels of one case, oldest first. */
  forCase(id: string): Label[] {
    return this.forSharedId(id).filter((label) => label.id === id);
  }

  /** Lists the current labels of all the cases that were given one id, which results show as `ID`, `ID~2` and so on. */
  forSharedId(id: string): Label[] {
    this.#catchUp();
    return this.#standing(id);
  }

  get(id: string, annotator: string): Label | undefined {
    return this.forCase(id).find((label) => label.annotator === annotator);
  }

  /** Replaces the annotators' earlier labels. It makes one journal entry, so a crash saves all of them or none. */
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

  /** Undoes an annotator's last change to a case, even a retraction. Returns false if there is none. */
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
