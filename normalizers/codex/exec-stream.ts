import { asInteger, asObject, asObjects, asString, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Operation } from "../../src/trace/operations.ts";
import type { Call, Pointer, Turn } from "../../src/trace/trace.ts";
import { hasRecordOfType } from "../log/heads.ts";
import type { Normalizer } from "../normalizer.ts";
import { AgentRun } from "../run/agent-run.ts";
import { commandLine, splitWords } from "../tools/shell-words.ts";
import { reportedEdits } from "./changes.ts";

/** This maps the events of versions before 0.44 to the items of later versions. */
const OLD_EVENTS: Record<string, string> = {
  agent_message: "agent_message",
  agent_reasoning: "reasoning",
  exec_command_begin: "command_execution",
  exec_command_end: "command_execution",
  patch_apply_begin: "file_change",
  patch_apply_end: "file_change",
};

export const codexExec: Normalizer = {
  format: "codex-exec",
  title: "Codex CLI (exec --json)",
  recognises: ({ head }) =>
    hasRecordOfType(head, "thread\\.started|item\\.(?:started|completed)") ||
    /^\{"id":"\d*","msg":\{"type":"/m.test(head),
  async *read(log) {
    const stream = new ExecStream({ source: log.path, format: "codex-exec", framework: "codex" });
    for await (const record of log.records()) {
      if ("fault" in record) stream.damaged(record);
      else stream.add(asObject(record.value), { line: record.line });
    }
    yield stream.interpreted({ persistentShell: false });
  },
};

/** The stream marks no responses. One is taken to end when all the calls that it started have finished. */
class ExecStream extends AgentRun {
  readonly #running = new Map<unknown, { call: Call; item: JsonObject }>();
  #turn?: Turn;

  add(event: JsonObject, pointer: Pointer): void {
    const { trace } = this;
    const old = asObject(event.msg);
    const type = asString(event.type ?? old.type);
    if (type === undefined) {
      trace.task ||= asString(event.prompt) ?? "";
      trace.model ??= asString(event.model) ?? null;
      trace.root ??= asString(event.workdir) ?? null;
    } else if (type.startsWith("item.")) this.#item(asObject(event.item), type === "item.completed", pointer);
    else if (Object.hasOwn(OLD_EVENTS, type)) {
      const item = { text: old.message, ...old, id: old.call_id, type: OLD_EVENTS[type] };
      this.#item(item, !type.endsWith("_begin"), pointer);
    } else if (type.startsWith("turn.")) {
      this.#turn = undefined;
      this.#running.clear();
    } else if (!event.msg && !/^(thread\.started|session\.created|error)$/.test(type)) this.unknown(type);
  }

  #item(item: JsonObject, isDone: boolean, pointer: Pointer): void {
    const type = asString(item.type ?? item.item_type) ?? "untyped";
    const isWords = /^(agent_message|assistant_message|reasoning)$/.test(type);
    if (type === "error" || (isWords && !isDone) || (type === "todo_list" && isDone)) return;
    const begun = this.#running.get(item.id);
    if (isWords || !begun) {
      // Words after a call or a message come from the next response. A refused patch leaves no item between the two.
      if (!this.#turn || (isWords && (this.#turn.calls.length > 0 || this.#turn.text))) this.#turn = this.turn(pointer);
      if (isWords) say(this.#turn, type === "reasoning" ? "reasoning" : "text", asString(item.text));
    }
    const call = isWords ? undefined : (begun?.call ?? (this.#turn && this.call(this.#turn, callOf(type, item))));
    if (!call || type === "todo_list") return;
    const whole = { ...begun?.item, ...item };
    if (type === "file_change") this.note(call, { operations: changesOf(whole) });
    if (!isDone) this.#running.set(item.id, { call, item });
    else {
      const output =
        asString(item.aggregated_output ?? item.stdout) ?? (item.result ? JSON.stringify(item.result) : "");
      const refused = item.status === "declined" ? "the command was declined" : undefined;
      this.answer(call, output, { exitCode: asInteger(item.exit_code), refused });
      this.#running.delete(item.id);
      const calls = this.#turn?.calls ?? [];
      const isOver = calls.every(({ name, result }) => result !== null || name === "todo_list");
      if (isOver && calls.includes(call)) this.#turn = undefined;
    }
  }
}

function callOf(type: string, item: JsonObject): { id: unknown; name: unknown; input: unknown } {
  const { id, type: _type, status, command, ...rest } = item;
  if (type === "mcp_tool_call") return { id, name: item.tool, input: item.arguments };
  if (type !== "command_execution") return { id, name: type, input: rest };
  const words = typeof command === "string" ? splitWords(command) : undefined;
  return { id, name: "shell", input: { command: words ? commandLine(words) : command, cwd: item.cwd } };
}

function changesOf({ changes, status, success }: JsonObject): Operation[] {
  if (status === "failed" || status === "declined" || success === false) return [];
  const reason = "exec --json does not record what a patch changed; read the session's rollout instead";
  const named = asObjects(changes).flatMap(({ path, kind }): Operation[] => {
    if (typeof path !== "string") return [];
    return [kind === "delete" ? { kind: "delete", path } : { kind: "opaque", path, reason }];
  });
  return reportedEdits(changes) ?? named;
}
