import { SageError } from "../../src/io/errors.ts";
import { asArray, asObject, asString, type DamagedLine, isObject, type JsonObject } from "../../src/io/json.ts";
import { TraceBuilder } from "../../src/trace/builder.ts";
import type { Pointer, Trace } from "../../src/trace/trace.ts";
import { type Document, documentsOf, within } from "../log/documents.ts";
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
  const items = itemsOf(value, pointer);
  const inner = items.flatMap((item) => (isMessage(item.value) ? [] : threadsIn(item)));
  return inner.length === 0 && value.some(isMessage) ? [{ items, holder: {}, lost: [] }] : inner;
}

function itemsOf(list: unknown[], pointer: Pointer): Document[] {
  return list.map((value, position) => ({ value, pointer: within(pointer, position) }));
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
    const items = [...itemsOf(asArray(at[key]), within(place, key)), ...replies];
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
  const threads = inner.every(({ length }) => length > 0)
    ? inner.flat()
    : (inner.find(({ length }) => length > 0) ?? []);
  return threads.map((thread) => ({
    ...thread,
    holder: threads.length > 1 ? thread.holder : { ...record, ...thread.holder },
  }));
}

function isAnswered({ items }: Thread): boolean {
  return items.some((item) => "value" in item && !/^(user|system)$/.test(readMessage(item.value).role));
}

/** In a request's log the last reply stands apart from the messages. */
function repliesIn(record: JsonObject, pointer: Pointer): Document[] {
  const [response, place] = isObject(record.response)
    ? [record.response, within(pointer, "response")]
    : [record, pointer];
  const { message } = asObject(asArray(response.choices)[0]);
  if (isObject(message))
    return [{ value: { role: "assistant", ...message }, pointer: within(place, "choices", 0, "message") }];
  if (asArray(response.output).some(isMessage)) return itemsOf(asArray(response.output), within(place, "output"));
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

function firstString(...values: unknown[]): string | undefined {
  return values.map(asString).find(Boolean);
}

function nameOf({ instance_id, task_id, question_ID, metadata }: JsonObject): string | undefined {
  return firstString(instance_id, task_id, question_ID, asObject(metadata).instance_id);
}

/** Starts a thread's trace with what its holder says about the run. */
export function startTrace(
  log: Log,
  { holder, lost }: Thread,
  header: Pick<Trace, "format" | "framework">,
): TraceBuilder {
  const name = nameOf(holder);
  const finalPatch = firstString(holder.model_patch, holder.git_patch, asObject(holder.test_result).git_patch);
  const builder = new TraceBuilder({
    source: log.path,
    ...header,
    model:
      firstString(holder.model, asObject(holder.response).model, holder.model_name, holder.model_name_or_path) ?? null,
    ...(name && { name }),
    ...(finalPatch && { finalPatch }),
  });
  for (const { line, fault } of lost) builder.warn(`line ${line}: ${fault}; passed over, with any run that it held`);
  return builder;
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
