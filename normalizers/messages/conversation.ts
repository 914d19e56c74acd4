import { giveResult, say, TraceBuilder } from "../../src/trace/builder.ts";
import type { Call, Pointer, Trace, Turn } from "../../src/trace/trace.ts";
import { statedRoot } from "../run/root.ts";
import { interpretCalls } from "../tools/interpret.ts";
import { readTextCalls } from "../tools/text-calls.ts";
import type { Dialect } from "../tools/tool.ts";
import type { Message, Result } from "./message.ts";

/** The frameworks that have these tools keep one shell for the whole run. */
const PERSISTENT_SHELL_TOOL =
  /^(Bash|execute_bash|terminal|bash_command|bash_session|str_replace_(editor|based_edit_tool))$/;
const BEFORE_ROOT = /<uploaded_files>|<cwd>|[Ww]orking directory(?: is)?:/;
const TRANSFER = /^(?:transfer|handoff)_(?:back_)?to_(.+)$/;

/** Turns messages into turns: one for each model response, with each result given to its call. */
export class Conversation extends TraceBuilder {
  /** Later items may still add to this response. */
  #open: { turn: Turn; id?: string; isItem?: boolean } | undefined;
  /** Each response has a list of its calls that have no result yet. */
  #waiting: Call[][] = [];
  #callsInText = false;

  /** Gives the turn that the message began or joined, if it is the model's. `fields` are those of a new turn. */
  add(message: Message, pointer: Pointer, fields: Partial<Turn> = {}): Turn | undefined {
    const { role, text, results } = message;
    const turn = role === "assistant" ? this.#respond(message, pointer, fields) : undefined;
    for (const result of results) this.answer(result);
    if (turn || (role === "user" && this.#answersTextCall(text))) return turn;
    if (this.#open) this.#open.isItem = false;
    if (role === "user" || role === "system") this.context(role, text);
    else if (role !== "tool") this.unknown(role.slice(0, 40) || "untyped");
    return undefined;
  }

  #respond(message: Message, pointer: Pointer, fields: Partial<Turn>): Turn {
    const { id, isItem, time, model } = message;
    const open = this.#open;
    // Some providers give every response the same id, so one that has been answered is over.
    const isUnanswered = open?.turn.calls.every(({ result }) => result === null);
    const joins = open && (isItem ? open.isItem : id !== undefined && id === open.id && isUnanswered);
    const turn = joins ? open.turn : this.turn(pointer, { ...(time && { time }), ...fields });
    if (!joins) this.#waiting.push([]);
    this.#open = { turn, id, isItem };
    this.trace.model ??= model ?? null;
    const typed = message.calls.length === 0 && message.text.includes("<function=") && readTextCalls(message.text);
    const calls = typed ? typed.calls.map((call) => ({ ...call, result: null })) : message.calls;
    this.#callsInText = Boolean(typed);
    this.extend(turn, { ...message, ...typed, calls });
    return turn;
  }

  /** A model without function calling writes its call as text, and the next user message is the result. */
  #answersTextCall(text: string): boolean {
    const call = this.#callsInText ? this.take({}) : undefined;
    this.#callsInText = false;
    if (call) call.result = text.replace(/^(EXECUTION RESULT of \[[^\]\n]*\]|OBSERVATION):\n/, "");
    return call !== undefined;
  }

  /** Adds to the latest response. */
  extend(turn: Turn, { text, reasoning, calls }: Pick<Message, "text" | "reasoning" | "calls">): void {
    say(turn, "reasoning", reasoning);
    say(turn, "text", text);
    for (const call of calls) {
      turn.calls.push(call);
      if (this.#waiting.length === 0) this.#waiting.push([]);
      this.#waiting.at(-1)?.push(call);
    }
  }

  /** Ids are reused and left out, so a result goes to the latest response with a call that fits and still waits. */
  take({ id, name }: Pick<Result, "id" | "name">): Call | undefined {
    const fits = (call: Call): boolean => (id && call.id ? call.id === id : !name || call.name === name);
    const calls = id ? this.#waiting.findLast((list) => list.some(fits)) : this.#waiting.at(-1);
    const position = calls?.findIndex(fits) ?? -1;
    return position < 0 ? undefined : calls?.splice(position, 1)[0];
  }

  /** A result that answers no call is kept as context from the harness. */
  answer(result: Result): void {
    const call = this.take(result);
    if (call) giveResult(call, result);
    else if (result.id) this.strayResult(result.text);
    else this.context("harness", result.text);
  }

  /** Works out what the calls did. Without a dialect, the tools' names suggest one. */
  override finish(dialect?: Dialect): Trace {
    const { trace } = this;
    const persistentShell = trace.turns.some(({ calls }) => calls.some(({ name }) => PERSISTENT_SHELL_TOOL.test(name)));
    for (const turn of trace.turns) {
      shareScreen(turn.calls.filter(({ name }) => name === "bash_command"));
      interpretCalls(turn, dialect ?? { persistentShell });
      for (const to of turn.calls.flatMap(({ name }) => TRANSFER.exec(name)?.[1] ?? [])) {
        if (!turn.handoffs.some((handoff) => handoff.to === to)) turn.handoffs.push({ to, text: "" });
      }
    }
    const opening = [trace.task, ...(trace.turns[0]?.context ?? []).map(({ text }) => text)];
    for (const text of opening) trace.root ??= statedRoot(text, BEFORE_ROOT, trace);
    return super.finish();
  }
}

/** Commands that one response types into a terminal are answered with one screen. */
function shareScreen(typed: readonly Call[]): void {
  const screen = typed.findLast(({ result }) => result !== null)?.result ?? null;
  for (const call of typed) call.result ??= screen;
}
