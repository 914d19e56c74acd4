/** One self-contained question, to be answered in JSON. */
export interface Question {
  /** What it is for, such as `anchor`. It names the schema, and is kept with the answer. */
  purpose: string;
  system: string;
  user: string;
  /** A JSON Schema with closed objects whose fields are all required. */
  schema: object;
}

export type Reply<T> = { status: "answered"; value: T } | { status: "unavailable"; reason: string; isRefusal?: true };

/**
 * Asks a model. The answer is checked against the schema, and is never bought twice. A stored answer that fails
 * `isSound` counts as an error, which `retryErrors` asks for again.
 */
export type Ask = <T>(question: Question, isSound?: (value: T) => boolean) => Promise<Reply<T>>;

/** A question laid out for a prefix cache: what never changes comes first. */
export interface Prompt extends Omit<Question, "user"> {
  /** Later prompts for the same run begin with these same blocks. */
  blocks: readonly string[];
  /** The indexes of up to three blocks after which the cache is read or written. */
  marks: readonly number[];
  /** The end of the message, which is never cached. */
  tail: string;
  /** The repeat's number, from 1. It is not sent, and only gives each repeat a key of its own. */
  repeat: number;
}

export interface Usage {
  /** Tokens that were neither read from the cache nor written to it. */
  input: number;
  cacheWrite: number;
  cacheRead: number;
  output: number;
}

/** What a model gave for one request. It is kept in the journal as it is. */
export interface Completion {
  /** `rejected`: the server would not take this request, though it takes others. */
  stop: "complete" | "refusal" | "cut-off" | "off-schema" | "rejected" | "used-tool";
  text: string;
  /** A refusal's category and explanation, where the server gives them. */
  category?: string;
  explanation?: string;
  /** The status or code that shows a rejection to be this request's own. Without one, a rejection is no answer. */
  code?: string;
  /** The model that answered, by the server's account. */
  model: string | null;
  usage: Usage;
}

export const NO_USAGE: Usage = { input: 0, cacheWrite: 0, cacheRead: 0, output: 0 };

export function rejection(text: string): Completion {
  return { stop: "rejected", text, model: null, usage: NO_USAGE };
}

export function userText({ blocks, tail }: Prompt): string {
  return blocks.join("") + tail;
}

/** For a server with no structured output, the schema follows the rubric. */
export function systemText({ system, schema }: Prompt, schemaInPrompt = false): string {
  if (!schemaInPrompt) return system;
  return `${system}\n\nAnswer with one JSON object that fits this JSON Schema, and nothing else.\n${JSON.stringify(schema)}`;
}

/** Decides how much of a run fits in a window. Changing it would change the prompts of long runs, and so their keys. */
export const BYTES_PER_TOKEN = 3;
