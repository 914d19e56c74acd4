import { asArray, asObject, asObjects, asString, isObject, type JsonObject } from "../../src/io/json.ts";
import type { Pointer } from "../../src/trace/trace.ts";
import { type Document, within } from "../log/documents.ts";
import { timeOf } from "../messages/message.ts";

export type Attributes = Map<string, unknown>;

export interface Span {
  id: string;
  parent: string;
  trace: string;
  name: string;
  time: string | undefined;
  /** Spans are ordered by this time, in milliseconds since 1970, with a fraction where the span has one. */
  start: number;
  isError: boolean;
  attributes: Attributes;
  events: { name: string; attributes: Attributes }[];
  pointer: Pointer;
}

const START_KEYS = ["startTimeUnixNano", "start_time_unix_nano", "start_time", "startTime", "started_at", "timestamp"];
const NESTING_KEYS = [
  "resourceSpans",
  "resource_spans",
  "batches",
  "scopeSpans",
  "scope_spans",
  "instrumentationLibrarySpans",
  "spans",
  "child_spans",
  "children",
  "data",
];

/** Finds the spans in OTLP, in an SDK's own JSON, in Jaeger's or Phoenix's export, or in the OpenAI Agents SDK's. */
export function* spansIn({ value, pointer }: Document): Generator<Span> {
  if (Array.isArray(value)) {
    for (const [position, item] of value.entries()) yield* spansIn({ value: item, pointer: within(pointer, position) });
  } else if (isObject(value)) {
    if (value.attributes || value.span_attributes || value.span_data || value.operationName)
      yield spanOf(value, pointer);
    for (const key of NESTING_KEYS)
      if (value[key]) yield* spansIn({ value: value[key], pointer: within(pointer, key) });
  }
}

function spanOf(record: JsonObject, pointer: Pointer): Span {
  const context = asObject(record.context);
  const word = (...values: unknown[]): string =>
    String(values.find((value) => typeof value === "number" || (typeof value === "string" && value)) ?? "");
  const started = word(...START_KEYS.map((key) => record[key]));
  const time = timeOf(started);
  const linkedParent = word(asObject(record.parent).span_id, asObjects(record.references)[0]?.spanID);
  const status = asObject(record.status);
  const attributes = attributesOf(record.attributes ?? record.span_attributes ?? record.tags);
  if (typeof record.span_kind === "string" && !attributes.has("openinference.span.kind")) {
    attributes.set("openinference.span.kind", record.span_kind);
  }
  return {
    id: word(record.spanId, record.spanID, record.span_id, context.span_id, record.id),
    parent: word(record.parentSpanId, record.parent_span_id, record.parent_id, linkedParent),
    trace: word(record.traceId, record.traceID, record.trace_id, context.trace_id),
    name: word(record.name, record.span_name, record.operationName),
    time,
    start: /^\d{18,}$/.test(started) ? Number(started) / 1e6 : Date.parse(time ?? "") || Number(started) || 0,
    isError: /error|^2$/i.test(word(status.code, status.status_code, record.status_code)) || isObject(record.error),
    attributes: isObject(record.span_data) ? fromAgentsSdk(record.span_data) : attributes,
    events: asObjects(record.events).map((event) => ({
      name: asString(event.name) ?? "",
      attributes: attributesOf(event.attributes),
    })),
    pointer,
  };
}

/** Gives the fields of the OpenAI Agents SDK's spans the names that the GenAI convention uses. */
function fromAgentsSdk({ type, name, model, input, output, response }: JsonObject): Attributes {
  const reply = output ?? asObject(response).output;
  const attributes: Record<string, JsonObject> = {
    agent: { "operation.name": "invoke_agent", "agent.name": name },
    function: {
      "operation.name": "execute_tool",
      "tool.name": name,
      "tool.call.arguments": input,
      "tool.call.result": output,
    },
    generation: { "operation.name": "chat", "request.model": model, "input.messages": input, "output.messages": reply },
  };
  const fields = type === "response" ? attributes.generation : attributes[asString(type) ?? ""];
  return new Map(Object.entries(fields ?? {}).map(([key, value]) => [`gen_ai.${key}`, value]));
}

/** Returns one flat map with dotted keys, whether the exporter listed the attributes or nested them. */
function attributesOf(written: unknown): Attributes {
  const attributes: Attributes = new Map();
  const add = (key: string, value: unknown): void => {
    attributes.set(key, value);
    if (typeof value !== "object" || value === null) return;
    for (const [inner, item] of Object.entries(value)) add(`${key}.${inner}`, item);
  };
  for (const [key, value] of Array.isArray(written) ? pairs(written) : Object.entries(asObject(written)))
    add(key, value);
  return attributes;
}

function pairs(list: unknown[]): [string, unknown][] {
  return list.map(asObject).map(({ key, value }) => [asString(key) ?? "", plain(value)]);
}

/** OTLP wraps each value in its type. */
function plain(value: unknown): unknown {
  if (!isObject(value)) return value;
  if (value.arrayValue) return asArray(asObject(value.arrayValue).values).map(plain);
  if (value.kvlistValue) return Object.fromEntries(pairs(asArray(asObject(value.kvlistValue).values)));
  return Object.values(value)[0];
}

export function first(attributes: Attributes, ...keys: string[]): unknown {
  return keys.map((key) => attributes.get(key)).find((value) => value !== undefined && value !== null);
}

/** Rebuilds the items of a list that was flattened to keys such as `prefix.0.key`. */
export function listAt(attributes: Attributes, prefix: string): Attributes[] {
  const items = new Map<number, Attributes>();
  for (const [key, value] of attributes) {
    const [, index, rest] = (key.startsWith(prefix) && /^\.(\d+)\.(.+)/.exec(key.slice(prefix.length))) || [];
    if (rest) items.set(Number(index), (items.get(Number(index)) ?? new Map()).set(rest, value));
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => item);
}
