import { closeSync, createReadStream, openSync, writeFileSync } from "node:fs";
import type { Command } from "commander";
import { parseJsonLine } from "../../io/json.ts";
import { decodeLines } from "../../io/text.ts";
import { exportedRequest, importAnswer } from "../../models/exchange.ts";
import { Store } from "../../store/store.ts";
import { counted } from "../../text/counted.ts";
import { addPromptOptions, type JudgeOptions } from "../judge-options.ts";
import { type CommonOptions, examples, wholeNumber } from "../options.ts";
import { fail, print, printJson, tell, warn } from "../output.ts";
import { addCaseOptions } from "../read-options.ts";

type ExportOptions = CommonOptions & JudgeOptions & { judge: string; repeats: number; out?: string };

export function define(command: Command): void {
  command.addHelpText(
    "afterAll",
    examples(
      "sage exchange export runs/ --judge exchange:my-model --out requests.jsonl",
      "sage exchange import answers.jsonl",
      "sage localize runs/ --judge exchange:my-model",
    ),
  );
  const exporting = command.command("export").description("write the requests that have no answer yet, as JSON Lines");
  addPromptOptions(addCaseOptions(exporting))
    .argument("<path...>", "folders, logs and case files")
    .requiredOption("--judge <name>", "exchange:LABEL, or any model judge")
    .option("--repeats <n>", "ask each question this many times", wholeNumber, 1)
    .option("--out <file>", "where to write them (default: standard output)")
    .action((paths: string[]) => exportRequests(paths, exporting.optsWithGlobals<ExportOptions>()));
  command
    .command("import")
    .description('store answers, given as JSON Lines of {"id", "answer"}')
    .argument("<file...>", "files of answers")
    .action((paths: string[]) => importAnswers(paths, command.optsWithGlobals<CommonOptions>()));
}

async function exportRequests(paths: string[], options: ExportOptions): Promise<void> {
  const { localize } = await import("../../localize/localize.ts");
  // The file is opened late, so that a mistyped command does not empty an earlier export.
  let file: number | undefined;
  const write = (text: string): void => {
    if (options.out === undefined) process.stdout.write(text);
    else {
      file ??= openSync(options.out, "w");
      writeFileSync(file, text);
    }
  };
  try {
    const { estimate } = await localize(paths, {
      ...options,
      dryRun: true,
      onWarning: warn,
      onRequest: (request) => write(`${JSON.stringify(exportedRequest(request))}\n`),
      onResult({ status, reason }) {
        if (status === "error") fail(reason ?? "");
      },
    });
    write("");
    tell(
      estimate?.calls
        ? `Exported ${counted(estimate.calls, "request")}. Answer each on its own, import the answers, and export again until none is left.`
        : `No request is left. Next: sage localize, with the same paths and --judge ${options.judge}`,
    );
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

async function importAnswers(paths: string[], { store, json }: CommonOptions): Promise<void> {
  const { journal } = new Store(store);
  const counts = { new: 0, replaced: 0, known: 0 };
  for (const path of paths) {
    for await (const { line, text } of decodeLines(createReadStream(path), path)) {
      const parsed = parseJsonLine(text.trim(), line);
      const outcome = "fault" in parsed ? parsed : importAnswer(journal, parsed.value);
      if (typeof outcome === "string") counts[outcome] += 1;
      else fail(`${path}, line ${line}: ${outcome.fault}`);
    }
  }
  if (json) return printJson(counts);
  const replaced = counts.replaced > 0 ? `, and replaced ${counts.replaced}` : "";
  const known = counts.known > 0 ? `; ${counts.known} were already stored` : "";
  print([`Imported ${counted(counts.new, "new answer")}${replaced}${known}.`]);
}
