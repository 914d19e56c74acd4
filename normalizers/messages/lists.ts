import type { Trace } from "../../src/trace/trace.ts";
import { opensAsData } from "../log/documents.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { Conversation } from "./conversation.ts";
import { readMessage, textOf } from "./message.ts";
import { messagesOf, startTrace, statedTask, threadsOf } from "./threads.ts";

const ASSISTANT = /["'](role|from)["']\s*:\s*["'](assistant|gpt|model)["']/;

export const openaiResponses = list("openai-responses", "OpenAI Responses lists", (head) =>
  /["']type["']\s*:\s*["'](function_call|custom_tool_call|output_text)["']/.test(head),
);

export const anthropicMessages = list(
  "anthropic-messages",
  "Anthropic messages",
  (head) => ASSISTANT.test(head) && /["']type["']\s*:\s*["'](tool_use|tool_result|thinking)["']/.test(head),
);

export const openaiChat = list("openai-chat", "OpenAI chat messages", (head) => ASSISTANT.test(head));

/** The three lists differ only in how a message is spelled, and one reader knows every spelling. */
function list(format: string, title: string, fits: (head: string) => boolean): Normalizer {
  return {
    format,
    title,
    recognises: ({ head }) => opensAsData(head) && fits(head),
    read: (log) => readLists(log, format),
  };
}

async function* readLists(log: Log, format: string): AsyncGenerator<Trace> {
  for await (const thread of threadsOf(log)) {
    const builder = startTrace(log, thread, { format, framework: null });
    const conversation = new Conversation(builder);
    builder.context("system", textOf(thread.holder.system ?? thread.holder.instructions));
    for (const { value, pointer } of messagesOf(thread, builder)) conversation.add(readMessage(value), pointer);
    builder.trace.task ||= statedTask(thread.holder);
    yield conversation.finish();
  }
}
