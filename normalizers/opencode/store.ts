import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { groupBy } from "../../src/io/group-by.ts";
import { asObject, asString, asWritten, type JsonObject, parseEmbedded } from "../../src/io/json.ts";
import { optionalJson } from "../log/side-files.ts";
import type { Log } from "../normalizer.ts";
import { logsUnder } from "../run/agent-records.ts";

/** A session as `opencode export` prints it, with its subagents' messages among its own. */
export interface StoredSession {
  info: JsonObject;
  messages: JsonObject[];
  warnings: string[];
}

/** Each row has the fields of the export, ids included. */
type Tables = Record<"session" | "message" | "part", JsonObject[]>;

export function isStore({ path, head, entries }: Log): boolean {
  if (entries) return entries.includes("message") && entries.includes("part");
  // In a new database the tables are still in the write-ahead log, so only the name tells.
  const hasTables = /CREATE TABLE [`"]?part\b/.test(head) && head.includes("session_id");
  return head.startsWith("SQLite format 3") && (hasTables || /^opencode.*\.db$/.test(basename(path)));
}

/** Lists the sessions of the database, or of the folder of JSON files that came before it, oldest first. */
export async function storedSessions(log: Log): Promise<StoredSession[]> {
  const warnings: string[] = [];
  const tables = await (log.entries ? readFolder : readDatabase)(log, warnings);
  const sessions = new Map(tables.session.map((session) => [session.id, session]));
  const topOf = (id: unknown): unknown => {
    const line = new Set([id]);
    for (const one of line) if (sessions.has(sessions.get(one)?.parentID)) line.add(sessions.get(one)?.parentID);
    return [...line].at(-1);
  };
  const parts = groupBy(tables.part, ({ messageID }) => asWritten(messageID));
  const created = ({ time }: JsonObject): number => Number(asObject(time).created) || 0;
  const ordered = tables.message.toSorted((a, b) => created(a) - created(b));
  return [...groupBy(ordered, ({ sessionID }) => asWritten(topOf(sessionID)))]
    .filter(([, messages]) => messages.some(({ role }) => role === "assistant"))
    .map(([id, messages]) => ({
      info: { id, ...sessions.get(id) },
      messages: messages.map((info) => ({
        info,
        parts: parts.get(asWritten(info.id)),
        subagent: info.sessionID === id ? undefined : info.sessionID,
      })),
      warnings: [...warnings],
    }));
}

async function readFolder(log: Log, warnings: string[]): Promise<Tables> {
  const tables: Tables = { session: [], message: [], part: [] };
  for (const [name, rows] of Object.entries(tables)) {
    for (const { file } of await logsUnder(log, name, /\.json$/, 2)) rows.push(await optionalJson(log, file, warnings));
  }
  return tables;
}

/** A copy is opened, so that a running OpenCode is not disturbed. */
async function readDatabase(log: Log, warnings: string[]): Promise<Tables> {
  const { default: sqlite } = await import("node-sqlite3-wasm");
  const folder = mkdtempSync(join(tmpdir(), "sage-opencode-"));
  try {
    writeFileSync(join(folder, "db"), await log.bytes());
    const recent = await log.open(`${basename(log.path)}-wal`);
    if (recent) writeFileSync(join(folder, "db-wal"), await recent.bytes());
    const database = new sqlite.Database(join(folder, "db"));
    try {
      // This build has no shared memory, without which only an exclusive reader can open a write-ahead log.
      database.exec("PRAGMA locking_mode = EXCLUSIVE");
      const present = database.all("SELECT name FROM sqlite_master").map(({ name }) => name);
      const rows = (table: string): JsonObject[] =>
        (present.includes(table) ? database.all(`SELECT * FROM ${table} ORDER BY id`) : []).map((row) => {
          const data = parseEmbedded(asString(row.data) ?? "{}");
          if (!data) warnings.push(`the ${table} ${row.id} is not valid JSON; passed over`);
          const { id, directory, session_id: sessionID, message_id: messageID, parent_id: parentID } = row;
          return {
            id,
            directory,
            sessionID,
            messageID,
            parentID,
            time: { created: row.time_created },
            ...asObject(data),
          };
        });
      return { session: rows("session"), message: rows("message"), part: rows("part") };
    } finally {
      database.close();
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
