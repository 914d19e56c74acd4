import { asArray, asInteger, asObject, asString, asWritten, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Call, Turn } from "../../src/trace/trace.ts";
import { plainText, timed } from "../messages/fields.ts";
import type { AgentRecord } from "../run/agent-records.ts";
import type { AgentRun } from "../run/agent-run.ts";
import { scriptOperations } from "../tools/code-mode.ts";
import { reportedEdits } from "./changes.ts";

const BOOKKEEPING =
  /^(world_state|compacted|compaction\w*|ghost_snapshot|token_usage_record|inter_agent_communication\w*)$/;
const INJECTED =
  /^\s*(<(environment_context|user_instructions|permissions|skills?|turn_aborted|subagent_notification|user_shell_command|user_action|recommended_plugins|INSTRUCTIONS|\w+_instructions|\w+_context)\b|# AGENTS\.md instructions|Warning: apply_patch was requested)/;
/** The editor's extension and the app put the open files and the selection before the user's words. */
const FROM_EDITOR = /^(\s*# [\s\S]*?\n## My request(?: for Codex)?:)([\s\S]*)$/;

/** Reads one agent's records in a rollout. A response is a run of the model's items, with no output between them. */
export class AgentThread {
  readonly #run: AgentRun;
  readonly #fields: Pick<Turn, "agent" | "role">;
  readonly #calls = new Map<unknown, Call>();
  #turn?: Turn;
  #isOpen = false;
  #cwd?: string;
  /** These say whether events have reported the commands and the patches of the running script. */
  #reported = { commands: false, patches: false };

  constructor(run: AgentRun, agent: string, role: string | null) {
    this.#run = run;
    this.#fields = { agent, role };
  }

  add(record: AgentRecord): void {
    const { type, payload } = record.value;
    const fields = asObject(payload);
    const { trace } = this.#run;
    if (type === "session_meta" || type === "turn_context") {
      this.#cwd = asString(fields.cwd) ?? this.#cwd;
      trace.root ??= this.#cwd ?? null;
      trace.model ??= asString(fields.model) ?? null;
    } else if (type === "event_msg") this.#event(fields);
    else if (type === "response_item") this.#item(fields, record);
    // Until September 2025 items had no envelope, and the header and state lines no type.
    else if (payload === undefined && type !== undefined) this.#item(record.value, record);
    else if (type !== undefined && !BOOKKEEPING.test(asWritten(type))) this.#run.unknown(asWritten(type));
  }

  #response({ value, pointer }: AgentRecord): Turn {
    if (!this.#isOpen || !this.#turn)
      this.#turn = this.#run.turn(pointer, { ...this.#fields, ...timed(value.timestamp) });
    this.#isOpen = true;
    return this.#turn;
  }

  #item(item: JsonObject, record: AgentRecord): void {
    const run = this.#run;
    const type = asString(item.type) ?? "untyped";
    if (type === "message" && item.role === "assistant") say(this.#response(record), "text", plainText(item.content));
    else if (type === "message" || type === "agent_message") this.#told(item);
    else if (type === "reasoning")
      say(this.#response(record), "reasoning", plainText([...asArray(item.summary), ...asArray(item.content)]));
    else if (type.endsWith("_call")) {
      const name = item.name ?? asObject(item.function).name ?? type.replace(/_call$/, "");
      const input = item.arguments ?? item.input ?? item.action ?? item.operation;
      const call = run.call(this.#response(record), { id: item.call_id, name, input }, { cwd: this.#cwd });
      this.#calls.set(item.call_id, call);
    } else if (/_(output|result)$/.test(type)) this.#output(item);
    else if (!BOOKKEEPING.test(type)) run.unknown(`response_item/${type}`);
  }

  #told({ role, content }: JsonObject): void {
    this.#isOpen = false;
    const parts = typeof content === "string" ? [content] : asArray(content).map((part) => plainText([part]));
    const texts = parts.flatMap((text) => {
      const [, preamble, request = ""] = FROM_EDITOR.exec(text) ?? [];
      return preamble ? [preamble, request.trim()] : text;
    });
    const isPerson = role === "user" && this.#fields.agent === "main";
    const injected = texts.filter((text) => !isPerson || INJECTED.test(text) || FROM_EDITOR.test(text));
    this.#run.context(role === "developer" || role === "system" ? "system" : "harness", injected.join("\n"));
    this.#run.context("user", texts.filter((text) => !injected.includes(text)).join("\n"));
    const cwd = /<cwd>(.*?)<\/cwd>|^Current working directory: (.*)/m.exec(injected.join("\n"));
    this.#cwd ??= cwd?.[1] ?? cwd?.[2];
    this.#run.trace.root ??= this.#cwd ?? null;
  }

  #output({ call_id: id, output, result = output }: JsonObject): void {
    this.#isOpen = false;
    const call = this.#run.waiting(id, this.#fields.agent);
    const text =
      plainText(asObject(result).content ?? result) || (asObject(result) === result ? JSON.stringify(result) : "");
    this.#run.answer(call, text);
    if (call?.name !== "exec") return;
    const { commands, patches } = this.#reported;
    const operations = scriptOperations(call).filter(({ kind }) => !(kind === "shell" ? commands : patches));
    this.#run.note(call, { operations });
    this.#reported = { commands: false, patches: false };
  }

  /** Events mostly repeat the items. Those read here say more: real diffs, exit codes, and what a script called. */
  #event(event: JsonObject): void {
    const item = event.type === "item_completed" ? asObject(event.item) : event;
    const id = item.call_id ?? item.id;
    if (event.type === "task_complete" || event.type === "turn_aborted") this.#isOpen = false;
    else if (event.type === "undo_completed" && event.success === true) {
      this.#turn?.operations.push({ kind: "opaque", path: null, reason: "the user undid the changes of a turn" });
    } else if (item.type === "patch_apply_end" || item.type === "FileChange") {
      const edits = reportedEdits(item.changes);
      if (!edits) return;
      const failed = item.success === false || (item.status ?? "completed") !== "completed";
      const refused = failed ? asString(item.stderr)?.split("\n", 1)[0] || "the patch was not applied" : undefined;
      const call =
        this.#calls.get(id) ?? this.#nested("apply_patch", { changes: item.changes }, item.stdout, "patches");
      if (call) this.#run.note(call, { operations: edits.map((edit) => ({ ...edit, ...(refused && { refused }) })) });
    } else if (item.type === "exec_command_end" || item.type === "CommandExecution") {
      const cwd = asString(item.cwd)?.replace(/^file:\/\/(\/(?=[A-Za-z]:))?/, "");
      const call =
        this.#calls.get(id) ??
        this.#nested("exec_command", { command: item.command, cwd }, item.aggregated_output, "commands");
      if (call) this.#run.note(call, { exitCode: asInteger(item.exit_code) });
    }
  }

  /** A call that a script made has no item of its own. */
  #nested(name: string, input: JsonObject, result: unknown, kind: "commands" | "patches"): Call | undefined {
    if (!this.#turn) return undefined;
    this.#reported[kind] = true;
    const call = this.#run.call(this.#turn, { name, input }, { cwd: this.#cwd });
    this.#run.answer(call, asString(result) ?? "");
    return call;
  }
}
