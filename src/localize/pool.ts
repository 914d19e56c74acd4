import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import { pMapIterable } from "p-map";
import { packagePath } from "../io/package.ts";
import type { CaseData, CaseSources, Matched } from "../runs/case-data.ts";
import type { Method } from "./method.ts";
import type { Outcome } from "./outcome.ts";
import type { Job } from "./plan.ts";

/** With fewer jobs than this to work out, starting threads costs more than it saves. */
export const MIN_POOLED = 100;
const BATCH_SIZE = 10;
const MAX_THREADS = 8;

/** What a thread needs in order to open the method and the tables for itself. */
export interface ThreadSettings extends CaseSources, Pick<Method, "rule" | "repeats"> {
  judge: string;
  store: string;
}

export interface BatchResult {
  outcomes: Outcome[];
  matched: Matched;
}

/** Runs the loop on worker threads, and gives the outcomes in the jobs' order. */
export async function* runInPool(
  jobs: readonly Job[],
  settings: ThreadSettings,
  caseData: CaseData,
  signal?: AbortSignal,
): AsyncGenerator<Outcome> {
  const { Tinypool } = await import("tinypool");
  const threads = Math.min(availableParallelism(), MAX_THREADS);
  const pool = new Tinypool({
    filename: pathToFileURL(packagePath("dist/src/localize/thread.js")).href,
    minThreads: threads,
    maxThreads: threads,
    // Most objects live for one run, and are cheapest if they never leave the young generation.
    resourceLimits: { maxYoungGenerationSizeMb: 64 },
  });
  try {
    const run = (batch: Job[]): Promise<BatchResult> => pool.run({ jobs: batch, settings });
    const limits = { concurrency: threads * 2, backpressure: Number.POSITIVE_INFINITY };
    for await (const { outcomes, matched } of pMapIterable(batches(jobs), run, limits)) {
      signal?.throwIfAborted();
      caseData.addMatched(matched);
      yield* outcomes;
    }
  } finally {
    await pool.destroy();
  }
}

/** Jobs that share a log stay together, so that it is read once. */
function* batches(jobs: readonly Job[]): Generator<Job[]> {
  const lastUse = new Map(jobs.map(({ entry }, at) => [entry.log, at]));
  for (let from = 0, to = 0; from < jobs.length; from = to) {
    to = Math.min(from + BATCH_SIZE, jobs.length);
    for (let at = from; at < to; at += 1) {
      const log = jobs[at]?.entry.log;
      if (log) to = Math.max(to, (lastUse.get(log) ?? at) + 1);
    }
    yield jobs.slice(from, to);
  }
}
