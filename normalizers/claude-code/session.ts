import { asObject, asString, asWritten, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Call, Trace, Turn } from "../../src/trace/trace.ts";
import { blocksOf, plainText, timed } from "../messages/fields.ts";
import { hearUser } from "../messages/preamble.ts";
import type { AgentRecord } from "../run/agent-records.ts";
import { AgentRun, UNSEEN_SUBAGENT } from "../run/agent-run.ts";
import { queuedPrompt } from "./queue.ts";
import { applyRewind, type Rewind } from "./rewind.ts";
import { detailOf } from "./tool-result.ts";

const BOOKKEEPING =
  /^(system|summary|progress|attachment|started|relocated|mode|tag|stream_event|tool_progress|tool_use_summary|rate_limit_event|control_\w+|(api|file-history|queue|pr|frame|last|custom|ai|agent|permission|worktree|bridge|atis|call|tools|cost|attribution|content)-[\w-]+)$/;
const INJECTED =
  /^\s*(<(command-\w+|local-command-\w+|bash-\w+|task-notification)>|Caveat: |\[Request interrupted|<(system-reminder|ide_\w+)>(?![\s\S]*<\/\3>))/;
/** A tool's result carries the user's words when they refuse a call, answer a question or interrupt. */
const SAID_IN_RESULT = [
  /^The user doesn't want to proceed[\s\S]*?(?:the user said|reason for the rejection):\s*([\s\S]+)/,
  /^(?:User has answered your questions|Your questions have been answered): ([\s\S]+?)(?:\. You can now continue|$)/,
  /<system-reminder>\nThe user sent (?:the following|a new) message[^\n]*:\n([\s\S]+?)\n\n(?:Please address|IMPORTANT)[^<]*<\/system-reminder>\s*$/,
];
const UUID = /^[\da-f]{8}-[\da-f-]{27}$/;

/** Reads the records of a session file or of stream-json, which differ only in how they spell their keys. */
export class Session extends AgentRun {
  readonly #responses = new Map<string, Turn>();
  /** For each record, this holds the number of turns so far, which tells how far a rewind goes back. */
  readonly #turnsAt = new Map<unknown, number>();
  readonly #rewinds: Rewind[] = [];
  readonly #roles = new Map<string, string>();
  /** For each delegation that names its subagent, this holds the name. */
  readonly #delegates = new Map<Call, string>();
  #closing?: AgentRecord;
  /** The next message is the prompt that the user's slash command stands for. */
  #expands = false;

  add(record: AgentRecord): void {
    const { value, damage } = record;
    if (damage) this.damaged(damage);
    // A resumed session can write its earlier records again.
    if (damage || (UUID.test(asWritten(value.uuid)) && this.#turnsAt.has(value.uuid))) return;
    this.trace.root ??= asString(value.cwd) ?? null;
    const sidechain = value.isSidechain === true ? `agent-${asString(value.agentId) ?? "sidechain"}` : "main";
    const agent = record.agent ?? asString(value.parent_tool_use_id) ?? sidechain;
    const type = asString(value.type) ?? "untyped";
    const queued = queuedPrompt(value);
    if (queued !== undefined) this.#hear(queued, agent === "main");
    else if (type === "assistant") this.#respond(record, agent);
    else if (type === "user") this.#reply(value, agent);
    else if (type === "result") this.#closing = record;
    else if (value.subtype === "init") this.trace.model ??= asString(value.model) ?? null;
    else if (!BOOKKEEPING.test(type)) this.unknown(type);
    this.#turnsAt.set(value.uuid, this.trace.turns.length);
  }

  close(): Trace {
    const { turns } = this.trace;
    const answer = asString(this.#closing?.value.result);
    if (turns.length === 0 && answer && this.#closing) {
      say(this.turn(this.#closing.pointer), "text", answer);
      this.warn("the log holds only the closing message; record the run with --output-format stream-json");
    }
    const delegations = turns.flatMap((turn) => turn.calls.filter(({ name }) => name === "Task" || name === "Agent"));
    const seen = new Set(turns.map(({ agent }) => agent).filter((agent) => agent !== "main"));
    for (const call of delegations) {
      const named = this.#delegates.get(call);
      const isSeen = named && !seen.has("agent-sidechain") ? seen.has(named) || seen.has(call.id ?? "") : seen.size > 0;
      if (!isSeen) this.note(call, UNSEEN_SUBAGENT);
    }
    const trace = this.interpreted({ persistentShell: true });
    for (const rewind of this.#rewinds) applyRewind(trace, rewind);
    return trace;
  }

  #respond({ value, pointer, role }: AgentRecord, agent: string): void {
    const message = asObject(value.message);
    this.#expands = false;
    if (message.model === "<synthetic>" || value.isApiErrorMessage === true) {
      this.context("harness", plainText(message.content));
      return;
    }
    if (agent === "main" || !this.trace.model) this.trace.model = asString(message.model) ?? this.trace.model;
    // Each block of a response has a line of its own.
    const id = asString(message.id) ?? asString(value.requestId);
    const key = `${agent} ${id}`;
    const fields = { agent, role: role ?? this.#roles.get(agent) ?? null, ...timed(value.timestamp) };
    const turn = (id && this.#responses.get(key)) || this.turn(pointer, fields);
    this.#responses.set(key, turn);
    for (const block of blocksOf(message.content)) {
      say(turn, "text", block.type === "text" ? asString(block.text) : undefined);
      say(turn, "reasoning", asString(block.thinking));
      if (block.type !== "tool_use" || (block.id && turn.calls.some((call) => call.id === block.id))) continue;
      this.call(turn, { id: block.id, name: block.name, input: block.input }, { cwd: asString(value.cwd) });
      const subagent = asString(asObject(block.input).subagent_type);
      if (subagent) this.#roles.set(asWritten(block.id), subagent);
    }
  }

  #reply(value: JsonObject, agent: string): void {
    const blocks = blocksOf(asObject(value.message).content);
    const results = blocks.filter(({ type }) => type === "tool_result");
    for (const { tool_use_id: id, content, is_error: isError } of results) {
      const call = this.waiting(id, agent) ?? this.waiting(undefined, agent);
      const text = plainText(content);
      const facts = results.length === 1 ? asObject(value.toolUseResult ?? value.tool_use_result) : {};
      this.answer(call, text, isError === true ? { isError } : call && detailOf(call, text, facts));
      if (call && facts.agentId) this.#delegates.set(call, `agent-${asWritten(facts.agentId)}`);
      for (const pattern of SAID_IN_RESULT) this.context("user", pattern.exec(text)?.[1] ?? "");
    }
    const isPerson = results.length === 0 && !value.isMeta && !value.isCompactSummary && !value.isSynthetic;
    const { length } = this.trace.turns;
    const isExpansion = this.#expands && value.isMeta === true;
    // What is typed beside a refusal or an approval follows the result in the same message.
    const isBeside = results.length > 0 && value.userType === "external" && !value.isMeta;
    this.#expands = false;
    for (const { type, text } of blocks) {
      if (typeof text !== "string") continue;
      const isTyped = isPerson || isExpansion || (isBeside && type === "text" && !/^\s*(<|\[|Tool loaded)/.test(text));
      this.#hear(text, isTyped && (agent === "main" || length === 0));
    }
    const kept = value.parentUuid ? this.#turnsAt.get(value.parentUuid) : undefined;
    if (isPerson && agent === "main" && kept !== undefined && kept < length)
      this.#rewinds.push({ kept, reached: length });
  }

  #hear(text: string, isTyped: boolean): void {
    const [name, args = ""] = ["name", "args"].map((part) =>
      new RegExp(`<command-${part}>([\\s\\S]*?)</command-${part}>`).exec(text)?.[1]?.trim(),
    );
    const isPrompt = /^\s*<command-message>/.test(text);
    // A command such as `/model opus` only changes a setting.
    if (isTyped && name && /^\s*<command-/.test(text) && (isPrompt || args.split(/\s+/).length > 2)) {
      this.context("user", `${name} ${args}`.trim());
      this.#expands = isPrompt;
    } else if (isTyped && !INJECTED.test(text)) hearUser(this, text);
    else this.context("harness", text);
  }
}
