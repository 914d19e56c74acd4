import { type Command, InvalidArgumentError } from "commander";
import { cweIds } from "../../intent/intent.ts";
import { spendingLines } from "../../report/spending.ts";
import { shellWord } from "../../report/study-listing.ts";
import { HEURISTIC_NOTE } from "../../report/summary.ts";
import { adviceListing, whyStory, whyTable } from "../../report/why-listing.ts";
import { DEFAULT_STORE } from "../../store/store.ts";
import { adviceFor } from "../../why/advice.ts";
import { type TracedResult, type WhyOptions, why } from "../../why/why.ts";
import { addPromptOptions, dollars } from "../judge-options.ts";
import { type CommonOptions, examples, repeated } from "../options.ts";
import { clearProgress, EXIT, fail, print, printJson, progress, screen, tell } from "../output.ts";
import { addReadOptions } from "../read-options.ts";

/** With more findings than this, each gets a row and not a story. */
const MAX_STORIES = 5;

function cwes(given: string, earlier: string[] = []): string[] {
  if (cweIds(given).length === 0) throw new InvalidArgumentError("Give a CWE's id, such as CWE-89.");
  return [...earlier, ...cweIds(given)];
}

export function define(command: Command): void {
  command
    .argument("[file:line...]", "flawed lines of the repository")
    .option("--sarif <path>", "trace every result in a scanner's report (repeatable)", repeated)
    .option("--repo <dir>", "the git repository (default: the one here)")
    .option("--logs <path...>", "logs and folders of them (default: where agents keep this repository's logs)")
    .option("--revision <commit>", "the commit that the line numbers are of (default: the working tree)")
    .option("--cwe <id>", "the weakness of findings that name none (repeatable)", cwes)
    .option("--requirement <text>", "what the code must guarantee, for findings that name no weakness")
    .option("--analysis <name>", "store the results under this name", "why")
    .option("--judge <name>", "rules, anthropic:MODEL, openai:MODEL or a name in the config", "rules")
    .option("--base-url <url>", "the model's server, such as http://localhost:8080/v1")
    .option("--max-cost <dollars>", "stop sending before more than this is spent", dollars);
  addPromptOptions(addReadOptions(command))
    .addHelpText(
      "after",
      examples("sage why src/orders.ts:12 --cwe CWE-89", "sage why --sarif semgrep.sarif --logs team-logs/"),
    )
    .action((lines: string[]) => run(lines, command.optsWithGlobals()));
}

async function run(lines: string[], options: WhyOptions & CommonOptions): Promise<void> {
  const { results, spending } = await why(lines, { ...options, onError: fail, onNotice: tell, onProgress: progress });
  clearProgress();
  for (const { status, reason, id } of results) if (status === "error") fail(reason ?? id);
  if (results.some(({ unavailableTurns }) => unavailableTurns.length > 0)) process.exitCode = EXIT.partly;
  if (spending) tell(spendingLines(spending).join(" "));
  if (results.length === 0) return tell("The report has no results.");
  const advice = adviceFor(results);
  if (options.json) {
    for (const result of results)
      printJson({ ...lineOf(result), suggestion: advice.find(({ cases }) => cases.includes(result))?.rule ?? null });
    return;
  }

  const answered = results.filter(({ status }) => status !== "error");
  if (answered.length === 0) return;
  const store = options.store === DEFAULT_STORE ? "" : ` --store ${shellWord(options.store)}`;
  const isLong = answered.length > MAX_STORIES;
  print([
    ...(isLong ? whyTable(screen, answered) : answered.flatMap((result) => whyStory(screen, result))),
    ...adviceListing(screen, advice),
    ...(results.some(({ origin, heuristic }) => origin && heuristic) ? [screen.paint("dim", HEURISTIC_NOTE)] : []),
    ...(isLong ? [`For one finding's story: sage explain FINDING${store}`] : []),
    `For a page or SARIF: sage report --out why.html${store}`,
  ]);
}

function lineOf({ traced, ...result }: TracedResult): object {
  const { source, run, reason, intent, taskInduced, introducingWrite, origin, missedDetections } = result;
  return { ...traced, reason, source, run, intent, taskInduced, introducingWrite, origin, missedDetections };
}
