import { isSamePath } from "../trace/paths.ts";
import { type Line, START, type WriteId } from "./line.ts";
import type { Weave } from "./weave.ts";

/** A write is `unrecovered` if the file changed and the log does not hold all of the change. */
export type WriteOutcome = "applied" | "refused" | "undone" | "unrecovered";

/** A write is one attempt to change one file. */
export interface Write {
  id: WriteId;
  turn: number;
  /** This is set when the write is known only to lie between two turns. `turn` is then the first. */
  turnRange?: [number, number];
  call?: number;
  path: string;
  /**
   * This is the operation's kind. It is `unexplained` for a change that only a later view revealed, and `unlogged` for
   * one in the final patch that no call could have made.
   */
  kind: string;
  outcome: WriteOutcome;
  reason?: string;
  /** The log keeps no result for the write. */
  unconfirmed?: boolean;
  /** These are the new lines that the agent typed, whether or not they reached the file. */
  typed: string[];
  added: Line[];
  removed: Line[];
  /** For an undo or a checkout, this is the write whose snapshot it brought back. */
  restores?: WriteId;
}

export interface FileHistory {
  weave: Weave;
  /** The writes are in order of id. */
  writes: Write[];
  /** This is set if the final patch changes the file. */
  check?: PatchCheck;
  /**
   * These substitutions ran over unknown lines. `leaves` is a text that each would have put on a line that it matched.
   */
  unseenMatches?: { write: Write; leaves: string }[];
  /** A write of unknown content has touched the file. */
  hasOpaqueWrite?: boolean;
  outside?: OutsideChange[];
}

/** Two views of a file disagree, and no call between them could have changed it. Its lines belong to no write. */
export interface OutsideChange {
  id: WriteId;
  /** This is the turn of the later view. */
  turn: number;
  reason: string;
}

/**
 * Counts the lines, blank ones aside, that the final patch adds, and how many of them recovered writes had put there.
 */
export interface PatchCheck {
  added: number;
  explained: number;
}

export interface History {
  /** Files are keyed by the path that each has at the end. */
  files: Map<string, FileHistory>;
  /** The writes are in order of id. One command that changes several files gives several writes with one id. */
  writes: Write[];
  finalOnly: boolean;
  /** This is null if the run has no final patch. */
  check: PatchCheck | null;
  warnings: string[];
}

export type Condition = "per-write" | "single-write" | "final-only" | "partial";

/** Tells whether a write changed the file and still stands. */
export function counts(write: Write): boolean {
  return (write.outcome === "applied" || write.outcome === "unrecovered") && write.restores === undefined;
}

/** Says how well some writes let their file be reconstructed. Gives null if none of them still stands. */
export function conditionOf(history: History, writes: readonly Write[]): Condition | null {
  const standing = writes.filter(counts);
  if (history.finalOnly) return "final-only";
  if (standing.some((write) => write.outcome === "unrecovered")) return "partial";
  if (standing.length === 0) return null;
  return standing.length === 1 ? "single-write" : "per-write";
}

/** Finds a file by its path in the repository, also where the log never says which folder that is. */
export function findFile(history: History, path: string): FileHistory | undefined {
  const exact = history.files.get(path);
  if (exact) return exact;
  const rank = ({ weave, writes }: FileHistory): number =>
    weave.path.length + (weave.path.startsWith("/tmp/") ? 2000 : 0) + (writes.length === 0 ? 1000 : 0);
  return [...history.files.values()]
    .filter(({ weave }) => isSamePath(weave.path, path))
    .sort((a, b) => rank(a) - rank(b))[0];
}

/** Gives the id of the last write made by the end of a turn, for `Weave.snapshot`. */
export function writeAtTurn(history: History, turn: number): WriteId {
  return history.writes.findLast((write) => write.turn <= turn)?.id ?? START;
}

/** Finds the write that added a line. Gives undefined for a line that was there before the agent. */
export function writeOf(history: History, line: Line): Write | undefined {
  const { writes } = history;
  let [low, high] = [0, writes.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((writes[middle] as Write).id < line.born) low = middle + 1;
    else high = middle;
  }
  if (writes[low]?.id !== line.born) return undefined;
  if (writes[low + 1]?.id !== line.born) return writes[low];
  return writes.find((write) => write.id === line.born && write.added.includes(line)) ?? writes[low];
}
