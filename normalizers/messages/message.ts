import {
  asArray,
  asObject,
  asObjects,
  asString,
  firstString,
  isObject,
  type JsonObject,
  parseEmbedded,
} from "../../src/io/json.ts";
import type { Call } from "../../src/trace/trace.ts";

export interface Result {
  id?: string;
  name?: string;
  text: string;
  isError?: boolean;
}

/** This is one message or item of a conversation, in the same shape for every API. */
export interface Message {
  /** The role is "system", "user", "assistant" or "tool". Any other is kept as the log gave it. */
  role: string;
  name?: string;
  text: string;
  reasoning: string;
  calls: Call[];
  results: Result[];
  /** Messages with one id are one response. */
  id?: string;
  /** An item of the Responses API joins the model's items before it in one turn. */
  isItem?: boolean;
  model?: string;
  time?: string;
}

const ROLES = new Map(
  Object.entries({ developer: "system", human: "user", ai: "assistant", model: "assistant", gpt: "assistant" }).concat(
    ["function", "toolresult", "tool_result", "tool-response", "ipython", "observation"].map((role) => [role, "tool"]),
  ),
);
const CALL = /^(tool_use|server_tool_use|mcp_tool_use|tool_call|tool-call|toolCall|\w+_call)$/;
const RESULT = /^(\w*tool_result|tool-result|tool_call_response|\w+_call_output)$/;
const REASONING = /^(thinking|reasoning|reasoning_text|summary_text|redacted_thinking)$/;

/** Reads an OpenAI chat message, a Responses item, an Anthropic message, or one of their many near copies. */
export function readMessage(value: unknown): Message {
  const record = asObject(value);
  const type = asString(record.type) ?? "";
  const written = asString(record.role) ?? asString(record.from) ?? type;
  const lower = written.toLowerCase();
  const message: Message = {
    role: ROLES.get(lower) ?? (/^(system|user|assistant|tool)$/.test(lower) ? lower : written),
    name: asString(record.name),
    text: "",
    reasoning: asString(record.reasoning_content) ?? asString(record.reasoning) ?? "",
    calls: [],
    results: [],
    id: asString(record.id),
    model: asString(record.model),
    time: timeOf(record.timestamp ?? record.created_at),
  };
  if (record.role === undefined && [CALL, RESULT, REASONING].some((kind) => kind.test(type))) {
    readPart(message, record);
    return { ...message, role: RESULT.test(type) ? "tool" : "assistant", name: undefined, isItem: true };
  }
  const content = record.content ?? record.parts ?? record.value ?? record.refusal;
  if (message.role === "tool" && !asArray(content).some(isResultPart)) {
    const answers = asObjects(record.tool_responses);
    return { ...message, results: (answers.length > 0 ? answers : [{ ...record, content }]).map(resultOf) };
  }
  for (const part of Array.isArray(content) ? content : [content]) readPart(message, part);
  if (!message.reasoning) for (const part of asArray(record.thinking_blocks)) readPart(message, part);
  // LangChain keeps a call both in the content and in `tool_calls`.
  const listed = [...asArray(record.tool_calls), record.function_call].filter(isObject);
  if (listed.length > 0) message.calls = listed.map(callOf);
  // A whole Anthropic response has the type "message" too.
  return { ...message, isItem: type === "message" && !("stop_reason" in record) };
}

function isResultPart(part: unknown): boolean {
  return RESULT.test(asString(asObject(part).type) ?? "") || isObject(asObject(part).functionResponse);
}

function readPart(message: Message, value: unknown): void {
  const part = asObject(value);
  const type = asString(part.type) ?? "";
  if (isResultPart(part))
    message.results.push(resultOf(isObject(part.functionResponse) ? part.functionResponse : part));
  else if (isObject(part.functionCall)) message.calls.push(callOf(part.functionCall));
  else if (CALL.test(type)) message.calls.push(callOf(part));
  else if (REASONING.test(type) || part.thought === true) {
    // Redacted reasoning is cipher text, though its summary can be read.
    const words =
      part.redacted === true ? [part.summary] : [part.thinking, part.reasoning, part.text, part.content, part.summary];
    message.reasoning = joined(message.reasoning, words.map(textOf).find(Boolean));
  } else message.text = joined(message.text, textOf(value));
}

function joined(text: string, more: string | undefined): string {
  return text && more ? `${text}\n${more}` : text || more || "";
}

/** Returns the words in a string, a part or a list of parts. Structured content becomes JSON, and media is left out. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (content === null || content === undefined) return "";
  if (Array.isArray(content)) return content.map(textOf).filter(Boolean).join("\n");
  const { type, text, content: inner, value, refusal } = asObject(content);
  const words = asString(text) ?? asString(refusal) ?? (type ? (asString(inner) ?? asString(value)) : undefined);
  const isMedia =
    /image|audio|video|document|file|blob|uri/.test(asString(type) ?? "") || "inlineData" in asObject(content);
  return words ?? (isMedia ? "" : JSON.stringify(content));
}

export function callOf(record: JsonObject): Call {
  const named = isObject(record.function) ? record.function : isObject(record.custom) ? record.custom : record;
  const builtIn = /^(\w+)_call$/.exec(asString(record.type) ?? "")?.[1];
  const name = firstString(named.name, record.function, record.function_name, record.toolName, builtIn);
  const input = named.arguments ?? named.input ?? named.args ?? named.action ?? named.operation ?? {};
  const id = firstString(record.call_id, record.tool_call_id, record.toolCallId, record.id);
  return { id, name: name ?? "", input: argumentsOf(input), result: null };
}

/** Arguments are often JSON in a string, and some exporters encode that string again. */
export function argumentsOf(input: unknown): unknown {
  if (typeof input !== "string" || !/^\s*["{]/.test(input)) return input;
  const value = parseEmbedded(input);
  return value === undefined ? input : argumentsOf(value);
}

function resultOf(record: JsonObject): Result {
  const callId = firstString(record.tool_call_id, record.tool_use_id, record.call_id, record.toolCallId);
  const fault = textOf(asObject(record.error).message ?? asString(record.error));
  const isError = Boolean(fault) || record.is_error === true || record.isError === true || record.status === "error";
  return {
    id: firstString(callId, asArray(record.tool_call_ids)[0], record.role === undefined && record.id),
    name: asString(record.name) ?? asString(record.function),
    text: textOf(record.content ?? record.output ?? record.response ?? record.result) || fault,
    ...(isError && { isError }),
  };
}

/** Makes an ISO time from a string, or from seconds, milliseconds, microseconds or nanoseconds since 1970. */
export function timeOf(value: unknown): string | undefined {
  if (typeof value === "string" && !/^\d+$/.test(value)) return value || undefined;
  const count = typeof value === "string" || typeof value === "number" ? Number(value) : 0;
  const milliseconds = [1e3, 1, 1e-3, 1e-6].map((scale) => count * scale).find((time) => time > 1e11 && time < 1e13);
  return milliseconds ? new Date(milliseconds).toISOString() : undefined;
}
