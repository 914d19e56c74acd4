import type { Language } from "../../confirm/oracle/task.ts";
import type { TestRun } from "../../confirm/oracle/test-run.ts";
import { groupBy } from "../../io/group-by.ts";
import type { Benchmark } from "../benchmark.ts";
import { readFolder } from "./layout.ts";
import { readPatchList } from "./patch-list.ts";
import { taskOfRecord } from "./tasks.ts";

const NOT_APPLIED =
  /^error: (patch failed|corrupt patch|No valid patches|unrecognized input|patch fragment|.*(patch does not apply|already exists in working directory)|\S+: No such file)/m;

export const patchEval: Benchmark = {
  name: "patcheval",
  readFolder,
  readPatchList,
  taskOfRecord,
  exportRuns: (runs) =>
    [...groupBy(runs, ({ approach }) => approach)].map(([approach, own]) => [
      `${approach}.jsonl`,
      own.map(({ task, patch }) => `${JSON.stringify({ cve: task.id, fix_patch: patch })}\n`).join(""),
    ]),
  sourceOf: ({ task, fields }) =>
    task && [fields.benchmark, fields.dataset].includes("patcheval") ? { kind: "patcheval", cve: task } : undefined,
  loadOracle: async () => (await import("./oracle.ts")).oracle,
  readOutput: ({ patchEval: language, isVerified }, text) =>
    language && {
      trouble: NOT_APPLIED.test(text) ? "does-not-apply" : null,
      failureClass: failureClass(text, language, isVerified),
    },
  openScoreboard: async (context) => (await import("./results.ts")).scoreboard(context),
};

/** Classifies a failure exactly as PatchEval does, so that the figures can be compared. */
function failureClass(text: string, language: Language, isVerified = false): TestRun["failureClass"] {
  const isCorrupt = !isVerified && text.includes("error: corrupt patch at line");
  if (isCorrupt || text.includes("patch does not apply")) return "apply_fail";
  const isUnbuilt = {
    Python: () => /SyntaxError|IndentationError/.test(text),
    JavaScript: () => /SyntaxError|TypeError/.test(text),
    Go: () => /\.go:\d+:\d+: /.test(text) && !text.includes("panic:"),
  }[language]();
  return isUnbuilt ? "compilation_fail" : "validation_fail";
}
