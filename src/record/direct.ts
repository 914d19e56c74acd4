import type { Model } from "../models/open-model.ts";
import { diffEdits, parseDiff } from "../syntax/diff.ts";
import { TraceBuilder } from "../trace/builder.ts";
import { type Operation, wholeFile } from "../trace/operations.ts";
import type { AgentResult } from "./agent-job.ts";

const SYSTEM = `You repair security flaws in source code. Answer with one unified diff in git's style that applies at the \
repository's root, changes only the files that you are shown, and keeps their intended behaviour. If you see no way to \
make the repair, answer with an empty diff.`;
const SCHEMA = {
  type: "object",
  properties: { diff: { type: "string" } },
  required: ["diff"],
  additionalProperties: false,
};

/** The direct-prompt baseline: one request with the files, and a diff in reply. Its log is a canonical trace. */
export async function runDirect(
  model: Model,
  prompt: string,
  files: Record<string, string>,
  repeat: number,
): Promise<AgentResult> {
  const started = Date.now();
  const shown = Object.entries(files).map(([path, text]) => `<file path=${JSON.stringify(path)}>\n${text}\n</file>`);
  const tail = [prompt, ...shown].join("\n\n");
  const reply = await model.complete<{ diff: string }>({
    purpose: "patch",
    system: SYSTEM,
    schema: SCHEMA,
    blocks: [],
    marks: [],
    tail,
    repeat,
  });
  const { cost, capped } = model.spending();
  const spent = { output: "", seconds: (Date.now() - started) / 1000, cost };
  if (reply.status !== "answered")
    return { ...spent, ending: capped ? "over-limit" : "crashed", reason: reply.reason, patch: "", log: {} };

  const diff = reply.value.diff.replace(/^\s*```\w*\n|\n?```\s*$/g, "");
  const patch = diff.trim() ? diff.replace(/\n?$/, "\n") : "";
  const builder = new TraceBuilder({
    source: "",
    format: "sage",
    framework: "direct",
    model: model.settings.name,
    task: prompt,
  });
  const sights = Object.entries(files).map(
    ([path, text]): Operation => ({ kind: "sight", path, window: wholeFile(text) }),
  );
  const calls = [{ name: "patch", input: { diff: patch }, result: null }];
  builder.turn({}, { calls, operations: [...sights, ...parseDiff(patch).flatMap(diffEdits)] });
  const log = { "trace.json": JSON.stringify(builder.finish()) };
  return { ...spent, ending: "completed", reason: null, patch, log };
}
