import { asObject, asString, type DamagedLine, type JsonObject } from "../../src/io/json.ts";
import type { Pointer } from "../../src/trace/trace.ts";
import type { Log } from "../normalizer.ts";

/** A record is one line of a JSON Lines log. A damaged one has an empty value. */
export interface AgentRecord {
  value: JsonObject;
  pointer: Pointer;
  damage?: DamagedLine & { file?: string };
  /** This names the subagent whose file the record comes from. */
  agent?: string;
  role?: string;
}

/** `file` is the path of a subagent's log, relative to the folder of its parent's log. */
export interface SubagentLog {
  log: Log;
  file: string;
}

export async function recordsOf(log: Log, file?: string): Promise<AgentRecord[]> {
  const records: AgentRecord[] = [];
  for await (const record of log.records()) {
    const pointer = { ...(file && { file }), line: record.line };
    if ("fault" in record) records.push({ value: {}, pointer, damage: { ...record, file } });
    else records.push({ value: asObject(record.value), pointer });
  }
  return records;
}

/** Reads a log and its subagents' logs as one list in order of time. Each subagent is named after its file. */
export async function recordsWithSubagents(log: Log, subagents: readonly SubagentLog[]): Promise<AgentRecord[]> {
  const files = [await recordsOf(log)];
  for (const { log: child, file } of subagents) {
    const agent = file.replace(/^.*\/|\.json.*$/g, "");
    files.push((await recordsOf(child, file)).map((record) => ({ ...record, agent })));
  }
  return mergedByTime(files);
}

/** Interleaves several files' records by time. Each file keeps its own order, whatever its clock did. */
export function mergedByTime(files: AgentRecord[][]): AgentRecord[] {
  const timeOf = (record?: AgentRecord): number => Date.parse(asString(record?.value.timestamp) ?? "") || 0;
  const stamped = files.flatMap((records, place) => {
    let latest = place === 0 ? 0 : timeOf(records.find(timeOf));
    return records.map((record) => {
      latest = Math.max(latest, timeOf(record));
      return { record, time: latest };
    });
  });
  return stamped.sort((a, b) => a.time - b.time).map(({ record }) => record);
}

/** Finds the files with matching names under a folder beside a log, down to `depth` levels. */
export async function logsUnder(log: Log, folder: string, name: RegExp, depth = 4): Promise<SubagentLog[]> {
  const found: SubagentLog[] = [];
  for (const entry of depth > 0 ? ((await log.open(folder))?.entries ?? []) : []) {
    const file = `${folder}/${entry}`;
    const child = name.test(entry) ? await log.open(file) : undefined;
    if (child && !child.entries) found.push({ log: child, file });
    else if (!entry.includes(".")) found.push(...(await logsUnder(log, file, name, depth - 1)));
  }
  return found;
}
