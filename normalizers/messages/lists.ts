import { opensAsData } from "../log/documents.ts";
import type { Normalizer } from "../normalizer.ts";
import { Conversation } from "./conversation.ts";
import { readMessage, textOf } from "./message.ts";
import { headerOf, messagesOf, statedTask, threadsOf } from "./threads.ts";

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
    async *read(log) {
      for await (const thread of threadsOf(log)) {
        const run = new Conversation(headerOf(log, thread, format));
        run.context("system", textOf(thread.holder.system ?? thread.holder.instructions));
        for (const { value, pointer } of messagesOf(thread, run)) run.add(readMessage(value), pointer);
        run.trace.task ||= statedTask(thread.holder);
        yield run.finish();
      }
    },
  };
}
