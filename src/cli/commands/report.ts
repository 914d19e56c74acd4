import { type Command, Option } from "commander";
import { SageError } from "../../io/errors.ts";
import { formatOf, REPORT_FORMATS, type ReportFormat, report, writeOutput } from "../../report/export.ts";
import type { StudyOptions } from "../../report/report.ts";
import { type CommonOptions, examples } from "../options.ts";
import { clearProgress, printJson, progress, tell, warn } from "../output.ts";
import { addResamplingOptions, listed } from "../study-options.ts";

interface Options extends CommonOptions, StudyOptions {
  format?: ReportFormat;
  out?: string;
  table?: string;
  open?: boolean;
  paper?: string;
}

const DEFAULT_PAGE = "sage-report.html";

export function define(command: Command): void {
  command
    .addOption(new Option("--format <format>", "the default follows --out's ending, or is md").choices(REPORT_FORMATS))
    .option("--out <path>", `the file to write (default: standard output; for html, ${DEFAULT_PAGE})`)
    .addOption(
      new Option("--paper <dir>", "write a paper's tables and figures to this folder, as LaTeX and SVG").conflicts([
        "format",
        "out",
        "table",
        "open",
      ]),
    )
    .option("--analysis <name>", "the analysis to report (default: the latest)")
    .option("--by <field>", "also group by this case field (repeatable)", listed)
    .option("--table <name>", "only this table, such as origin-by-provenance")
    .option("--unmasked", "show secrets and home folders as the logs have them")
    .option("--open", "open the html report in a browser");
  addResamplingOptions(command)
    .addHelpText(
      "after",
      examples(
        "sage report --open",
        "sage report --paper paper/",
        "sage report --format latex --out tables.tex --by task",
        "sage report --format csv --out cases.csv",
      ),
    )
    .action(() => run(command.optsWithGlobals<Options>()));
}

async function run(options: Options): Promise<void> {
  const { out, json } = options;
  const format = options.paper ? "latex" : (options.format ?? impliedFormat(options));
  const written = (path: string): void => (json ? printJson({ format, out: path }) : tell(`Wrote ${path}`));
  if (options.paper) return written(await (await import("../../report/paper.ts")).writePaper(options.paper, options));
  if (format === "html") {
    if (options.table) throw new SageError("the html report is whole; leave out --table, or choose another format");
    const { writeHtmlReport } = await import("../../report/html/write.ts");
    const onProgress = (done: number, expected: number): void => progress(`${done} of ${expected}`);
    const page = await writeHtmlReport({ ...options, out: out ?? DEFAULT_PAGE, onProgress, onWarning: warn });
    clearProgress();
    return written(page);
  }
  if (options.open)
    throw new SageError(`--open shows an html report, and this one is ${format}; leave out one of the two`);
  const isJson = format === "json" || format === "sarif";
  if (!out && (format === "parquet" || (json && !isJson))) {
    throw new SageError(`name a file for the ${format} report with --out`);
  }
  const content = await report({ ...options, format });
  if (out) return writeOutput(out, content).then(() => written(out));
  if (json) printJson(JSON.parse(String(content)));
  else process.stdout.write(content);
}

function impliedFormat({ out, open, json }: Options): ReportFormat {
  if (out === undefined) return open ? "html" : json ? "json" : "md";
  const format = formatOf(out);
  if (!format) throw new SageError(`${out}: its ending names no format; add --format ${REPORT_FORMATS.join("|")}`);
  return format;
}
