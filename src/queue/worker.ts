import { gunzipSync } from "node:zlib";
import { Worker } from "bullmq";
import { describeError, SageError } from "../io/errors.ts";
import type { JobKind } from "./dispatch.ts";
import { connect, queueName, sharedKey } from "./redis.ts";

/** A job whose worker has been silent for this long is given to another. */
const LOCK_MS = 15_000;
/** A job that has outlived this many workers is taken to be what kills them. */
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
  { onWarning, onJob }: WorkerEvents,
): Promise<void> {
  const redis = await connect(url, onWarning);
  const shared = async (digest: string): Promise<unknown> => {
    const packed = await redis.getBuffer(sharedKey(digest));
    if (!packed) throw new SageError("the task's files are no longer in the queue; run the command again");
    return JSON.parse(gunzipSync(packed).toString("utf8"));
  };
  for (const [kind, { concurrency, handle }] of Object.entries(handlers) as [JobKind, Handler][]) {
    const settings = {
      connection: redis,
      concurrency,
      lockDuration: LOCK_MS,
      stalledInterval: LOCK_MS / 3,
      maxStalledCount: MAX_LOST_WORKERS,
    };
    const worker = new Worker(queueName(kind), (job) => handle(job.data as never, shared), settings);
    worker
      .on("active", ({ id = "" }) => onJob({ kind, id, state: "started" }))
      .on("completed", ({ id = "" }) => onJob({ kind, id, state: "done" }))
      .on("failed", (job, error) => onJob({ kind, id: job?.id ?? "", state: "failed", reason: describeError(error) }))
      .on("error", (error) => redis.status === "ready" && onWarning(describeError(error)));
    await worker.waitUntilReady();
  }
}
