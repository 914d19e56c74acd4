import { asArray, asObject, asObjects, asString, isObject } from "../../src/io/json.ts";
import { argumentsOf, type Message, type Result, readMessage, textOf } from "../messages/message.ts";
import { decoded } from "../tools/tool.ts";
import { type Attributes, first, listAt, type Span } from "./span.ts";

const TOOL_INPUT = ["gen_ai.tool.call.arguments", "gen_ai.tool.args", "input.value", "traceloop.entity.input"];
const TOOL_OUTPUT = ["gen_ai.tool.call.result", "gen_ai.output", "output.value", "traceloop.entity.output"];
const MODEL = /^(llm|chat|call_llm|text_completion|completion|generate_content)$/i;

export function kindOf({ attributes }: Span): "model" | "tool" | "agent" | undefined {
  const kinds = ["openinference.span.kind", "gen_ai.operation.name", "llm.request.type", "traceloop.span.kind"];
  const words = kinds.flatMap((key) => asString(attributes.get(key)) ?? []);
  if (words.some((word) => MODEL.test(word))) return "model";
  if (words.some((word) => /^(execute_)?tool$/i.test(word))) return "tool";
  if (words.some((word) => /^(invoke_)?agent$/i.test(word))) return "agent";
  const completion = first(attributes, "gen_ai.completion.0.role", "gen_ai.completion.0.content");
  return completion === undefined ? undefined : "model";
}

export function modelOf({ attributes }: Span): string | undefined {
  return asString(first(attributes, "gen_ai.request.model", "gen_ai.response.model", "llm.model_name"));
}

/** Returns the messages that the model was sent, by the first convention that the span follows. */
export function inputOf({ attributes, events }: Span): Message[] {
  const raw = decoded(attributes.get("input.value"));
  const spellings = [
    asArray(decoded(attributes.get("gen_ai.input.messages"))),
    listAt(attributes, "llm.input_messages").map(fromOpenInference),
    listAt(attributes, "gen_ai.prompt").map(fromFlat),
    events.flatMap(({ name, attributes: fields }) => {
      const role = /^gen_ai\.(\w+)\.message$/.exec(name)?.[1];
      return role ? [{ role, content: decoded(fields.get("content")), tool_call_id: fields.get("id") }] : [];
    }),
    asArray(asObject(raw).messages),
  ];
  return (spellings.find((messages) => messages.length > 0) ?? []).map(readMessage);
}

/** Returns the parts of the model's answer. There are none if the exporter left content out. */
export function outputOf({ attributes, events }: Span): Message[] {
  const raw = decoded(first(attributes, "output.value", "gen_ai.completion"));
  const [choice] = asObjects(asObject(raw).choices);
  const spellings = [
    asArray(decoded(attributes.get("gen_ai.output.messages"))),
    listAt(attributes, "llm.output_messages").map(fromOpenInference),
    listAt(attributes, "gen_ai.completion").map(fromFlat),
    fromAnyAgent(attributes.get("gen_ai.output")),
    events.flatMap(({ name, attributes: fields }) => {
      const message = decoded(fields.get("message"));
      return name === "gen_ai.choice" ? [isObject(message) ? message : { content: message }] : [];
    }),
    choice ? [choice.message] : [],
    raw === undefined ? [] : [{ content: raw }],
  ];
  const parts = spellings.find((messages) => messages.length > 0) ?? [];
  return parts.map(asObject).map((part) => readMessage(part.type ? part : { role: "assistant", ...part }));
}

function fromOpenInference(fields: Attributes): unknown {
  const parts = listAt(fields, "message.contents").map((part) => ({
    type: part.get("message_content.type"),
    text: part.get("message_content.text"),
  }));
  return {
    role: fields.get("message.role"),
    content: fields.get("message.content") ?? parts,
    tool_call_id: fields.get("message.tool_call_id"),
    tool_calls: listAt(fields, "message.tool_calls").map((call) => ({
      id: call.get("tool_call.id"),
      name: call.get("tool_call.function.name"),
      arguments: call.get("tool_call.function.arguments"),
    })),
  };
}

/** Reads the convention's earlier spelling, which OpenLLMetry still uses. */
function fromFlat(fields: Attributes): unknown {
  const calls = listAt(fields, "tool_calls").map((call) => Object.fromEntries(call));
  return { role: "assistant", ...Object.fromEntries(fields), tool_calls: calls };
}

function fromAnyAgent(output: unknown): unknown[] {
  if (output === undefined) return [];
  const calls = asObjects(decoded(output)).filter((call) => call["tool.name"]);
  if (calls.length === 0) return [{ content: output }];
  return [{ tool_calls: calls.map((call) => ({ name: call["tool.name"], arguments: call["tool.args"] })) }];
}

/** Returns a tool span's call and its result. */
export function toolUseOf({ attributes, name, isError }: Span): Result & { name: string; input: unknown } {
  const input = first(attributes, ...TOOL_INPUT);
  const output = first(attributes, ...TOOL_OUTPUT);
  const wrapped = decoded(output);
  // LangChain and MCP wrap what the tool said in a message of their own.
  const isWrapped = isObject(wrapped) && (wrapped.type === "tool" || wrapped.type === "text");
  return {
    id: asString(first(attributes, "gen_ai.tool.call.id", "tool_call.id", "tool.id")),
    name: asString(first(attributes, "gen_ai.tool.name", "tool.name", "traceloop.entity.name")) ?? name,
    input: argumentsOf(input ?? {}),
    text: textOf(isWrapped ? (asObject(wrapped.data).content ?? wrapped) : output),
    isError,
  };
}
