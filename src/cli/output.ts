import { once } from "node:events";
import { printable, printableJson, screenOf, shorten } from "../report/terminal.ts";

export const EXIT = { done: 0, partly: 1, failed: 2, findings: 3 } as const;

export const screen = screenOf(process.stdout);

export function print(lines: readonly string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join("\n")}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${printableJson(value)}\n`);
}

/** Waits for a slow reader of standard output. Returns false once the reader has left or the output has failed. */
export async function readerKeepsUp(): Promise<boolean> {
  if (!process.stdout.writableNeedDrain) return true;
  return once(process.stdout, "drain").then(
    () => true,
    () => false,
  );
}

/** Progress, warnings and hints go to standard error, so that standard output can be piped. */
export function tell(message: string): void {
  clearProgress();
  process.stderr.write(`${printable(message)}\n`);
}

export function warn(message: string): void {
  tell(`warning: ${message}`);
}

/** Reports an input that could not be read or judged. The command goes on, and exits with 1. */
export function fail(message: string): void {
  tell(`error: ${message}`);
  process.exitCode = EXIT.partly;
}

const QUIET_INTERVAL_MS = 5000;
let lastProgress = Date.now();
let isShowing = false;
let isLogged = false;

/** Shows progress on one line that rewrites itself on a terminal, or as a line every few seconds in a pipe, and then also at the end. */
export function progress(message: string, isLast = false): void {
  if (process.stderr.isTTY) {
    process.stderr.write(`\r\x1b[K${shorten(printable(message), (process.stderr.columns || 80) - 1)}`);
    isShowing = true;
  } else if (isLast ? isLogged : Date.now() - lastProgress >= QUIET_INTERVAL_MS) {
    [lastProgress, isLogged] = [Date.now(), true];
    tell(message);
  }
}

export function clearProgress(): void {
  if (isShowing) process.stderr.write("\r\x1b[K");
  isShowing = false;
}
