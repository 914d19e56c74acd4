import { asString, type JsonObject } from "../../src/io/json.ts";
import { counted } from "../../src/text/counted.ts";
import { giveResult, say, TraceBuilder } from "../../src/trace/builder.ts";
import { isEdit } from "../../src/trace/operations.ts";
import type { Call, Trace, Turn } from "../../src/trace/trace.ts";
import { interpretCalls, meaningOf } from "../tools/interpret.ts";
import { type Detail, type Dialect, decoded } from "../tools/tool.ts";
import type { AgentRecord } from "./agent-records.ts";
import { rootByCommands } from "./root.ts";
import { savedPatch } from "./saved-patch.ts";

export type Equivalent = [name: string, input: unknown, result?: string | null];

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

  /** Yields the records that can be read, and reports each damaged one at its place in the run. */
  *intact(records: readonly AgentRecord[]): Generator<AgentRecord> {
    for (const record of records) {
      if (record.damage) this.damaged(record.damage);
      else yield record;
    }
  }

  /** Takes in the words and calls among a response's content blocks. */
  respond(turn: Turn, blocks: readonly JsonObject[], detail?: Detail): void {
    for (const { type, text, thinking, id, name, input, arguments: given } of blocks) {
      if (type === "tool_use" || type === "toolCall") this.call(turn, { id, name, input: input ?? given }, detail);
      else if (type === "text") say(turn, "text", asString(text));
      else say(turn, "reasoning", asString(thinking ?? text));
    }
  }

  /**
   * Reads a call as if it were these calls of tools that sage knows by name. The trace keeps the call as it was logged.
   * With `isAssumed`, edits that have no result count, and are marked unconfirmed.
   */
  readAs(call: Call, equivalents: readonly Equivalent[], isAssumed = false): void {
    const isUnconfirmed = isAssumed && call.result === null;
    const operations = equivalents.flatMap(([name, input, result = isUnconfirmed ? "" : call.result]) => {
      const known = { ...call, name, input, result };
      return meaningOf(known, { persistentShell: false }, this.#details.get(call) ?? {}).operations;
    });
    this.note(call, {
      operations: operations.map((made) => (isUnconfirmed && isEdit(made) ? { ...made, unconfirmed: true } : made)),
    });
  }

  /** If the log holds no subagent's turn, each call of these tools may have written to any file. */
  noteUnseenSubagents(tools: RegExp): void {
    const { turns } = this.trace;
    if (turns.some(({ agent }) => agent !== "main")) return;
    for (const call of turns.flatMap(({ calls }) => calls)) if (tools.test(call.name)) this.note(call, UNSEEN_SUBAGENT);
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
    const assumed = this.trace.turns.flatMap(({ operations }) =>
      operations.filter(isEdit).filter((edit) => edit.unconfirmed),
    );
    if (assumed.length > 0)
      this.warn(
        `the log keeps no result for ${counted(assumed.length, "write")}; such writes count, but are unconfirmed`,
      );
    return this.finish();
  }
}

/** A subagent may have written to any file. */
export const UNSEEN_SUBAGENT: Detail = {
  operations: [{ kind: "opaque", path: null, reason: "the log does not hold what a subagent did" }],
};
