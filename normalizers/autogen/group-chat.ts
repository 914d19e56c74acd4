import { asArray, asObject, asObjects, asString, type JsonObject } from "../../src/io/json.ts";
import type { Pointer, Trace, Turn } from "../../src/trace/trace.ts";
import type { Document } from "../log/documents.ts";
import { Conversation } from "../messages/conversation.ts";
import { callOf, type Message, readMessage } from "../messages/message.ts";
import { markTeamwork, member } from "../messages/team.ts";
import { exitCodeIn, runBlocks } from "./executor.ts";

const PERSON = /^(user|human|admin|user_?proxy\w*|\w+proxyagent)$/i;
const EXECUTOR = /terminal|executor/i;
/** These events repeat a response or only steer the chat. */
const NO_RESPONSE =
  /^(ToolCallSummaryMessage|ModelClientStreamingChunkEvent|Select\w+Event|StopMessage|\w*RequestedEvent|MemoryQueryEvent)$/;

/** Reads a chat among named agents. `role` depends on who saved the list, so the name decides whether a model spoke. */
export class GroupChat extends Conversation {
  /** No executor has answered the code in these turns yet. */
  #unrun: Turn[] = [];
  /** A thought comes as an event of its own, just before the rest of its response. */
  #thinker: Turn | undefined;

  read(messages: Iterable<Document>, statedTask = ""): Trace {
    for (const { value, pointer } of messages) this.#hear(value, pointer);
    const trace = this.finish({ persistentShell: false });
    trace.task ||= statedTask;
    if (trace.turns.some(({ agent }) => /Orchestrator$/.test(agent))) trace.framework = "magentic-one";
    return markTeamwork(trace);
  }

  #hear(value: unknown, pointer: Pointer): void {
    const record = asObject(value);
    const type = asString(record.type) ?? "";
    if (NO_RESPONSE.test(type)) return;
    if (type === "ToolCallExecutionEvent") {
      for (const result of asObjects(record.content)) this.add(readMessage({ ...result, role: "tool" }), pointer);
      return;
    }
    const message = messageOf(record, type);
    // AgentChat names the speaker in `source`, 0.2 in `name`, and Magentic-One's benchmark logs in `role`.
    const speaker = asString(record.source) ?? message.name ?? asString(record.role) ?? "";
    const [, name = "", note] = /^(.*?)(?: \((.*)\))?$/s.exec(speaker.slice(0, 200)) ?? [];
    const isFirst = !this.trace.task && this.trace.turns.length === 0 && message.calls.length === 0;
    if (message.role === "tool" || message.role === "system") this.add(message, pointer);
    else if (this.#executed(record, name, message.text)) return;
    else if (isFirst || (PERSON.test(name) && message.calls.length === 0)) this.context("user", message.text);
    else if (note === "termination condition") this.context("harness", message.text);
    else this.#speak(message, name, pointer, asString(record.target) ?? /^-> (.+)/.exec(note ?? "")?.[1]);
  }

  #executed(record: JsonObject, name: string, text: string): boolean {
    const result = asObject(record.result);
    const output = asString(result.output) ?? text;
    const stated = typeof result.exit_code === "number" ? result.exit_code : exitCodeIn(text);
    const isSilent = /^No (code blocks|code to execute)|^There is no code/.test(text) || !text.trim();
    // AgentChat's executor prints bare output when all goes well.
    const isExecutor = EXECUTOR.test(name) && !asArray(record.tool_calls).length && !record.models_usage;
    const exitCode = stated ?? (isExecutor && !isSilent ? 0 : undefined);
    const ran = exitCode !== undefined && this.#unrun.findLast((turn) => runBlocks(turn, output, exitCode));
    if (ran) this.#unrun = [];
    else if (stated !== undefined || (isExecutor && isSilent)) this.context("harness", output);
    else return false;
    return true;
  }

  #speak(message: Message, name: string, pointer: Pointer, to: string | undefined): void {
    const last = this.trace.turns.at(-1);
    // A handoff message only reports the transfer that the same agent's call made.
    const isReport = to && last?.agent === name && last.calls.some((call) => call.name.endsWith(to));
    let turn = isReport || (last === this.#thinker && last?.agent === name) ? last : undefined;
    if (turn && !isReport) this.extend(turn, message);
    turn ??= this.add({ ...message, role: "assistant", id: undefined }, pointer, member(name));
    if (!turn) return;
    this.#thinker = message.role === "thought" ? turn : undefined;
    if (to) turn.handoffs.push({ to, text: "" });
    if (/^(Initial|New) plan:|Here is the plan to follow/m.test(message.text)) turn.plan = turn.text;
    if (message.text.includes("```")) this.#unrun.push(turn);
  }
}

function messageOf(record: JsonObject, type: string): Message {
  if (type === "ThoughtEvent") return { ...readMessage(record), role: "thought" };
  if (type !== "ToolCallRequestEvent") return readMessage(record);
  return { ...readMessage({ ...record, content: "" }), calls: asObjects(record.content).map(callOf) };
}
