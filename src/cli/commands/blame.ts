import { type Command, InvalidArgumentError } from "commander";
import { blameListing } from "../../report/blame-listing.ts";
import { blame } from "../../runs/blame.ts";
import { type CommonOptions, examples } from "../options.ts";
import { fail, print, printJson, screen, warn } from "../output.ts";
import { addReadOptions } from "../read-options.ts";

function turnNumber(given: string): number {
  if (!/^\d+$/.test(given)) throw new InvalidArgumentError("Give a turn's number, such as 12.");
  return Number(given);
}

export function define(command: Command): void {
  addReadOptions(command)
    .argument("<log...>", "folders and logs")
    .option("--base <dir>", "the repository as it was before the run: a folder, or DIR@REVISION of a git repository")
    .option("--at <turn>", "show the files as they were at the end of this turn", turnNumber)
    .option("--diff", "show only what the run changed, with the turn of each added and removed line")
    .addHelpText(
      "after",
      examples("sage blame run.json", "sage blame run.json --base checkout@HEAD", "sage blame run.json --at 12 --diff"),
    )
    .action(async (paths: string[]) => {
      const options = command.optsWithGlobals<CommonOptions & { base?: string; at?: number; diff?: boolean }>();
      for await (const file of blame(paths, { ...options, onError: fail, onWarning: warn })) {
        if (options.json) printJson(file);
        else print(blameListing(screen, file.run ? `${file.source}, run ${file.run}` : file.source, file));
      }
    });
}
