import { asArray, asObject, asObjects, asString } from "../../src/io/json.ts";
import { objectsAt } from "../log/documents.ts";
import { opensWithRecord } from "../log/heads.ts";
import type { Log } from "../normalizer.ts";
import { type AgentRecord, recordsOf } from "../run/agent-records.ts";

/**
 * The messages of a chat file. The newer kind is a journal, whose records replace, rebuild and rewind the list. Where
 * that takes away a write, a record of type "dropped" stands in its place and names the files.
 */
export async function readChat(log: Log, file?: string): Promise<AgentRecord[]> {
  const records = opensWithRecord(log.head)
    ? await recordsOf(log, file)
    : [{ value: asObject(await log.json()), pointer: { ...(file && { file }) } }];
  let messages = new Map<unknown, AgentRecord>();
  for (const record of records) {
    const { value, pointer } = record;
    const rebuilt = value.messages ?? asObject(value.$set).messages;
    const earlier = messages;
    if (record.damage || value.type) messages.set(value.id ?? record, record);
    else if (Array.isArray(rebuilt)) {
      const listed = objectsAt(rebuilt, pointer, ...(value.messages ? ["messages"] : ["$set", "messages"]));
      messages = new Map(listed.map((message) => [message.value.id ?? message, message]));
    } else if ("$rewindTo" in value) {
      messages = new Map([...earlier].slice(0, Math.max([...earlier.keys()].indexOf(value.$rewindTo), 0)));
    }
    // `$patch` only trims what the model is sent. What happened stays as it was first recorded.
    if (messages === earlier) continue;
    const paths = [...earlier].flatMap(([id, message]) => (messages.has(id) ? [] : writtenPaths(message)));
    if (paths.length > 0) messages.set(record, { value: { type: "dropped", paths: [...new Set(paths)] }, pointer });
  }
  return [...messages.values()];
}

function writtenPaths({ value }: AgentRecord): unknown[] {
  const done = asObjects(value.toolCalls).filter(({ status }) => status === "success");
  const writes = done.filter(({ name }) => name === "replace" || name === "write_file");
  return [...asArray(value.paths), ...writes.flatMap(({ args }) => asString(asObject(args).file_path) ?? [])];
}
