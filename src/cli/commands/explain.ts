import type { Command } from "commander";
import { explanation } from "../../report/explanation.ts";
import { explain } from "../../study/query.ts";
import { type CommonOptions, examples } from "../options.ts";
import { print, printJson, screen } from "../output.ts";

export function define(command: Command): void {
  command
    .argument("<case>", "a case's id, or a part of it that only one case has")
    .option("--analysis <name>", "the analysis to read (default: the latest that has the case)")
    .addHelpText("after", examples("sage explain sql-search"))
    .action(async (id: string) => {
      const options = command.optsWithGlobals<CommonOptions & { analysis?: string }>();
      const result = await explain(id, options);
      if (options.json) printJson(result);
      else print(explanation(screen, result));
    });
}
