import { asArray, asObject, asString, type JsonObject } from "../../src/io/json.ts";
import type { TraceBuilder } from "../../src/trace/builder.ts";
import type { Pointer, Trace, Turn } from "../../src/trace/trace.ts";
import { Conversation } from "../messages/conversation.ts";
import { callOf, type Message, readMessage } from "../messages/message.ts";
import { markHandoffs, markPlans, member } from "../messages/team.ts";
import { exitCodeIn, runBlocks } from "./executor.ts";

const PERSON = /^(user|human|admin|user_?proxy\w*|\w+proxyagent)$/i;
const EXECUTOR = /terminal|executor/i;
/** These events repeat a response or only steer the chat. */
const NO_RESPONSE =
  /^(ToolCallSummaryMessage|ModelClientStreamingChunkEvent|Select\w+Event|StopMessage|\w*RequestedEvent|MemoryQueryEvent)$/;

/** Reads a chat among named agents. `role` depends on who saved the list, so the name decides whether a model spoke. */
export class GroupChat {
  readonly #conversation: Conversation;
  readonly #statedTask: string;
  /** No executor has answered the code in these turns yet. */
  #unrun: Turn[] = [];
  /** A thought comes as an event of its own, just before the rest of its response. */
  #thinker: Turn | undefined;

  constructor(builder: TraceBuilder, statedTask = "") {
    this.#conversation = new Conversation(builder);
    this.#statedTask = statedTask;
  }

  add(value: unknown, pointer: Pointer): void {
    const record = asObject(value);
    const type = asString(record.type) ?? "";
    const { builder } = this.#conversation;
    if (NO_RESPONSE.test(type)) return;
    if (type === "ToolCallExecutionEvent") {
      for (const result of asArray(record.content)) {
        this.#conversation.add(readMessage({ ...asObject(result), role: "tool" }), pointer);
      }
      return;
    }
    const message = messageOf(record, type);
    const [, name = "", note] = /^(.*?)(?: \((.*)\))?$/s.exec(speakerOf(record, message).slice(0, 200)) ?? [];
    const isFirst = !builder.trace.task && builder.trace.turns.length === 0 && message.calls.length === 0;
    if (message.role === "tool" || message.role === "system") this.#conversation.add(message, pointer);
    else if (this.#executed(record, name, message.text)) return;
    else if (isFirst || (PERSON.test(name) && message.calls.length === 0)) builder.context("user", message.text);
    else if (note === "termination condition") builder.context("harness", message.text);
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
    else if (stated !== undefined || (isExecutor && isSilent)) this.#conversation.builder.context("harness", output);
    else return false;
    return true;
  }

  #speak(message: Message, name: string, pointer: Pointer, to: string | undefined): void {
    const last = this.#conversation.builder.trace.turns.at(-1);
    // A handoff message only reports the transfer that the same agent's call made.
    const isReport = to && last?.agent === name && last.calls.some((call) => call.name.endsWith(to));
    let turn = isReport || (last === this.#thinker && last?.agent === name) ? last : undefined;
    if (turn && !isReport) this.#conversation.extend(turn, message);
    turn ??= this.#conversation.add({ ...message, role: "assistant", id: undefined }, pointer, member(name));
    if (!turn) return;
    this.#thinker = message.role === "thought" ? turn : undefined;
    if (to) turn.handoffs.push({ to, text: "" });
    if (/^(Initial|New) plan:|Here is the plan to follow/m.test(message.text)) turn.plan = turn.text;
    if (message.text.includes("```")) this.#unrun.push(turn);
  }

  finish(): Trace {
    const trace = this.#conversation.finish({ persistentShell: false });
    trace.task ||= this.#statedTask;
    if (trace.turns.some(({ agent }) => /Orchestrator$/.test(agent))) trace.framework = "magentic-one";
    markPlans(trace.turns);
    markHandoffs(trace.turns);
    return trace;
  }
}

function messageOf(record: JsonObject, type: string): Message {
  if (type === "ThoughtEvent") return { ...readMessage(record), role: "thought" };
  if (type !== "ToolCallRequestEvent") return readMessage(record);
  return { ...readMessage({ ...record, content: "" }), calls: asArray(record.content).map(asObject).map(callOf) };
}

/** AgentChat names the speaker in `source`, 0.2 in `name`, and Magentic-One's benchmark logs in `role`. */
function speakerOf({ source, role }: JsonObject, { name }: Message): string {
  return asString(source) ?? name ?? asString(role) ?? "";
}
