import { SageError } from "../io/errors.ts";
import { groupBy } from "../io/group-by.ts";
import { contentKey } from "../io/hash.ts";
import type { Journal } from "../io/journal.ts";
import type { Dispatch } from "../queue/dispatch.ts";
import { maskSecrets } from "../text/secrets.ts";
import { replyOf, requestKey, storeAnswer, storedAnswer } from "./answers.ts";
import { Batches } from "./batches.ts";
import { Budget, promptTokens, type Spending } from "./cost.ts";
import { CREDIT_REMEDY, type Failure } from "./faults.ts";
import type { Ask, Completion, Prompt, Reply } from "./model.ts";
import { send } from "./send.ts";
import { DEFAULT_CONFIG, type ModelSettings, modelSettings, type SettingsOptions } from "./settings.ts";
import { Throttle } from "./throttle.ts";
import type { KeyedPrompt } from "./vendor.ts";

/** How a model is reached, and what it may spend. */
export interface ModelOptions extends SettingsOptions {
  /** US dollars that this model may spend before it stops sending. */
  maxCost?: number;
  /** Asks again where the stored answer is a refusal, cut off, off the schema or unsound. */
  retryErrors?: boolean;
  /** Queues requests for the vendor's batch API. They are answered once `settle` has been called. */
  batch?: boolean;
  onNotice?(message: string): void;
  /** Has workers send the requests, with their own keys. */
  dispatch?: Dispatch;
}

/** What the command that opens a model gives it. */
export interface ModelContext {
  /** Where answers are kept: a store's `journal`. */
  journal: Journal;
  /** If set, nothing is sent: each request that has no answer is handed here, once. */
  divert?(request: KeyedPrompt, settings: ModelSettings): void;
  /** Ends a wait for batches. */
  signal?: AbortSignal;
}

/** Some requests, and a hash of the answers that the journal held for them. */
export interface Answers {
  requests: string[];
  hash: string;
}

/** A model behind its store of answers. Its methods throw only `ModelUnusable`. */
export interface Model {
  readonly settings: ModelSettings;
  readonly ask: Ask;
  complete<T>(prompt: Prompt, isSound?: (value: T) => boolean): Promise<Reply<T>>;
  /** Whether the store has a reply to a prompt. */
  has(prompt: Prompt): boolean;
  /** The same model, which adds the key of each request to `requests`. */
  noting(requests: Set<string>): Model;
  answersTo(requests: Iterable<string>): Answers;
  /** Whether work that rests on these answers can stand. If so, they count as reused. */
  reuse(answers: Answers): boolean;
  /** Waits for batched requests. True if there were any, so that asking again will get further. */
  settle(): Promise<boolean>;
  spending(): Spending;
}

/** A question that no server has a reason to reject. */
const PROBE = { system: "Give the shortest answer that fits the schema.", blocks: [], marks: [], tail: "Answer." };

/** Opens `VENDOR:MODEL`, `exchange:LABEL` or a judge of the config file. */
export async function openModel(name: string, options: ModelOptions & ModelContext): Promise<Model> {
  const settings = await modelSettings(name, options);
  const { journal, maxCost, retryErrors, batch, divert, dispatch, onNotice = () => {} } = options;
  const isOffline = divert !== undefined || settings.vendor === "exchange";
  if (maxCost !== undefined && !(maxCost >= 0)) throw new SageError(`the cost cap must be 0 or more, not ${maxCost}`);
  if (maxCost !== undefined && !settings.price && !isOffline)
    throw new SageError(
      `--max-cost needs a price for ${settings.model}; add it under "prices" in ${options.config ?? DEFAULT_CONFIG}`,
    );
  if (batch && settings.vendor === "exchange")
    throw new SageError(`${name} has no batch API; use sage exchange export`);
  if (batch && !["anthropic", "openai"].includes(settings.vendor))
    throw new SageError(`sage has no batch API for ${name}; leave out --batch`);
  if (dispatch && (batch || options.baseUrl))
    throw new SageError("--queue goes with neither --batch nor --base-url; each worker has its own server and key");
  const budget = new Budget(settings, maxCost);
  const throttle = new Throttle(name, settings.concurrency, onNotice);
  const batches = new Batches(settings, journal, budget, onNotice);
  if (!isOffline) await batches.collectEnded();

  const underWay = new Map<string, Promise<Completion | string>>();
  /** The requests that this process has sent, queued or diverted. None is tried twice. */
  const tried = new Set<string>();
  const pending = new Set<string>();
  const reused = new Set<string>();

  const refusals = new Map<string, string>();
  let rejectedInARow = 0;

  function countRefusal(key: string, completion: Completion | undefined): void {
    if (completion?.stop === "refusal") refusals.set(key, completion.category ?? "no category");
  }

  /** A 400 or a 403 may concern one prompt or the whole account, and no code says which. A trivial question tells. */
  async function attempt({ key, prompt }: KeyedPrompt): Promise<Completion | Failure> {
    const deliver = (id: string, asked: Prompt): Promise<Completion | Failure> =>
      dispatch ? dispatch.run("judge", id, { settings, prompt: asked }) : send({ settings, prompt: asked });
    const outcome = await deliver(key, prompt);
    if (!("failure" in outcome)) rejectedInARow = 0;
    if (!("failure" in outcome) || outcome.failure !== "invalid") return outcome;
    // Each turn of a run that is too long is rejected, so the question is asked ever more rarely.
    if (!Number.isInteger(Math.log2(++rejectedInARow))) return outcome;
    const probe = { ...prompt, ...PROBE };
    const probed = await deliver(contentKey([key, "probe"]), probe);
    if (!("failure" in probed)) budget.charge(probed, promptTokens(probe));
    if (!("failure" in probed) || probed.failure === "busy" || probed.failure === "passing") return outcome;
    const remedy = `a trivial request fails too, so ${CREDIT_REMEDY}, the key, and this judge's settings (docs/judges.md)`;
    return { failure: "fatal", message: `${outcome.message}; ${remedy}` };
  }

  /** Gives the completion, or the reason why there is none yet. */
  async function obtain({ key, prompt }: KeyedPrompt): Promise<Completion | string> {
    if (batches.holds(key)) return "it waits in a batch; run the command with --batch to wait for it";
    if (isOffline) {
      if (!tried.has(key)) divert?.({ key, prompt }, settings);
      tried.add(key);
      return "no answer has been imported; see sage exchange --help";
    }
    const overCap = "--max-cost was reached; run the command again to go on";
    if (batch) {
      if (tried.has(key) && !batches.wasTurnedDown(key)) return "its batch expired or failed; run the command again";
      if (!batches.hasRoom({ key, prompt })) return "it waits for room in the account's batch queue";
      if (!(await batches.add({ key, prompt }))) return overCap;
      tried.add(key);
      return "it waits in a batch";
    }
    const free = await budget.waitToSetAside(prompt);
    if (!free) return overCap;
    try {
      const completion = await throttle.run(() => attempt({ key, prompt }));
      if ("failure" in completion) {
        return completion.failure === "invalid"
          ? `the server rejected the request: ${completion.message}; if it is too long, lower this judge's contextTokens`
          : `${completion.message}; run the command again`;
      }
      storeAnswer(journal, key, { ...completion, via: "direct", purpose: prompt.purpose });
      tried.add(key);
      budget.charge(completion, promptTokens(prompt));
      return completion;
    } finally {
      free();
    }
  }

  async function complete<T>(key: string, prompt: Prompt, isSound?: (value: T) => boolean): Promise<Reply<T>> {
    const stored = storedAnswer(journal, key);
    const known = stored && replyOf<T>(stored, prompt);
    const isGood = (reply: Reply<T>): boolean => reply.status === "answered" && (!isSound || isSound(reply.value));
    if (known && (!retryErrors || tried.has(key) || isGood(known))) {
      if (!tried.has(key)) reused.add(key);
      pending.delete(key);
      countRefusal(key, stored);
      return known;
    }
    const work = underWay.get(key) ?? obtain({ key, prompt }).finally(() => underWay.delete(key));
    underWay.set(key, work);
    const outcome = await work;
    if (typeof outcome !== "string") {
      countRefusal(key, outcome);
      return replyOf<T>(outcome, prompt);
    }
    pending.add(key);
    return { status: "unavailable", reason: outcome };
  }

  function answersTo(keys: Iterable<string>): Answers {
    const requests = [...keys];
    return { requests, hash: contentKey(requests.map((key) => storedAnswer(journal, key) ?? null)) };
  }

  const noting = (requests?: Set<string>): Model => ({
    settings,
    complete(prompt, isSound) {
      const key = requestKey(prompt, settings);
      requests?.add(key);
      return complete(key, prompt, isSound);
    },
    has(prompt) {
      const key = requestKey(prompt, settings);
      requests?.add(key);
      return storedAnswer(journal, key) !== undefined;
    },
    ask: ({ user, ...question }, isSound) =>
      noting(requests).complete({ ...question, blocks: [], marks: [], tail: maskSecrets(user), repeat: 1 }, isSound),
    noting,
    answersTo,
    reuse({ requests, hash }) {
      const isAnswered = requests.every((key) => storedAnswer(journal, key));
      if (retryErrors || !isAnswered || answersTo(requests).hash !== hash) return false;
      for (const key of requests) if (!tried.has(key)) reused.add(key);
      for (const key of requests) countRefusal(key, storedAnswer(journal, key));
      return true;
    },
    async settle() {
      const hasWaited = batch === true && !isOffline && (await batches.settle(options.signal));
      if (hasWaited) pending.clear();
      return hasWaited;
    },
    spending: () => ({
      calls: budget.calls,
      reused: reused.size,
      pending: pending.size,
      usage: budget.usage,
      cost: settings.price && budget.cost,
      priceSource: settings.priceSource,
      capped: budget.capped,
      unmetered: budget.unmetered,
      refusals: Object.fromEntries(
        [...groupBy([...refusals.values()], String)].map(([kind, all]) => [kind, all.length]),
      ),
    }),
  });
  return noting();
}
