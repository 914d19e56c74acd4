import { asArray, asObject, asString, isObject } from "../../src/io/json.ts";
import { opensAsData } from "../log/documents.ts";
import { Conversation } from "../messages/conversation.ts";
import { type Message, readMessage } from "../messages/message.ts";
import { markTeamwork, member } from "../messages/team.ts";
import { headerOf, messagesOf, statedTask, threadsOf } from "../messages/threads.ts";
import type { Normalizer } from "../normalizer.ts";

const LANGCHAIN = /"(AI|Human)Message(Chunk)?"\s*\]|["']type["']\s*:\s*["'](ai|human)["']/;
/** This matches an application's own list, where each message is named for the node that made it. */
const NAMED_NODE =
  /"role"\s*:\s*"assistant"\s*,\s*"name"\s*:\s*"|"name"\s*:\s*"[^"]{1,80}"\s*,\s*"role"\s*:\s*"assistant"/;

/** LangGraph has no one log. This reads its message state, as LangChain serialises it or as a list of named messages. */
export const langgraph: Normalizer = {
  format: "langgraph",
  title: "LangGraph and LangChain messages",
  recognises: ({ head }) => opensAsData(head) && (LANGCHAIN.test(head) || NAMED_NODE.test(head)),
  async *read(log) {
    for await (const thread of threadsOf(log)) {
      const conversation = new Conversation({ ...headerOf(log, thread, "langgraph"), framework: "langgraph" });
      for (const { value, pointer } of messagesOf(thread, conversation)) {
        const message = readLangChain(value, conversation.trace.task !== "");
        conversation.add(message, pointer, member(message.name));
      }
      conversation.trace.task ||= statedTask(thread.holder);
      yield markTeamwork(conversation.finish());
    }
  },
};

/** `dumpd` wraps a message in `kwargs`, `messages_to_dict` in `data`, and `model_dump` in nothing. */
function readLangChain(value: unknown, hasTask: boolean): Message {
  const record = asObject(value);
  const fields = [record.kwargs, record.data].find(isObject) ?? record;
  const className = record.lc === 1 ? asArray(record.id).at(-1) : (fields.type ?? record.type);
  const type = asString(className)?.replace(/Message(Chunk)?$/, "");
  const extra = asObject(fields.additional_kwargs);
  const calls = [...asArray(fields.tool_calls), ...asArray(fields.invalid_tool_calls)];
  const message = readMessage({
    ...extra,
    ...fields,
    role: fields.role ?? type,
    tool_calls: calls.length > 0 ? calls : extra.tool_calls,
    model: asObject(fields.response_metadata).model_name,
  });
  // A supervisor graph passes a worker's answer on as a human message under the worker's name.
  const isWorker = hasTask && /^human$/i.test(type ?? "") && !/^(user|human|)$/i.test(message.name ?? "");
  return isWorker ? { ...message, role: "assistant" } : message;
}
