import type { DamagedLine } from "../io/json.ts";
import { counted } from "../text/counted.ts";
import type { Opaque } from "./operations.ts";
import { type Call, type ContextMessage, type Pointer, TRACE_VERSION, type Trace, type Turn } from "./trace.ts";

export type Header = Pick<Trace, "source" | "format"> & Partial<Omit<Trace, "sageTrace" | "turns">>;

/** This tells a damaged record from other output that a program left in its log. */
const LOOKS_LIKE_A_RECORD = /^\s*[{[]|"\s*:/;
const NAMED_FILE = /"(?:file_?path|path|filename)\\?"\s*:\s*\\?"([^"\\]{1,1000})\\?"/gi;
const MAX_DAMAGE_WARNINGS = 20;

/** Collects a run record by record. It numbers the turns, and hands waiting context to the next one. */
export class TraceBuilder {
  readonly trace: Trace;
  #context: ContextMessage[] = [];
  #damaged = 0;
  #strayResults = 0;
  readonly #lostWrites: { after: Turn | undefined; write: Opaque }[] = [];

  constructor(header: Header) {
    const blank = { framework: null, model: null, task: "", root: null, unknownRecords: {}, warnings: [] };
    const given = Object.fromEntries(Object.entries(header).filter(([, value]) => value !== undefined)) as Header;
    this.trace = { sageTrace: TRACE_VERSION, ...blank, ...given, turns: [] };
  }

  /** The first thing that the user says is the task. Anything else is context for the next turn. */
  context(from: ContextMessage["from"], text: string): void {
    if (!text.trim()) return;
    if (from === "user" && !this.trace.task && this.trace.turns.length === 0) this.trace.task = text;
    else this.#context.push({ from, text });
  }

  turn(pointer: Pointer, fields: Partial<Turn> = {}): Turn {
    const turn: Turn = {
      index: 0,
      agent: "main",
      role: null,
      context: this.#context,
      text: "",
      reasoning: "",
      plan: "",
      calls: [],
      handoffs: [],
      operations: [],
      pointer,
      ...fields,
    };
    this.#context = [];
    turn.index = this.trace.turns.push(turn);
    return turn;
  }

  /** A result that answers no call is kept as context from the harness. */
  strayResult(text: string): void {
    this.#strayResults += 1;
    this.context("harness", text);
  }

  unknown(type: string): void {
    const counts = this.trace.unknownRecords;
    counts[type] = (Object.hasOwn(counts, type) ? (counts[type] ?? 0) : 0) + 1;
  }

  warn(warning: string): void {
    this.trace.warnings.push(warning);
  }

  /**
   * A record that cannot be read costs only itself. Unless the caller knows that it was no write, the history gets an
   * opaque one at this point of the run: on the file that the record names, or else on any file.
   */
  damaged(record: DamagedLine & { file?: string }, mayHaveWritten?: boolean): void {
    const place = `${record.file ? `${record.file}, ` : ""}line ${record.line}`;
    const isWrite = mayHaveWritten ?? (record.text === undefined || LOOKS_LIKE_A_RECORD.test(record.text));
    this.#damaged += 1;
    if (this.#damaged <= MAX_DAMAGE_WARNINGS) {
      this.warn(`${place}: ${record.fault}; passed over${isWrite ? ", and it may have been a write" : ""}`);
    }
    if (!isWrite) return;
    const [path = null, other] = new Set(Array.from(record.text?.matchAll(NAMED_FILE) ?? [], ([, name]) => name));
    const reason = `${place} of the log is damaged`;
    const write: Opaque = { kind: "opaque", path: other ? null : path, reason };
    this.#lostWrites.push({ after: this.trace.turns.at(-1), write });
  }

  finish(): Trace {
    // These are placed last, because a turn's own operations are worked out after its records are read.
    for (const { after, write } of this.#lostWrites.splice(0)) {
      if (after) after.operations.push(write);
      else this.trace.turns[0]?.operations.unshift(write);
    }
    if (this.#damaged > MAX_DAMAGE_WARNINGS) this.warn(`${this.#damaged - MAX_DAMAGE_WARNINGS} more damaged records`);
    if (this.#strayResults > 0 && this.#damaged === 0)
      this.warn(`${counted(this.#strayResults, "tool result")} matched no call, so a write may be missing`);
    this.#damaged = 0;
    this.#strayResults = 0;
    const unknown = Object.entries(this.trace.unknownRecords).map(([type, count]) => `${count} of type "${type}"`);
    const warning = `passed over unknown records: ${unknown.join(", ")}`;
    if (unknown.length > 0 && !this.trace.warnings.includes(warning)) this.warn(warning);
    return this.trace;
  }
}

/** Adds a paragraph to one of a turn's texts. Frameworks often record the same thought twice, so a repeat is dropped. */
export function say(turn: Turn, field: "text" | "reasoning" | "plan", words: string | undefined): void {
  const trimmed = words?.trim();
  if (!trimmed || turn.text.includes(trimmed) || turn[field].includes(trimmed)) return;
  turn[field] = turn[field] ? `${turn[field]}\n\n${words}` : (words ?? "");
}

export function giveResult(call: Call, { text, isError }: { text: string; isError?: boolean }): void {
  Object.assign(call, { result: text }, isError && { isError });
}
