import { type Command, Option } from "commander";
import { SANDBOX_KINDS } from "../sandbox/sandbox.ts";
import { wholeNumber } from "./options.ts";

/** The options of every command that runs a task's tests. They are passed on as `RunnerOptions`. */
export function addSandboxOptions(command: Command): Command {
  return command
    .addOption(new Option("--sandbox <kind>", "where tests run (default: the one that fits)").choices(SANDBOX_KINDS))
    .option("--image <name>", "for tasks that name none: a Docker image, or a root folder for bubblewrap")
    .option("--timeout <seconds>", "the limit for each suite (default: 900, or 600 for PatchEval)", wholeNumber)
    .option("--memory <mb>", "the limit for each suite (default: 4096)", wholeNumber)
    .option("--reruns <n>", "run each suite this many more times, to expose flaky tests", (text) =>
      text === "0" ? 0 : wholeNumber(text),
    )
    .option("--fresh", "run again what has been run before");
}
