import { basename, join } from "node:path";
import { withoutJsonEnding } from "../../src/io/files.ts";
import { asObject, asString } from "../../src/io/json.ts";
import { objectsAt } from "../log/documents.ts";
import { hasKeys, hasRecordOfType, isMostlyRecords } from "../log/heads.ts";
import { optionalJson } from "../log/side-files.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { type AgentRecord, logsUnder, mergedByTime, recordsOf, type SubagentLog } from "../run/agent-records.ts";
import { withQueuedPrompts } from "./queue.ts";
import { Session } from "./session.ts";

const SUBAGENT_FILE = /^agent-.*\.jsonl(\.gz|\.zst)?$/;

export const claudeCode: Normalizer = {
  format: "claude-code",
  title: "Claude Code (sessions, stream-json)",
  programs: ["claude"],
  places: ({ env, home, root }) => [
    join(env.CLAUDE_CONFIG_DIR ?? join(home, ".claude"), "projects", root.replace(/[^a-zA-Z0-9]/g, "-")),
  ],
  recognises: ({ head }) =>
    /^\s*\[\s*\{/.test(head)
      ? hasKeys(head, "message") &&
        (hasKeys(head, "parentUuid", "sessionId") ||
          hasKeys(head, "session_id", "parent_tool_use_id|claude_code_version"))
      : (hasKeys(head, "parentUuid", "sessionId", "type") && isMostlyRecords(head)) ||
        (hasRecordOfType(head, "system|assistant|user|result") &&
          hasKeys(head, "session_id|sessionId", "message|subtype") &&
          !hasKeys(head, "projectHash") &&
          !hasRecordOfType(head, "init")),
  companions: async (log) =>
    (await subagentLogs(log)).flatMap((subagent) => [subagent.log.path, metaOf(subagent.log.path)]),
  async *read(log) {
    const warnings: string[] = [];
    // `--output-format json --verbose` prints the stream as one array.
    const files: AgentRecord[][] = [
      /^\s*\[\s*\{/.test(log.head) ? objectsAt(await log.json(), {}) : await recordsOf(log),
    ];
    for (const { log: child, file } of await subagentLogs(log)) {
      const meta = await optionalJson(log, metaOf(file), warnings);
      const subagent = { agent: withoutJsonEnding(basename(file)), role: asString(meta.agentType) };
      files.push((await recordsOf(child, file)).map((record) => ({ ...record, ...subagent })));
    }
    const session = new Session({ source: log.path, format: "claude-code", framework: "claude-code", warnings });
    const filed = new Set(files.map(([first]) => first?.agent));
    for (const record of mergedByTime(files.with(0, withQueuedPrompts(files[0] ?? []))))
      session.add(reportedBySubagent(record, filed) ?? record);
    yield session.close();
  },
};

/** The parent's progress records repeat a subagent's messages, and stand in for its file where that is absent. */
function reportedBySubagent(record: AgentRecord, filed: Set<string | undefined>): AgentRecord | undefined {
  const { type, agentId, message } = asObject(record.value.data);
  const agent = `agent-${asString(agentId) ?? record.value.parentToolUseID}`;
  if (type !== "agent_progress" || filed.has(agent) || !asObject(message).message) return undefined;
  return { ...record, agent, value: { cwd: record.value.cwd, ...asObject(message) } };
}

function metaOf(path: string): string {
  return `${withoutJsonEnding(path)}.meta.json`;
}

async function subagentLogs(log: Log): Promise<SubagentLog[]> {
  const name = basename(log.path);
  if (SUBAGENT_FILE.test(name)) return [];
  const found = await logsUnder(log, `${withoutJsonEnding(name)}/subagents`, SUBAGENT_FILE);
  // Version 2.0 kept subagents beside the session, which names them only in their results.
  if (found.length > 0 || !/"version": ?"2\.(0\.\d+|1\.[01])"/.test(log.head)) return found;
  const ids = new Set(Array.from((await log.text()).matchAll(/"agentId": ?"([\w-]+)"/g), ([, id]) => id));
  for (const id of ids) {
    const file = `agent-${id}.jsonl`;
    const child = await log.open(file);
    if (child) found.push({ log: child, file });
  }
  return found;
}
