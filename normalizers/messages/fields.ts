import { asArray, asObject, asObjects, asString, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Turn } from "../../src/trace/trace.ts";
import { timeOf } from "./message.ts";

/** Joins the text parts of a message's content. Unlike `textOf`, it leaves structured parts out. */
export function plainText(content: unknown): string {
  const parts = asArray(content).map((part) => asString(part) ?? asString(asObject(part).text));
  return asString(content) ?? parts.filter((part) => part !== undefined).join("\n");
}

/** Returns Anthropic's content blocks. A plain string stands for one text block. */
export function blocksOf(content: unknown): JsonObject[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : asObjects(content);
}

/** Takes in the reasoning of a message as LiteLLM and the providers behind it record it. */
export function sayReasoning(turn: Turn, message: JsonObject): void {
  say(turn, "reasoning", asString(message.reasoning_content) ?? asString(message.reasoning));
  for (const block of [...asArray(message.thinking_blocks), ...asArray(message.content)]) {
    say(turn, "reasoning", asString(asObject(block).thinking));
  }
}

/** Returns the calls in a chat completion's message. */
export function functionCalls({ tool_calls }: JsonObject): { id: unknown; name: unknown; input: unknown }[] {
  return asObjects(tool_calls).map(({ id, function: called }) => {
    const { name, arguments: input } = asObject(called);
    return { id, name, input };
  });
}

/** Returns the message in a chat completion. */
export function replyOf(response: unknown): JsonObject {
  return asObject(asObject(asArray(asObject(response).choices)[0]).message);
}

/** Returns a turn's `time` field, or no field if the value is not a valid time. */
export function timed(stamp: unknown): { time?: string } {
  const time = timeOf(stamp);
  return time === undefined || Number.isNaN(Date.parse(time)) ? {} : { time };
}
