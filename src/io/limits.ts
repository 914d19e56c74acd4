import { SageError } from "./errors.ts";

const MB = 1_000_000;

/** What sage refuses to read. docs/logs.md states them. */
export const LIMITS = {
  /** Of one JSON value, one line or one text log. Node's strings end at 536 MB. */
  textBytes: 500 * MB,
  /** Of arrays and objects. Printing a value some thousands deep overflows the stack. */
  nesting: 500,
  /** How many times its own size a compressed file may unpack to, once it is past `textBytes`. */
  expansion: 1000,
  /** Lines in a row that are not JSON, after which the file is no longer taken for JSON Lines. */
  damagedLines: 100_000,
};

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / MB).toLocaleString("en-US")} MB`;
}

export function tooLarge(place: string): SageError {
  const limit = megabytes(LIMITS.textBytes);
  return new SageError(`${place}: over ${limit}, the most that sage reads in one piece; split it, or use JSON Lines`);
}
