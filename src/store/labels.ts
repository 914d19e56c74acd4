import { randomUUID } from "node:crypto";
import type { Anchor } from "../cases/anchor.ts";
import type { Case } from "../cases/case.ts";
import type { Review } from "../confirm/review.ts";
import { groupBy } from "../io/group-by.ts";
import type { Journal } from "../io/journal.ts";
import {
  changedFields,
  eventsOf,
  type Label,
  type LabelEvent,
  type LogContent,
  labelFrom,
  standingEvents,
} from "./label.ts";
import { type Change, Events, type Placed, type Subject } from "./label-events.ts";

const JOURNAL_KIND = "labels";
const labelsByJournal = new WeakMap<Journal, Labels>();

/** Gives the labels in a store's journal. */
export function labelsOf(journal: Journal): Labels {
  const labels = labelsByJournal.get(journal) ?? new Labels(journal);
  labelsByJournal.set(journal, labels);
  return labels;
}

/** Derives labels, and the decisions in force, from the journal's events. Every call sees the journal as it is now. */
export class Labels {
  readonly #journal: Journal;
  readonly #sources = new WeakMap<Label, readonly Placed[]>();
  #known = new Events([]);

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** Lists each annotator's label on a case, under the id that the case has now. */
  on(subject: Subject): Label[] {
    return this.#labels(this.#events.about(subject), subject.id);
  }

  /** Gives the ruling and the anchor that are in force for a case: the latest of each, by any person. */
  reviewOf(subject: Subject, entry: Pick<Case, "anchor"> | null): Review | null {
    // Blind labels are kept out, since sage is measured against them.
    const decisions = this.on(subject)
      .filter(({ kind, blind }) => kind === "person" && !blind)
      .flatMap((label) => standingEvents(this.#sources.get(label) ?? []))
      .sort((a, b) => a.order - b.order);
    const ruled = decisions.findLast(({ field }) => field === "ruling");
    const anchors = decisions.filter(({ field }) => field === "anchor");
    // Ruling on a proposal keeps a copy of it, which must displace neither a correction nor the case's own anchor.
    const isGiven = entry?.anchor && !entry.anchor.proposed;
    const anchored =
      anchors.findLast(({ value }) => (value as Anchor).basis === "person") ?? (isGiven ? undefined : anchors.at(-1));
    const { annotator } = ruled ?? anchored ?? {};
    if (annotator === undefined) return null;
    return { annotator, ruling: ruled?.value ?? null, anchor: anchored?.value ?? null } as Review;
  }

  /** Lists every label once: under the first of these cases that it is about, or else apart, under the id that it was given. */
  sortedOut(subjects: readonly Subject[]): { applied: Label[]; apart: Label[] } {
    const events = this.#events;
    const left = new Set(events.standing(events.all));
    const applied = subjects.flatMap((subject) => {
      const own = [...groupBy(events.about(subject), ({ annotator }) => annotator).values()];
      return this.#labels(
        own.filter((each) => each.filter((event) => left.delete(event)).length > 0).flat(),
        subject.id,
      );
    });
    const rest = groupBy(left, ({ id, log }) => JSON.stringify([id, log?.hash, log?.run]));
    return { applied, apart: [...rest.values()].flatMap((each) => this.#labels(each)) };
  }

  /** Lists the labels under the ids that they were given. */
  all(): Label[] {
    return this.sortedOut([]).apart;
  }

  forCase(id: string): Label[] {
    return this.on({ id, isBare: false });
  }

  /** Sets the fields that each label has. It makes one journal entry, so a crash saves all of them or none. */
  put(labels: readonly Label[]): void {
    this.record(labels.flatMap((label) => eventsOf(label, changedFields(undefined, label), randomUUID())));
  }

  record(events: LabelEvent[]): void {
    if (events.length > 0) this.#append({ events });
  }

  /** Clears every field of some labels that this object gave. */
  retract(labels: readonly Label[]): void {
    const clearing = (label: Label, step: string): LabelEvent[] =>
      (this.#sources.get(label) ?? []).map(({ value: _, order: __, ...event }) => ({ ...event, step }));
    this.record(labels.flatMap((label) => clearing(label, randomUUID())));
  }

  /** Gives the step that an annotator's undo on a case would take back, and the one that a redo would bring back. */
  steps(subject: Subject, annotator: string): { undo?: string; redo?: string } {
    const { undone } = this.#events;
    const own = this.#events.everAbout(subject).filter((event) => event.annotator === annotator);
    const when = ({ step }: Placed): number => undone.get(step) ?? 0;
    // As in an editor, a new change ends the chance to redo.
    const redoable = own.filter((event) => when(event) > (own.at(-1)?.order ?? 0)).sort((a, b) => when(a) - when(b));
    return { undo: own.findLast(({ step }) => !undone.has(step))?.step, redo: redoable.at(-1)?.step };
  }

  undo(step: string): void {
    this.#append({ undone: step });
  }

  redo(step: string): void {
    this.#append({ redone: step });
  }

  get isEmpty(): boolean {
    return this.#events.all.length === 0;
  }

  /** Whether some label knows its case only by an id, as one that was imported before the case was analysed. */
  get hasUnbound(): boolean {
    return this.#events.all.some(({ log }) => !log);
  }

  /** Ties such labels to the log that their case has now, so that they never pass to another. The first case that fits wins. */
  bind(subjects: readonly Subject[]): void {
    const bound = new Map<string, LogContent>();
    for (const subject of subjects)
      for (const { id, log } of this.#events.everAbout(subject))
        if (!log && subject.log && !bound.has(id)) bound.set(id, subject.log);
    if (bound.size > 0) this.#append({ bound: [...bound].map(([id, log]) => ({ id, log })) });
  }

  #labels(events: readonly Placed[], id?: string): Label[] {
    return [...groupBy(events, ({ annotator }) => annotator).values()].flatMap((own) => {
      const label = labelFrom(own, id);
      if (label) this.#sources.set(label, own);
      return label ?? [];
    });
  }

  #append(change: Change): void {
    this.#journal.append(JOURNAL_KIND, randomUUID(), change);
  }

  get #events(): Events {
    const entries = this.#journal.entries<Change>(JOURNAL_KIND);
    // A journal that was mended or replaced is read again into another list.
    if (entries !== this.#known.entries) this.#known = new Events(entries);
    for (const entry of entries.slice(this.#known.applied)) {
      this.#known.applied += 1;
      if (!this.#known.apply(entry)) this.#journal.damaged(entry.line);
    }
    return this.#known;
  }
}
