import { type Operation, wholeFile } from "../../src/trace/operations.ts";

export const RECORDING_VERSION = 1;

/** The names in the folder that `sage record` leaves. */
export const RECORDING = {
  header: "recording.json",
  snapshots: "snapshots.jsonl",
  /** The agent's log with the snapshots aligned to its turns. It is written last, and only if there is a log. */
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
  /** Absent if sage itself was stopped. */
  exitStatus?: number;
}

/** A file's text, or null if it is absent. `before` is there the first time that the file changes. */
export type FileChange =
  { path: string; before?: string | null; text: string | null } | { path: string; skipped: string };

/** One line of `snapshots.jsonl`: what changed before the files next stood still. */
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
