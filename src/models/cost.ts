import type { Price } from "./config.ts";
import { type Completion, NO_USAGE, type Prompt, type Usage } from "./model.ts";
import type { ModelSettings } from "./settings.ts";

export const BATCH_DISCOUNT = 0.5;
/** A guess at an answer with some thinking before it. Only estimates use it. */
const TYPICAL_OUTPUT_TOKENS = 1000;
/** Recent Claude models take about 2.5 characters for a token, and others more, so this errs high. */
const BYTES_PER_PAID_TOKEN = 2.3;

/** What one command asked of a model. */
export interface Spending {
  /** Requests that were sent and answered. */
  calls: number;
  /** Answers that were already in the store. */
  reused: number;
  /** Requests that still have no answer. */
  pending: number;
  usage: Usage;
  /** The cost in US dollars, or null when the model has no known price. */
  cost: number | null;
  priceSource: string;
  /** Whether `maxCost` kept a request from being sent. */
  capped: boolean;
  /** Calls for which the server reported no usage. Each is counted at the most that it could have cost. */
  unmetered: number;
  /** The number of refusals in each category, stored ones included. */
  refusals: Record<string, number>;
}

/** The cost of one request. Rates can rise with its length, so a sum of usages must not be priced. */
export function costOf(usage: Usage, listed: Price): number {
  const isLong = listed.above && usage.input + usage.cacheWrite + usage.cacheRead > listed.above.tokens;
  const price = (isLong && listed.above) || listed;
  const { input, output, cacheRead = input * 0.1, cacheWrite = input * 1.25 } = price;
  return (
    (usage.input * input + usage.cacheWrite * cacheWrite + usage.cacheRead * cacheRead + usage.output * output) / 1e6
  );
}

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    cacheRead: a.cacheRead + b.cacheRead,
    output: a.output + b.output,
  };
}

function tokensIn(...texts: readonly string[]): number {
  return Math.ceil(texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0) / BYTES_PER_PAID_TOKEN);
}

export function promptTokens({ system, schema, blocks, tail }: Prompt): number {
  return tokensIn(system, JSON.stringify(schema), ...blocks, tail);
}

/** The usage to expect when a thread's requests are sent in order, and the cache holds. */
export function likelyUsage(prompt: Prompt, { maxOutputTokens }: ModelSettings): Usage {
  const [read = 0] = prompt.marks;
  // A first mark on the first block means that nothing of this thread has been sent yet.
  const cacheWrite = tokensIn(...prompt.blocks.slice(read === 0 ? 0 : read + 1));
  const input = tokensIn(prompt.tail);
  const output = Math.min(maxOutputTokens, TYPICAL_OUTPUT_TOKENS);
  return { input, cacheWrite, cacheRead: promptTokens(prompt) - cacheWrite - input, output };
}

/** Counts what is spent, and keeps it under a cap by setting aside the most that each request could cost. */
export class Budget {
  readonly #settings: ModelSettings;
  readonly #cap: number;
  readonly #waiting: (() => void)[] = [];
  #setAside = 0;
  #open = 0;
  calls = 0;
  usage = NO_USAGE;
  cost = 0;
  capped = false;
  unmetered = 0;

  constructor(settings: ModelSettings, cap: number = Number.POSITIVE_INFINITY) {
    this.#settings = settings;
    this.#cap = cap;
  }

  /** Gives the function that frees the money again, or undefined if the request does not fit now. */
  setAside(prompt: Prompt, discount = 1): (() => void) | undefined {
    const { price } = this.#settings;
    const most = price ? costOf(this.#worst(promptTokens(prompt)), price) * discount : 0;
    if (this.capped || this.cost + this.#setAside + most > this.#cap) {
      this.capped ||= this.#open === 0;
      return undefined;
    }
    this.#setAside += most;
    this.#open += 1;
    return () => {
      this.#setAside -= most;
      this.#open -= 1;
      for (const wake of this.#waiting.splice(0)) wake();
    };
  }

  /** Works like `setAside`, but first waits for requests under way, which mostly cost less than was set aside for them. */
  async waitToSetAside(prompt: Prompt): Promise<(() => void) | undefined> {
    for (;;) {
      const free = this.setAside(prompt);
      if (free || this.capped) return free;
      await new Promise<void>((wake) => this.#waiting.push(wake));
    }
  }

  #worst(tokens: number): Usage {
    const { price, maxOutputTokens } = this.#settings;
    const isWriteDearer = (price?.cacheWrite ?? Number.POSITIVE_INFINITY) > (price?.input ?? 0);
    return { ...NO_USAGE, [isWriteDearer ? "cacheWrite" : "input"]: tokens, output: maxOutputTokens };
  }

  /** `tokens` is the estimated length of the prompt, for a reply that does not say what it used. */
  charge({ usage: reported, stop, model }: Completion, tokens: number, discount = 1): void {
    const isTurnedAway = model === null && (stop === "rejected" || stop === "refusal");
    const isSilent =
      reported.input + reported.cacheWrite + reported.cacheRead <= 0 || (stop === "complete" && !reported.output);
    const isUnmetered = isSilent && !isTurnedAway && this.#settings.price !== null;
    const usage = isUnmetered ? this.#worst(tokens) : reported;
    if (isUnmetered) this.unmetered += 1;
    this.calls += 1;
    this.usage = addUsage(this.usage, usage);
    if (this.#settings.price) this.cost += costOf(usage, this.#settings.price) * discount;
  }
}
