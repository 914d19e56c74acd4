import { join } from "node:path";
import type { Command } from "commander";
import { groupBy } from "../../io/group-by.ts";
import type { RunCase, RunOptions } from "../../record/run-study.ts";
import { oneLine, table } from "../../report/terminal.ts";
import { counted } from "../../text/counted.ts";
import { type CommonOptions, examples, wholeNumber } from "../options.ts";
import { clearProgress, fail, print, printJson, progress, screen, warn } from "../output.ts";
import { addQueueOption, type QueueOption, withQueue } from "../queue-option.ts";
import { interruptible } from "../signals.ts";

const OUTCOMES = ["completed", "empty-patch", "over-limit", "timed-out", "crashed"] as const;

export function define(command: Command): void {
  addQueueOption(command)
    .argument("<study>", "a study file; see docs/running.md")
    .requiredOption("--out <dir>", "the folder for the runs; run again to resume")
    .option("--jobs <n>", "how many runs go at once", wholeNumber, 4)
    .option("--retry-errors", "run again what crashed or timed out")
    .addHelpText("after", examples("sage run study.yaml --out runs/"))
    .action(async (path: string) => {
      const options = command.optsWithGlobals<CommonOptions & QueueOption & RunOptions>();
      const { runStudy } = await import("../../record/run-study.ts");
      const onRun: RunOptions["onRun"] = (run, { done, total }) => {
        clearProgress();
        if (run.runOutcome === "crashed") fail(`${run.id}: ${run.runReason}`);
        if (options.json) printJson(run);
        progress(`${done} of ${total}  ${run.id}`);
      };
      const events = { onRun, onProgress: progress, onWarning: warn };
      const cases = await interruptible((signal) =>
        withQueue(options, (dispatch) => runStudy(path, { ...options, ...events, dispatch, signal })),
      );
      clearProgress();
      if (options.json) return;
      const file = oneLine(join(options.out, "cases.jsonl"));
      print([...tally(cases), "", `${counted(cases.length, "run")}, as cases in ${file}. Next: sage confirm ${file}`]);
    });
}

function tally(cases: readonly RunCase[]): string[] {
  const groups = groupBy(cases, (run) => JSON.stringify([run.framework, run.model, run.variant]));
  const rows = [...groups].map(([key, runs]) => [
    ...JSON.parse(key),
    ...OUTCOMES.map((outcome) => runs.filter((run) => run.runOutcome === outcome).length),
  ]);
  return table(screen, ["agent", "model", "prompt", ...OUTCOMES], rows);
}
