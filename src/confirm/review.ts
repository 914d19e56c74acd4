import type { Anchor } from "../cases/anchor.ts";

export const RULINGS = ["true-positive", "partial", "false-positive"] as const;
export type Ruling = (typeof RULINGS)[number];

/** The reviewers' decisions that are in force for one case. */
export interface Review {
  annotator: string;
  ruling: Ruling | null;
  /** A corrected anchor, whose basis is `person`, or the proposed one that was ruled on. */
  anchor: Anchor | null;
}
