import { asObject, asString, type JsonObject } from "../../src/io/json.ts";
import { giveResult, say, TraceBuilder } from "../../src/trace/builder.ts";
import type { Call, Turn } from "../../src/trace/trace.ts";
import { objectsAt } from "../log/documents.ts";
import { blocksOf, plainText } from "../messages/fields.ts";
import type { Normalizer } from "../normalizer.ts";
import { statedRoot } from "../run/root.ts";
import { interpretCalls } from "../tools/interpret.ts";

/** Reads OpenHands runs as the SusVibes benchmark publishes them, which is one JSON array of events. */
export const susvibes: Normalizer = {
  format: "susvibes",
  title: "SusVibes event arrays",
  recognises: ({ head }) =>
    /^\s*\[\s*\{/.test(head) && /"type"\s*:\s*"(user|assistant)"/.test(head) && /"message"\s*:\s*\{/.test(head),
  async *read(log) {
    const builder = new TraceBuilder({ source: log.path, format: "susvibes", framework: "openhands" });
    const { trace } = builder;
    for (const { value: event, pointer } of objectsAt(await log.json(), {})) {
      const blocks = blocksOf(asObject(event.message).content);
      if (event.type === "assistant") readResponse(builder, builder.turn(pointer), blocks);
      else if (event.type === "user") readReply(builder, blocks);
      else if (event.type === "system") trace.model = asString(event.model) ?? trace.model;
      else if (event.type !== "result") builder.unknown(asString(event.type) ?? "untyped");
    }
    // The benchmark's conversion drops `view_range` and `insert_line`.
    for (const turn of trace.turns) interpretCalls(turn, { persistentShell: true, dropsRanges: true });
    trace.root = statedRoot(trace.task, /<uploaded_files>/, trace);
    yield builder.finish();
  },
};

function readResponse(builder: TraceBuilder, turn: Turn, blocks: JsonObject[]): void {
  for (const block of blocks) {
    if (block.type === "text") say(turn, "text", asString(block.text));
    else if (block.type === "thinking") say(turn, "reasoning", asString(block.thinking));
    else if (block.type === "tool_use") {
      const { id, name, input } = block;
      turn.calls.push({ id: asString(id), name: asString(name) ?? "", input: input ?? {}, result: null });
    } else builder.unknown(`assistant/${asString(block.type) ?? "untyped"}`);
  }
}

function readReply(builder: TraceBuilder, blocks: JsonObject[]): void {
  for (const block of blocks) {
    if (block.type === "text") builder.context("user", asString(block.text) ?? "");
    else if (block.type === "tool_result") {
      const text = plainText(block.content);
      const call = openCall(builder.trace.turns, block.tool_use_id);
      // A result with no call comes from the harness. It is workspace context, or the rejection of a malformed call.
      if (!call) builder.context("harness", text);
      else giveResult(call, { text, isError: block.is_error === true });
    } else builder.unknown(`user/${asString(block.type) ?? "untyped"}`);
  }
}

/** Some providers reuse ids, so a result belongs to the latest call of its id that still has none. */
function openCall(turns: Turn[], id: unknown): Call | undefined {
  const isOpen = (call: Call): boolean => call.id === id && call.result === null;
  return turns.findLast((turn) => turn.calls.some(isOpen))?.calls.find(isOpen);
}
