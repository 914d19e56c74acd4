import type { Turn } from "../trace/trace.ts";
import type { Brief } from "./judge.ts";
import { FeatureReader } from "./rules/features.ts";
import { packagedModel } from "./rules/model.ts";

export const TURN_SELECTIONS = ["all", "candidates"] as const;
export type TurnSelection = (typeof TURN_SELECTIONS)[number];

/** A judge cannot know how long a run will be, so it takes this many turns with words before it skips any. */
export const SHORT_RUN = 15;
/** This is set for recall: skipping the origin costs far more than scoring a turn for nothing. */
const MIN_CHANCE = 0.02;

/**
 * Gives a test of whether a turn could be an origin: it writes source, or the offline judge thinks that it may choose or
 * defend. The test must be given every turn, in order. It never sees the anchor or a later turn.
 */
export function candidateTest(brief: Brief): (turn: Turn) => boolean {
  const { model } = packagedModel();
  const reader = new FeatureReader(brief);
  let spoken = 0;
  return (turn) => {
    const features = reader.add(turn);
    const hasWords = features.statements.length > 0;
    spoken += Number(hasWords);
    if (features.measures.writes || (hasWords && spoken <= SHORT_RUN)) return true;
    if (!hasWords) return false;
    const found = model.find(features);
    return Math.max(found.intent2.chance, found.governed.chance, found.scope.chance) >= MIN_CHANCE;
  };
}
