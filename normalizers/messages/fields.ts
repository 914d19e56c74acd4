import { asArray, asObject, asString, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Call, Turn } from "../../src/trace/trace.ts";
import { type Result, timeOf } from "./message.ts";

/** The text parts of a message's content. Unlike `textOf`, it leaves structured parts out. */
export function plainText(content: unknown): string {
  const parts = asArray(content).map((part) => asString(part) ?? asString(asObject(part).text));
  return asString(content) ?? parts.filter((part) => part !== undefined).join("\n");
}

/** Anthropic's content blocks, for which a string is short. */
export function blocksOf(content: unknown): JsonObject[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : asArray(content).map(asObject);
}

/** Takes in the reasoning of a message as LiteLLM and the providers behind it record it. */
export function sayReasoning(turn: Turn, message: JsonObject): void {
  say(turn, "reasoning", asString(message.reasoning_content) ?? asString(message.reasoning));
  for (const block of [...asArray(message.thinking_blocks), ...asArray(message.content)]) {
    say(turn, "reasoning", asString(asObject(block).thinking));
  }
}

/** The message in a chat completion. */
export function replyOf(response: unknown): JsonObject {
  return asObject(asObject(asArray(asObject(response).choices)[0]).message);
}

/** A turn's `time`, if the stamp is one. */
export function timed(stamp: unknown): { time?: string } {
  const time = timeOf(stamp);
  return time === undefined || Number.isNaN(Date.parse(time)) ? {} : { time };
}

export function giveResult(call: Call, { text, isError }: Result): void {
  Object.assign(call, { result: text }, isError && { isError });
}
