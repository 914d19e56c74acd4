import { join } from "node:path";
import { asObject, asString } from "../../src/io/json.ts";
import { hasKey, hasRecordOfType } from "../log/heads.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { type AgentRecord, mergedByTime, recordsOf, type SubagentLog } from "../run/agent-records.ts";
import { AgentRun } from "../run/agent-run.ts";
import { AgentThread } from "./thread.ts";

const UUID_V7 = /^([\da-f]{8})-([\da-f]{4})-7/;
const SPAWNED = /(?:new_thread_id|agent_thread_id|agent_id)\\?": ?\\?"([\da-f-]{36})/g;
const NO_WRITE = /"type":\s*"(reasoning|message|token_count|turn_context|world_state|token_usage_record)"/;
const DAY = 86_400_000;

export const codexRollout: Normalizer = {
  format: "codex",
  title: "Codex CLI rollouts",
  programs: ["codex"],
  places: ({ env, home }) => [join(env.CODEX_HOME ?? join(home, ".codex"), "sessions")],
  recognises: ({ head }) =>
    (hasRecordOfType(head, "session_meta|response_item|turn_context") && /"payload": ?\{/.test(head)) ||
    (hasKey(head, "payload") && /^\{"payload": ?\{.*"type": ?"(session_meta|response_item)"\}\r?$/m.test(head)) ||
    (hasKey(head, "record_type") && /^\{"record_type": ?"state"/m.test(head)) ||
    /^\{"id": ?"[\da-f-]{36}", ?"timestamp": ?"[^"]*", ?"instructions"/.test(head),
  companions: async (log) => (await subagentLogs(log)).map((subagent) => subagent.log.path),
  async *read(log) {
    const run = new AgentRun({ source: log.path, format: "codex", framework: "codex" });
    const all = await recordsOf(log);
    const own = withoutCopiedTurns(all);
    if (own.length < all.length)
      run.warn("the session is a fork; the turns that it copied are left to its parent's log");
    const files = [own];
    for (const { log: child, file } of await subagentLogs(log)) {
      const records = withoutCopiedTurns(await recordsOf(child, file));
      const { agent_nickname: name, agent_role: role, id } = asObject(records[0]?.value.payload);
      files.push(records.map((record) => ({ ...record, agent: asString(name ?? id) ?? file, role: asString(role) })));
    }
    const threads = new Map<string | undefined, AgentThread>();
    const records = mergedByTime(files);
    for (const [at, record] of records.entries()) {
      const thread = threads.get(record.agent) ?? new AgentThread(run, record.agent ?? "main", record.role ?? null);
      threads.set(record.agent, thread);
      const { damage } = record;
      if (damage) run.damaged(damage, isHarmless(damage.text ?? "", records.slice(at + 1, at + 9)) ? false : undefined);
      else thread.add(record);
    }
    yield run.interpreted({ persistentShell: false });
  },
};

/** A half-written record cannot have been a write if it held only words, or if it is written again in full. */
function isHarmless(text: string, following: AgentRecord[]): boolean {
  const [, begun] = text.trimEnd().split('"payload":');
  const isRepeated = ({ value }: AgentRecord): boolean => JSON.stringify(value.payload ?? null).startsWith(begun ?? "");
  return NO_WRITE.test(text.slice(0, 200)) || (Boolean(begun) && following.some(isRepeated));
}

function timeOf(id: unknown): number | undefined {
  const [, high, low] = UUID_V7.exec(asString(id) ?? "") ?? [];
  return high ? Number.parseInt(`${high}${low}`, 16) : undefined;
}

/** A fork opens with copies of its parent's turns. They have new timestamps, but their ids still hold the old time. */
function withoutCopiedTurns(records: AgentRecord[]): AgentRecord[] {
  const [header, other] = records
    .filter(({ value }) => value.type === "session_meta")
    .map(({ value }) => asObject(value.payload));
  const born = timeOf(header?.id);
  if (born === undefined || !(header?.forked_from_id || (other && other.id !== header?.id))) return records;
  const starts = records.map(({ value }) => timeOf(asObject(value.payload).turn_id));
  // If the fork has no turn of its own, only the close of the last copied turn shows where they end.
  if (!starts.some((began) => began !== undefined && began >= born)) {
    const last = starts.findLastIndex((began) => began !== undefined);
    const isClosed = /^(task_complete|turn_aborted)$/.test(asString(asObject(records[last]?.value.payload).type) ?? "");
    return isClosed && header?.forked_from_id ? records.filter((_, at) => at === 0 || at > last) : records;
  }
  let isCopied = false;
  return records.filter((_, at) => {
    const began = starts[at];
    if (began !== undefined) isCopied = began < born;
    return !isCopied;
  });
}

/** Subagents have rollouts of their own, named by their ids, in the folder of the local day on which they began. */
async function subagentLogs(log: Log): Promise<SubagentLog[]> {
  const found: SubagentLog[] = [];
  const seen = new Set<string | undefined>();
  const pending = [log];
  for (const parent of pending) {
    const text = await parent.text();
    const born = timeOf(/"id": ?"([\da-f-]{36})"/.exec(parent.head)?.[1]) ?? 0;
    for (const [, id] of text.matchAll(SPAWNED)) {
      // The turns that a fork copied from its parent also name the fork itself and the subagents before it.
      if (seen.has(id) || (timeOf(id) ?? Infinity) <= born || log.path.includes(id ?? "")) continue;
      seen.add(id);
      const child = await rolloutOf(log, id ?? "");
      if (!child) continue;
      found.push(child);
      pending.push(child.log);
    }
  }
  return found;
}

async function rolloutOf(log: Log, id: string): Promise<SubagentLog | undefined> {
  const days = [0, -DAY, DAY].map((shift) => new Date((timeOf(id) ?? DAY) + shift).toISOString().slice(0, 10));
  for (const folder of ["", ...days.map((day) => `../../../${day.replaceAll("-", "/")}/`)]) {
    const name = (await log.open(folder || "."))?.entries?.find((entry) => entry.includes(`${id}.jsonl`));
    const child = name && (await log.open(folder + name));
    if (child) return { log: child, file: folder + name };
  }
  return undefined;
}
