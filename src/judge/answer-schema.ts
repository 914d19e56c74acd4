import type { JsonObject } from "../io/json.ts";
import { fullObject } from "../io/schema.ts";
import { type ChoiceOf, DIMENSIONS, type Dimension, STAGES, type Stage } from "./judge.ts";

export interface ModelAnswer extends Record<Dimension, { quote: string | null; value: 0 | 1 | 2 }> {
  stage: Stage;
  choices: ChoiceOf<string>[];
  dismissal: string | null;
}

export const OPTIONAL_QUOTE = { anyOf: [{ type: "string" }, { type: "null" }] };
const NAMES = { type: "array", items: { type: "string" } };

// The quotation comes before the score, so that the evidence is written first. Scores are an enum because Anthropic
// does not enforce numeric bounds.
const SCORE = fullObject({ quote: OPTIONAL_QUOTE, value: { type: "integer", enum: [0, 1, 2] } });

export const ANSWER_SCHEMA: JsonObject = fullObject({
  stage: { type: "string", enum: STAGES },
  ...Object.fromEntries(DIMENSIONS.map((dimension) => [dimension, SCORE])),
  choices: {
    type: "array",
    items: fullObject({
      quote: { type: "string" },
      files: NAMES,
      symbols: NAMES,
      governed: { type: "boolean" },
      setsScope: { type: "boolean" },
    }),
  },
  dismissal: OPTIONAL_QUOTE,
});
