import { gunzipSync } from "node:zlib";
import { Worker } from "bullmq";
import { describeError, SageError } from "../io/errors.ts";
import type { JobKind } from "./dispatch.ts";
import { connect, queueName, sharedKey } from "./redis.ts";

/** A job whose worker has been silent for this long is given to another. */
const LOCK_MS = 15_000;
/** A job fails once this many workers have died on it, since it is probably the cause. */
const MAX_LOST_WORKERS = 3;

/** Does one kind of job. `shared` fetches what the coordinator shared under a digest. */
export interface Handler {
  concurrency: number;
  handle(job: never, shared: (digest: string) => Promise<unknown>): Promise<unknown>;
}

export interface WorkerEvents {
  onWarning(message: string): void;
  onJob(event: { kind: JobKind; id: string; state: "started" | "done" | "failed"; reason?: string }): void;
}

/** Takes jobs from the queue until the process ends. */
export async function work(
  url: string,
  handlers: Partial<Record<JobKind, Handler>>,
  { onWarning, onJob, signal }: WorkerEvents & { signal?: AbortSignal },
): Promise<void> {
  const redis = await connect(url, onWarning);
  const shared = async (digest: string): Promise<unknown> => {
    const packed = await redis.getBuffer(sharedKey(digest));
    if (!packed) throw new SageError("the task's files are no longer in the queue; run the command again");
    return JSON.parse(gunzipSync(packed).toString("utf8"));
  };
  // A job that was interrupted has not failed. It is left unanswered, so that another worker takes it over.
  const failUnlessAborted = (error: unknown): Promise<never> =>
    new Promise((_, reject) => signal?.aborted || reject(error));
  for (const [kind, { concurrency, handle }] of Object.entries(handlers) as [JobKind, Handler][]) {
    const worker = new Worker(queueName(kind), (job) => handle(job.data as never, shared).catch(failUnlessAborted), {
      connection: redis,
      concurrency,
      lockDuration: LOCK_MS,
      stalledInterval: LOCK_MS / 3,
      maxStalledCount: MAX_LOST_WORKERS,
    });
    worker
      .on("active", ({ id = "" }) => onJob({ kind, id, state: "started" }))
      .on("completed", ({ id = "" }) => onJob({ kind, id, state: "done" }))
      .on("failed", (job, error) => onJob({ kind, id: job?.id ?? "", state: "failed", reason: describeError(error) }))
      .on("error", (error) => redis.status === "ready" && onWarning(describeError(error)));
    await worker.waitUntilReady();
  }
}
