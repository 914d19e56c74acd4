import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import type { Failure } from "./faults.ts";
import type { Completion } from "./model.ts";
import { ModelUnusable } from "./send.ts";

const TRIES = { busy: 12, passing: 5, beforeAnyAnswer: 3 };
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 60_000;
/** If a server asks for a longer wait than this, the command stops instead of waiting. */
const LONGEST_HINT_MS = 15 * 60_000;
const GIVEN_UP_IN_A_ROW = 3;
const FIRST_NOTICE_MS = 15_000;

/**
 * The one layer that retries. It starts with one request at a time, so that a wrong key costs one request. The limit
 * grows with each answer, and halves when the server says that it is busy.
 */
export class Throttle {
  readonly #name: string;
  readonly #maxLimit: number;
  readonly #queue = new PQueue({ concurrency: 1 });
  #limit = 1;
  #halvings = 0;
  #pausedUntil = 0;
  #hasAnswered = false;
  #givenUp = 0;
  #fatal: ModelUnusable | undefined;

  readonly #tell: (message: string) => void;
  #waiting = 0;
  #notice: NodeJS.Timeout | undefined;

  constructor(name: string, maxLimit: number, tell: (message: string) => void = () => {}) {
    this.#tell = tell;
    this.#name = name;
    this.#maxLimit = maxLimit;
  }

  /** Sends a request, with retries. It returns a failure of this request alone, and throws if all others would fail too. */
  async run(send: () => Promise<Completion | Failure>): Promise<Completion | Failure> {
    if (this.#waiting++ === 0) this.#watch();
    try {
      return await this.#retry(send);
    } finally {
      clearTimeout(this.#notice);
      if (--this.#waiting > 0) this.#watch();
    }
  }

  /** Says that sage is waiting, ever more rarely, until a request ends. */
  #watch(silentMs = 0): void {
    const wait = Math.max(silentMs, FIRST_NOTICE_MS);
    this.#notice = setTimeout(() => {
      const cause = Date.now() < this.#pausedUntil ? "the server is busy, and has given " : "";
      this.#tell(`Waiting for ${this.#name}: ${cause}no answer for ${(silentMs + wait) / 1000} seconds.`);
      this.#watch(silentMs + wait);
    }, wait);
  }

  async #retry(send: () => Promise<Completion | Failure>): Promise<Completion | Failure> {
    for (let tries = 1; ; tries += 1) {
      const outcome = await this.#queue.add(() => this.#once(send, tries), { throwOnTimeout: true });
      if (!("failure" in outcome) || outcome.failure === "invalid") return outcome;
      const allowed =
        outcome.failure === "busy" ? TRIES.busy : this.#hasAnswered ? TRIES.passing : TRIES.beforeAnyAnswer;
      if (tries >= allowed) {
        this.#givenUp += 1;
        if (this.#hasAnswered && this.#givenUp < GIVEN_UP_IN_A_ROW) return outcome;
        this.#stop(
          `${outcome.message} (tried ${tries} times); check ${outcome.failure === "busy" ? "the account's rate limits" : "the server and the base URL, or the program"}`,
        );
      }
      if (outcome.failure === "passing") await sleep(waitAfter(outcome, tries));
    }
  }

  async #once(send: () => Promise<Completion | Failure>, tries: number): Promise<Completion | Failure> {
    while (!this.#fatal && Date.now() < this.#pausedUntil) await sleep(this.#pausedUntil - Date.now());
    if (this.#fatal) throw this.#fatal;
    const halvings = this.#halvings;
    const outcome = await send();
    if (!("failure" in outcome)) {
      this.#hasAnswered = true;
      this.#givenUp = 0;
      this.#limit = Math.min(this.#maxLimit, this.#limit + (this.#halvings === 0 ? 1 : 1 / this.#limit));
    } else if (outcome.failure === "fatal") {
      this.#stop(outcome.message);
    } else if ((outcome.retryAfterMs ?? 0) > LONGEST_HINT_MS) {
      const minutes = Math.round((outcome.retryAfterMs ?? 0) / 60_000);
      this.#stop(`${outcome.message}; the server asks for ${minutes} minutes' wait`);
    } else if (outcome.failure === "busy") {
      this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + waitAfter(outcome, tries));
      // Requests that were under way together met the same limit, and count once.
      if (halvings === this.#halvings) {
        this.#halvings += 1;
        this.#limit = Math.max(1, this.#limit / 2);
      }
    }
    this.#queue.concurrency = Math.floor(this.#limit);
    return outcome;
  }

  #stop(message: string): never {
    const kept = this.#hasAnswered ? ". The answers so far are kept: run the command again to go on" : "";
    this.#fatal ??= new ModelUnusable(`${this.#name}: ${message}${kept}`);
    throw this.#fatal;
  }
}

function waitAfter({ retryAfterMs }: Failure, tries: number): number {
  return retryAfterMs ?? Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** tries) * (0.5 + Math.random() / 2);
}
