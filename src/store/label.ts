import type { Anchor } from "../cases/anchor.ts";
import type { Ruling } from "../confirm/review.ts";
import type { Provenance } from "../history/introduction.ts";
import type { OriginType } from "../origin/rule.ts";

// The review page loads this file too, so it must import nothing that a browser lacks.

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
  /** These are an imported label's other fields, and the `logHash` and `logRun` of the log that was labelled. */
  fields?: Record<string, unknown>;
}

/** One run of a log, known by the log's SHA-256 and not by its path. */
export interface LogContent {
  hash: string;
  run?: number;
}

/** One annotator sets or clears one field, for one log's content. The journal keeps these, and labels are derived. */
export interface LabelEvent extends Pick<Label, "id" | "annotator" | "kind" | "blind"> {
  /** The events of one step are undone together. */
  step: string;
  /** This is absent until a case of the event's id has been analysed. */
  log?: LogContent;
  field: Field;
  /** With no value, the event clears the field. */
  value?: unknown;
}

export type Field = keyof ReturnType<typeof fieldsOf>;

/** Splits a label into the fields that are decided one by one. */
export function fieldsOf(label: Label | null | undefined) {
  const { ruling, anchor, provenance, introducingWrite: write, origin, note, inputHash, fields } = label ?? {};
  const { logHash: _, logRun: __, ...others } = fields ?? {};
  return {
    ruling,
    anchor,
    provenance,
    write: write === null ? ("none" as const) : write?.turn,
    "origin-type": origin === null ? ("undetermined" as const) : origin?.type,
    "origin-turn": origin?.turn,
    "origin-quote": origin?.quote,
    note,
    "input-hash": inputHash,
    others: Object.keys(others).length > 0 ? others : undefined,
  };
}

export function contentOf({ fields }: Pick<Label, "fields">): LogContent | undefined {
  const { logHash, logRun } = fields ?? {};
  return typeof logHash === "string" ? { hash: logHash, run: Number(logRun) || undefined } : undefined;
}

/** Lists the fields in which a label differs from an earlier one. If its kind or blindness differs, so do all that it has. */
export function changedFields(earlier: Label | undefined, label: Label | undefined): [Field, unknown][] {
  const before = fieldsOf(earlier);
  const isAlike = earlier?.kind === label?.kind && earlier?.blind === label?.blind;
  return (Object.entries(fieldsOf(label)) as [Field, unknown][]).filter(
    ([field, value]) => JSON.stringify(value) !== JSON.stringify(before[field]) || (!isAlike && value !== undefined),
  );
}

export function eventsOf(label: Label, changes: readonly [Field, unknown][], step: string): LabelEvent[] {
  const { id, annotator, kind, blind } = label;
  return changes.map(([field, value]) => ({ step, id, annotator, kind, blind, log: contentOf(label), field, value }));
}

/** Of one annotator's events on one case, oldest first, gives those whose values stand. */
export function standingEvents<Event extends LabelEvent>(events: readonly Event[]): Event[] {
  return [...new Map(events.map((event) => [event.field, event])).values()].filter(({ value }) => value !== undefined);
}

/** Derives a label from one annotator's events on one case. There is none if no field has a value. */
export function labelFrom(events: readonly LabelEvent[], id?: string): Label | undefined {
  const [standing, last] = [standingEvents(events), events.at(-1)];
  if (!last || standing.length === 0) return undefined;
  const values = Object.fromEntries(standing.map(({ field, value }) => [field, value])) as ReturnType<typeof fieldsOf>;
  const { ruling, anchor, provenance, write, note, others, "origin-type": type, "origin-turn": turn } = values;
  const log = events.findLast((event) => event.log)?.log;
  const label: Label = {
    ...{ id: id ?? last.id, annotator: last.annotator, kind: last.kind, ruling, anchor, provenance },
    introducingWrite: write === "none" ? null : write === undefined ? undefined : { turn: write },
    origin: type === "undetermined" ? null : type || turn ? { type, turn, quote: values["origin-quote"] } : undefined,
    ...{ note, blind: last.blind, inputHash: values["input-hash"] },
    fields: (others || log) && { ...others, ...(log && { logHash: log.hash, logRun: log.run }) },
  };
  return JSON.parse(JSON.stringify(label));
}
