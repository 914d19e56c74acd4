import { asArray, asInteger, asObject, asString, firstString, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Pointer, Turn } from "../../src/trace/trace.ts";
import { plainText, sayReasoning, timed } from "../messages/fields.ts";
import type { AgentRun } from "../run/agent-run.ts";
import type { FileImage } from "../tools/tool.ts";
import { refusalIn, ShellFolder } from "./shell.ts";

const BOOKKEEPING =
  /^(Condensation\w*|Pause|Interrupt|Token|StreamingDelta|LLMCompletionLog|HookExecution|Conversation\w+)(Event)?$/;

/** Reads the events of the OpenHands V1 SDK. */
export class SdkEvents {
  readonly #run: AgentRun;
  readonly #folder = new ShellFolder();
  /** This is the response whose actions are being read. They all come before the first observation. */
  #open?: { turn: Turn; response: unknown };

  constructor(run: AgentRun) {
    this.#run = run;
  }

  add(event: JsonObject, pointer: Pointer): void {
    const run = this.#run;
    const kind = asString(event.kind) ?? "untyped";
    if (kind === "ActionEvent") this.#act(event, pointer);
    else if (kind === "ObservationEvent") this.#observe(event);
    else if (kind === "SystemPromptEvent") run.context("system", plainText([event.system_prompt]));
    else if (kind === "AgentErrorEvent" || kind === "UserRejectObservation") {
      const text = asString(event.error) ?? asString(event.rejection_reason) ?? "";
      run.answer(run.waiting(event.tool_call_id), text, { isError: true, refused: text || "the call was rejected" });
    } else if (kind === "MessageEvent") {
      const message = asObject(event.llm_message);
      if (event.source === "agent") sayAll(run.turn(pointer, timed(event.timestamp)), message, message.content);
      else run.context(event.source === "user" ? "user" : "harness", plainText(message.content));
    } else if (!BOOKKEEPING.test(kind)) run.unknown(kind);
  }

  #act(event: JsonObject, pointer: Pointer): void {
    const response = event.llm_response_id;
    const begun = response && this.#open?.response === response ? this.#open.turn : undefined;
    const turn = begun ?? this.#run.turn(pointer, timed(event.timestamp));
    this.#open = { turn, response };
    sayAll(turn, event, event.thought);
    const { kind, ...action } = asObject(event.action);
    const raw = asObject(event.tool_call);
    // An action that failed validation has only the model's own arguments.
    const input = event.action ? action : (raw.arguments ?? asObject(raw.function).arguments);
    this.#run.call(turn, { id: event.tool_call_id, name: event.tool_name, input });
  }

  #observe(event: JsonObject): void {
    this.#open = undefined;
    const seen = asObject(event.observation);
    const metadata = asObject(seen.metadata);
    const text = firstString(plainText(seen.content), seen.output, seen.error, seen.message) ?? "";
    const isShell = "exit_code" in metadata || "exit_code" in seen;
    const isError = seen.is_error === true || Boolean(seen.error);
    const exitCode = asInteger(metadata.exit_code ?? seen.exit_code);
    const image: FileImage = { before: asString(seen.old_content), after: asString(seen.new_content) };
    this.#run.answer(this.#run.waiting(event.tool_call_id), text, {
      isError,
      exitCode,
      cwd: isShell ? this.#folder.before(seen.command, metadata.working_dir) : undefined,
      refused: refusalIn(metadata),
      images: image.after === undefined ? undefined : [image],
    });
    const staysPut = isShell && !/\bcd\b/.test(asString(seen.command) ?? "");
    if (staysPut) this.#run.trace.root ??= asString(metadata.working_dir) ?? null;
  }
}

function sayAll(turn: Turn, message: JsonObject, content: unknown): void {
  say(turn, "text", plainText(content));
  sayReasoning(turn, message);
  const { summary, content: reasoning } = asObject(message.responses_reasoning_item);
  say(turn, "reasoning", plainText([...asArray(summary), ...asArray(reasoning)]));
}
