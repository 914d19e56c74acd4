import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { SageError } from "../io/errors.ts";
import type { Journal } from "../io/journal.ts";
import { storeAnswer, storedAnswer } from "./answers.ts";
import { BATCH_DISCOUNT, type Budget, promptTokens } from "./cost.ts";
import { failureOf } from "./faults.ts";
import { ModelUnusable, openVendor } from "./send.ts";
import type { ModelSettings } from "./settings.ts";
import { type KeyedPrompt, QueueFull, type Vendor } from "./vendor.ts";

const KIND = "model-batch";
/** A token is under three bytes, and a byte takes up to six as JSON, so a batch stays under the vendors' 200 MB. */
const MOST = { tokens: 10_000_000, requests: 10_000 };
const POLL_MS = { first: 200, longest: 60_000 };
const TRIES = 5;
const CLOCK_SKEW_MS = 5 * 60_000;

/** A batch is recorded before it is submitted, so that a crash in between can be told from one before. */
interface BatchRecord {
  label: string;
  model: string;
  submittedAt: number;
  state: "submitting" | "open" | "closed";
  id?: string;
  keys: string[];
  /** The estimated length of each prompt. Earlier versions did not record it. */
  tokens?: number[];
}

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

/** Submits requests through a vendor's batch API, and collects them, in this process or a later one. */
export class Batches {
  readonly #settings: ModelSettings;
  readonly #journal: Journal;
  readonly #budget: Budget;
  readonly #tell: (message: string) => void;
  readonly #open = new Map<string, BatchRecord>();
  readonly #held = new Set<string>();
  #queue: KeyedPrompt[] = [];
  #queuedTokens = 0;
  /** The most tokens that may wait at the vendor. It falls whenever the vendor says that its queue is full. */
  #limit: number;
  readonly #turnedDown = new Set<string>();
  #setAside: (() => void)[] = [];

  constructor(settings: ModelSettings, journal: Journal, budget: Budget, tell: (message: string) => void) {
    this.#settings = settings;
    this.#journal = journal;
    this.#budget = budget;
    this.#tell = tell;
    this.#limit = settings.batchTokens ?? Number.POSITIVE_INFINITY;
    for (const { value } of journal.entries<BatchRecord>(KIND)) if (value.model === settings.model) this.#track(value);
  }

  /** Whether a request is in a batch that has not been collected. */
  holds(key: string): boolean {
    return this.#held.has(key);
  }

  /** Whether a request was last in a batch that did not fit the account's queue. */
  wasTurnedDown(key: string): boolean {
    return this.#turnedDown.has(key);
  }

  /** Whether a request fits the account's queue beside those that wait already. */
  hasRoom({ prompt }: KeyedPrompt): boolean {
    const waiting = this.#queuedTokens + sum([...this.#open.values()].flatMap(({ tokens = [] }) => tokens));
    return waiting === 0 || waiting + promptTokens(prompt) <= this.#limit;
  }

  /** Queues a request, or gives false if it does not fit under the cost cap now. */
  async add(request: KeyedPrompt): Promise<boolean> {
    const free = this.#budget.setAside(request.prompt, BATCH_DISCOUNT);
    if (!free) return false;
    this.#setAside.push(free);
    this.#held.add(request.key);
    this.#turnedDown.delete(request.key);
    this.#queue.push(request);
    this.#queuedTokens += promptTokens(request.prompt);
    if (this.#queuedTokens >= MOST.tokens || this.#queue.length >= MOST.requests) await this.#submit();
    return true;
  }

  /** Submits what is queued, and waits for every open batch. False if there was nothing to wait for. */
  async settle(signal?: AbortSignal): Promise<boolean> {
    await this.#submit();
    if (this.#open.size === 0) return false;
    this.#tell(
      `Waiting for ${this.#held.size} batched requests. You can stop now: the same command collects them later.`,
    );
    for (let wait = POLL_MS.first; ; wait = Math.min(wait * 2, POLL_MS.longest)) {
      await this.collectEnded();
      if (this.#open.size === 0) break;
      await sleep(wait, undefined, { signal });
    }
    for (const free of this.#setAside.splice(0)) free();
    return true;
  }

  async collectEnded(): Promise<void> {
    for (const found of [...this.#open.values()]) {
      const record = found.id ? found : await this.#recover(found);
      const { id } = record;
      if (!id) continue;
      const completions = await this.#call(
        (vendor) => vendor.collect(id).catch((error) => this.#shrink(record, error)),
        // A batch that failed, or that the vendor no longer has, would otherwise stop every later run too.
        (error) => {
          const isGone = (error as { status?: number }).status === 404;
          if (isGone || (error instanceof SageError && error.message.includes(id)))
            this.#save({ ...record, state: "closed" });
        },
      );
      if (!completions) continue;
      // If every request was rejected, the model's name or a setting is at fault, so the rejections are not stored as answers.
      const all = [...completions.values()];
      if (all.length > 1 && all.length === record.keys.length && all.every(({ stop }) => stop === "rejected")) {
        this.#save({ ...record, state: "closed" });
        throw new ModelUnusable(`${this.#settings.name}: every request of batch ${id} was rejected: ${all[0]?.text}`);
      }
      // A rejection with no code may be the account's fault, so its request is asked again by the next run.
      const doubtful = [...completions].filter(([, { stop, code }]) => stop === "rejected" && !code);
      for (const [key] of doubtful) completions.delete(key);
      if (doubtful[0]) this.#tell(`Batch ${id} had ${doubtful.length} requests rejected: ${doubtful[0][1].text}`);
      for (const [at, key] of record.keys.entries()) {
        const completion = completions.get(key);
        if (!completion) continue;
        const stored = storedAnswer(this.#journal, key);
        if (stored?.text !== completion.text || stored.stop !== completion.stop)
          storeAnswer(this.#journal, key, { ...completion, via: "batch" });
        this.#budget.charge(completion, record.tokens?.[at] ?? this.#settings.contextTokens, BATCH_DISCOUNT);
      }
      const unanswered = record.keys.filter((key) => !completions.has(key)).length;
      this.#save({ ...record, state: "closed" });
      if (unanswered > 0)
        this.#tell(`Batch ${id} ended with ${unanswered} of ${record.keys.length} requests expired or failed.`);
    }
  }

  /** A batch that the queue turned down cost nothing, and its requests go again in smaller ones. */
  #shrink(record: BatchRecord, error: unknown): undefined {
    if (!(error instanceof QueueFull) || (record.keys.length === 1 && this.#open.size === 1)) throw error;
    this.#limit = Math.floor(Math.min(this.#limit, sum(record.tokens ?? [MOST.tokens]) / 2));
    for (const key of record.keys) this.#turnedDown.add(key);
    this.#save({ ...record, state: "closed" });
    this.#tell(`${error.message} Trying ${this.#limit} tokens at a time; this judge's batchTokens sets the limit.`);
  }

  async #submit(): Promise<void> {
    const requests = this.#queue.splice(0);
    this.#queuedTokens = 0;
    if (requests.length === 0) return;
    const record: BatchRecord = {
      label: randomUUID(),
      model: this.#settings.model,
      submittedAt: Date.now(),
      state: "submitting",
      keys: requests.map(({ key }) => key),
      tokens: requests.map(({ prompt }) => promptTokens(prompt)),
    };
    this.#save(record);
    let isRetry = false;
    const id = await this.#call(async (vendor) => {
      // A try whose reply was lost may still have made the batch.
      const made = isRetry ? await this.#find(vendor, record) : undefined;
      isRetry = true;
      return made ?? vendor.submit(requests, record.label);
    });
    this.#save({ ...record, state: "open", id });
    this.#tell(`Submitted batch ${id}, with ${requests.length} requests.`);
  }

  async #recover(record: BatchRecord): Promise<BatchRecord> {
    const id = await this.#call((vendor) => this.#find(vendor, record));
    return this.#save({ ...record, id, state: id ? "open" : "closed" });
  }

  async #find(vendor: Vendor, { label, keys, submittedAt }: BatchRecord): Promise<string | undefined> {
    const known = new Set(this.#journal.entries<BatchRecord>(KIND).map(({ value }) => value.id));
    const distance = (createdAt: number): number => Math.abs(createdAt - submittedAt);
    return (await vendor.find(label, keys.length))
      .filter(({ id, createdAt }) => !known.has(id) && createdAt > submittedAt - CLOCK_SKEW_MS)
      .sort((a, b) => distance(a.createdAt) - distance(b.createdAt))[0]?.id;
  }

  async #call<T>(work: (vendor: Vendor) => Promise<T>, onFatal?: (error: unknown) => void): Promise<T> {
    for (let tries = 1; ; tries += 1) {
      try {
        return await work(await openVendor(this.#settings));
      } catch (error) {
        const { failure, message, retryAfterMs } = failureOf(error, this.#settings);
        if (failure === "fatal") onFatal?.(error);
        if (failure === "fatal" || failure === "invalid" || tries === TRIES)
          throw new ModelUnusable(`${this.#settings.name}: ${message}`);
        await sleep(Math.min(retryAfterMs ?? POLL_MS.first * 4 ** (tries - 1), POLL_MS.longest));
      }
    }
  }

  #save(record: BatchRecord): BatchRecord {
    this.#journal.append(KIND, record.label, record.state === "closed" ? { ...record, keys: [], tokens: [] } : record);
    this.#track(record);
    return record;
  }

  #track(record: BatchRecord): void {
    for (const key of this.#open.get(record.label)?.keys ?? []) this.#held.delete(key);
    this.#open.delete(record.label);
    if (record.state === "closed") return;
    this.#open.set(record.label, record);
    for (const key of record.keys) this.#held.add(key);
  }
}
