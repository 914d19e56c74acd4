import { join } from "node:path";
import {
  asInteger,
  asObject,
  asObjects,
  asString,
  type JsonObject,
  parseEmbedded,
  parseJson,
} from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Trace, Turn } from "../../src/trace/trace.ts";
import { hasKeys, hasRecordOfType } from "../log/heads.ts";
import { timed } from "../messages/fields.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { AgentRun } from "../run/agent-run.ts";
import { rootOf } from "../run/root.ts";
import type { FileImage } from "../tools/tool.ts";
import { isStore, storedSessions } from "./store.ts";

const EXPORT = /^(?:Exporting session.*\s*)?\s*\{\s*"(?:info|messages)"\s*:/;
const BOOKKEEPING = /^(step-start|step-finish|patch|snapshot|file|agent|retry|compaction|subtask)$/;

export const openCode: Normalizer = {
  format: "opencode",
  title: "OpenCode (database, run, export)",
  programs: ["opencode"],
  places: ({ env, home }) =>
    ["opencode.db", "storage"].map((name) => join(env.XDG_DATA_HOME ?? join(home, ".local/share"), "opencode", name)),
  recognises: (log) => isStore(log) || isPrinted(log.head),
  companions: async ({ path }) => [`${path}-wal`, `${path}-shm`],
  async *read(log) {
    const header = { source: log.path, format: "opencode", framework: "opencode" };
    if (isStore(log)) {
      for (const { warnings, ...session } of await storedSessions(log)) {
        const run = new AgentRun({ ...header, name: asString(session.info.id), warnings });
        readSession(run, session);
        yield finished(run);
      }
      return;
    }
    const run = new AgentRun(header);
    await (EXPORT.test(log.head) ? readExport : readStream)(run, log);
    yield finished(run);
  },
};

function finished(run: AgentRun): Trace {
  run.noteUnseenSubagents(/^task$/);
  return run.interpreted({ persistentShell: false });
}

function isPrinted(head: string): boolean {
  return (
    (EXPORT.test(head) && (/"id"\s*:\s*"ses_/.test(head) || hasKeys(head, "sessionID", "parts"))) ||
    (hasRecordOfType(head, "step_start|step_finish|tool_use|text|reasoning") && hasKeys(head, "sessionID", "part"))
  );
}

async function readExport(run: AgentRun, log: Log): Promise<void> {
  // The banner is replaced with spaces, so that an error still gives the right column.
  const json = (await log.text()).replace(/^Exporting session[^{\n]*/, (banner) => " ".repeat(banner.length));
  readSession(run, asObject(parseJson(json, log.path)));
}

function readSession(run: AgentRun, file: JsonObject): void {
  const messages = asObjects(file.messages);
  const folders = messages.map(({ info }) => asString(asObject(asObject(info).path).cwd));
  run.trace.root = asString(asObject(file.info).directory) ?? folders.find(Boolean) ?? null;
  for (const [position, message] of messages.entries()) {
    const { role, modelID, time } = asObject(message.info);
    const parts = asObjects(message.parts);
    const agent = asString(message.subagent) ?? "main";
    if (role === "assistant") {
      run.trace.model ??= asString(modelID) ?? null;
      const turn = run.turn({ path: `/messages/${position}` }, { agent, ...timed(asObject(time).created) });
      for (const part of parts) readPart(run, turn, part, folders[position]);
    } else
      for (const { text, synthetic } of parts)
        run.context(synthetic || agent !== "main" ? "harness" : "user", asString(text) ?? "");
  }
}

async function readStream(run: AgentRun, log: Log): Promise<void> {
  const turns = new Map<unknown, Turn>();
  let latest: Turn | undefined;
  for await (const record of log.records()) {
    // A progress bar can leave its last state at the start of a record's line.
    const value = "fault" in record ? parseEmbedded(record.text?.trimEnd().split("\r").at(-1) ?? "") : record.value;
    const { type, part, timestamp } = asObject(value);
    if ("fault" in record && !part) run.damaged(record);
    else if (part) {
      const id = asObject(part).messageID;
      const known = id === undefined ? (type === "step_start" ? undefined : latest) : turns.get(id);
      latest = known ?? run.turn({ line: record.line }, timed(timestamp));
      turns.set(id, latest);
      readPart(run, latest, asObject(part));
    } else if (type !== "error") run.unknown(asString(type) ?? "untyped");
  }
}

function readPart(run: AgentRun, turn: Turn, part: JsonObject, cwd?: string): void {
  const type = asString(part.type) ?? "untyped";
  if (type === "text" || type === "reasoning") say(turn, type, asString(part.text));
  else if (type === "tool") readTool(run, turn, part, cwd);
  else if (!BOOKKEEPING.test(type)) run.unknown(type);
}

function readTool(run: AgentRun, turn: Turn, { callID: id, tool: name, state }: JsonObject, cwd?: string): void {
  const { status, input, output, error, metadata, title } = asObject(state);
  const facts = asObject(metadata);
  const begun = run.waiting(id, turn.agent);
  const isRepeat = begun && turn.calls.includes(begun);
  const call = isRepeat ? Object.assign(begun, { input }) : run.call(turn, { id, name, input }, { cwd });
  if (status === "error") run.answer(call, asString(error) ?? "", { isError: true });
  else if (status === "completed")
    run.answer(call, asString(output) ?? "", { exitCode: asInteger(facts.exit), images: imagesOf(facts) });

  // A file tool's title is its path from the repository.
  const path = asString(asObject(input).filePath);
  if (path && typeof title === "string") run.trace.root ??= rootOf(path, title);
}

/** `metadata.diff` is never used: its common indentation is stripped. */
function imagesOf({ filediff, files, exists }: JsonObject): FileImage[] {
  if (exists === false) return [{ before: null }];
  const { before, after } = asObject(filediff);
  if (typeof after === "string") return [{ before: asString(before) || undefined, after }];
  return asObjects(files).flatMap(({ filePath: path, type, before, after }) => {
    if (typeof path !== "string" || !path) return [];
    return { path, before: type === "add" ? undefined : asString(before), after: asString(after) };
  });
}
