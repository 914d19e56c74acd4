import type { Ruling } from "../confirm/review.ts";
import type { Provenance } from "../history/introduction.ts";
import type { Dimension } from "../judge/judge.ts";
import type { OriginType } from "../origin/rule.ts";
import type { Unit } from "../stats/tally.ts";
import type { Label } from "../store/label.ts";
import type { CaseFacts, Standing } from "./facts.ts";

/** An opinion is what one rater says of one case. A field is absent if the rater was not asked about it. */
export interface Opinion {
  /** This is null if the origin is undetermined. */
  origin?: { type?: OriginType; turn?: number } | null;
  provenance?: Provenance;
  /** This is the turn of the introducing write. */
  write?: number | "none";
  ruling?: Ruling;
}

export interface Item {
  id: string;
  task: string;
  /** There is one opinion for each rater. */
  opinions: Opinion[];
}

/** A pairing says which raters are compared, and on which cases. */
export interface Pairing {
  /** The first two show only that a judge is consistent. They are never pooled with the last two. */
  comparison: "repeats" | "judges" | "labels" | "annotators";
  title: string;
  raters: string[];
  /** These analyses are among the raters. */
  analyses: string[];
  /** Candidates are compared separately from confirmed cases. This is null when two annotators are compared. */
  standing: Standing | null;
  /** This is false for a deterministic judge's repeats, which always agree. */
  isEvidence: boolean;
  notes: string[];
}

export interface Comparison extends Pairing {
  items: Item[];
  /** These are the raters' scores for each turn. Only judges give scores. */
  scores?: Record<Dimension, Unit<number>[]>;
}

export function originOf({ originType, originTurn }: Pick<CaseFacts, "originType" | "originTurn">): Opinion {
  const isLocalized = originType !== null && originType !== "undetermined" && originTurn !== null;
  return { origin: isLocalized ? { type: originType, turn: originTurn } : null };
}

export function opinionOfSage(fact: CaseFacts): Opinion {
  const { provenance, writeTurn } = fact;
  return { ...originOf(fact), ...(provenance && { provenance, write: writeTurn ?? "none" }) };
}

export function opinionOfLabel({ origin, provenance, introducingWrite, ruling }: Label): Opinion {
  // An inherited flaw has no introducing write, whether or not the annotator said so.
  const hasNoWrite = introducingWrite === null || provenance === "inherited";
  return {
    origin: origin && { type: origin.type, turn: origin.turn },
    provenance,
    write: introducingWrite?.turn ?? (hasNoWrite ? "none" : undefined),
    ruling,
  };
}
