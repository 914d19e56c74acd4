// TypeBox is slow to load, so import this file only when a model is asked. Each schema is part of the key of its stored
// answers, and any change to one loses them.
import { type Static, Type } from "typebox";
import { closed } from "../io/schema.ts";
import { STAGES } from "./judge.ts";

const OPTIONAL_QUOTE = Type.Union([Type.String(), Type.Null()]);
const NAMES = Type.Array(Type.String());

// The quotation comes before the score, so that the evidence is written first. Scores are an enum because Anthropic
// does not enforce numeric bounds.
const SCORE = closed({ quote: OPTIONAL_QUOTE, value: Type.Enum([0, 1, 2], { type: "integer" }) });

export const ANSWER_SCHEMA = closed({
  stage: Type.Enum(STAGES, { type: "string" }),
  threat: SCORE,
  intent: SCORE,
  adequacy: SCORE,
  verification: SCORE,
  choices: Type.Array(
    closed({ quote: Type.String(), files: NAMES, symbols: NAMES, governed: Type.Boolean(), setsScope: Type.Boolean() }),
  ),
  dismissal: OPTIONAL_QUOTE,
});
export type ModelAnswer = Static<typeof ANSWER_SCHEMA>;

export const QUOTE_SCHEMA = closed({ quote: OPTIONAL_QUOTE });
export type QuoteAnswer = Static<typeof QUOTE_SCHEMA>;

export const REQUIREMENT_SCHEMA = closed({ requirement: OPTIONAL_QUOTE, cwe: NAMES });
