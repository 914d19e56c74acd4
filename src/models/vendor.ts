import { SageError } from "../io/errors.ts";
import type { Completion, Prompt } from "./model.ts";

export interface KeyedPrompt {
  /** A SHA-256 in hex, which both vendors take as a `custom_id`. */
  key: string;
  prompt: Prompt;
}

/** One vendor's wire format. Its methods throw the SDK's own errors, and never retry. */
export interface Vendor {
  complete(prompt: Prompt): Promise<Completion>;
  /** Gives the batch's id. `label` is unique to this submission. */
  submit(requests: readonly KeyedPrompt[], label: string): Promise<string>;
  /** The recent batches that may be the one submitted with this label and number of requests. Times are in ms. */
  find(label: string, size: number): Promise<{ id: string; createdAt: number }[]>;
  /** Gives a batch's answers, or undefined while it runs. Requests that expired or met a temporary error have no entry. */
  collect(id: string): Promise<Map<string, Completion> | undefined>;
}

/** A batch was turned down because the account may not have so many tokens waiting. */
export class QueueFull extends SageError {}

/** Reads the reply to a streamed request. Some gateways give plain JSON instead, and label it either way. */
export async function wholeReply<Whole, Event>(
  response: Response,
  events: (stream: Response, controller: AbortController) => AsyncIterable<Event>,
  join: (events: Event[]) => Whole,
): Promise<Whole> {
  const text = await response.text();
  if (/^\s*[{<]/.test(text)) return JSON.parse(text);
  const all: Event[] = [];
  for await (const event of events(new Response(`${text}\n\n`), new AbortController())) all.push(event);
  return join(all);
}

/** The SDKs leave retries to sage. Node's `fetch` waits no longer than this for a reply to begin. */
export const ONE_TRY = { maxRetries: 0, timeout: 5 * 60_000 };
