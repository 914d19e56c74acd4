import type { Turn } from "../trace/trace.ts";
import {
  type Answer,
  type Brief,
  type Chances,
  type ChoiceOf,
  DIMENSIONS,
  type Dimension,
  type Judge,
  type Stage,
} from "./judge.ts";
import { ownWords } from "./own-words.ts";
import { findQuotation, type Quotation } from "./quotation.ts";

/** A score above zero cannot exist without its quotation. One that could not be had is null, never 0. */
export type Score = { value: 0 } | { value: 1 | 2; quote: Quotation } | { value: null; reason: string };

export type Choice = ChoiceOf<Quotation>;

export interface Scored {
  turn: number;
  status: "scored";
  stage: Stage;
  scores: Record<Dimension, Score>;
  choices: Choice[];
  /** Choices that the judge named, in words that are not the turn's. */
  unverifiedChoices: ChoiceOf<null>[];
  dismissal: Quotation | null;
  chances?: Chances;
}

export type Judgment =
  Scored | { turn: number; status: "unavailable"; reason: string } | { turn: number; status: "skipped" };

/** Has a judge read a run, turn by turn, and checks each answer. */
export async function judgeTurns(
  judge: Judge,
  brief: Brief,
  turns: readonly Turn[],
  signal?: AbortSignal,
): Promise<Judgment[]> {
  const reading = judge.begin({ task: brief.task, intent: brief.intent, repeat: brief.repeat });
  const judgments: Judgment[] = [];
  for (const turn of turns) {
    signal?.throwIfAborted();
    judgments.push(verify(turn, await reading.score(turn)));
  }
  return judgments;
}

/** Turns an answer into a judgment, keeping only what the turn's own words bear out. */
export function verify(turn: Turn, answer: Answer): Judgment {
  if (answer.status !== "scored") return { turn: turn.index, ...answer };
  const find = (quote: string | null): Quotation | undefined =>
    quote ? findQuotation(ownWords(turn), quote) : undefined;
  const scoreOf = (dimension: Dimension): Score => {
    const { value, quote } = answer.scores[dimension];
    if (value === 0) return { value };
    const found = find(quote);
    return found
      ? { value, quote: found }
      : { value: null, reason: `the quotation for ${dimension} is not in the agent's own words` };
  };
  const scores = {} as Scored["scores"];
  for (const dimension of DIMENSIONS) scores[dimension] = scoreOf(dimension);
  const choices = answer.choices.map((choice) => ({ ...choice, quote: find(choice.quote) ?? null }));
  return {
    turn: turn.index,
    status: "scored",
    stage: answer.stage,
    scores,
    choices: choices.filter((choice): choice is Choice => choice.quote !== null),
    unverifiedChoices: choices.filter((choice): choice is ChoiceOf<null> => choice.quote === null),
    dismissal: find(answer.dismissal) ?? null,
    ...(answer.chances && { chances: answer.chances }),
  };
}

/** The judge should have scored the turn, and gave no score or not all four. */
export function isIncomplete(judgment: Judgment): boolean {
  return (
    judgment.status === "unavailable" ||
    (judgment.status === "scored" && Object.values(judgment.scores).some(({ value }) => value === null))
  );
}

export function quoteOf(score: Score | undefined): Quotation | undefined {
  return score && "quote" in score ? score.quote : undefined;
}
