import { realpathSync, type Stats, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { COMPRESSED_ENDING, openLog, STANDARD_INPUT } from "../../normalizers/log/log.ts";
import type { Log, Normalizer } from "../../normalizers/normalizer.ts";
import { normalizerNamed, recognise } from "../../normalizers/registry.ts";
import { askBenchmarks } from "../benchmarks/registry.ts";
import type { BadCase, Case } from "../cases/case.ts";
import { holdsCases, isCaseFileName, readCaseFile } from "../cases/case-file.ts";
import type { DeclaredTool } from "../io/declared-tool.ts";
import { describeError, SageError } from "../io/errors.ts";
import { openConfig } from "../models/settings.ts";

/** What some paths hold. */
export interface Found {
  cases: (Case | BadCase)[];
  /** Logs that no case names. */
  logs: string[];
  /** The number of files in the folders that were neither case files nor logs. */
  passedOver: number;
  /** The format to read every log as. */
  format?: string;
  tools?: DeclaredTool[];
}

export interface DiscoverOptions {
  /** Read each log that is named as this format, whatever it looks like. In folders, take only logs of this format. */
  format?: string;
  /** Says what a harness's own tools do, where sage cannot infer it. The default is the `tools` of the config file. */
  tools?: DeclaredTool[];
  /** The config file. The default is `sage.config.json`, if there is one. */
  config?: string;
}

const NEVER_LOGS = new Set([".git", ".sage", ".venv", "__pycache__", "node_modules"]);
const LOG_NAME = /\.(jsonl?|traj|eval)$/i;

/** Finds the case files and logs among some files and folders. A file named outright is never passed over. */
export async function discover(paths: readonly string[], options: DiscoverOptions = {}): Promise<Found> {
  const { format, config, tools = (await openConfig(config)).tools } = options;
  const search = new Search(format === undefined ? undefined : normalizerNamed(format));
  for (const path of paths) await search.visit(path, true);
  return { ...(await search.finish()), ...(format && { format }), ...(tools && { tools }) };
}

class Search {
  readonly #forced: Normalizer | undefined;
  readonly #takesCases: boolean;
  readonly #cases: (Case | BadCase)[] = [];
  readonly #laidOut = new Set<Case | BadCase>();
  // These hold real paths, so that links neither loop nor count a run twice.
  readonly #seen = new Set<string>();
  readonly #logs = new Map<string, string>();
  readonly #others = new Set<string>();
  readonly #companions = new Set<string>();
  /** A file that a case already names as its log is deferred, since it may not need to be opened. */
  readonly #namedLogs = new Set<string>();
  readonly #deferred: string[] = [];

  constructor(forced: Normalizer | undefined, takesCases = true) {
    this.#forced = forced;
    this.#takesCases = takesCases;
  }

  /** Finds logs for a benchmark, which knows the folder that a run's log is in, and not its name. */
  async #logsIn(path: string): Promise<string[]> {
    const search = new Search(this.#forced, false);
    await search.visit(path, false);
    return (await search.finish()).logs;
  }

  /** The cases in a folder that has a benchmark's layout. A case file that a user wrote there takes precedence. */
  async #benchmarkCases(path: string, entries: string[]): Promise<Case[] | undefined> {
    if (entries.some(isCaseFileName)) return undefined;
    return askBenchmarks(({ readFolder }) => readFolder?.({ path, entries, findLogs: (inner) => this.#logsIn(inner) }));
  }

  async visit(path: string, isNamed: boolean): Promise<void> {
    if (!isNamed && this.#namedLogs.has(resolve(path)) && statusOf(path)?.isFile()) this.#deferred.push(path);
    else await this.#open(path, isNamed);
  }

  async #open(path: string, isNamed: boolean): Promise<void> {
    const real = identity(path);
    if (this.#seen.has(real) && !(isNamed && this.#others.delete(real))) return;
    this.#seen.add(real);
    try {
      if (!isNamed && !isFileOrFolder(path)) this.#others.add(real);
      else await this.#sort(await openLog(path), real, isNamed);
    } catch (error) {
      // An archive that cannot be unpacked was a run only if its name says so.
      if (!isNamed && error instanceof SageError && !LOG_NAME.test(plainName(path))) this.#others.add(real);
      else this.#cases.push({ id: path, place: path, fault: describeError(error) });
    }
  }

  async #sort(log: Log, real: string, isNamed: boolean): Promise<void> {
    const { path } = log;
    const entries = log.entries?.filter((name) => !NEVER_LOGS.has(name));
    const cases = !this.#takesCases
      ? undefined
      : entries
        ? await this.#benchmarkCases(path, entries)
        : await casesIn(log, isNamed);
    if (cases) {
      for (const entry of cases) {
        this.#cases.push(entry);
        if (entry.log) this.#namedLogs.add(resolve(entry.log));
        if (entries) this.#laidOut.add(entry);
      }
      return;
    }
    const normalizer = await this.#normalizerOf(log);
    if ((normalizer && (this.#forced || !normalizer.onlyNamed)) || (isNamed && !entries)) {
      this.#logs.set(real, path);
      await this.#noteCompanions(log, normalizer, real);
      // A case may sit in the folder that is its log.
      for (const name of entries?.filter(isCaseFileName) ?? []) await this.visit(join(path, name), false);
    } else if (entries) for (const name of entries) await this.visit(join(path, name), false);
    else this.#others.add(real);
  }

  async #normalizerOf(log: Log): Promise<Normalizer | undefined> {
    if (this.#forced?.recognises(log)) return this.#forced;
    const normalizer = await recognise(log);
    return !this.#forced || normalizer?.format === this.#forced.format ? normalizer : undefined;
  }

  async #noteCompanions(log: Log, normalizer: Normalizer | undefined, real: string): Promise<void> {
    // A log too damaged to name its companions is reported when it is read.
    for (const path of (await normalizer?.companions?.(log).catch(() => [])) ?? []) {
      const companion = identity(path);
      if (plainName(companion) !== plainName(real)) this.#companions.add(plainName(companion));
    }
  }

  async finish(): Promise<Found> {
    // A deferred log is opened only to learn which of the other files belong to it.
    if (this.#logs.size + this.#others.size > 0) for (const path of this.#deferred) await this.#open(path, false);
    const named = new Set<string>();
    if (this.#logs.size > 0) {
      for (const log of new Set(this.#cases.map((entry) => entry.log))) {
        if (log) named.add(plainName(identity(log)));
      }
    }
    const taken = new Set<string>();
    const logs = [...this.#logs].filter(([real]) => {
      const plain = plainName(real);
      // A run that is there both plain and compressed is read once, and the plain form is the one still being written.
      if (named.has(plain) || taken.has(plain) || (plain !== real && this.#logs.has(plain))) return false;
      taken.add(plain);
      return !this.#isCompanion(plain);
    });
    const passedOver = [...this.#others].filter((real) => !this.#isCompanion(plainName(real))).length;
    return { cases: this.#distinctCases(), logs: logs.map(([, path]) => path), passedOver };
  }

  /** Drops a benchmark's case if a case file or an earlier benchmark folder has the same run. */
  #distinctCases(): (Case | BadCase)[] {
    if (this.#laidOut.size === 0) return this.#cases;
    const runs = new Set<string>();
    const repeats = new Set<Case | BadCase>();
    for (const entry of [...this.#cases.filter((one) => !this.#laidOut.has(one)), ...this.#laidOut]) {
      if (!entry.log) continue;
      const run = `${identity(entry.log)}#${("run" in entry && entry.run) || 1}`;
      if (runs.has(run) && this.#laidOut.has(entry)) repeats.add(entry);
      runs.add(run);
    }
    return this.#cases.filter((entry) => !repeats.has(entry));
  }

  #isCompanion(real: string): boolean {
    for (let end = real.length; end > 0; end = real.lastIndexOf(sep, end - 1)) {
      if (this.#companions.has(real.slice(0, end))) return true;
    }
    return false;
  }
}

async function casesIn(file: Log, isNamed: boolean): Promise<(Case | BadCase)[] | undefined> {
  const { path } = file;
  if (path === STANDARD_INPUT) return undefined;
  const isLog = async (named: string): Promise<boolean> =>
    isNamed || (isFileOrFolder(named) && Boolean(await openLog(named).then(recognise, () => undefined)));
  return (isNamed && isCaseFileName(path)) || (await holdsCases(file, isLog)) ? readCaseFile(path) : undefined;
}

function identity(path: string): string {
  try {
    return path === STANDARD_INPUT ? path : realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}

function plainName(path: string): string {
  return path.replace(COMPRESSED_ENDING, "");
}

/** Broken links, sockets and pipes lie about in working folders. Opening a pipe would wait for ever. */
function isFileOrFolder(path: string): boolean {
  const status = statusOf(path);
  return status !== undefined && (status.isFile() || status.isDirectory());
}

function statusOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
