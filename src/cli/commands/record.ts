import type { Command } from "commander";
import { counted } from "../../text/counted.ts";
import { examples } from "../options.ts";
import { tell, warn } from "../output.ts";
import { forwardSignals } from "../signals.ts";

export function define(command: Command): void {
  command
    .usage("--out <dir> [--log <path>] -- <command...>")
    .argument("<command...>", "the agent's command line")
    .requiredOption("--out <dir>", "a new folder for the run")
    .option("--log <path>", "where the agent writes its log (known for claude, codex, gemini, aider and mini)")
    .addHelpText(
      "after",
      examples("sage record --out ../run-1 -- claude", "sage record --out ../run-2 --log run.jsonl -- ./agent.sh"),
    )
    .action(async (words: string[], { out, log }: { out: string; log?: string }) => {
      const { record } = await import("../../record/record.ts");
      const events = { onWarning: warn, onSpawn: forwardSignals };
      const { exitStatus, snapshots, turns } = await record(words, { out, log, ...events });
      const alignment = turns === null ? "with no agent log" : `aligned to ${counted(turns, "turn")}`;
      tell(`Recorded ${counted(snapshots, "change")} in ${out}, ${alignment}. See them with: sage blame ${out}`);
      process.exitCode = exitStatus;
    });
}
