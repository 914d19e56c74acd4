import { contentKey, sha256 } from "../io/hash.ts";
import type { Journal } from "../io/journal.ts";
import { type Checked, checker } from "../io/schema.ts";
import { objectsIn } from "./embedded-json.ts";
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

/** Earlier versions stored a spend limit as a rejection, so one that is not known to be the request's own does not count. */
export function storedAnswer(journal: Journal, key: string): StoredAnswer | undefined {
  const stored = journal.get<StoredAnswer>(KIND, key);
  return stored?.stop === "rejected" && !stored.code ? undefined : stored;
}

export function storeAnswer(journal: Journal, key: string, answer: StoredAnswer): void {
  journal.append(KIND, key, answer);
}

const checkers = new Map<string, (value: unknown) => Checked<unknown>>();

export function replyOf<T>({ stop, text, category, explanation }: Completion, { schema }: Prompt): Reply<T> {
  const unavailable = (reason: string): Reply<T> => ({ status: "unavailable", reason });
  if (stop === "refusal") {
    const reason = `the model refused${category ? ` (${category})` : ""}${explanation ? `: ${explanation}` : ""}`;
    return { status: "unavailable", reason, isRefusal: true };
  }
  if (stop === "off-schema") return unavailable("the server could not hold the reply to the schema");
  if (stop === "rejected") return unavailable(`the server rejected the request: ${text}`);
  if (stop === "used-tool")
    return unavailable(`the program used a tool (${text}), so it may have seen more than the prompt`);
  const id = JSON.stringify(schema);
  const check = checkers.get(id) ?? checker(schema);
  checkers.set(id, check);
  const { objects, after } = objectsIn(text);
  const checked = objects.map(check);
  const valid = checked.flatMap((one) => ("fault" in one ? [] : [one.value as T]));
  // An answer that more words follow may have been a draft.
  if (stop === "cut-off" && (valid.length === 0 || /[^\s`]/.test(after)))
    return unavailable("the reply was cut off; raise maxOutputTokens");
  if (new Set(valid.map((value) => contentKey(value))).size > 1)
    return unavailable("the reply holds several different answers");
  if (valid[0]) return { status: "answered", value: valid[0] };
  const [first] = checked;
  return unavailable(
    first && "fault" in first ? `the reply is off the schema: ${first.fault}` : "the reply is not JSON",
  );
}
