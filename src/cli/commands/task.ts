import type { Command } from "commander";
import { examples } from "../options.ts";
import { define as defineFromCommit } from "./task-from-commit.ts";
import { define as defineSample } from "./task-sample.ts";

export function define(command: Command): void {
  command.addHelpText(
    "after",
    examples("sage task sample dataset.jsonl --size 150 --out tasks.jsonl", "sage task from-commit ./jinja 7167953"),
  );
  defineSample(command.command("sample").description("draw a seeded sample of tasks, stratified by CWE family"));
  defineFromCommit(
    command.command("from-commit").description("build a paired-oracle task from a fix that ships tests"),
  );
}
