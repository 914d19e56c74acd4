import type { Command } from "commander";
import { legend } from "../../report/figures.ts";
import { noteLines, studyLines } from "../../report/study-listing.ts";
import { type CompareOptions, compare } from "../../study/compare.ts";
import { safeguardTables, safeguardVerdict } from "../../study/safeguard-tables.ts";
import { counted } from "../../text/counted.ts";
import { type CommonOptions, examples } from "../options.ts";
import { print, printJson, screen } from "../output.ts";
import { addResamplingOptions } from "../study-options.ts";

export function define(command: Command): void {
  command
    .argument("<before>", "the analysis without the safeguard; with --by, that field's value")
    .argument("<after>", "the one with it")
    .option("--by <field>", "split one analysis by this case field")
    .option("--analysis <name>", "with --by: the analysis (default: the latest)");
  addResamplingOptions(command)
    .addHelpText("after", examples("sage compare baseline with-checklist", "sage compare --by variant plain hardened"))
    .action(async (before: string, after: string) => {
      const options = command.optsWithGlobals<CommonOptions & CompareOptions>();
      const effect = await compare(before, after, options);
      if (options.json) return printJson(effect);
      const { paired, onlyBefore, onlyAfter } = effect.tasks;
      const unpaired = ` Left out: ${onlyBefore} only in ${before}, and ${onlyAfter} only in ${after}.`;
      const left = onlyBefore + onlyAfter > 0 ? unpaired : "";
      const tables = safeguardTables(effect).filter(({ rows }) => rows.length > 0);
      print([
        ...noteLines(screen, [safeguardVerdict(effect), `${counted(paired, "task")} had runs on both sides.${left}`]),
        "",
        ...tables.flatMap((table) => studyLines(screen, table)),
        ...noteLines(screen, legend(tables, effect)),
      ]);
    });
}
