import { asArray, asObject, asObjects, asString } from "../../src/io/json.ts";
import { objectsAt } from "../log/documents.ts";
import { opensWithRecord } from "../log/heads.ts";
import { plainText } from "../messages/fields.ts";
import type { Log } from "../normalizer.ts";
import { type AgentRecord, recordsOf } from "../run/agent-records.ts";

const SUMMARY = /^\s*<scratchpad>|<state_snapshot>/;

/**
 * The messages of a chat file. The newer kind is a journal, whose records replace, compress and rewind the list. Where
 * a rewind takes away a write, a record of type "dropped" stands in its place and names the files.
 */
export async function readChat(log: Log, file?: string): Promise<AgentRecord[]> {
  const records = opensWithRecord(log.head)
    ? await recordsOf(log, file)
    : [{ value: asObject(await log.json()), pointer: { ...(file && { file }) } }];
  let messages = new Map<unknown, AgentRecord>();
  const firstIds = new Map<unknown, unknown>();
  for (const record of records) {
    const { value, pointer } = record;
    const rebuilt = value.messages ?? asObject(value.$set).messages;
    if (record.damage || value.type) messages.set(value.id ?? record, record);
    else if (Array.isArray(rebuilt)) {
      const listed = objectsAt(rebuilt, pointer, ...(value.messages ? ["messages"] : ["$set", "messages"]));
      addRebuilt(messages, listed, firstIds);
    } else if ("$rewindTo" in value) {
      const earlier = [...messages];
      const target = firstIds.get(value.$rewindTo) ?? value.$rewindTo;
      const kept = Math.max([...messages.keys()].indexOf(target), 0);
      messages = new Map(earlier.slice(0, kept));
      const paths = earlier.slice(kept).flatMap(([, message]) => writtenPaths(message));
      if (paths.length > 0) messages.set(record, { value: { type: "dropped", paths: [...new Set(paths)] }, pointer });
    }
    // `$patch` only trims what the model is sent. What happened stays as it was first recorded.
  }
  return [...messages.values()];
}

/** A compression lists a summary, a stock reply, and the latest messages again under new ids. It undoes nothing. */
function addRebuilt(messages: Map<unknown, AgentRecord>, listed: AgentRecord[], firstIds: Map<unknown, unknown>): void {
  const wordsOf = ({ value }: AgentRecord): string =>
    plainText([value.content].flat().filter((part) => !asObject(part).thought)).trim();
  const known = new Map([...messages].map(([id, message]) => [`${message.value.type} ${wordsOf(message)}`, id]));
  const hasTurns = [...messages.values()].some(({ value }) => value.type === "gemini");
  const summary = listed.findIndex((message) => message.value.type === "user" && SUMMARY.test(wordsOf(message)));
  for (const [at, message] of listed.entries()) {
    const { id = message, type, toolCalls } = message.value;
    if (messages.has(id)) {
      if (toolCalls && !messages.get(id)?.value.toolCalls) messages.set(id, message);
      continue;
    }
    if (hasTurns && wordsOf(message).startsWith("<session_context>")) continue;
    const first = known.get(`${type} ${wordsOf(message)}`);
    if (summary >= 0 && (at === summary || (at === summary + 1 && type === "gemini" && !toolCalls)))
      messages.set(id, { ...message, value: { ...message.value, type: "info" } });
    else if (first !== undefined) firstIds.set(id, first);
    else if (!hasTurns || wordsOf(message) || toolCalls) messages.set(id, message);
  }
}

function writtenPaths({ value }: AgentRecord): unknown[] {
  const done = asObjects(value.toolCalls).filter(({ status }) => status === "success");
  const writes = done.filter(({ name }) => name === "replace" || name === "write_file");
  return [...asArray(value.paths), ...writes.flatMap(({ args }) => asString(asObject(args).file_path) ?? [])];
}
