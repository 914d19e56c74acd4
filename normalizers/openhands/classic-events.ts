import { asInteger, asObject, asString, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Operation } from "../../src/trace/operations.ts";
import type { Call, Pointer, Turn } from "../../src/trace/trace.ts";
import { functionCalls, plainText, replyOf, sayReasoning, timed } from "../messages/fields.ts";
import type { AgentRun } from "../run/agent-run.ts";
import { editorCall } from "./editor-code.ts";
import { refusalIn, ShellFolder } from "./shell.ts";

const BOOKKEEPING =
  /^(change_agent_state|agent_state_changed|null|recall|condensation|condense|loop_recovery|loop_detection)$/;
const TOOL_NAMES: Record<string, string> = { run: "execute_bash", run_ipython: "execute_ipython_cell" };

/** Reads the actions and observations of OpenHands before its V1 SDK. */
export class ClassicEvents {
  readonly #run: AgentRun;
  readonly #calls = new Map<unknown, Call>();
  readonly #folder = new ShellFolder();
  #last?: { turn: Turn; response: unknown };

  constructor(run: AgentRun) {
    this.#run = run;
  }

  add(event: JsonObject, pointer: Pointer): void {
    const kind = asString(event.action) ?? asString(event.observation);
    const args = asObject(event.args);
    if (kind === undefined) this.#run.unknown("untyped");
    else if (BOOKKEEPING.test(kind)) return;
    else if (event.action === undefined) this.#observe(event);
    else if (kind === "system") this.#run.context("system", asString(args.content) ?? "");
    else if (event.source === "agent" || event.source === undefined) this.#act(kind, event, pointer);
    else if (kind === "message") this.#run.context("user", asString(args.content) ?? "");
  }

  #act(action: string, event: JsonObject, pointer: Pointer): void {
    const { thought, ...args } = asObject(event.args);
    const metadata = asObject(event.tool_call_metadata);
    const response = asObject(metadata.model_response);
    const reply = replyOf(response);
    const last = this.#last;
    const hasMore = (last?.turn.calls.length ?? 0) < (asInteger(metadata.total_calls_in_response) ?? Infinity);
    const joins = last && response.id && last.response === response.id && hasMore;
    const turn = joins ? last.turn : this.#run.turn(pointer, timed(event.timestamp));
    this.#last = { turn, response: response.id };
    this.#run.trace.model ??= asString(response.model) ?? null;

    say(turn, "text", plainText(reply.content));
    sayReasoning(turn, reply);
    if (action === "message") {
      say(turn, "text", asString(args.content));
      return;
    }
    if (action !== "think" && !reply.content) say(turn, "text", asString(thought));
    const { name, input } = functionCalls(reply).find(({ id }) => id === metadata.tool_call_id) ?? {};
    const called = name ? { name, input } : callOf(action, action === "think" ? { thought } : args);
    this.#calls.set(event.id, this.#run.call(turn, { id: metadata.tool_call_id, ...called }));
  }

  #observe(event: JsonObject): void {
    const extras = asObject(event.extras);
    const latest = this.#last?.turn.calls.findLast(({ result }) => result === null);
    const call =
      this.#calls.get(event.cause) ?? (event.cause == null && event.observation !== "error" ? latest : undefined);
    // In some versions an edit's content is its diff, and the editor's own report is in another field.
    const text = asString(extras.formatted_output_and_error) ?? asString(event.content) ?? "";
    if (event.observation === "error" || event.observation === "user_rejected") {
      this.#run.answer(call, text, { isError: true, refused: text });
    } else if (event.observation === "run") {
      const metadata = asObject(extras.metadata);
      const exitCode = asInteger(metadata.exit_code ?? extras.exit_code);
      const cwd = this.#folder.before(extras.command, metadata.working_dir);
      this.#run.answer(call, text, { exitCode, refused: refusalIn(metadata), cwd });
    } else {
      // Without `prev_exist`, these two fields may hold only the edit's own strings.
      const image = { before: asString(extras.old_content), after: asString(extras.new_content) };
      const images = event.observation === "edit" && extras.prev_exist === true ? [image] : undefined;
      this.#run.answer(call, text, { images, operations: call && draftEdit(call, extras) });
    }
  }
}

/** Builds the call that an action stands for, where the log does not hold the model's own call. */
function callOf(action: string, args: JsonObject): { name: string; input: JsonObject } {
  const code = asString(args.translated_ipython_code) ?? asString(args.code);
  const edit = code === undefined ? undefined : editorCall(code);
  if (edit) return { name: "str_replace_editor", input: edit };
  if (action === "edit" && args.command) return { name: "str_replace_editor", input: args };
  if (action === "read" && args.impl_source === "oh_aci") {
    return { name: "str_replace_editor", input: { command: "view", path: args.path, view_range: args.view_range } };
  }
  return { name: Object.hasOwn(TOOL_NAMES, action) ? (TOOL_NAMES[action] ?? action) : action, input: args };
}

/** One editor has a second model merge a draft into the file. Only the observation shows the outcome. */
function draftEdit({ name }: Call, { path, new_content: text }: JsonObject): Operation[] | undefined {
  if ((name !== "edit_file" && name !== "edit") || typeof path !== "string") return undefined;
  if (typeof text === "string") return [{ kind: "put", path, text }];
  return [{ kind: "opaque", path, reason: "a model merged a draft into the file" }];
}
