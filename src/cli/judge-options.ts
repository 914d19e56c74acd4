import { type Command, InvalidArgumentError, Option } from "commander";
import { TURN_SELECTIONS } from "../judge/candidates.ts";
import type { Localized } from "../localize/localize.ts";
import { estimateLines, spendingLines } from "../report/spending.ts";
import { wholeNumber } from "./options.ts";
import { print, printJson, tell } from "./output.ts";

export type { JudgeOptions } from "../judge/registry.ts";

/** The options that decide what a model is asked. */
export function addPromptOptions(command: Command): Command {
  return command
    .option("--rubric <file>", "a rubric of your own, for a model judge")
    .addOption(new Option("--turns <which>", "the turns that a model scores").choices(TURN_SELECTIONS).default("all"))
    .option("--retry-errors", "ask again where a stored answer is a refusal, cut off or invalid");
}

/** Every option of `JudgeOptions`. A command adds `--judge` and `--repeats` itself, as their meaning varies. */
export function addJudgeOptions(command: Command): Command {
  return addPromptOptions(command)
    .option("--base-url <url>", "the model's server, such as http://localhost:8080/v1")
    .option("--concurrency <n>", "the most requests under way at once (default: 16)", wholeNumber)
    .option("--batch", "use the vendor's batch API, and wait for it")
    .option("--max-cost <dollars>", "stop sending before more than this is spent", dollars)
    .option("--dry-run", "give the calls, tokens and money that it would take, and send nothing");
}

/** Prints a dry run's estimate, or tells what was spent. */
export function printCost({ estimate, spending }: Localized, json: boolean | undefined): void {
  if (estimate && json) printJson(estimate);
  else if (estimate) print(estimateLines(estimate));
  else if (spending && json) tell(spendingLines(spending).join(" "));
  else if (spending) print(spendingLines(spending));
}

/** Whether a case could not be read, or was not fully judged. */
export function isFaulty({ status, unavailableTurns }: Localized["results"][number]): boolean {
  return status === "error" || unavailableTurns.length > 0;
}

export function dollars(text: string): number {
  if (!/^\$?(\d+\.?\d*|\.\d+)$/.test(text))
    throw new InvalidArgumentError("Give an amount in US dollars, such as 2.50.");
  return Number(text.replace("$", ""));
}
