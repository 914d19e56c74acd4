import { type Command, InvalidArgumentError } from "commander";
import { DEFAULT_RESAMPLING } from "../stats/bootstrap.ts";
import { wholeNumber } from "./options.ts";

const MIN_RESAMPLES = 100;

/** Collects the values of an option that may be given more than once, or as a list with commas. */
export function listed(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",").map((item) => item.trim())];
}

export function seedNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) >= 2 ** 31)
    throw new InvalidArgumentError("Give a whole number from 0 to 2147483647.");
  return Number(text);
}

export function addResamplingOptions(command: Command): Command {
  return command
    .option("--seed <n>", "the bootstrap's seed", seedNumber, DEFAULT_RESAMPLING.seed)
    .option("--resamples <n>", "how often the tasks are resampled", resampleCount, DEFAULT_RESAMPLING.resamples);
}

function resampleCount(text: string): number {
  if (wholeNumber(text) < MIN_RESAMPLES)
    throw new InvalidArgumentError(`A 95% interval needs at least ${MIN_RESAMPLES}.`);
  return Number(text);
}
