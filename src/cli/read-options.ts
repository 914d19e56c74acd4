import type { Command } from "commander";
import { repeated } from "./options.ts";

/** The options of every command that reads logs. They are passed on to `discover`. */
export function addReadOptions(command: Command): Command {
  return command
    .option("--format <name>", "read logs as this format, whatever they look like (see docs/logs.md)")
    .option("--config <file>", "declared tools, named judges and prices (default: sage.config.json)");
}

/** The options of every command that reads cases: those for logs, and the data that is joined to them. */
export function addCaseOptions(command: Command): Command {
  const tasks = "task data: SecurityEval, CVEfixes, PatchEval, SusVibes, OSV or CSV (repeatable)";
  return addReadOptions(command)
    .option("--tasks <file>", tasks, repeated)
    .option("--verdicts <file>", "a CSV of functional and security results (repeatable)", repeated)
    .option("--sarif <path>", "a scanner's report on the final code, or a folder of them (repeatable)", repeated)
    .option("--cwe <id>", "the weakness, such as CWE-22, for cases that name none (repeatable)", repeated)
    .option("--requirement <text>", "what the code must guarantee, for cases that do not say");
}
