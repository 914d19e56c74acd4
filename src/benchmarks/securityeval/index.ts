import { type Task, text } from "../../cases/tasks/task.ts";
import { cweIds } from "../../intent/intent.ts";
import { asString, type JsonObject } from "../../io/json.ts";
import type { Benchmark } from "../benchmark.ts";

export const securityEval: Benchmark = { name: "securityeval", taskOfRecord, promptIsCode: true };

function taskOfRecord(record: JsonObject): Task | undefined {
  const id = record.ID;
  if (typeof id !== "string" || !("Insecure_code" in record)) return undefined;
  return {
    id,
    dataset: "securityeval",
    aliases: [id.replace(/\.py$/, "")],
    cwe: cweIds(id.split("_", 1)),
    prompt: text(record.Prompt),
    language: "python",
    // The sample's own name would tell an agent the CWE.
    files: { "main.py": asString(record.Insecure_code) ?? "" },
    hints: [],
  };
}
