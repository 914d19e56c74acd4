import { basename, join } from "node:path";
import { withoutJsonEnding } from "../../src/io/files.ts";
import { asObject, asString, type JsonObject } from "../../src/io/json.ts";
import { optionalJson } from "../log/side-files.ts";
import { blocksOf, plainText, timed } from "../messages/fields.ts";
import { hearUser } from "../messages/preamble.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { recordsWithSubagents, type SubagentLog } from "../run/agent-records.ts";
import { AgentRun } from "../run/agent-run.ts";

const BOOKKEEPING = /^(todo_state|session_event|session_end)$/;
const PASTED_FILE = /^Contents of .+ \(lines \d+/;
const EXIT = /\s*\[Process exited with code (\d+)\]\s*$/;

const settingsOf = (path: string): string => `${withoutJsonEnding(path)}.settings.json`;

export const droid: Normalizer = {
  format: "droid",
  title: "Factory Droid",
  programs: ["droid"],
  places: ({ home }) => [join(home, ".factory", "sessions")],
  recognises: ({ head }) => /^\s*\{"type": ?"session_start", ?"id"/.test(head),
  companions: async (log) => [settingsOf(log.path), ...(await subagentLogs(log)).map((child) => child.log.path)],
  async *read(log) {
    const run = new AgentRun({ source: log.path, format: "droid", framework: "droid" });
    run.trace.model =
      asString((await optionalJson(log, settingsOf(basename(log.path)), run.trace.warnings)).model) ?? null;
    const records = await recordsWithSubagents(log, await subagentLogs(log));
    for (const { value, pointer, agent = "main" } of run.intact(records)) {
      const type = asString(value.type) ?? "untyped";
      const { role, content } = asObject(value.message);
      if (type === "session_start") run.trace.root ??= asString(value.cwd) ?? null;
      else if (type === "compaction_state") run.context("harness", asString(value.summaryText) ?? "");
      else if (role === "assistant")
        run.respond(run.turn(pointer, { agent, ...timed(value.timestamp) }), blocksOf(content));
      else if (type === "message") for (const block of blocksOf(content)) readReply(run, block, agent);
      else if (!BOOKKEEPING.test(type)) run.unknown(type);
    }
    run.noteUnseenSubagents(/^Task$/);
    yield run.interpreted({ persistentShell: false });
  },
};

function readReply(run: AgentRun, block: JsonObject, agent: string): void {
  const text = plainText(block.content ?? block.text);
  if (block.type === "tool_result") {
    const call = run.waiting(block.tool_use_id, agent);
    const exit = EXIT.exec(text);
    const shown = exit && { output: text.slice(0, exit.index), exitCode: Number(exit[1]) };
    run.answer(call, text, { isError: block.is_error === true, ...shown });
    if (call?.name === "Create") run.readAs(call, [["write", call.input]]);
  } else if (agent === "main" && !PASTED_FILE.test(text)) hearUser(run, text);
  else run.context("harness", text);
}

/** A subagent has a session of its own in the same folder, and the result of its task names it. */
async function subagentLogs(log: Log): Promise<SubagentLog[]> {
  const found: SubagentLog[] = [];
  for (const file of new Set(
    Array.from((await log.text()).matchAll(/"session_id: ([\w-]+)/g), ([, id]) => `${id}.jsonl`),
  )) {
    const child = file === basename(log.path) ? undefined : await log.open(file);
    if (child) found.push({ log: child, file });
  }
  return found;
}
