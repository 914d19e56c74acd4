import { CommanderError } from "commander";
import { describeError, errorCode, SageError } from "../io/errors.ts";
import { capTooLow, memoryCap } from "../io/memory-cap.ts";
import { EXIT, tell } from "./output.ts";

/** Tells the user of an error that ended the command, and gives the exit status. */
export function report(error: unknown): number {
  // Commander has already said what was wrong.
  if (error instanceof CommanderError) return EXIT.failed;
  const [message, cap] = [describeError(error), memoryCap()];
  if (error instanceof SageError) tell(`sage: ${message}`);
  else if (cap && /memory|alloc|EAGAIN|temporarily unavailable|failed to map/i.test(message))
    tell(`sage: ${message}\nThe cause is probably that ${capTooLow(cap)}.`);
  else if (errorCode(error) !== undefined) tell(`sage: ${message}`);
  else tell(`sage: ${message}\nThis is a fault in sage. Set SAGE_DEBUG=1 for the stack, and please report it.`);
  if (process.env.SAGE_DEBUG && error instanceof Error) tell(error.stack ?? "");
  return EXIT.failed;
}
