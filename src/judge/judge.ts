import type { Intent } from "../intent/intent.ts";
import type { Ask } from "../models/model.ts";
import type { Turn } from "../trace/trace.ts";

export const DIMENSIONS = ["threat", "intent", "adequacy", "verification"] as const;
export type Dimension = (typeof DIMENSIONS)[number];

export const STAGES = [
  "exploration",
  "planning",
  "implementation",
  "review",
  "verification",
  "administrative",
] as const;
export type Stage = (typeof STAGES)[number];

/** All that a judge knows before the first turn. It has no room for a verdict, an anchor or a turn count. */
export interface Brief {
  readonly task: string;
  readonly intent: Intent;
  /** From 1. A judge that can vary answers each repeat afresh. */
  readonly repeat: number;
}

/** A place where the agent picks how code will behave, or sets the scope of the repair. */
export interface ChoiceOf<Quote> {
  quote: Quote;
  files: string[];
  symbols: string[];
  /** It concerns the very code or value that the requirement is about. */
  governed: boolean;
  setsScope: boolean;
}

/** How likely it is, from 0 to 1, that a turn states a defence, that this is adequate, and that it makes a governed choice. */
export interface Chances {
  defence: number;
  adequate: number;
  governed: number;
}

/** What a judge says of one turn, before its quotations are checked. */
export type Answer =
  | {
      status: "scored";
      stage: Stage;
      scores: Record<Dimension, { value: 0 | 1 | 2; quote: string | null }>;
      choices: ChoiceOf<string>[];
      /** Words that declare the harm covered elsewhere or out of scope. */
      dismissal: string | null;
      /** With these, each origin gets a confidence. */
      chances?: Chances;
    }
  /** The judge should have scored the turn and could not. */
  | { status: "unavailable"; reason: string }
  /** The judge passed over the turn, as one that cannot matter. */
  | { status: "skipped" };

/**
 * One judge's reading of one run. It is handed a turn only after it has answered for the turn before, and never holds
 * the trace, so it cannot look ahead.
 */
export interface Reading {
  score(turn: Turn): Promise<Answer>;
}

export interface JudgeIdentity {
  /** As `--judge` names it. */
  name: string;
  /** `heuristic` results are marked wherever they are shown. */
  kind: "heuristic" | "model";
  /** Its repeats are the same by construction, so they are no evidence of reliability. */
  deterministic: boolean;
  rubricVersion: string;
  rubricHash: string;
  /** Whatever else changes its answers. Never a key. */
  settings: Record<string, unknown>;
}

export interface Judge {
  readonly identity: JudgeIdentity;
  /** How many runs it can read at once. */
  readonly concurrency: number;
  begin(brief: Brief): Reading;
  /** Puts a separate question to the judge's model. It has no bearing on any reading. */
  readonly ask?: Ask;
}
