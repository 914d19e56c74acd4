import { SageError } from "../../src/io/errors.ts";
import { asArray, asObject, type DamagedLine, firstString, isObject, type JsonObject } from "../../src/io/json.ts";
import type { Header, TraceBuilder } from "../../src/trace/builder.ts";
import type { Pointer } from "../../src/trace/trace.ts";
import { type Document, documentsOf, lostRuns, objectsAt, within } from "../log/documents.ts";
import type { Log } from "../normalizer.ts";
import { readMessage } from "./message.ts";

/** A thread is one run's unparsed messages, with the record that held them. */
interface Thread {
  items: (Document | DamagedLine)[];
  holder: JsonObject;
  /** These damaged lines lay next to this run, and may have held whole runs. */
  lost: DamagedLine[];
}

const LISTS = [
  "messages",
  "history",
  "chat_history",
  "trajectory",
  "conversation",
  "conversations",
  "message_thread",
  "contents",
  "input",
  "items",
];
const HOLDERS = [
  "request",
  "body",
  "responses_create_params",
  "kwargs",
  "values",
  "channel_values",
  "state",
  "outputs",
  "result",
];

/** Finds the runs in a list of messages, an object that holds one, or a file with a message, request or run on each line. */
export async function* threadsOf(log: Log): AsyncGenerator<Thread> {
  const loose: Thread = { items: [], holder: {}, lost: [] };
  let held: Thread | undefined;
  let lost: DamagedLine[] = [];
  for await (const document of documentsOf(log)) {
    if ("fault" in document) {
      if (loose.items.length > 0) loose.items.push(document);
      else lost.push(document);
      continue;
    }
    const threads = threadsIn(document);
    if (threads.length === 0 && !held) loose.items.push(document);
    for (const thread of threads) {
      const goesOn = held && continues(held, thread);
      if (held && !goesOn) yield held;
      held = { ...thread, lost: goesOn ? [...(held?.lost ?? []), ...lost] : lost };
      lost = [];
    }
  }
  if (held) yield { ...held, lost: [...held.lost, ...lost] };
  else if (loose.items.some((item) => "value" in item && isMessage(item.value))) {
    yield { ...loose, items: [...lost, ...loose.items] };
  } else if (lost[0]) throw new SageError(`${log.path}, line ${lost[0].line}: ${lost[0].fault}; export it again`);
}

function isMessage(value: unknown): boolean {
  const record = asObject(value);
  if (typeof record.role === "string" || record.lc === 1) return true;
  const hasBody = ["content", "value", "data", "call_id", "summary"].some((key) => key in record);
  return hasBody && [record.type, record.source, record.from, record.name].some((kind) => typeof kind === "string");
}

function threadsIn({ value, pointer }: Document): Thread[] {
  if (!Array.isArray(value)) return isObject(value) ? heldBy(value, pointer) : [];
  const items = value.map((item, position) => ({ value: item, pointer: within(pointer, position) }));
  const inner = items.flatMap((item) => (isMessage(item.value) ? [] : threadsIn(item)));
  return inner.length === 0 && value.some(isMessage) ? [{ items, holder: {}, lost: [] }] : inner;
}

function heldBy(record: JsonObject, pointer: Pointer): Thread[] {
  const places = [
    { at: record, pointer },
    ...HOLDERS.map((key) => ({ at: asObject(record[key]), pointer: within(pointer, key) })),
  ];
  const replies = repliesIn(record, pointer);
  for (const { at, pointer: place } of places) {
    const key = LISTS.find((name) => asArray(at[name]).some(isMessage));
    if (!key) continue;
    const items = [...objectsAt(at[key], place, key), ...replies];
    return [{ items, holder: { ...at, ...record }, lost: [] }];
  }
  if (replies.length > 0) {
    return [{ items: replies, holder: { ...asObject(record.responses_create_params), ...record }, lost: [] }];
  }
  if (isMessage(record)) return [];
  // In an application's own format, either every field is a run, or the first field with a conversation is taken.
  const inner = Object.entries(record).map(([key, value]) =>
    threadsIn({ value, pointer: within(pointer, key) }).filter(isAnswered),
  );
  const filled = inner.filter(({ length }) => length > 0);
  const threads = filled.length === inner.length ? filled.flat() : (filled[0] ?? []);
  if (threads.length > 1) return threads;
  return threads.map((thread) => ({ ...thread, holder: { ...record, ...thread.holder } }));
}

function isAnswered({ items }: Thread): boolean {
  return items.some((item) => "value" in item && !/^(user|system)$/.test(readMessage(item.value).role));
}

/** In a request's log the last reply stands apart from the messages. */
function repliesIn(record: JsonObject, pointer: Pointer): Document[] {
  const response = isObject(record.response) ? record.response : record;
  const place = response === record ? pointer : within(pointer, "response");
  const { message } = asObject(asArray(response.choices)[0]);
  if (isObject(message))
    return [{ value: { role: "assistant", ...message }, pointer: within(place, "choices", 0, "message") }];
  if (asArray(response.output).some(isMessage)) return objectsAt(response.output, place, "output");
  return response !== record && response.role === "assistant" ? [{ value: response, pointer: place }] : [];
}

/** A proxy logs every request of a run, and each repeats all that came before. */
function continues(earlier: Thread, later: Thread): boolean {
  const gist = (item: Document | DamagedLine | undefined): string => {
    const { role, text, calls } = readMessage(item && "value" in item ? item.value : undefined);
    return JSON.stringify([role, text.trim(), calls.map(({ id }) => id)]);
  };
  return (
    later.items.length > earlier.items.length &&
    nameOf(earlier.holder) === nameOf(later.holder) &&
    earlier.items.every((item, position) => gist(item) === gist(later.items[position]))
  );
}

function nameOf({ instance_id, task_id, question_ID, metadata }: JsonObject): string | undefined {
  return firstString(instance_id, task_id, question_ID, asObject(metadata).instance_id);
}

/** Returns what a thread's holder says about the run. */
export function headerOf(log: Log, { holder, lost }: Thread, format: string): Header {
  return {
    source: log.path,
    format,
    model: firstString(holder.model, asObject(holder.response).model, holder.model_name, holder.model_name_or_path),
    warnings: lost.map(lostRuns),
    name: nameOf(holder),
    finalPatch: firstString(holder.model_patch, holder.git_patch, asObject(holder.test_result).git_patch),
  };
}

/** Yields a thread's messages in order. A damaged line among them is reported at its place in the run. */
export function* messagesOf({ items }: Thread, builder: TraceBuilder): Generator<Document> {
  for (const item of items) {
    if ("fault" in item) builder.damaged(item);
    else yield item;
  }
}

/** Finds the task in the record around the messages, for a log whose messages leave the prompt out. */
export function statedTask({ metadata, problem_statement, question, task, prompt, input }: JsonObject): string {
  return firstString(asObject(metadata).problem_statement, problem_statement, question, task, prompt, input) ?? "";
}
