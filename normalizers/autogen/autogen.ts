import { opensAsData } from "../log/documents.ts";
import { headerOf, messagesOf, statedTask, threadsOf } from "../messages/threads.ts";
import type { Normalizer } from "../normalizer.ts";
import { consoleMessages, isConsole } from "./console.ts";
import { GroupChat } from "./group-chat.ts";

const MARKS = [
  /["']type["']\s*:\s*["'](TextMessage|ToolCallRequestEvent|MultiModalMessage)["']/,
  /["']role["']\s*:\s*["']Orchestrator \(/,
  /["']tool_responses["']\s*:/,
  /["']name["']\s*:\s*["'](user_?proxy\w*|\w+proxyagent|chat_manager|Computer_terminal)["']/i,
  /["']exitcode: -?\d+ \(execution /,
  /"mistake_agent"\s*:/,
];

/** Reads the saved messages or console output of AutoGen 0.2, AG2, AgentChat 0.4 and later, and Magentic-One. */
export const autogen: Normalizer = {
  format: "autogen",
  title: "AutoGen and Magentic-One",
  recognises: ({ head }) =>
    opensAsData(head) ? /["']content["']\s*:/.test(head) && MARKS.some((mark) => mark.test(head)) : isConsole(head),
  async *read(log) {
    const header = { source: log.path, format: "autogen", framework: "autogen" };
    if (!opensAsData(log.head)) return yield new GroupChat(header).read(consoleMessages(await log.text()));
    for await (const thread of threadsOf(log)) {
      const chat = new GroupChat({ ...header, ...headerOf(log, thread, "autogen") });
      yield chat.read(messagesOf(thread, chat), statedTask(thread.holder));
    }
  },
};
