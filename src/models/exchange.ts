import type { Journal } from "../io/journal.ts";
import { asObject, asString, isObject } from "../io/json.ts";
import { type StoredAnswer, storeAnswer, storedAnswer } from "./answers.ts";
import { NO_USAGE, userText } from "./model.ts";
import type { KeyedPrompt } from "./vendor.ts";

/** A line of `sage exchange export`. It holds what a model would be sent, and nothing else about the case. */
export interface ExportedRequest {
  id: string;
  purpose: string;
  system: string;
  user: string;
  schema: object;
}

export function exportedRequest({ key, prompt }: KeyedPrompt): ExportedRequest {
  return { id: key, purpose: prompt.purpose, system: prompt.system, user: userText(prompt), schema: prompt.schema };
}

/** Stores a line of an answers file. It is checked against its schema and its turn when it is used, as any reply is. */
export function importAnswer(journal: Journal, line: unknown): "new" | "replaced" | "known" | { fault: string } {
  const { id, answer, refusal, model } = asObject(line);
  if (typeof id !== "string" || !/^[0-9a-f]{64}$/.test(id))
    return { fault: 'it needs the "id" of an exported request, unchanged' };
  const text = isObject(answer) ? JSON.stringify(answer) : (asString(answer) ?? asString(refusal));
  if (text === undefined) return { fault: 'it needs an "answer" (the JSON, or the reply as text) or a "refusal"' };
  const stop = isObject(answer) || typeof answer === "string" ? "complete" : "refusal";
  const earlier = storedAnswer(journal, id);
  if (earlier?.text === text && earlier.stop === stop) return "known";
  const stored: StoredAnswer = { stop, text, model: asString(model) ?? null, usage: NO_USAGE, via: "exchange" };
  storeAnswer(journal, id, stored);
  return earlier ? "replaced" : "new";
}
