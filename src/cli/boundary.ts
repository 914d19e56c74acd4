import { CommanderError } from "commander";
import { describeError, errorCode, SageError } from "../io/errors.ts";
import { EXIT, tell } from "./output.ts";

/** The one error boundary. It gives the exit status. */
export function report(error: unknown): number {
  // Commander has already said what was wrong.
  if (error instanceof CommanderError) return EXIT.failed;
  const isExpected = error instanceof SageError || errorCode(error) !== undefined;
  tell(
    `sage: ${describeError(error)}${isExpected ? "" : "\nThis is a fault in sage. Set SAGE_DEBUG=1 for the stack, and please report it."}`,
  );
  if (process.env.SAGE_DEBUG && error instanceof Error) tell(error.stack ?? "");
  return EXIT.failed;
}
