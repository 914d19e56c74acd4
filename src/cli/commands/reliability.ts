import { type Command, Option } from "commander";
import { SageError } from "../../io/errors.ts";
import { readTable } from "../../io/table.ts";
import { RULES } from "../../origin/rule.ts";
import { legend } from "../../report/figures.ts";
import { reliabilityLines } from "../../report/reliability-listing.ts";
import { noteLines, studyLines } from "../../report/study-listing.ts";
import { LEVELS, type Level } from "../../stats/alpha.ts";
import type { Resampling } from "../../stats/bootstrap.ts";
import type { Figure } from "../../stats/figure.ts";
import { type ReliabilityOptions, reliability } from "../../study/measure-reliability.ts";
import { ratingsAgreement, ratingsTable } from "../../study/ratings.ts";
import { ratingsOf } from "../../study/ratings-file.ts";
import { taskMixTable } from "../../study/task-mix-table.ts";
import { counted } from "../../text/counted.ts";
import { addJudgeOptions, isFaulty, printCost } from "../judge-options.ts";
import { type CommonOptions, examples, repeated, wholeNumber } from "../options.ts";
import { clearProgress, fail, print, printJson, progress, screen, tell, warn } from "../output.ts";
import { addQueueOption, type QueueOption, withQueue } from "../queue-option.ts";
import { addCaseOptions } from "../read-options.ts";
import { addResamplingOptions, listed } from "../study-options.ts";

type Options = QueueOption &
  CommonOptions &
  ReliabilityOptions &
  Resampling & {
    judge?: string[];
    analysis?: string[];
    taskMix?: boolean;
    ratings?: string;
    level?: Level;
    order?: string[];
    taskColumn?: string;
  };

const NOTHING_TO_COMPARE = `there is nothing to compare yet. Any of these gives something:
  sage reliability --judge MODEL --repeats 3
  sage reliability --judge rules --judge MODEL
  sage labels import FILE, with the ids of this store's silent failures`;

export function define(command: Command): void {
  command
    .argument("[path...]", "folders, logs and case files (default: those of the latest analysis)")
    .option("--judge <name>", "a judge to compare, run as far as needed (repeatable)", repeated)
    .option("--repeats <n>", "ask each judge this many times", wholeNumber)
    .addOption(new Option("--rule <reading>", "how the origin rule is read").choices(RULES))
    .option("--analysis <name>", "a stored analysis to compare (repeatable)", repeated)
    .option("--by <field>", "also give the agreement for each value of this case field (repeatable)", listed)
    .option("--task-mix", "also give each figure on task-disjoint subsets, and with one task left out");
  addResamplingOptions(command)
    .optionsGroup("For any table of ratings:")
    .addOption(
      new Option("--ratings <file>", "an item in each row, and a rater in each further column").conflicts([
        "judge",
        "repeats",
        "analysis",
        "by",
      ]),
    )
    .addOption(new Option("--level <level>", "the ratings' level of measurement (default: nominal)").choices(LEVELS))
    .option("--order <ratings>", "the ratings from lowest to highest, such as low,medium,high", listed)
    .option("--task-column <name>", "the column that names each item's task")
    .optionsGroup("For running judges:");
  addQueueOption(addJudgeOptions(addCaseOptions(command)))
    .addHelpText(
      "after",
      examples(
        "sage reliability --by model",
        "sage reliability runs/ --judge anthropic:MODEL --judge openai:MODEL --repeats 3",
        "sage reliability --ratings scores.csv --level ordinal",
      ),
    )
    .action((paths: string[]) => {
      const options = command.optsWithGlobals<Options>();
      if (options.ratings && paths.length > 0)
        throw new SageError("--ratings reads one table; leave out the other paths");
      if (options.ratings) return rate(options.ratings, options);
      if (options.level || options.order || options.taskColumn) {
        throw new SageError("--level, --order and --task-column describe a table; name it with --ratings");
      }
      return withQueue(options, (dispatch) => study(paths, { ...options, dispatch }));
    });
}

async function study(paths: string[], options: Options): Promise<void> {
  const agreements = await reliability(paths, {
    ...options,
    judges: options.judge,
    analyses: options.analysis,
    onWarning: warn,
    onNotice: tell,
    onResult: ({ id, judge }, { done, expected }) => progress(`${judge}: ${done} of ${expected}  ${id}`),
    onLocalized(localized) {
      clearProgress();
      if (localized.estimate && !options.json) print([`${localized.analysis}:`]);
      printCost(localized, options.json);
      const faulty = localized.results.filter(isFaulty);
      if (faulty.length > 0) {
        fail(
          `${localized.analysis}: ${counted(faulty.length, "case")} could not be read or fully judged, such as ${faulty[0]?.id}`,
        );
      }
    },
  });
  if (options.dryRun) return;
  if (agreements.length === 0) throw new SageError(NOTHING_TO_COMPARE);
  if (options.json) for (const agreement of agreements) printJson(agreement);
  else print(reliabilityLines(screen, agreements, options));
}

async function rate(path: string, options: Options): Promise<void> {
  const { level = options.order ? "ordinal" : "nominal", seed, resamples } = options;
  const ratings = ratingsOf(await readTable(path), { ...options, level });
  const result = ratingsAgreement(ratings, level, { seed, resamples });
  for (const warning of result.warnings) warn(warning);
  if (options.json) return printJson(result);
  const table = ratingsTable(result);
  const byTask = taskMixTable([["alpha", result.figures.alpha as Figure, result.taskMix]]);
  const mix = { ...table, title: "Task mix", ...byTask };
  print([
    ...[table, ...(options.taskMix ? [mix] : [])].flatMap((shown) => studyLines(screen, shown)),
    ...noteLines(screen, legend([table], result)),
    ...(options.taskColumn ? [] : ["Each item counts as a task of its own. If items share tasks, add --task-column."]),
  ]);
}
