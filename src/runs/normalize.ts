import { SageError } from "../io/errors.ts";
import type { Trace } from "../trace/trace.ts";
import { type DiscoverOptions, discover } from "./discover.ts";
import { type Run, readFound } from "./read.ts";

export interface ReadOptions extends DiscoverOptions {
  signal?: AbortSignal;
  /** Called for each input that cannot be read, and the others go on. Without it, the first such input throws. */
  onError?(message: string): void;
  /** Called at the end, if the folders held files that are not logs. */
  onPassedOver?(count: number): void;
}

/** The runs in some folders, logs and case files. */
export async function* runsIn(
  paths: readonly string[],
  { onError, onPassedOver, ...options }: ReadOptions = {},
): AsyncGenerator<Run> {
  const found = await discover(paths, options);
  if (found.cases.length + found.logs.length === 0) {
    throw new SageError(`${paths.join(", ")}: no log there (${found.passedOver} other files); see docs/logs.md`);
  }
  for await (const input of readFound(found)) {
    options.signal?.throwIfAborted();
    if (!("fault" in input)) yield input;
    else if (onError) onError(input.fault);
    else throw new SageError(input.fault);
  }
  if (found.passedOver > 0) onPassedOver?.(found.passedOver);
}

/** The canonical trace of each run in some folders and logs. */
export async function* normalize(paths: readonly string[], options: ReadOptions = {}): AsyncGenerator<Trace> {
  for await (const { trace } of runsIn(paths, options)) yield trace;
}
