import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { toCsv } from "../../io/csv.ts";
import { SageError } from "../../io/errors.ts";
import { writeOutput } from "../../report/export.ts";
import { oneLine, printable, table, withEscapes } from "../../report/terminal.ts";
import { DEFAULT_RESAMPLING } from "../../stats/bootstrap.ts";
import { ANNOTATOR_KINDS } from "../../store/label.ts";
import { exportLabels, importLabels, retractLabels } from "../../study/label-exchange.ts";
import { formatLabels, LABEL_FORMATS, type LabelFormat } from "../../study/label-files.ts";
import type { LabelDefaults } from "../../study/label-record.ts";
import { type SampleOptions, sampleCases } from "../../study/label-sample.ts";
import { counted } from "../../text/counted.ts";
import { type CommonOptions, examples, wholeNumber } from "../options.ts";
import { EXIT, fail, print, printJson, screen, tell, warn } from "../output.ts";
import { listed, seedNumber } from "../study-options.ts";

interface Output extends CommonOptions {
  out?: string;
  format?: LabelFormat;
}

const MAX_FAULTS = 10;

export function define(command: Command): void {
  command.addHelpText(
    "afterAll",
    examples(
      "sage labels import labels.jsonl",
      "sage labels sample --size 60 --out second.csv",
      "sage labels import second.csv --annotator second --kind person",
      "sage labels export --annotator second --out second.jsonl",
      "sage labels retract sql-search --annotator second",
    ),
  );
  command
    .command("import")
    .description("add labels from CSV or JSON Lines")
    .argument("<file...>")
    .option("--annotator <name>", "for records that name none")
    .addOption(new Option("--kind <kind>", "for records that do not say").choices(ANNOTATOR_KINDS))
    .action((paths: string[], _, self: Command) => runImport(paths, self.optsWithGlobals()));
  withOutput(command.command("export"))
    .description("write the labels that stand")
    .option("--annotator <name>", "only this annotator's")
    .action(async (_, self: Command) => {
      const options = self.optsWithGlobals<Output & { annotator?: string }>();
      return emit(formatLabels(await exportLabels(options), formatFor(options)), options);
    });
  withOutput(command.command("sample"))
    .description("draw a stratified, blind subset for a second annotator")
    .requiredOption("--size <n>", "how many cases", wholeNumber)
    .option("--by <field>", "the case fields that make the strata (default: origin_type,provenance)", listed)
    .option("--from <annotator>", "only cases that this annotator has labelled")
    .option("--candidates", "draw candidates, to be confirmed or rejected")
    .option("--analysis <name>", "the analysis to draw from (default: the latest)")
    .option("--seed <n>", "the draw's seed", seedNumber, DEFAULT_RESAMPLING.seed)
    .option("--unmasked", "show secrets and home folders as the logs have them")
    .action((_, self: Command) => runSample(self.optsWithGlobals()));
  command
    .command("retract")
    .description("take back an annotator's labels")
    .argument("[case...]", "the cases' ids (default: all)")
    .requiredOption("--annotator <name>", "whose")
    .action(async (ids: string[], _, self: Command) => {
      const options = self.optsWithGlobals<CommonOptions & { annotator: string }>();
      const retracted = await retractLabels(options.annotator, ids, options);
      if (options.json) printJson({ retracted });
      else print([`Retracted ${counted(retracted, "label")}. The journal keeps what they said.`]);
    });
}

function withOutput(command: Command): Command {
  return command
    .option("--out <path>", "the file to write (default: standard output)")
    .addOption(new Option("--format <format>", "the default follows --out's ending, or is csv").choices(LABEL_FORMATS));
}

function formatFor({ format, out, json }: Output): LabelFormat {
  if (json && !out && format === "csv")
    throw new SageError("--json prints JSON Lines; name a file for the CSV with --out");
  return format ?? ((out ? /\.(jsonl?|ndjson)$/i.test(out) : json) ? "jsonl" : "csv");
}

async function emit(content: string, { out }: Output): Promise<void> {
  if (out) await writeOutput(out, content).then(() => tell(`Wrote ${out}`));
  // A file must give back the very ids that it was written from. On a terminal, no character of theirs may be obeyed.
  else process.stdout.write(content.startsWith("{") ? withEscapes(content) : printable(content));
}

async function runImport(paths: string[], options: CommonOptions & LabelDefaults): Promise<void> {
  const imported = await importLabels(paths, options);
  const { added, changed, unchanged, blank, unknownCases, otherFields, annotators, faults } = imported;
  for (const fault of faults.slice(0, MAX_FAULTS)) fail(fault);
  if (faults.length > MAX_FAULTS) fail(`and ${faults.length - MAX_FAULTS} more; --json lists them all`);
  if (unknownCases.length > 0)
    warn(`no analysis has ${unknownCases.length} of the labelled cases, such as "${unknownCases[0]}"`);
  if (added + changed + unchanged === 0) {
    if (faults.length === 0) fail(`${paths.join(", ")}: no label is filled in; docs/review.md lists the columns`);
    process.exitCode = EXIT.failed;
  }
  const tally = Object.entries({ added, changed, unchanged, "left blank": blank }).filter(([, count]) => count > 0);
  if (options.json) printJson(imported);
  else if (annotators.length > 0) {
    const counts = tally.map(([what, count]) => `${count} ${what}`).join(", ");
    const kept = otherFields.length > 0 ? [`Kept, but not compared: ${otherFields.join(", ")}.`] : [];
    print([`Labels by ${annotators.join(", ")}: ${counts}.`, ...kept].map(oneLine));
  }
}

async function runSample(options: Output & SampleOptions): Promise<void> {
  const { out, size } = options;
  if (out && existsSync(out))
    throw new SageError(`${out}: it exists, and may hold someone's labels; remove it, or name another file`);
  const { sheet, strata } = await sampleCases(options);
  if (sheet.length < size) warn(`there are only ${counted(sheet.length, "case")} to draw, so the sheet has them all`);
  const content =
    formatFor(options) === "csv"
      ? toCsv([Object.keys(sheet[0] ?? {}), ...sheet.map(Object.values)])
      : sheet.map((record) => `${JSON.stringify(record)}\n`).join("");
  await emit(content, options);
  if (!out) return;
  if (options.json) for (const stratum of strata) printJson(stratum);
  else print(table(screen, ["stratum", "cases", "drawn"], strata.map(Object.values)));
}
