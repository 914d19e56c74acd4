import { asString } from "../../src/io/json.ts";
import { giveResult, TraceBuilder } from "../../src/trace/builder.ts";
import type { Call, Trace, Turn } from "../../src/trace/trace.ts";
import { interpretCalls } from "../tools/interpret.ts";
import { type Detail, type Dialect, decoded } from "../tools/tool.ts";
import { rootByCommands } from "./root.ts";
import { savedPatch } from "./saved-patch.ts";

const ABANDONED = "the call has no result, and a later one took its id";

/**
 * A run from a coding agent's own log. It pairs calls with results, and keeps what the log says about each call beside
 * its result. A log that is only a list of messages goes through `Conversation` instead.
 */
export class AgentRun extends TraceBuilder {
  readonly #open = new Map<string, { turn: Turn; call: Call }[]>();
  readonly #details = new Map<Call, Detail>();

  call(turn: Turn, given: { id?: unknown; name: unknown; input: unknown }, detail: Detail = {}): Call {
    const id = asString(given.id);
    const input = decoded(given.input) ?? {};
    const call: Call = { ...(id && { id }), name: asString(given.name) ?? "", input, result: null };
    turn.calls.push(call);
    this.#details.set(call, { ...detail });
    const key = `${turn.agent} ${id ?? ""}`;
    const waiting = this.#open.get(key)?.filter((entry) => entry.call.result === null) ?? [];
    // A response that broke off and was asked for again leaves calls behind that never ran.
    for (const entry of id ? waiting : []) if (entry.turn !== turn) this.note(entry.call, { refused: ABANDONED });
    this.#open.set(key, [...waiting.filter((entry) => entry.turn === turn), { turn, call }]);
    return call;
  }

  /** Some providers reuse ids, so a result belongs to the latest response that still waits for one with its id. */
  waiting(id: unknown, agent = "main"): Call | undefined {
    return this.#open.get(`${agent} ${asString(id) ?? ""}`)?.find(({ call }) => call.result === null)?.call;
  }

  /** Returns the latest response's first call with no result, for a result that does not name its call. */
  unanswered(): Call | undefined {
    return this.trace.turns.at(-1)?.calls.find(({ result }) => result === null);
  }

  /** Gives a call its result. A result with no call is kept as context from the harness. */
  answer(call: Call | undefined, result: string, { isError, ...detail }: Detail & { isError?: boolean } = {}): void {
    if (call) {
      giveResult(call, { text: result, isError });
      this.note(call, detail);
    } else if (isError || detail.refused) this.context("harness", result);
    else this.strayResult(result);
  }

  note(call: Call, detail: Detail): void {
    const known = Object.entries(detail).filter(([, value]) => value !== undefined);
    this.#details.set(call, { ...this.#details.get(call), ...Object.fromEntries(known) });
  }

  /** Keeps the run's final diff, if that is what the text is. */
  submitted(value: unknown): void {
    const text = asString(value)?.replace(/^[\r\n]+/, "") ?? "";
    if (!/^(diff --git |--- )/m.test(text)) return;
    this.trace.finalPatch = savedPatch(text);
  }

  interpreted(dialect: Dialect): Trace {
    for (const turn of this.trace.turns) interpretCalls(turn, dialect, this.#details);
    this.trace.root ??= rootByCommands(this.trace);
    return this.finish();
  }
}

/** A subagent may have written to any file. */
export const UNSEEN_SUBAGENT: Detail = {
  operations: [{ kind: "opaque", path: null, reason: "the log does not hold what a subagent did" }],
};
