import { type Command, Option } from "commander";
import { JOB_KINDS } from "../../queue/dispatch.ts";
import type { WorkerOptions } from "../../worker/join.ts";
import { type CommonOptions, examples, wholeNumber } from "../options.ts";
import { printJson, tell, warn } from "../output.ts";
import { interruptible } from "../signals.ts";

export function define(command: Command): void {
  command
    .requiredOption("--queue <url>", "Redis or Valkey, as redis://…")
    .addOption(new Option("--take <kind...>", "the kinds of job to take").choices(JOB_KINDS).default(JOB_KINDS))
    .option("--jobs <n>", "how many oracle jobs, and how many agent jobs, go at once", wholeNumber, 1)
    .option("--env <name...>", "variables of this worker that agent jobs may be given", [])
    .option("--mount <dir...>", "folders that jobs may mount: agents' installations and root file systems", [])
    .option("--config <file>", "named judges (default: sage.config.json)")
    .addHelpText("after", examples("sage worker --queue redis://queue-host:6379 --jobs 4"))
    .action(async () => {
      const options = command.optsWithGlobals<CommonOptions & WorkerOptions & { queue: string }>();
      const { joinQueue } = await import("../../worker/join.ts");
      const onJob: WorkerOptions["onJob"] = (event) =>
        options.json ? printJson(event) : tell(`${event.state} ${event.id.slice(0, 20)} ${event.reason ?? ""}`);
      await interruptible((signal) => joinQueue(options.queue, { ...options, signal, onJob, onWarning: warn }));
      tell(`Taking ${options.take.join(", ")} jobs. Stop with Ctrl-C; a job under way then goes to another worker.`);
    });
}
