import { type Command, Option } from "commander";
import { SageError } from "../../io/errors.ts";
import { formatOf, rendered, writeOutput } from "../../report/export.ts";
import { legend } from "../../report/figures.ts";
import { noteLines, studyLines } from "../../report/study-listing.ts";
import { type CompareOptions, compare } from "../../study/compare.ts";
import { type CommonOptions, examples } from "../options.ts";
import { print, printJson, screen, tell } from "../output.ts";
import { addResamplingOptions } from "../study-options.ts";

const FORMATS = ["md", "csv", "json", "parquet", "latex"] as const;

interface Options extends CommonOptions, Omit<CompareOptions, "store"> {
  format?: (typeof FORMATS)[number];
  out?: string;
  table?: string;
}

export function define(command: Command): void {
  command
    .argument("[group...]", "analyses, the baseline first; with --by, that field's values (default: all)")
    .option("--by <field>", "split one analysis by this case field")
    .option("--analysis <name>", "with --by: the analysis (default: the latest)")
    .addOption(new Option("--format <format>", "export; the default follows --out's ending").choices(FORMATS))
    .option("--out <path>", "the file to write (default: standard output)")
    .option("--table <name>", "only this table; csv and parquet hold one (default: groups)")
    .option("--unmasked", "show secrets and home folders as the logs have them");
  addResamplingOptions(command)
    .addHelpText(
      "after",
      examples(
        "sage compare baseline with-checklist",
        "sage compare --by variant plain hardened",
        "sage compare --by model --out models.tex",
      ),
    )
    .action((names: string[]) => run(names, command.optsWithGlobals<Options>()));
}

async function run(names: string[], options: Options): Promise<void> {
  const { out, json, table } = options;
  const format = options.format ?? FORMATS.find((name) => name === (out ? formatOf(out) : table && "md"));
  if (out && !format) throw new SageError(`${out}: its ending names no format; add --format ${FORMATS.join("|")}`);
  if (format && !out && (format === "parquet" || (json && format !== "json")))
    throw new SageError(`name a file for the ${format} report with --out`);
  const { effects, report } = await compare(names, options);
  if (format) {
    const content = await rendered(report, { format, table }, "A comparison of silent failures");
    if (out) await writeOutput(out, content).then(() => tell(`Wrote ${out}`));
    else if (json) return printJson(JSON.parse(String(content)));
    else process.stdout.write(content);
  }
  if (json) for (const effect of effects) printJson(effect);
  if (json || format) return;
  // On one screen, a note that several tables share is said once.
  const said = new Set<string>();
  const tables = report.tables.filter(({ rows }) => rows.length > 0);
  print([
    ...noteLines(screen, report.notes),
    "",
    ...tables.flatMap((each) =>
      studyLines(screen, { ...each, notes: each.notes.filter((note) => !said.has(note) && said.add(note)) }),
    ),
    ...noteLines(screen, legend(tables, report.about)),
  ]);
}
