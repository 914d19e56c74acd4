import { contentKey, sha256 } from "../io/hash.ts";
import type { Journal } from "../io/journal.ts";
import { type Checked, checker } from "../io/schema.ts";
import { type Completion, type Prompt, type Reply, userText } from "./model.ts";
import type { ModelSettings } from "./settings.ts";

const KIND = "model-answer";

export interface StoredAnswer extends Completion {
  via: "direct" | "batch" | "exchange";
  /** An imported answer does not say what it was for. */
  purpose?: string;
}

/** Covers all that the model reads, and nothing about how it is delivered, so every route shares its answers. */
export function requestKey(prompt: Prompt, { model, effort }: ModelSettings): string {
  const { system, schema, repeat } = prompt;
  return contentKey({ model, effort, system, schema, repeat, user: sha256(userText(prompt)) });
}

export function storedAnswer(journal: Journal, key: string): StoredAnswer | undefined {
  return journal.get<StoredAnswer>(KIND, key);
}

export function storeAnswer(journal: Journal, key: string, answer: StoredAnswer): void {
  journal.append(KIND, key, answer);
}

const checkers = new Map<string, (value: unknown) => Checked<unknown>>();

export function replyOf<T>({ stop, text }: Completion, { schema }: Prompt): Reply<T> {
  const unavailable = (reason: string): Reply<T> => ({ status: "unavailable", reason });
  if (stop === "refusal") return unavailable("the model refused");
  if (stop === "cut-off") return unavailable("the reply was cut off");
  if (stop === "off-schema") return unavailable("the server could not hold the reply to the schema");
  if (stop === "rejected") return unavailable(`the server rejected the request: ${text}`);
  let value: unknown;
  try {
    // A model that is not held to a schema, as in the file exchange, often fences its JSON.
    value = JSON.parse(text.trim().replace(/^```(?:json)?\n([\s\S]*)```$/, "$1"));
  } catch {
    return unavailable("the reply is not JSON");
  }
  const id = JSON.stringify(schema);
  const check = checkers.get(id) ?? checker(schema);
  checkers.set(id, check);
  const checked = check(value);
  return "fault" in checked
    ? unavailable(`the reply is off the schema: ${checked.fault}`)
    : { status: "answered", value: checked.value as T };
}
