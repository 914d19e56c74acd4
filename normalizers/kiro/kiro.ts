import { basename, join } from "node:path";
import { withoutJsonEnding } from "../../src/io/files.ts";
import { asInteger, asObject, asObjects, asString, asWritten, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Call } from "../../src/trace/trace.ts";
import { optionalJson } from "../log/side-files.ts";
import { timed } from "../messages/fields.ts";
import type { Normalizer } from "../normalizer.ts";
import { recordsOf } from "../run/agent-records.ts";
import { AgentRun, type Equivalent } from "../run/agent-run.ts";

const stateOf = (path: string): string => `${withoutJsonEnding(path)}.json`;

export const kiro: Normalizer = {
  format: "kiro",
  title: "Kiro CLI",
  programs: ["kiro-cli"],
  places: ({ env, home }) => [join(env.KIRO_HOME ?? join(home, ".kiro"), "sessions", "cli")],
  recognises: ({ head }) => /^\s*\{"version": ?"v\d+", ?"kind": ?"[A-Z]\w+", ?"data"/.test(head),
  companions: async ({ path }) => [stateOf(path)],
  async *read(log) {
    const run = new AgentRun({ source: log.path, format: "kiro", framework: "kiro" });
    const file = stateOf(basename(log.path));
    const state = file === basename(log.path) ? {} : await optionalJson(log, file, run.trace.warnings);
    run.trace.root = asString(state.cwd) ?? null;
    const { model_info: model } = asObject(asObject(state.session_state).rts_model_state);
    run.trace.model = asString(asObject(model).model_id) ?? null;
    // Only prompts have a time.
    let asked: unknown;
    for (const { value, pointer } of run.intact(await recordsOf(log))) {
      const { content, meta, summary } = asObject(value.data);
      const blocks = asObjects(content);
      const words = blocks.flatMap(({ kind, data }) => (kind === "text" ? asWritten(data) : [])).join("\n");
      if (value.kind === "AssistantMessage") {
        const turn = run.turn(pointer, { text: words, ...timed(asked) });
        for (const { kind, data } of blocks) {
          const { toolUseId: id, name, input, text } = asObject(data);
          if (kind === "toolUse") run.call(turn, { id, name, input }, { cwd: asString(asObject(input).working_dir) });
          say(turn, "reasoning", asString(text ?? asObject(input).__tool_use_purpose));
        }
      } else if (value.kind === "Prompt" || value.kind === "ToolResults") {
        asked = asObject(meta).timestamp ?? asked;
        for (const { kind, data } of blocks) if (kind === "toolResult") readResult(run, asObject(data));
        run.context("user", words);
      } else if (value.kind === "Compaction") run.context("harness", asString(summary) ?? "");
      else if (value.kind !== "Clear") run.unknown(asString(value.kind) ?? "untyped");
    }
    for (const call of run.trace.turns.flatMap(({ calls }) => calls)) {
      const equivalent = equivalentOf(call);
      if (equivalent) run.readAs(call, [equivalent]);
    }
    run.noteUnseenSubagents(/subagent|^delegate$/);
    yield run.interpreted({ persistentShell: false });
  },
};

function readResult(run: AgentRun, { toolUseId, content, status }: JsonObject): void {
  const parts = asObjects(content).map(({ data }) => data);
  const { exit_status: exit, stdout = "", stderr = "" } = asObject(parts[0]);
  const code = /(?:^|status: |code: )(\d+)$/.exec(asWritten(exit))?.[1];
  const text = parts.map((part) => asString(part) ?? JSON.stringify(part)).join("\n");
  const shown = code && { output: `${stdout}${stderr}`, exitCode: Number(code) };
  run.answer(run.waiting(toolUseId), text, { isError: status !== "success", ...shown });
}

/** One tool creates, replaces and inserts. It counts lines from 0, and appends where it is given none. */
function equivalentOf({ name, input }: Call): Equivalent | undefined {
  const { command, path, content, oldStr: old, newStr, replaceAll, insertLine, operations } = asObject(input);
  const [view, other] = asObjects(operations);
  if (name === "read" && view?.mode === "Line" && !other) return ["read_file", view];
  if (name !== "write" && name !== "fs_write") return undefined;
  if (command === "strReplace") return ["edit", { path, old, new: newStr, replaceAll }];
  if (command !== "insert" || typeof content !== "string") return undefined;
  const line = asInteger(insertLine);
  if (line === undefined) return ["append_file", { path, content }];
  return ["insert_content", { path, content: content.replace(/\n$/, ""), line: line + 1 }];
}
