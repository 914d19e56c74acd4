import type { Command } from "commander";
import type { DiscoverOptions } from "../../runs/discover.ts";
import { normalize } from "../../runs/normalize.ts";
import { counted } from "../../text/counted.ts";
import { examples } from "../options.ts";
import { fail, printJson, readerKeepsUp, tell, warn } from "../output.ts";
import { addReadOptions } from "../read-options.ts";

export function define(command: Command): void {
  addReadOptions(command)
    .argument("<path...>", "folders and logs, or - for standard input")
    .addHelpText("after", examples("sage normalize runs/ > traces.jsonl", "cat run.traj | sage normalize -"))
    .action(async (paths: string[], { format, config }: DiscoverOptions) => {
      const onPassedOver = (count: number): void => tell(`Passed over ${counted(count, "file")} that held no log.`);
      for await (const trace of normalize(paths, { format, config, onError: fail, onPassedOver })) {
        for (const warning of trace.warnings) warn(`${trace.source}${trace.run ? `#${trace.run}` : ""}: ${warning}`);
        printJson(trace);
        if (!(await readerKeepsUp())) break;
      }
    });
}
