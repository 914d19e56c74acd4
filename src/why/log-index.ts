import { posix, win32 } from "node:path";
import { openLog } from "../../normalizers/log/log.ts";
import { readRuns } from "../../normalizers/registry.ts";
import type { Spot } from "../confirm/screens/flaw-between.ts";
import { describeError } from "../io/errors.ts";
import { contentKey, sha256 } from "../io/hash.ts";
import type { Cache } from "../localize/cache.ts";
import { logKey, stampOf } from "../localize/key.ts";
import type { Reading } from "../runs/read.ts";
import { editLines, isEdit, type Operation } from "../trace/operations.ts";
import type { Trace, Turn } from "../trace/trace.ts";
import { flat, passageAt } from "./likeness.ts";
import { requestEnd } from "./request.ts";

/** What one operation typed. It is enough to tell which logs are worth a replay. */
interface Typing {
  /** It is the same in every copy of a log. */
  id: string;
  time: number | null;
  /** The file's base name. A shell command has none. */
  name: string | null;
  /** The flat pieces that were typed, one to a line. */
  text: string;
  /** How many more turns this copy holds of the same request. */
  rest: number;
}

export interface IndexedRun {
  log: string;
  run?: number;
  root: string | null;
  turns: number;
  typings: Typing[];
}

interface IndexedLog {
  stamps: [path: string, stamp: string][];
  runs: Omit<IndexedRun, "log">[];
}

const MAY_WRITE = /(?<![\d&=-])>|\s-\w*i\b|--in-place|\b(tee|patch|apply\w*|python[\d.]*)\b/;
const MIN_PIECE = 3;
/** For one line, no more runs than this are replayed. */
const MAX_SUSPECTS = 5;
/** The clocks of two machines may differ by this much. */
const CLOCK_SLACK_MS = 120_000;

export function timeOf({ time }: Turn): number | null {
  return Date.parse(time ?? "") || null;
}

export function isInTime(time: number | null, deadline: number): boolean {
  return (time ?? 0) <= deadline + CLOCK_SLACK_MS;
}

/** Names a turn in a way that does not depend on the file that it was read from. */
export function turnId({ time, index, text, calls }: Turn): string {
  const ids = calls.map(({ id, input }) => (time && id) || input);
  // A copy may have been cut off in the middle of a turn, so the first call stands for them all.
  return sha256(JSON.stringify([time ?? index, text, ids[0]])).slice(0, 16);
}

/** The flat pieces of code that an operation typed. A command is also cut where `sed` or a quotation would cut it. */
export function typedPieces(operation: Operation): string[] {
  let pieces: string[] = [];
  if (operation.kind === "snapshot") pieces = operation.text?.split("\n") ?? [];
  else if (operation.kind === "shell") {
    if (!operation.refused && MAY_WRITE.test(operation.command)) pieces = operation.command.split(/\\n|[\n/|#"']/);
  } else if (isEdit(operation) && !operation.refused) pieces = editLines(operation).after;
  return pieces.map(flat).filter(Boolean);
}

function indexed({ run, root, turns }: Trace): IndexedLog["runs"][number] {
  const typings: Typing[] = [];
  let end = 0;
  for (const turn of turns) {
    if (end < turn.index) end = requestEnd(turns, turn.index);
    for (const operation of turn.operations) {
      const text = [...new Set(typedPieces(operation))].join("\n");
      if (!text) continue;
      const name = operation.kind === "shell" ? null : win32.basename(operation.path ?? "");
      typings.push({ id: turnId(turn), time: timeOf(turn), name, text, rest: end - turn.index });
    }
  }
  return { run, root, turns: turns.length, typings };
}

/** Reads what each log typed, or takes it from the cache. A log that cannot be read costs only itself. */
export async function indexLogs(
  logs: readonly string[],
  cache: Cache,
  options: Reading & { signal?: AbortSignal; onError?(message: string): void; onLog?(done: number): void },
): Promise<IndexedRun[]> {
  const all: IndexedRun[] = [];
  for (const [done, path] of logs.entries()) {
    options.signal?.throwIfAborted();
    options.onLog?.(done);
    const read = logKey(path, "all", options);
    const key = read && contentKey(["typings", read]);
    let known = key ? cache.get<IndexedLog>(key) : undefined;
    if (!known?.stamps.every(([file, stamp]) => stampOf(file) === stamp)) {
      known = { stamps: [], runs: [] };
      try {
        const since = Date.now();
        const log = await openLog(path);
        for await (const trace of readRuns(log, options.format, options.tools)) known.runs.push(indexed(trace));
        known.stamps = [...log.opened].map((file) => [file, stampOf(file)]);
        // A stamp starts with the change time. An agent that is still at work may have added to its log since.
        if (key && !known.stamps.some(([, stamp]) => Number.parseFloat(stamp) >= since)) cache.put(key, known);
      } catch (error) {
        options.onError?.(describeError(error));
      }
    }
    all.push(...known.runs.map((run) => ({ ...run, log: path })));
  }
  return all;
}

/** Knows which runs typed what. A turn that several logs hold counts once. */
export class LogIndex {
  /** Each turn belongs to the shortest log that holds all of its request, which is the one before any resuming. */
  readonly #owners = new Map<string, { run: IndexedRun; rest: number }>();
  readonly #typings: (Typing & { run: IndexedRun })[];

  constructor(runs: readonly IndexedRun[]) {
    for (const run of runs.toSorted((a, b) => a.turns - b.turns || a.log.length - b.log.length)) {
      for (const { id, rest } of run.typings)
        if (rest > (this.#owners.get(id)?.rest ?? -1)) this.#owners.set(id, { run, rest });
    }
    this.#typings = runs.flatMap((run) =>
      run.typings.filter(({ id }) => this.ownerOf(id) === run).map((typing) => ({ ...typing, run })),
    );
  }

  ownerOf(turn: string): IndexedRun | undefined {
    return this.#owners.get(turn)?.run;
  }

  /** The runs that, by some time, had typed the most of a line and its surroundings. */
  suspects(spot: Spot, deadline: number): IndexedRun[] {
    const { before, line, after } = passageAt(spot);
    const [around, name] = [before + line + after, posix.basename(spot.path)];
    const words = spot.lines[spot.at]?.match(/\w{3,}/g) ?? [];
    const ranked = this.#typings.flatMap(({ run, time, name: written, text }) => {
      const isHere = written === null ? text.includes(flat(name)) : written === name;
      if (!isInTime(time, deadline) || !(isHere || text.includes(line))) return [];
      const pieces = text.split("\n").filter(({ length }) => length >= Math.min(MIN_PIECE, line.length));
      const share = (piece: string): number =>
        piece.includes(line) ? 1 : line.includes(piece) ? piece.length / line.length : 0;
      const typed = pieces.reduce((most, piece) => Math.max(most, share(piece)), 0);
      const known = words.filter((word) => text.includes(word)).length / (words.length || 1);
      if (typed === 0 && known < 0.5) return [];
      const context = pieces.reduce((sum, piece) => sum + (around.includes(piece) ? piece.length : 0), 0);
      return [{ run, rank: (typed + known) * line.length * 3 + context * (isHere ? 1 : 0.5) }];
    });
    return [...new Set(ranked.sort((a, b) => b.rank - a.rank).map(({ run }) => run))].slice(0, MAX_SUSPECTS);
  }
}
