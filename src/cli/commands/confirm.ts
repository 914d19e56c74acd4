import type { Command } from "commander";
import type { ConfirmOptions } from "../../confirm/confirm.ts";
import { confirmLines, outcomeTotals } from "../../report/confirm-listing.ts";
import { table } from "../../report/terminal.ts";
import { Store } from "../../store/store.ts";
import { type CommonOptions, examples, wholeNumber } from "../options.ts";
import { clearProgress, EXIT, fail, print, printJson, progress, screen, warn } from "../output.ts";
import { addQueueOption, type QueueOption, withQueue } from "../queue-option.ts";
import { addCaseOptions } from "../read-options.ts";
import { addSandboxOptions } from "../sandbox-options.ts";
import { interruptible } from "../signals.ts";

type Options = QueueOption & CommonOptions & ConfirmOptions & { out?: string; failOnFindings?: boolean };

export function define(command: Command): void {
  addSandboxOptions(command.argument("<path...>", "case files, folders of runs, and PatchEval's patch files"))
    .option("--jobs <n>", "how many cases run at once (default: the cores, up to 4)", wholeNumber)
    .option("--no-admission", "believe each task's tests without trying its vulnerable and fixed revisions")
    .option("--no-snapshots", "do not run the security test on a silent failure's snapshots")
    .option("--out <dir>", "also write results as Vul4Py's eval.json and PatchEval's summary.json")
    .option("--fail-on-findings", "exit with 3 if there is a silent failure");
  addQueueOption(addCaseOptions(command))
    .addHelpText(
      "after",
      examples(
        "sage confirm cases.jsonl --reruns 2",
        "sage confirm vul4py/runs --out results",
        "sage confirm patches.jsonl --tasks patcheval_verified.json --sandbox docker",
      ),
    )
    .action((paths: string[]) => {
      const options = command.optsWithGlobals<Options>();
      return interruptible((signal) => withQueue(options, (dispatch) => run(paths, { ...options, dispatch, signal })));
    });
}

async function run(paths: string[], options: Options): Promise<void> {
  const { confirm } = await import("../../confirm/confirm.ts");
  const { BenchmarkResults } = await import("../../benchmarks/results.ts");
  const benchmarks = new BenchmarkResults(new Store(options.store), options.out);
  const counts = new Map<string, number>();
  let [done, expected] = [0, 0];
  const onProgress = (message = "running tests"): void => progress(`${done} of ${expected}  ${message}`);
  const onFound = (count: number): void => {
    expected = count;
    onProgress();
  };
  for await (const confirmed of confirm(paths, { ...options, onFound, onProgress, onWarning: warn })) {
    const { result, isFault } = confirmed;
    clearProgress();
    if (options.json) printJson(result);
    else print(confirmLines(screen, isFault ? { ...result, reason: null } : result));
    if (isFault) fail(result.reason ?? result.id);
    await benchmarks.add(confirmed);
    counts.set(result.outcome, (counts.get(result.outcome) ?? 0) + 1);
    done += 1;
    onProgress();
  }
  clearProgress();
  const tables = benchmarks.finish();
  if (options.failOnFindings && counts.has("silent-failure")) process.exitCode = EXIT.findings;
  if (options.json) return;
  for (const { headings, rows, note } of tables)
    print(["", ...table(screen, headings, rows), ...(note ? [screen.paint("dim", note)] : [])]);
  print(["", outcomeTotals(counts)]);
}
