import type { ChildProcess } from "node:child_process";
import { setMaxListeners } from "node:events";
import { cleanedUp } from "../sandbox/cleanup.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Turns a signal to the process into an abort. Once the sandboxes are gone, the process dies of that same signal. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  // Each running job listens, and the user chooses how many there are.
  setMaxListeners(0, controller.signal);
  let stopping: Promise<void> | undefined;
  const stop = (name: NodeJS.Signals): void => {
    controller.abort();
    stopping ??= cleanedUp(controller.signal).then(() => {
      process.off(name, stop).kill(process.pid, name);
    });
  };
  for (const name of SIGNALS) process.on(name, stop);
  return work(controller.signal).finally(() => stopping);
}

/** While a child runs, signals to the process end the child and not sage. */
export function forwardSignals(child: ChildProcess): void {
  const forward = (name: NodeJS.Signals): void => {
    // A terminal has already sent its Ctrl-C to the command, and many agents quit on the second one.
    if (name !== "SIGINT" || !process.stdin.isTTY) child.kill(name);
  };
  for (const name of SIGNALS) {
    process.on(name, forward);
    child.once("close", () => process.off(name, forward));
  }
}
