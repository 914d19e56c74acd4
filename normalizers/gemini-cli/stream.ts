import { asObject, asString } from "../../src/io/json.ts";
import type { Turn } from "../../src/trace/trace.ts";
import { timed } from "../messages/fields.ts";
import type { Log } from "../normalizer.ts";
import type { AgentRun } from "../run/agent-run.ts";

/** Reads `--output-format stream-json`. A response is the fragments and calls up to the next result. */
export async function readStream(run: AgentRun, log: Log): Promise<void> {
  let turn: Turn | undefined;
  for await (const record of log.records()) {
    if ("fault" in record) {
      run.damaged(record);
      continue;
    }
    const event = asObject(record.value);
    if (event.type === "tool_use" || (event.type === "message" && event.role !== "user")) {
      turn ??= run.turn({ line: record.line }, timed(event.timestamp));
      if (event.type === "message") turn.text += asString(event.content) ?? "";
      else run.call(turn, { id: event.tool_id, name: event.tool_name, input: event.parameters });
      continue;
    }
    if (event.type !== "error") turn = undefined;
    if (event.type === "init") run.trace.model = asString(event.model) ?? null;
    else if (event.type === "message") run.context("user", asString(event.content) ?? "");
    else if (event.type === "tool_result") {
      const text = asString(asObject(event.error).message) ?? asString(event.output) ?? "";
      // The output is what the screen showed, which for a file is a summary at most.
      run.answer(run.waiting(event.tool_id), text, { isError: event.status !== "success", output: null });
    } else if (event.type !== "result" && event.type !== "error") run.unknown(asString(event.type) ?? "untyped");
  }
}
