import { createContext, Script } from "node:vm";

/** This is thrown when a command's effect cannot be worked out. The message says why, as a clause. */
export class CannotFollow extends Error {}

/** This is the longest text that a command may build. */
export const MAX_TEXT = 16_000_000;
/** Once a script has run out of time, the run's later scripts get less, because agents repeat their commands. */
const TIME_LIMIT_MS = { first: 3000, later: 300 };

let timeout = TIME_LIMIT_MS.first;

/** Replay is synchronous, so one limit serves each run in turn. */
export function resetTimeLimit(): void {
  timeout = TIME_LIMIT_MS.first;
}

let timer: { script: Script; context: { work?: () => unknown } } | undefined;

/** Runs our own code under a watchdog, the only thing that can stop a regular expression. No text from a log is compiled. */
export function withinTime<T>(work: () => T): T {
  timer ??= { script: new Script("work()"), context: createContext({}) };
  timer.context.work = work;
  try {
    return timer.script.runInContext(timer.context, { timeout }) as T;
  } catch (error) {
    if ((error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") {
      timeout = TIME_LIMIT_MS.later;
      throw new CannotFollow("it ran too long and was cut off");
    }
    if (error instanceof RangeError) throw new CannotFollow("it grew too large and was cut off");
    throw error;
  }
}

/** Gives a function to call at each step of a loop. It cuts the loop off after `steps`. */
export function stepCounter(steps: number): () => void {
  let left = steps;
  return () => {
    if (--left < 0) throw new CannotFollow("it ran too long and was cut off");
  };
}

export function limited(text: string): string {
  if (text.length > MAX_TEXT) throw new CannotFollow("it grew too large and was cut off");
  return text;
}
