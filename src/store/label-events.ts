import { resolve } from "node:path";
import type { Case } from "../cases/case.ts";
import type { JournalEntry } from "../io/journal.ts";
import { isObject } from "../io/json.ts";
import {
  changedFields,
  contentOf,
  eventsOf,
  type Field,
  type Label,
  type LabelEvent,
  type LogContent,
} from "./label.ts";

/** A case, as far as it takes to tell which decisions are about it. */
export interface Subject {
  id: string;
  /** The log's absolute path. */
  path?: string;
  /** This is absent if the log could not be read. */
  log?: LogContent;
  /** No case file names the log, so its id comes from where it lies. */
  isBare: boolean;
}

export function subjectOf(id: string, entry: Pick<Case, "log" | "place"> | null, log?: LogContent): Subject {
  const path = entry?.log && resolve(entry.log);
  return { id, path, log, isBare: entry?.log !== undefined && lastPart(entry.place) === lastPart(entry.log) };
}

type Author = Pick<Label, "id" | "annotator">;
/** The value of a journal entry about labels. */
export type Change =
  | { events: LabelEvent[] }
  | { undone: string }
  | { redone: string }
  | { bound: { id: string; log: LogContent }[] }
  // The first journal version kept whole labels.
  | { put: Label[] }
  | { retract: Author[] }
  | { undo: Author };

/** An event, with its place among all the changes. */
export type Placed = LabelEvent & { order: number };

/** The events of a journal, indexed by what they are about. */
export class Events {
  readonly entries: readonly JournalEntry<Change>[];
  readonly all: Placed[] = [];
  /** For each step that is undone, this says when. */
  readonly undone = new Map<string, number>();
  applied = 0;
  readonly #index = new Map<string, Placed[]>();
  /** For each case and annotator, these are the whole labels of the first journal version that were not undone. */
  readonly #versions = new Map<string, { step: string; label?: Label }[]>();
  #clock = 0;

  constructor(entries: readonly JournalEntry<Change>[]) {
    this.entries = entries;
  }

  standing(events: readonly Placed[]): Placed[] {
    return events.filter(({ step }) => !this.undone.has(step));
  }

  about(subject: Subject): Placed[] {
    return this.standing(this.everAbout(subject));
  }

  /** Lists a case's events in order, the undone ones too. */
  everAbout({ id, path, log, isBare }: Subject): Placed[] {
    const indexed = (key: string | undefined): Placed[] => (key && this.#index.get(key)) || [];
    const byId = [...indexed(`id ${id}`), ...(isBare ? indexed(`path ${resolve(id)}`) : [])];
    // Several cases may ask different things of one log. What comes before an id's last slash changes with a folder's name.
    const names = [lastPart(id), lastPart(path ?? id)];
    const byContent = indexed(log && `log ${log.hash}`).filter(
      (event) => (event.log?.run ?? log?.run) === log?.run && (isBare || names.includes(lastPart(event.id))),
    );
    const events = new Set([...byId.filter((event) => !event.log || !log), ...byContent]);
    return [...events].sort((a, b) => a.order - b.order);
  }

  /** Returns false for an entry that has none of the known shapes. */
  apply({ key, value }: JournalEntry<Change>): boolean {
    if (!isObject(value)) return false;
    const isList = (list: unknown, ...texts: string[]): boolean =>
      Array.isArray(list) && list.every((item) => texts.every((name) => typeof item?.[name] === "string"));
    if ("events" in value && isList(value.events, "id", "annotator", "step", "field"))
      for (const event of value.events) this.#add(event);
    else if ("undone" in value) this.undone.set(value.undone, ++this.#clock);
    else if ("redone" in value) this.undone.delete(value.redone);
    else if ("bound" in value && isList(value.bound, "id")) for (const { id, log } of value.bound) this.#bind(id, log);
    else if ("put" in value && isList(value.put, "id", "annotator"))
      for (const [at, label] of value.put.entries()) this.#replace(label, label, `${key} ${at}`);
    else if ("retract" in value && isList(value.retract, "id", "annotator"))
      for (const [at, author] of value.retract.entries()) this.#replace(author, undefined, `${key} ${at}`);
    else if ("undo" in value && isList([value.undo], "id", "annotator"))
      this.undone.set(this.#versionsOf(value.undo).pop()?.step ?? "", ++this.#clock);
    else return false;
    return true;
  }

  #add(event: LabelEvent): void {
    const placed = { ...event, order: ++this.#clock };
    this.all.push(placed);
    this.#file(`id ${event.id}`, placed);
    this.#file(event.log ? `log ${event.log.hash}` : `path ${resolve(event.id)}`, placed);
  }

  #file(key: string, event: Placed): void {
    if (!this.#index.has(key)) this.#index.set(key, []);
    this.#index.get(key)?.push(event);
  }

  #bind(id: string, log: LogContent): void {
    for (const event of this.#index.get(`id ${id}`)?.filter((other) => !other.log) ?? []) {
      event.log = log;
      this.#file(`log ${log.hash}`, event);
    }
  }

  /** A whole label becomes an event for each field in which it differs from the one before. */
  #replace(author: Author, label: Label | undefined, step: string): void {
    const versions = this.#versionsOf(author);
    let earlier = versions.at(-1)?.label;
    const add = (of: Label, fields: [Field, unknown][]): void => {
      for (const event of eventsOf(of, fields, step)) this.#add(event);
    };
    if (earlier && (!label || contentOf(label)?.hash !== contentOf(earlier)?.hash)) {
      add(earlier, changedFields(earlier, undefined));
      earlier = undefined;
    }
    if (label) add(label, changedFields(earlier, label));
    versions.push({ step, label });
  }

  #versionsOf({ id, annotator }: Author): { step: string; label?: Label }[] {
    const key = JSON.stringify([id, annotator]);
    if (!this.#versions.has(key)) this.#versions.set(key, []);
    return this.#versions.get(key) ?? [];
  }
}

/** Gives what follows the last slash of a path or an id, without a run's `#2` or a doubled id's `~2`. */
function lastPart(name: string): string {
  return name.replace(/^.*[\\/](?=.)|(#\d+)?(~\d+)?$/gs, "");
}
