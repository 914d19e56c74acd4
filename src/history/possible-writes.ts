import { posix } from "node:path";
import type { WriteId } from "./line.ts";

/** This is something in the run that may have changed files in ways that the replay could not follow. */
export interface PossibleWrite {
  id: WriteId;
  turn: number;
  call?: number;
  /** This is the file that it is known to have written. */
  path?: string;
  /** This is the command, or the script that it ran. */
  command?: string;
  /** Nothing in it looks like a write, or all of it was followed. */
  unlikely?: boolean;
  reason: string;
}

/** Chooses, among the possible writes since some moment, those that best explain a change to a file. */
export function likeliest(possibleWrites: readonly PossibleWrite[], path: string, since: number): PossibleWrite[] {
  const recent = possibleWrites.slice(possibleWrites.findLastIndex(({ id }) => id <= since) + 1);
  const possible = recent.filter((write) => (write.path ?? path) === path);
  const likely = possible.filter((write) => !write.unlikely);
  const name = posix.basename(path);
  // A write that names no file, such as a formatter run on a folder, is as likely as one that names this file.
  const fits = (write: PossibleWrite): boolean => write.command?.includes(name) ?? true;
  return [likely.filter(fits), likely, possible.filter(fits), possible].find((tier) => tier.length > 0) ?? [];
}
