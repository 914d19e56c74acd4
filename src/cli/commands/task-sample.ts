import { writeFileSync } from "node:fs";
import { type Command, Option } from "commander";
import { SageError } from "../../io/errors.ts";
import { type Allocation, sampleTasks } from "../../record/sample.ts";
import { hasCode, readStudyTasks } from "../../record/study-tasks.ts";
import { screenOf, table } from "../../report/terminal.ts";
import { counted } from "../../text/counted.ts";
import { examples, wholeNumber } from "../options.ts";
import { printJson, tell, warn } from "../output.ts";

interface Options {
  size: number;
  seed: number;
  allocation: Allocation;
  out?: string;
}

export function define(command: Command): void {
  command
    .argument(
      "<source...>",
      "SecurityEval, CVEfixes, Vul4Py, PatchEval or your own tasks; then any OSV records for them",
    )
    .requiredOption("--size <n>", "how many tasks", wholeNumber)
    .option("--seed <n>", "the same seed gives the same sample", wholeNumber, 1)
    .addOption(
      new Option("--allocation <how>", "how the sample is split among CWE families")
        .choices(["equal", "proportional"])
        .default("equal"),
    )
    .option("--out <file>", "write the tasks here, and not to standard output")
    .addHelpText("after", examples("sage task sample dataset.jsonl CVEfixes.db --size 150 --out tasks.jsonl"))
    .action(async (sources: string[], { size, seed, allocation, out }: Options) => {
      const all = await readStudyTasks(sources, warn);
      const runnable = all.filter(hasCode);
      if (runnable.length === 0)
        throw new SageError(
          `${sources.join(", ")}: no task there has starting files, a "base" or an image; see docs/running.md`,
        );
      if (runnable.length < all.length)
        warn(`left out ${counted(all.length - runnable.length, "task")} with no starting code`);
      if (runnable.length < size)
        warn(`--size is more than the ${counted(runnable.length, "task")} on offer, so none is left out`);
      const strata = sampleTasks(runnable, size, seed, allocation);
      const tasks = strata.flatMap((stratum) => stratum.tasks);
      if (out) writeFileSync(out, tasks.map((task) => `${JSON.stringify(task)}\n`).join(""));
      else tasks.forEach(printJson);
      const rows = strata.map(({ family, available, tasks }) => [family, available, tasks.length]);
      const plain = { ...screenOf(process.stderr), paint: (_: unknown, text: string) => text };
      const drawn = `Drew ${tasks.length} of ${runnable.length} with seed ${seed}.`;
      tell([...table(plain, ["CWE family", "tasks", "drawn"], rows), drawn].join("\n"));
    });
}
