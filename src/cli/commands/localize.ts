import { setFlagsFromString } from "node:v8";
import { type Command, Option } from "commander";
import { localize } from "../../localize/localize.ts";
import { RULES, type Rule } from "../../origin/rule.ts";
import { flawsOf } from "../../report/flaws.ts";
import { shellWord } from "../../report/study-listing.ts";
import { everyCase, findingsThatFit, summary } from "../../report/summary.ts";
import { oneLine } from "../../report/terminal.ts";
import { type CaseResult, isFinding } from "../../store/result.ts";
import { DEFAULT_STORE, Store } from "../../store/store.ts";
import { counted } from "../../text/counted.ts";
import { addJudgeOptions, isFaulty, type JudgeOptions, printCost } from "../judge-options.ts";
import { type CommonOptions, examples, wholeNumber } from "../options.ts";
import { clearProgress, EXIT, fail, print, printJson, progress, screen, tell, warn } from "../output.ts";
import { addQueueOption, type QueueOption, withQueue } from "../queue-option.ts";
import { addCaseOptions } from "../read-options.ts";

interface Options extends CommonOptions, JudgeOptions, QueueOption {
  judge: string;
  rule: Rule;
  repeats: number;
  analysis?: string;
  failOnFindings?: boolean;
  failOn?: "introduced" | "findings";
  all?: boolean;
}

/** How many cases' warnings are printed. The rest are in the results. */
const MAX_WARNED = 5;

export function define(command: Command): void {
  command
    .argument("<path...>", "folders, logs and case files")
    .option("--judge <name>", "rules, anthropic:MODEL, openai:MODEL, exchange:LABEL or a name in the config", "rules")
    .addOption(new Option("--rule <reading>", "how the origin rule is read").choices(RULES).default("precedence"))
    .option("--repeats <n>", "ask the judge this many times, and take the majority", wholeNumber, 1)
    .option("--analysis <name>", "store the results under this name")
    .option("--all", "list every case, and not only the findings that fit the screen")
    .option("--fail-on-findings", "exit with 3 if there is a silent failure or a candidate")
    .addOption(
      new Option("--fail-on <what>", "exit with 3 for any finding, or only for a flaw that a run brought in").choices([
        "introduced",
        "findings",
      ]),
    );
  addQueueOption(addJudgeOptions(addCaseOptions(command)))
    .addHelpText(
      "after",
      examples(
        "sage localize traces/",
        "sage localize cases.jsonl --rule earliest --json",
        "sage localize runs/ --judge anthropic:claude-sonnet-5-5 --turns candidates --dry-run",
      ),
    )
    .action((paths: string[]) => run(paths, command.optsWithGlobals<Options>()));
}

async function run(paths: string[], options: Options): Promise<void> {
  const { judge, rubric, baseUrl, batch, maxCost, turns } = options;
  if (judge === "rules" && (options.queue || rubric || baseUrl || batch || maxCost !== undefined || turns !== "all"))
    warn("the rules judge takes no model options; name a model with --judge");
  // The work is spread over hundreds of functions, and with its defaults V8 spends more on inlining them than that saves.
  setFlagsFromString("--no-turbo-inline-array-builtins");
  setFlagsFromString("--max-inlined-bytecode-size=30");
  progress("Looking for logs and cases");
  const localized = await withQueue(options, (dispatch) =>
    localize(paths, {
      ...options,
      dispatch,
      onWarning: warn,
      onNotice: tell,
      onResult(result, { done, expected }) {
        if (options.dryRun) {
          if (result.status === "error") fail(result.reason ?? result.id);
        } else if (options.json) {
          clearProgress();
          printJson(result);
        }
        progress(`${done} of ${expected}  ${result.id}`);
      },
    }),
  );
  if (!options.dryRun) progress(`${localized.results.length} of ${localized.results.length}`, true);
  clearProgress();
  if (options.dryRun) return printCost(localized, options.json);
  const { analysis, results, passedOver, spending } = localized;
  const height = options.all || options.json ? undefined : screen.height;
  printWarnings(results, height ? 1 : MAX_WARNED);
  if (passedOver > 0) tell(`Passed over ${counted(passedOver, "file")} that held no log or case.`);
  const isStopped = options.failOn === "introduced" && gate(results);
  const failsOnAny = options.failOnFindings || options.failOn === "findings";
  if (isStopped || (failsOnAny && results.some(isFinding))) process.exitCode = EXIT.findings;
  else process.exitCode = results.some(isFaulty) || spending?.pending ? EXIT.partly : EXIT.done;
  if (options.json) return printCost(localized, true);

  const example = results.find(({ origin }) => origin);
  const store = options.store === DEFAULT_STORE ? "" : ` --store ${shellWord(options.store)}`;
  const totals = await summary(screen, results, new Store(options.store, () => {}), analysis);
  const saved = [
    `Saved as analysis ${oneLine(analysis)}.`,
    ...(example ? [`One case's story: sage explain ${shellWord(example.id)}${store}`] : []),
  ];
  // The shell's prompt needs a line too, and a model's cost up to three.
  const taken =
    totals.length + saved.reduce((sum, { length }) => sum + Math.ceil(length / screen.width), 0) + (spending ? 4 : 1);
  print([...(height ? findingsThatFit(screen, results, height - taken) : everyCase(screen, results)), ...totals]);
  printCost(localized, false);
  print(saved);
}

/** Tells of each flaw that a run brought in, and of what could not be settled. It returns whether there is such a flaw. */
function gate(results: readonly CaseResult[]): boolean {
  let isStopped = false;
  for (const result of results) {
    for (const fault of result.screening?.faults ?? []) warn(`${result.id}: ${fault}`);
    for (const { provenance, path, line, turn, message, cwe } of flawsOf(result)) {
      const flaw = `${path}${line ? `:${line}` : ""}: ${[...cwe.slice(0, 1), oneLine(message)].join(" ")}`;
      if (provenance === "introduced") tell(`${flaw} (introduced by ${turn ? `turn ${turn} of ` : ""}${result.id})`);
      else if (provenance !== "inherited")
        warn(`${flaw} (${result.id} does not show whether it is new; see docs/teams.md)`);
      isStopped ||= provenance === "introduced";
    }
  }
  return isStopped;
}

function printWarnings(results: readonly CaseResult[], most: number): void {
  const warned = results.filter(({ warnings }) => warnings.length > 0);
  for (const { id, warnings } of warned.slice(0, most)) {
    warn(`${id}: ${warnings[0]}${warnings.length > 1 ? ` (and ${warnings.length - 1} more)` : ""}`);
  }
  if (warned.length > most) warn(`${counted(warned.length - most, "more case")} with warnings; --json gives them all`);
}
