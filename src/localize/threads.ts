import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import { concurrently } from "../io/concurrently.ts";
import { packagePath } from "../io/package.ts";
import type { Stamps } from "../io/stamps.ts";
import type { Rule } from "../origin/rule.ts";
import type { CaseSources, Matched } from "../runs/case-data.ts";
import type { Found } from "../runs/discover.ts";
import type { CaseRows } from "../store/rows.ts";

/** Below this many inputs, starting threads costs more than it saves. */
export const MIN_THREADED = 100;
const BATCH = 10;
const MAX_THREADS = 8;

export interface Batch {
  found: Found;
  sources: CaseSources;
  store: string;
  rule: Rule;
  repeats: number;
}

export interface BatchResult {
  cases: CaseRows[];
  stamps: Stamps;
  matched: Matched;
}

/** Localizes what was found with the rules judge, on worker threads, and gives the batches in order. */
export async function* localizeOnThreads({ found, ...settings }: Batch): AsyncGenerator<BatchResult> {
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
    const run = (part: Found): Promise<BatchResult> => pool.run({ ...settings, found: part });
    yield* concurrently(batches(found), threads * 2, run);
  } finally {
    await pool.destroy();
  }
}

/** Cases that share a log stay together, so that it is read once. */
function* batches(found: Found): Generator<Found> {
  const { cases, logs } = found;
  const lastUse = new Map(cases.map(({ log }, at) => [log, at]));
  for (let from = 0; from < cases.length; ) {
    let to = Math.min(from + BATCH, cases.length);
    for (let at = from; at < to; at += 1) {
      const log = cases[at]?.log;
      if (log) to = Math.max(to, (lastUse.get(log) ?? at) + 1);
    }
    yield { ...found, cases: cases.slice(from, to), logs: [] };
    from = to;
  }
  for (let from = 0; from < logs.length; from += BATCH)
    yield { ...found, cases: [], logs: logs.slice(from, from + BATCH) };
}
