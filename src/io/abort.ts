import { addAbortListener } from "node:events";

/** Rejects as soon as the signal aborts. The work is left to notice the signal, so that it can end cleanly. */
export async function untilAborted<T>(signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
  if (!signal) return work();
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason));
    work()
      .then(resolve, reject)
      .finally(() => listener[Symbol.dispose]());
  });
}
