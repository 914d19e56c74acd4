import { type Operation, wholeFile } from "../../src/trace/operations.ts";

export const RECORDING_VERSION = 1;

/** These are the names in the folder that `sage record` leaves. */
export const RECORDING = {
  header: "recording.json",
  snapshots: "snapshots.jsonl",
  /** This file holds the agent's log with the snapshots aligned to its turns. It is written last, if there is a log. */
  aligned: "trace.json",
  base: "base",
  log: "log",
  patch: "patch.diff",
} as const;

export interface RecordingHeader {
  sageRecording: number;
  /** The arguments are not kept, since they may hold a key. */
  program: string;
  root: string;
  startedAt: string;
  /** This is absent if sage itself was stopped. */
  exitStatus?: number;
}

/** A text is null if the file does not exist. `before` is given only the first time that the file changes. */
export type FileChange =
  { path: string; before?: string | null; text: string | null } | { path: string; skipped: string };

/** Each line of `snapshots.jsonl` lists what changed since the last time that the files stopped changing. */
export interface DiskSnapshot {
  at: string;
  changes: FileChange[];
}

export function startingState(snapshots: readonly DiskSnapshot[]): Operation[] {
  return snapshots
    .flatMap(({ changes }) => changes)
    .flatMap((change): Operation[] => {
      if ("skipped" in change || change.before === undefined) return [];
      const { path, before } = change;
      return [
        before === null ? { kind: "snapshot", path, text: null } : { kind: "sight", path, window: wholeFile(before) },
      ];
    });
}

export function operationOf(change: FileChange): Operation {
  const { path } = change;
  return "skipped" in change
    ? { kind: "opaque", path, reason: change.skipped }
    : { kind: "snapshot", path, text: change.text };
}
