import { describeError, SageError } from "../../src/io/errors.ts";
import { asArray, asObject, asString, firstString, isObject, type JsonObject } from "../../src/io/json.ts";
import { TraceBuilder } from "../../src/trace/builder.ts";
import type { Pointer, Trace } from "../../src/trace/trace.ts";
import { objectsAt } from "../log/documents.ts";
import { Conversation } from "../messages/conversation.ts";
import { readMessage, textOf } from "../messages/message.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { openArchive } from "./archive.ts";
import { responsesIn } from "./events.ts";

const ZIP = "PK\x03\x04";

/** Reads Inspect AI's logs. Each sample of each epoch is a run. */
export const inspect: Normalizer = {
  format: "inspect",
  title: "Inspect logs (.json, .eval)",
  recognises: ({ head }) =>
    head.startsWith(ZIP)
      ? /_journal\/start\.json|samples\/[^/]{1,200}_epoch_\d/.test(head) || head.startsWith("header.json", 30)
      : /^\s*\{/.test(head) && /"eval"\s*:\s*\{/.test(head) && /"task_id"\s*:/.test(head) && /"dataset"\s*:/.test(head),
  async *read(log) {
    if (log.head.startsWith(ZIP)) return yield* readArchive(log);
    const header = asObject(await log.json());
    for (const [position, sample] of asArray(header.samples).entries()) {
      yield readSample(log, header, asObject(sample), { path: `/samples/${position}` });
    }
  },
};

async function* readArchive(log: Log): AsyncGenerator<Trace> {
  const files = await openArchive(log);
  const header = asObject(await (files.get("header.json") ?? files.get("_journal/start.json"))?.().catch(() => ({})));
  // Samples are stored as they finish. Sorting them lets a run keep its number when the log is converted or repeated.
  const order = (name: string): string => name.replace(/^samples\/(.*)_epoch_(\d+)\.json$/, "$2 $1");
  const names = [...files.keys()].filter((name) => /^samples\/.+\.json$/.test(name));
  const blank = { source: log.path, format: "inspect" };
  const { compare } = new Intl.Collator("en", { numeric: true });
  for (const file of names.sort((a, b) => compare(order(a), order(b)))) {
    const sample = await files.get(file)?.().then(asObject, describeError);
    if (typeof sample !== "string") yield readSample(log, header, sample ?? {}, { file });
    else if (names.length === 1) throw new SageError(sample.startsWith(log.path) ? sample : `${log.path}: ${sample}`);
    else yield new TraceBuilder({ ...blank, warnings: [`${file} is damaged (${sample})`] }).finish();
  }
}

function readSample(log: Log, header: JsonObject, stored: JsonObject, pointer: Pointer): Trace {
  const { attachments, ...rest } = stored;
  const sample = asObject(withAttachments(rest, asObject(attachments)));
  const patch = Object.values(asObject(sample.scores)).map((score) => asObject(asObject(score).metadata).model_patch);
  const conversation = new Conversation({
    source: log.path,
    format: "inspect",
    framework: "inspect",
    model: asString(asObject(header.eval).model),
    name: textOf(sample.id),
    finalPatch: firstString(...patch),
  });
  const messages = objectsAt(sample.messages, pointer, "messages").map((message) => ({ ...message, agent: "main" }));
  for (const { value, pointer: place, agent } of responsesIn(sample, messages, pointer) ?? messages) {
    conversation.add(readMessage(value), place, { agent });
  }
  conversation.trace.task ||= asString(sample.input) ?? "";
  if (sample.error)
    conversation.warn(`the sample ended in an error: ${textOf(asObject(sample.error).message).slice(0, 200)}`);
  return conversation.finish();
}

/** Long strings are stored once, and named by their hash everywhere else. */
function withAttachments(value: unknown, attachments: JsonObject): unknown {
  if (typeof value === "string") {
    return value.startsWith("attachment://") ? (asString(attachments[value.slice(13)]) ?? value) : value;
  }
  if (Array.isArray(value)) return value.map((item) => withAttachments(item, attachments));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withAttachments(item, attachments)]));
}
