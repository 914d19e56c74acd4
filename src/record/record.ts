import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { RECORDING, RECORDING_VERSION, type RecordingHeader } from "../../normalizers/recording/layout.ts";
import { isFolder } from "../cases/folder.ts";
import { describeError, SageError } from "../io/errors.ts";
import { normalize } from "../runs/normalize.ts";
import { replayRun } from "../runs/replay.ts";
import { DEFAULT_STORE } from "../store/store.ts";
import type { Trace } from "../trace/trace.ts";
import { align } from "./align.ts";
import { diffFile } from "./file-diff.ts";
import { knownLogPlace, writtenSince } from "./known-logs.ts";
import { type PassThroughOptions, passThrough } from "./pass-through.ts";
import { Watcher } from "./watcher.ts";
import { readContent, WorkingTree } from "./working-tree.ts";
import { writeWhole } from "./write-whole.ts";

export interface RecordOptions extends PassThroughOptions {
  out: string;
  /** The file or folder in which the agent writes its log. */
  log?: string;
  cwd?: string;
  onWarning(message: string): void;
}

export interface Recorded {
  exitStatus: number;
  snapshots: number;
  /** The number of turns in the agent's log, or null if there was no log. */
  turns: number | null;
}

/** File times are coarser than the clock, so a new log may seem this much older than the command. */
const CLOCK_SLACK_MS = 50;

/** Runs a command in a working tree, and leaves in `out` a run with every settled change. */
export async function record(command: readonly string[], options: RecordOptions): Promise<Recorded> {
  const root = realpathSync(options.cwd ?? ".");
  const out = resolve(root, options.out);
  if (existsSync(out) && readdirSync(out).length > 0)
    throw new SageError(`${options.out}: the folder is not empty; name a new one with --out`);
  mkdirSync(out, { recursive: true });
  const place = options.log ? resolve(root, options.log) : knownLogPlace(command, root);
  const aiderFiles = [".aider.input.history", ".aider.llm.history", ".aider.tags.cache.v4"];
  const excluded = [
    realpathSync(out),
    ...[DEFAULT_STORE, ...aiderFiles].map((name) => join(root, name)),
    ...(place ? [place] : []),
  ];
  const watcher = new Watcher(new WorkingTree(root, excluded), out, options.onWarning);
  const header: RecordingHeader = {
    sageRecording: RECORDING_VERSION,
    program: basename(command[0] ?? ""),
    root,
    startedAt: new Date().toISOString(),
  };
  writeWhole(join(out, RECORDING.header), `${JSON.stringify(header)}\n`);
  await watcher.start();

  const started = Date.now() - CLOCK_SLACK_MS;
  const exitStatus = await passThrough(command, root, options).catch(async (error: unknown) => {
    await watcher.stop();
    rmSync(out, { recursive: true });
    throw error;
  });
  await watcher.stop();
  const { snapshots } = watcher;
  writeWhole(join(out, RECORDING.header), `${JSON.stringify({ ...header, exitStatus })}\n`);
  writeWhole(join(out, RECORDING.patch), finalDiff(watcher, join(out, RECORDING.base)));

  const trace = place && (await findRun(place, root, started, options));
  if (!trace) return { exitStatus, snapshots: snapshots.length, turns: null };
  keepLog(trace.source, join(out, RECORDING.log));
  const entry = { id: out, base: join(out, RECORDING.base), cwe: [], fields: {}, place: out };
  const history = await replayRun({ case: entry, trace, logHash: "" });
  writeWhole(join(out, RECORDING.aligned), `${JSON.stringify(align(trace, history, snapshots))}\n`);
  return { exitStatus, snapshots: snapshots.length, turns: trace.turns.length };
}

/** Finds the run that the command has just logged. If it resumed a session, earlier turns lose their file changes. */
async function findRun(
  place: string,
  root: string,
  started: number,
  { log, onWarning }: RecordOptions,
): Promise<Trace | undefined> {
  const isNamed = Boolean(log);
  const paths = isNamed && isFolder(place) ? [place] : writtenSince(place, started);
  let fault = "nothing was written there";
  let found: Trace | undefined;
  const isCurrent = ({ time }: { time?: string }): boolean => !time || Date.parse(time) >= started - 1000;
  try {
    const onError = (message: string): void => {
      fault = message;
    };
    for await (const trace of paths.length > 0 ? normalize(paths, { onError }) : []) {
      // A shared folder may also hold another project's session, and a file earlier runs.
      const isHere = isNamed || trace.root === null || `${root}/`.startsWith(`${trace.root}/`);
      if (isHere && trace.turns.some(isCurrent) && (!found || found.source === trace.source)) found = trace;
    }
  } catch (error) {
    fault = describeError(error);
  }
  if (!found) {
    onWarning(`no agent log was found at ${place} (${fault}), so each change is a turn; name the log with --log`);
    return undefined;
  }
  const turns = found.turns.map((turn) => (isCurrent(turn) ? turn : { ...turn, operations: [] }));
  return { ...found, run: undefined, finalPatch: undefined, root, turns };
}

function keepLog(source: string, folder: string): void {
  // A database also holds the sessions of every other project.
  if (source.endsWith(".db")) return;
  // Claude Code keeps a session's subagents in a folder of the same name.
  for (const path of new Set([source, source.replace(/\.jsonl$/, "")])) {
    if (existsSync(path)) cpSync(path, join(folder, basename(path)), { recursive: true });
  }
}

function finalDiff({ snapshots }: Watcher, base: string): string {
  const final = new Map(snapshots.flatMap(({ changes }) => changes.map((change) => [change.path, change] as const)));
  return [...final]
    .map(([path, change]) => {
      const before = readContent(join(base, path));
      return "text" in change && (before === null || typeof before === "string")
        ? diffFile(path, before, change.text)
        : "";
    })
    .join("");
}
