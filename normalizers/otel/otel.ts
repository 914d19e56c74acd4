import { groupBy } from "../../src/io/group-by.ts";
import { asString, type DamagedLine } from "../../src/io/json.ts";
import { giveResult } from "../../src/trace/builder.ts";
import type { Trace, Turn } from "../../src/trace/trace.ts";
import { documentsOf, opensAsData } from "../log/documents.ts";
import { hasKey } from "../log/heads.ts";
import { Conversation } from "../messages/conversation.ts";
import { type Message, readMessage, textOf } from "../messages/message.ts";
import { markHandoffs, member } from "../messages/team.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { inputOf, kindOf, modelOf, outputOf, toolUseOf } from "./conventions.ts";
import { first, type Span, spansIn } from "./span.ts";

const SPAN_KEYS = "span_id|spanId|spanID|span_ID|span_Id|spanid|spans|span_data|resourceSpans";
const CONVENTION = /"(gen_ai\.\w|openinference[."]|llm\.(in|out)put_messages|output_messages"|span_data")/;
/** Real spans nest far less deeply than this. The limit ends the search if spans are each other's parents. */
const MAX_ANCESTORS = 200;

/** Reads spans of OpenTelemetry GenAI, OpenInference and the OpenAI Agents SDK. Each of their traces is a run. */
export const otel: Normalizer = {
  format: "otel",
  title: "OpenTelemetry GenAI, OpenInference and OpenAI Agents spans",
  recognises: ({ head }) => opensAsData(head) && hasKey(head, SPAN_KEYS) && CONVENTION.test(head),
  async *read(log) {
    const spans: Span[] = [];
    const damaged: Damage[] = [];
    for await (const document of documentsOf(log)) {
      if ("fault" in document) damaged.push({ record: document, after: spans.at(-1) });
      else for (const span of spansIn(document)) spans.push(span);
    }
    for (const run of runsOf(spans)) {
      const trace = readRun(log, run, damaged);
      if (trace.turns.length > 0) yield trace;
    }
  },
};

interface Damage {
  record: DamagedLine;
  after: Span | undefined;
}

/** Each user message of a session starts a trace of its own, so the traces of one session are one run. */
function runsOf(spans: Span[]): Iterable<Span[]> {
  const sessions = new Map<string, unknown>();
  for (const { trace, attributes } of spans) {
    const session = first(attributes, "gen_ai.conversation.id", "session.id");
    if (session && !sessions.has(trace)) sessions.set(trace, session);
  }
  const inOrder = spans.toSorted((a, b) => a.start - b.start);
  return groupBy(inOrder, ({ trace }) => sessions.get(trace) ?? trace).values();
}

function readRun(log: Log, spans: Span[], damaged: Damage[]): Trace {
  const conversation = new Conversation({ source: log.path, format: "otel" });
  const byId = new Map(spans.map((span) => [span.id, span]));
  const told = new Set<string>();
  for (const { record } of damaged.filter(({ after }) => !after)) conversation.damaged(record);
  for (const span of spans) {
    const kind = kindOf(span);
    const ancestors = kind ? ancestorsOf(span, byId) : [];
    // A framework and the client under it may both record one call.
    const isRepeat = ancestors[0] !== undefined && kindOf(ancestors[0]) === kind;
    const speaker = member(agentOf([span, ...ancestors]));
    if (kind === "model" && !isRepeat) readResponse(conversation, span, speaker, told);
    else if (kind === "tool" && !isRepeat) readTool(conversation, span, speaker);
    for (const { record, after } of damaged) if (after === span) conversation.damaged(record);
  }
  const trace = conversation.finish();
  trace.task ||= textOf(spans[0]?.attributes.get("input.value"));
  if (trace.turns.every(({ text, calls, reasoning }) => !text && !reasoning && calls.length === 0)) {
    conversation.warn("the spans hold no messages; turn on content capture in the instrumentation");
  }
  markHandoffs(trace.turns);
  return trace;
}

function ancestorsOf(span: Span, byId: Map<string, Span>): Span[] {
  const ancestors: Span[] = [];
  for (let at = span.parent && byId.get(span.parent); at && at !== span; at = at.parent && byId.get(at.parent)) {
    if (ancestors.push(at) === MAX_ANCESTORS) break;
  }
  return ancestors;
}

function agentOf(lineage: Span[]): string | undefined {
  for (const span of lineage) {
    const name = asString(first(span.attributes, "gen_ai.agent.name", "agent.name", "graph.node.id"));
    if (name || kindOf(span) === "agent") return name ?? span.name;
  }
  return undefined;
}

function readResponse(conversation: Conversation, span: Span, speaker: Partial<Turn>, told: Set<string>): void {
  // Each span repeats the history. Only what follows the last response can be new.
  const input = inputOf(span);
  const lastResponse = input.findLastIndex(({ role }) => role === "assistant");
  for (const { role, text, results } of input.slice(lastResponse + 1)) {
    for (const result of results) {
      const call = conversation.take(result);
      if (call) giveResult(call, result);
    }
    if (!told.has(text)) conversation.context(role === "system" ? "system" : "user", text);
    told.add(text);
  }
  const parts = outputOf(span);
  if (span.isError && parts.length === 0) return;
  const opening: Message = { ...readMessage({ role: "assistant" }), model: modelOf(span), time: span.time };
  const turn = conversation.add(opening, span.pointer, speaker);
  if (turn) for (const part of parts) conversation.extend(turn, part);
}

function readTool(conversation: Conversation, span: Span, speaker: Partial<Turn>): void {
  const { id, name, input, text, isError } = toolUseOf(span);
  let call = conversation.take({ id, name }) ?? conversation.take({ name });
  if (!call) {
    // Code that the model wrote made this call, or the model's span is missing.
    call = { id, name, input, result: null };
    (conversation.trace.turns.at(-1) ?? conversation.turn(span.pointer, speaker)).calls.push(call);
  }
  giveResult(call, { text, isError });
}
