/** One self-contained question, to be answered in JSON. */
export interface Question {
  /** What it is for, such as `anchor`. It names the schema, and is kept with the answer. */
  purpose: string;
  system: string;
  user: string;
  /** A JSON Schema with closed objects whose fields are all required. */
  schema: object;
}

export type Reply<T> = { status: "answered"; value: T } | { status: "unavailable"; reason: string };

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
  stop: "complete" | "refusal" | "cut-off" | "off-schema" | "rejected";
  text: string;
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

/**
 * An estimate that needs no tokenizer and no network. It errs high for English and code, and counting UTF-8
 * bytes keeps it near for other scripts.
 */
export const BYTES_PER_TOKEN = 3;
