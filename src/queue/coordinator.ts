import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { type Job, Queue, QueueEvents } from "bullmq";
import type { Redis } from "ioredis";
import { SageError } from "../io/errors.ts";
import { memoByKey } from "../sandbox/builds.ts";
import type { Dispatch, JobKind } from "./dispatch.ts";
import { connect, KEEP_SECONDS, queueName, sharedKey } from "./redis.ts";

/** Events can be missed while the connection is down, so a job's state is also looked at this often. */
const POLL_MS = 5000;
/** A result stays in the queue this long after it is collected, by which time the caller has it on disk. */
const LINGER_MS = 10_000;

interface OpenQueue {
  queue: Queue;
  events: QueueEvents;
  wakers: Map<string, () => void>;
}

/** The side of the queue that hands out jobs and collects their results. Only it writes to the store. */
export class Coordinator implements Dispatch {
  readonly #redis: Redis;
  readonly #onWarning: (message: string) => void;
  readonly #lanes = new Map<JobKind, Promise<OpenQueue>>();
  readonly #waiting = new Map<string, Promise<unknown>>();
  readonly #collected = new Map<string, { job: Job; at: number }>();
  readonly #shared = memoByKey<void>();

  private constructor(redis: Redis, onWarning: (message: string) => void) {
    this.#redis = redis;
    this.#onWarning = onWarning;
  }

  static async open(url: string, onWarning: (message: string) => void): Promise<Coordinator> {
    return new Coordinator(await connect(url, onWarning), onWarning);
  }

  run<Result>(kind: JobKind, key: string, data: unknown): Promise<Result> {
    const id = `${kind}-${key}`;
    const result = this.#waiting.get(id) ?? this.#run(kind, id, data).finally(() => this.#waiting.delete(id));
    this.#waiting.set(id, result);
    return result as Promise<Result>;
  }

  share(digest: string, make: () => unknown): Promise<void> {
    return this.#shared(digest, async () => {
      if (await this.#redis.expire(sharedKey(digest), KEEP_SECONDS)) return;
      await this.#redis.set(sharedKey(digest), gzipSync(JSON.stringify(make())), "EX", KEEP_SECONDS);
    });
  }

  async close(): Promise<void> {
    await this.#forget(() => true);
    for (const lane of this.#lanes.values()) {
      const { queue, events } = await lane;
      await Promise.all([events.close(), queue.close()]);
    }
    this.#redis.disconnect();
  }

  async #run(kind: JobKind, id: string, data: unknown): Promise<unknown> {
    const lane = this.#lanes.get(kind) ?? this.#openLane(kind);
    this.#lanes.set(kind, lane);
    const { queue, wakers } = await lane;
    // A job that is asked for again, as after a rate limit, must be done again.
    await this.#forget((other, at) => other === id || Date.now() - at > LINGER_MS);
    const keep = { age: KEEP_SECONDS };
    for (;;) {
      const woken = new AbortController();
      wakers.set(id, () => woken.abort());
      const job = await queue.getJob(id);
      if (job?.finishedOn) {
        wakers.delete(id);
        this.#collected.set(id, { job, at: Date.now() });
        if (job.returnvalue !== null && job.returnvalue !== undefined) return job.returnvalue;
        throw new SageError(`a worker could not do the job: ${job.failedReason}`);
      }
      if (!job) await queue.add(kind, data, { jobId: id, removeOnComplete: keep, removeOnFail: keep });
      await setTimeout(POLL_MS, undefined, { signal: woken.signal }).catch(() => undefined);
    }
  }

  async #forget(isDue: (id: string, at: number) => boolean): Promise<void> {
    const due = [...this.#collected].filter(([id, { at }]) => isDue(id, at));
    for (const [id] of due) this.#collected.delete(id);
    await Promise.all(due.map(([, { job }]) => job.remove()));
  }

  async #openLane(kind: JobKind): Promise<OpenQueue> {
    const options = { connection: this.#redis };
    const [queue, events] = [new Queue(queueName(kind), options), new QueueEvents(queueName(kind), options)];
    const wakers: OpenQueue["wakers"] = new Map();
    const wake = ({ jobId }: { jobId: string }): void => wakers.get(jobId)?.();
    // These errors are ignored because `connect` already warns of a lost connection.
    queue.on("error", () => undefined);
    events.on("error", () => undefined);
    await events.on("completed", wake).on("failed", wake).waitUntilReady();
    if ((await queue.getWorkersCount()) === 0)
      this.#onWarning(`no worker takes ${kind} jobs yet; start one with sage worker --queue URL`);
    return { queue, events, wakers };
  }
}
