import { isBad } from "../cases/case.ts";
import type { Found } from "../runs/discover.ts";
import { caseOfRun, type Input, inputsOf, isStream, type Run, type RunHeading } from "../runs/read.ts";
import type { Cache } from "./cache.ts";
import { logKey, stampOf } from "./key.ts";
import type { Outcome } from "./outcome.ts";

/** A case, or a log that no case names. It is plain data, so that it can go to a thread. */
export interface Job extends Input {
  /** The outcome of each of its runs, if the cache has them all. */
  stored?: Outcome[];
}

/** A run without its turns: enough to make its case's key, and small enough to keep. */
export interface KnownRun extends Omit<RunHeading, "case"> {
  traceKey: string;
}

/** What a log held when it was last read. */
interface KnownLog {
  /** The stamp of each file and folder that was looked at to read it. */
  stamps: Record<string, string>;
  runs: KnownRun[];
}

/** Makes the jobs, and gives each its stored outcomes if nothing that went into them has changed. It reads no log. */
export async function plan(
  found: Found,
  cache: Cache,
  storedOutcome: (run: KnownRun & RunHeading) => Promise<Outcome | undefined>,
): Promise<Job[]> {
  const jobs: Job[] = inputsOf(found);
  for (const job of jobs) {
    const { entry } = job;
    const key = keyOf(job);
    const log = key && cache.get<KnownLog>(key);
    if (!log || isBad(entry) || Object.entries(log.stamps).some(([path, stamp]) => stampOf(path) !== stamp)) continue;
    const stored: (Outcome | undefined)[] = [];
    for (const run of log.runs)
      stored.push(await storedOutcome({ ...run, case: job.takesEveryRun ? caseOfRun(entry, run.trace) : entry }));
    if (stored.every((outcome) => outcome !== undefined)) job.stored = stored;
  }
  return jobs;
}

export function knownRun({ trace: { name, task, model, framework, run }, logHash }: Run, traceKey: string): KnownRun {
  return { trace: { name, task, model, framework, run }, logHash, traceKey };
}

/** Notes what a job's log held, so that the next plan need not read it. `since` is a time before it was opened. */
export function rememberLog(cache: Cache, job: Job, runs: KnownRun[], opened: Iterable<string>, since: number): void {
  const key = keyOf(job);
  const stamps = [...opened].map((path) => [path, stampOf(path)] as const);
  // A stamp starts with the change time. A file that changed while it was read may hold more than was read.
  if (!key || stamps.some(([, stamp]) => Number.parseFloat(stamp) >= since)) return;
  cache.put(key, { stamps: Object.fromEntries(stamps), runs } satisfies KnownLog);
}

function keyOf({ entry, takesEveryRun, format, tools }: Job): string | undefined {
  if (isBad(entry) || !entry.log || isStream(entry.log)) return undefined;
  return logKey(entry.log, takesEveryRun ? "all" : entry.run, { format, tools });
}
