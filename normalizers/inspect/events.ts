import { asArray, asObject, asObjects, asString, type JsonObject } from "../../src/io/json.ts";
import type { Pointer } from "../../src/trace/trace.ts";
import { type Document, within } from "../log/documents.ts";

interface AgentMessage extends Document {
  agent: string;
}

/**
 * A sample's `messages` lack what subagents said and what compaction dropped. Its events hold every response, so where
 * they hold more, the conversation is put together from them. Otherwise undefined.
 */
export function responsesIn(
  sample: JsonObject,
  messages: readonly AgentMessage[],
  pointer: Pointer,
): AgentMessage[] | undefined {
  const events = asObjects(sample.events);
  const responses = solverResponses(events, pointer);
  const kept = messages.filter(({ value }) => asObject(value).role === "assistant");
  if (responses.length <= kept.length) return undefined;

  const results = new Map<unknown, JsonObject>();
  const seen = [...events.flatMap(({ input }) => asArray(input)), ...Object.values(sample.message_pool ?? {})];
  for (const { event, id, result, error } of events) {
    if (event === "tool") results.set(id, { role: "tool", tool_call_id: id, content: result, error });
  }
  for (const message of [...seen, ...messages.map(({ value }) => value)].map(asObject)) {
    if (message.role === "tool") results.set(message.tool_call_id, message);
  }
  const { opening, before } = prompts(messages);
  const rest = responses.flatMap((response) => {
    const { id, tool_calls: calls } = asObject(response.value);
    const answers = asArray(calls).flatMap((call) => results.get(asObject(call).id) ?? []);
    return [...(before.get(id) ?? []), response, ...answers.map((value) => ({ ...response, value }))];
  });
  return [...opening, ...rest];
}

/** Collects what the user and the system said at the start, and before each later response under that response's id. */
function prompts(messages: readonly AgentMessage[]): { opening: AgentMessage[]; before: Map<unknown, AgentMessage[]> } {
  const before = new Map<unknown, AgentMessage[]>();
  const opening: AgentMessage[] = [];
  let waiting = opening;
  for (const message of messages) {
    const { role, id } = asObject(message.value);
    if (role === "user" || role === "system") waiting.push(message);
    else if (role === "assistant") {
      if (waiting !== opening && id) before.set(id, waiting);
      waiting = [];
    }
  }
  return { opening, before };
}

/** A grader's responses are not the agent's. */
function solverResponses(events: readonly JsonObject[], pointer: Pointer): AgentMessage[] {
  const spans = new Map<unknown, { agent: string; isScoring: boolean }>();
  let isInScorerStep = false;
  return events.flatMap((event, position) => {
    const outer = spans.get(event.event === "span_begin" ? event.parent_id : event.span_id);
    const { agent, isScoring } = outer ?? { agent: "main", isScoring: false };
    const isScorer = /^scorers?$/.test(asString(event.type) ?? "");
    if (event.event === "step" && isScorer) isInScorerStep = event.action === "begin";
    if (event.event === "span_begin") {
      const name = /^(agent|handoff)$/.test(asString(event.type) ?? "") ? asString(event.name) : undefined;
      spans.set(event.id, { agent: name ?? agent, isScoring: isScoring || isScorer });
    }
    const { message } = asObject(asArray(asObject(event.output).choices)[0]);
    if (event.event !== "model" || !message || event.error || isScoring || isInScorerStep) return [];
    const value = { ...asObject(message), timestamp: event.timestamp };
    return [{ value, agent, pointer: within(pointer, "events", position) }];
  });
}
