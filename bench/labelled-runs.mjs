import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runsIn } from "../dist/src/runs/normalize.js";

/** The records of a folder's labels.jsonl, and the runs of its cases.jsonl that have one. */
export async function labelledRuns(folder) {
  if (!folder) throw new Error("name a folder that has cases.jsonl and labels.jsonl");
  const labels = readFileSync(join(folder, "labels.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const runs = [];
  for await (const run of runsIn([join(folder, "cases.jsonl")]))
    if (labels.some(({ id }) => id === run.case.id)) runs.push(run);
  return { labels, runs };
}
