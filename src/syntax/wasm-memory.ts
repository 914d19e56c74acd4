import { describeError, SageError } from "../io/errors.ts";
import { capTooLow, memoryCap } from "../io/memory-cap.ts";

/** Rethrows a failure to load WebAssembly. If a limit on virtual memory caused it, the message says so. */
export function explainLoadFailure(error: unknown): never {
  const cap = memoryCap();
  if (!cap || !/memory/i.test(describeError(error))) throw error;
  const flag = "--disable-wasm-trap-handler";
  throw new SageError(capTooLow(cap) + (process.execArgv.includes(flag) ? "" : `, or start Node with ${flag}`));
}
