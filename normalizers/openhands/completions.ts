import { asObject, asString, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Pointer, Trace } from "../../src/trace/trace.ts";
import { type Document, objectsAt, runsByDocument, within } from "../log/documents.ts";
import { hasKeys } from "../log/heads.ts";
import { optionalJson } from "../log/side-files.ts";
import { functionCalls, plainText, replyOf, sayReasoning } from "../messages/fields.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { AgentRun } from "../run/agent-run.ts";
import { readTextCalls } from "../tools/text-calls.ts";
import { finishRun } from "./finish.ts";

const CALL_FILE = /-(\d{10}\.\d+)(-\w+)?\.json(\.gz|\.zst)?$/;
const TEXT_RESULT = /^EXECUTION RESULT of \[[^\]]*\]:\n?/;
const AFTER_EXAMPLE = /-{5,} NEW TASK DESCRIPTION -{5,}\n([\s\S]*?)(?:\n-{5,} END OF NEW TASK DESCRIPTION|$)/;

type Entry = Document<JsonObject>;

interface LoggedRun {
  entries: Entry[];
  model?: string;
}

/** Reads the requests that OpenHands logs, with one file for each model call. Each holds the conversation so far. */
export const openHandsCompletions: Normalizer = {
  format: "openhands-completions",
  title: "OpenHands completion logs",
  recognises: ({ head, entries }) =>
    entries
      ? entries.length > 1 && entries.every((name) => CALL_FILE.test(name) || name.startsWith("."))
      : /^\s*\{\s*"messages"\s*:/.test(head) &&
        (/"(text|content)"\s*:\s*"You are OpenHands agent/.test(head) ||
          hasKeys(head, "response", "kwargs", "choices")),
  async *read(log) {
    if (log.entries) yield* readFolder(log, log.entries);
    else if (!/^\{.*\}\s*\n\s*\{/.test(await log.text())) yield traceOf(log, loggedRunIn(await log.json(), {}));
    // Data sets made from these logs hold a whole conversation on each line.
    else yield* runsByDocument(log, ({ value, pointer }) => [traceOf(log, loggedRunIn(value, pointer))]);
  },
};

function loggedRunIn(value: unknown, place: Pointer): LoggedRun {
  const { messages, response, model } = asObject(value);
  const entries = objectsAt(messages, place, "messages");
  const reply = replyOf(response);
  const pointer = within(place, "response", "choices", 0, "message");
  if (Object.keys(reply).length > 0) entries.push({ value: { ...reply, role: "assistant" }, pointer });
  return { entries, model: asString(asObject(response).model) ?? asString(model) };
}

const isReply = ({ value }: Entry): boolean => value.role === "assistant";

/** A request with no earlier reply starts a new run. One with fewer replies than the last has been condensed. */
async function* readFolder(log: Log, names: readonly string[]): AsyncGenerator<Trace> {
  const timeOf = (name: string): number => Number(CALL_FILE.exec(name)?.[1]);
  const faults: string[] = [];
  let current: LoggedRun | undefined;
  for (const file of names.filter((name) => CALL_FILE.test(name)).sort((a, b) => timeOf(a) - timeOf(b))) {
    const next = loggedRunIn(await optionalJson(log, file, faults), { file });
    // The condenser's own requests have no system message.
    if (next.entries[0]?.value.role !== "system") continue;
    const earlier = next.entries.slice(0, -1);
    if (current && !earlier.some(isReply)) yield traceOf(log, current, faults.splice(0));
    else if (current && earlier.filter(isReply).length < current.entries.filter(isReply).length) {
      next.entries = [...current.entries, ...next.entries.slice(earlier.findLastIndex(isReply) + 1)];
    }
    current = next;
  }
  if (current) yield traceOf(log, current, faults);
}

function traceOf(log: Log, { entries, model }: LoggedRun, warnings: string[] = []): Trace {
  const run = new AgentRun({
    source: log.path,
    format: "openhands-completions",
    framework: "openhands",
    model,
    warnings,
  });
  for (const { value: message, pointer } of entries) {
    const text = plainText(message.content);
    const open = run.unanswered();
    if (message.role === "assistant") readReply(run, message, pointer);
    else if (message.role === "tool") run.answer(run.waiting(message.tool_call_id) ?? open, text);
    else if (message.role === "system") run.context("system", text);
    else if (TEXT_RESULT.test(text)) run.answer(open, text.replace(TEXT_RESULT, ""));
    else run.context("user", AFTER_EXAMPLE.exec(text)?.[1] ?? text);
  }
  return finishRun(run);
}

function readReply(run: AgentRun, message: JsonObject, pointer: Pointer): void {
  const turn = run.turn(pointer);
  const native = functionCalls(message);
  const { text, calls } = readTextCalls(plainText(message.content));
  say(turn, "text", text);
  sayReasoning(turn, message);
  // Only a response's first call in text is run.
  for (const call of native.length > 0 ? native : calls.slice(0, 1)) run.call(turn, call);
}
