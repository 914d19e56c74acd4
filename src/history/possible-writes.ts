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
  const fits = (write: PossibleWrite): boolean => isAbout(write, path);
  return [likely.filter(fits), likely, possible.filter(fits), possible].find((tier) => tier.length > 0) ?? [];
}

/** Tells whether anything speaks for a possible write, beyond that it ran at the right time. */
export function isPlausible(write: PossibleWrite, path: string): boolean {
  return !write.unlikely || isAbout(write, path);
}

/** A write that names no file, such as a formatter run on a folder, is as likely as one that names this file. */
function isAbout({ command }: PossibleWrite, path: string): boolean {
  return command?.includes(posix.basename(path)) ?? true;
}
