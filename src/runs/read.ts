import { statSync } from "node:fs";
import { openLog, STANDARD_INPUT } from "../../normalizers/log/log.ts";
import { readRuns } from "../../normalizers/registry.ts";
import { type BadCase, type Case, isBad } from "../cases/case.ts";
import { describeError, SageError } from "../io/errors.ts";
import type { Trace } from "../trace/trace.ts";
import type { Found } from "./discover.ts";

/** A case, with as much of its run as it takes to find the run's task, verdict and decisions. */
export interface RunHeading {
  case: Case;
  trace: Pick<Trace, "name" | "task" | "model" | "framework" | "run">;
  /** The SHA-256 of the log's content. */
  logHash: string;
}

/** A case with its log read. */
export interface Run extends RunHeading {
  trace: Trace;
  /** Every path that was looked at to read the log. */
  opened?: ReadonlySet<string>;
}

/** An input that gave no run. */
export interface Unread extends BadCase {
  case?: Case;
}

/** How logs are read: as which format, and with which declared tools. */
export type Reading = Pick<Found, "format" | "tools">;

/** One thing to read. */
export interface Input extends Reading {
  entry: Case | BadCase;
  /** No case names the log, so each of its runs becomes one. */
  takesEveryRun: boolean;
}

export function inputsOf({ cases, logs, format, tools }: Found): Input[] {
  const bare = logs.map((path): Case => ({ id: path, log: path, cwe: [], fields: {}, place: path }));
  return [...cases, ...bare].map((entry, at) => ({ entry, takesEveryRun: at >= cases.length, format, tools }));
}

/** The case of one run of a log that no case names. */
export function caseOfRun(entry: Case, { run }: RunHeading["trace"]): Case {
  return { ...entry, id: run ? `${entry.id}#${run}` : entry.id, run };
}

/** Reads the runs that were found, one at a time. An input that cannot be read costs only itself. */
export async function* readFound(found: Found): AsyncGenerator<Run | Unread> {
  const inputs = inputsOf(found);
  const reader = new RunReader(inputs);
  try {
    for (const input of inputs) yield* reader.read(input);
  } finally {
    await reader.close();
  }
}

export function openRun(entry: Case, { format, tools }: Reading = {}): Promise<Run> {
  return new RunReader([{ entry, takesEveryRun: false, format, tools }]).take(entry);
}

type LogRun = Omit<Run, "case">;

async function* readLog(path: string, { format, tools }: Reading): AsyncGenerator<LogRun> {
  const log = await openLog(path);
  for await (const trace of readRuns(log, format, tools))
    yield { trace, logHash: await log.hash(), opened: log.opened };
}

/** How far a log has been read. */
interface Cursor {
  runs: AsyncGenerator<LogRun>;
  /** For each run, how many cases still want it. */
  wanted: Map<number, number>;
  /** Runs that were passed on the way to another, and that a later case wants. */
  kept: Map<number, LogRun>;
  fault?: unknown;
}

/** Reads each log once, however many cases name its runs and in whatever order. */
export class RunReader {
  readonly #cursors = new Map<string, Cursor>();

  constructor(inputs: readonly Input[]) {
    for (const { entry, takesEveryRun, ...reading } of inputs) {
      if (takesEveryRun || isBad(entry) || !entry.log) continue;
      const { log, run = 1 } = entry;
      const cursor = this.#cursors.get(log) ?? { runs: readLog(log, reading), wanted: new Map(), kept: new Map() };
      cursor.wanted.set(run, (cursor.wanted.get(run) ?? 0) + 1);
      this.#cursors.set(log, cursor);
    }
  }

  /** The runs of one of the inputs. A fault is the last thing that it gives. */
  async *read({ entry, takesEveryRun, ...reading }: Input): AsyncGenerator<Run | Unread> {
    if (isBad(entry)) return yield entry;
    try {
      if (!takesEveryRun) return yield await this.take(entry);
      for await (const run of readLog(entry.id, reading)) yield { case: caseOfRun(entry, run.trace), ...run };
    } catch (error) {
      yield unread(entry, error);
    }
  }

  async take(entry: Case): Promise<Run> {
    const cursor = this.#cursors.get(entry.log ?? "");
    if (!cursor) throw new SageError('the case has no "log"; only sage confirm takes a patch alone');
    const run = entry.run ?? 1;
    const read = await readUpTo(cursor, run);
    const left = (cursor.wanted.get(run) ?? 1) - 1;
    cursor.wanted.set(run, left);
    if (left === 0) {
      cursor.wanted.delete(run);
      cursor.kept.delete(run);
    }
    if (cursor.wanted.size === 0) await cursor.runs.return(undefined);
    if (!read) throw cursor.fault ?? new SageError(`${entry.log} has no run ${run}; see its runs with sage normalize`);
    if (read.trace.run && !entry.run) throw new SageError(`${entry.log} holds several runs; say which with "run"`);
    const task = (read.trace.task.trim() ? undefined : entry.prompt) || read.trace.task;
    const trace = { ...read.trace, task, warnings: [...(entry.warnings ?? []), ...read.trace.warnings] };
    return { case: entry, ...read, trace };
  }

  async close(): Promise<void> {
    for (const { runs } of this.#cursors.values()) await runs.return(undefined);
  }
}

async function readUpTo(cursor: Cursor, run: number): Promise<LogRun | undefined> {
  try {
    while (!cursor.kept.has(run)) {
      const next = await cursor.runs.next();
      if (next.done) break;
      const number = next.value.trace.run ?? 1;
      if (cursor.wanted.has(number)) cursor.kept.set(number, next.value);
    }
  } catch (error) {
    cursor.fault = error;
  }
  return cursor.kept.get(run);
}

export function unread(entry: Case, error: unknown): Unread {
  const fault = describeError(error);
  const { id, place, log } = entry;
  return { id, place, log, case: entry, fault: fault.startsWith(place) ? fault : `${place}: ${fault}` };
}

/** A stream can be read only once, and only by the thread that found it. */
export function isStream(path: string): boolean {
  try {
    return path === STANDARD_INPUT || statSync(path).isFIFO();
  } catch {
    return false;
  }
}
