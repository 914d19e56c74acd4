import { SageError } from "./errors.ts";

const MB = 1_000_000;

/** sage refuses to read anything past these limits. docs/logs.md states them. */
export const LIMITS = {
  /** This bounds the size of one JSON value, one line or one text log. Node's strings end at 536 MB. */
  textBytes: 500 * MB,
  /** This bounds the depth of arrays and objects. Printing a value some thousands deep overflows the stack. */
  nesting: 500,
  /** Once it is past `textBytes`, a compressed file may unpack to at most this many times its own size. */
  expansion: 1000,
  /** After this many lines in a row that are not JSON, a file is no longer taken for JSON Lines. */
  damagedLines: 100_000,
};

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / MB).toLocaleString("en-US")} MB`;
}

export function tooLarge(place: string): SageError {
  const limit = megabytes(LIMITS.textBytes);
  return new SageError(`${place}: over ${limit}, the most that sage reads in one piece; split it, or use JSON Lines`);
}
