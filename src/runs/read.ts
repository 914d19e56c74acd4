import { openLog } from "../../normalizers/log/log.ts";
import { readRuns } from "../../normalizers/registry.ts";
import { type BadCase, type Case, isBad } from "../cases/case.ts";
import { describeError, errorCode, SageError } from "../io/errors.ts";
import { notePassingFault } from "../io/stamps.ts";
import type { Trace } from "../trace/trace.ts";
import type { Found } from "./discover.ts";

/** A case with its log read. */
export interface Run {
  case: Case;
  trace: Trace;
  /** The SHA-256 of the log's content. */
  logHash: string;
}

/** An input that gave no run. */
export interface Unread extends BadCase {
  case?: Case;
}

type Read = Omit<Run, "case">;

/** Reads the runs that were found, one at a time. An input that cannot be read costs only itself. */
export async function* readFound({ cases, logs, format }: Found): AsyncGenerator<Run | Unread> {
  const shelf = new Shelf(
    cases.filter((entry): entry is Case => !isBad(entry)),
    format,
  );
  try {
    for (const entry of cases) {
      if (isBad(entry)) yield entry;
      else yield await shelf.take(entry).catch((error: unknown) => unread(entry, error));
    }
  } finally {
    await shelf.close();
  }
  for (const path of logs) {
    const bare: Case = { id: path, log: path, cwe: [], fields: {}, place: path };
    try {
      for await (const { trace, logHash } of readLog(path, format)) {
        yield { case: { ...bare, id: trace.run ? `${path}#${trace.run}` : path, run: trace.run }, trace, logHash };
      }
    } catch (error) {
      yield unread(bare, error);
    }
  }
}

export function openRun(entry: Case, format?: string): Promise<Run> {
  return new Shelf([entry], format).take(entry);
}

async function* readLog(path: string, format: string | undefined): AsyncGenerator<Read> {
  const log = await openLog(path);
  for await (const trace of readRuns(log, format)) yield { trace, logHash: await log.hash() };
}

interface Reader {
  runs: AsyncGenerator<Read>;
  /** For each run, how many cases still want it. */
  wanted: Map<number, number>;
  /** Runs that were passed on the way to another, and that a later case wants. */
  kept: Map<number, Read>;
  fault?: unknown;
}

/** Reads each log once, however many cases name its runs and in whatever order. */
class Shelf {
  readonly #readers = new Map<string, Reader>();

  constructor(cases: readonly Case[], format: string | undefined) {
    for (const { log, run = 1 } of cases) {
      if (!log) continue;
      const reader = this.#readers.get(log) ?? { runs: readLog(log, format), wanted: new Map(), kept: new Map() };
      reader.wanted.set(run, (reader.wanted.get(run) ?? 0) + 1);
      this.#readers.set(log, reader);
    }
  }

  async take(entry: Case): Promise<Run> {
    const reader = this.#readers.get(entry.log ?? "");
    if (!reader) throw new SageError('the case has no "log"; only sage confirm takes a patch alone');
    const run = entry.run ?? 1;
    const read = await readUpTo(reader, run);
    const left = (reader.wanted.get(run) ?? 1) - 1;
    reader.wanted.set(run, left);
    if (left === 0) {
      reader.wanted.delete(run);
      reader.kept.delete(run);
    }
    if (reader.wanted.size === 0) await reader.runs.return(undefined);
    if (!read) throw reader.fault ?? new SageError(`${entry.log} has no run ${run}; see its runs with sage normalize`);
    if (read.trace.run && !entry.run) throw new SageError(`${entry.log} holds several runs; say which with "run"`);
    return { case: entry, ...read };
  }

  async close(): Promise<void> {
    for (const { runs } of this.#readers.values()) await runs.return(undefined);
  }
}

async function readUpTo(reader: Reader, run: number): Promise<Read | undefined> {
  try {
    while (!reader.kept.has(run)) {
      const next = await reader.runs.next();
      if (next.done) break;
      const number = next.value.trace.run ?? 1;
      if (reader.wanted.has(number)) reader.kept.set(number, next.value);
    }
  } catch (error) {
    reader.fault = error;
  }
  return reader.kept.get(run);
}

export function unread(entry: Case, error: unknown): Unread {
  const cause = error instanceof SageError ? error.cause : error;
  if (cause !== undefined && errorCode(cause) !== "ENOENT") notePassingFault();
  const fault = describeError(error);
  const { id, place, log } = entry;
  return { id, place, log, case: entry, fault: fault.startsWith(place) ? fault : `${place}: ${fault}` };
}
