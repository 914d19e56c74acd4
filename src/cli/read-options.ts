import type { Command } from "commander";

/** The options of every command that reads logs. They are passed on to `discover`. */
export function addReadOptions(command: Command): Command {
  return command.option("--format <name>", "read logs as this format, whatever they look like (see docs/logs.md)");
}
