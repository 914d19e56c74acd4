import { basename, join, resolve } from "node:path";
import { withoutJsonEnding } from "../../src/io/files.ts";
import { asObject, asString, asWritten } from "../../src/io/json.ts";
import type { Trace } from "../../src/trace/trace.ts";
import { blocksOf, plainText } from "../messages/fields.ts";
import { hearTagged } from "../messages/preamble.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { type AgentRecord, logsUnder, recordsOf, type SubagentLog } from "../run/agent-records.ts";
import { AgentRun } from "../run/agent-run.ts";
import { pathSplits, pathsIn } from "../run/root.ts";

/** These are Cursor's editors, each with the name by which sage knows its like. */
const EDITORS = new Map(
  Object.entries({
    Write: "write",
    StrReplace: "edit",
    Edit: "edit",
    MultiStrReplace: "edit",
    MultiEdit: "edit",
  }).concat(Object.entries({ Delete: "delete_file", ApplyPatch: "apply_patch", EditNotebook: "notebook_edit" })),
);

const slugOf = (folder: string): string => folder.replace(/[^a-zA-Z0-9]+/g, "-").replace(/^-|-$/g, "");

/** Cursor's transcripts hold calls and no results. */
export const cursor: Normalizer = {
  format: "cursor",
  title: "Cursor",
  programs: ["cursor-agent", "agent", "cursor"],
  places: ({ home, root }) => [join(home, ".cursor", "projects", slugOf(root), "agent-transcripts")],
  recognises: ({ head }) =>
    /^\{"role": ?"(user|assistant)", ?"message": ?\{"content"/m.test(head) && /^\s*\{/.test(head),
  companions: async (log) => (await subagentLogs(log)).map((subagent) => subagent.log.path),
  async *read(log) {
    const run = new AgentRun({ source: log.path, format: "cursor", framework: "cursor" });
    for (const { value, pointer, agent = "main" } of run.intact(await withSubagents(log))) {
      const blocks = blocksOf(asObject(value.message).content);
      if (value.role === "assistant") {
        const shown = blocks.map((block) => ({
          ...block,
          text: asString(block.text)?.replace(/\s*\[REDACTED\]\s*$/, ""),
        }));
        run.respond(run.turn(pointer, { agent }), shown);
      } else if (value.role === "user") {
        for (const block of blocks.filter(({ type }) => type === "tool_result"))
          run.answer(run.waiting(block.tool_use_id, agent), plainText(block.content), {
            isError: block.is_error === true,
          });
        if (agent === "main") hearTagged(run, plainText(blocks), "user_query");
        else run.context("harness", plainText(blocks));
      } else if (value.type !== "turn_ended") run.unknown(asString(value.type) ?? "untyped");
    }
    for (const call of run.trace.turns.flatMap(({ calls }) => calls)) {
      const editor = EDITORS.get(call.name);
      if (editor) run.readAs(call, [[editor, call.input]], true);
    }
    run.noteUnseenSubagents(/^(Task|Subagent)$/);
    const trace = run.interpreted({ persistentShell: true });
    yield { ...trace, root: rootByPlace(trace) ?? trace.root };
  },
};

async function subagentLogs(log: Log): Promise<SubagentLog[]> {
  const name = withoutJsonEnding(basename(log.path));
  const hasOwnFolder = basename(resolve(log.path, "..")) === name;
  return logsUnder(log, hasOwnFolder ? "subagents" : `${name}/subagents`, /\.jsonl(\.gz|\.zst)?$/);
}

/** Records have no time, so a subagent's go after the call that holds its prompt, or else at the end. */
async function withSubagents(log: Log): Promise<AgentRecord[]> {
  let records = await recordsOf(log);
  const blocksIn = (record?: AgentRecord) => blocksOf(asObject(record?.value.message).content);
  for (const { log: child, file } of await subagentLogs(log)) {
    const own = (await recordsOf(child, file)).map((record) => ({
      ...record,
      agent: withoutJsonEnding(basename(file)),
    }));
    const opening = plainText(blocksIn(own[0]));
    const at = records.findIndex((record) =>
      blocksIn(record).some(
        ({ input }) => asObject(input).prompt && opening.includes(asWritten(asObject(input).prompt).trim()),
      ),
    );
    records = at < 0 ? records.concat(own) : records.slice(0, at + 1).concat(own, records.slice(at + 1));
  }
  return records;
}

/** Only the name of the folder that holds the log tells which project it is about. */
function rootByPlace(trace: Trace): string | null {
  const slug = /([^/\\]+)[/\\]agent-transcripts[/\\]/.exec(resolve(trace.source))?.[1]?.toLowerCase();
  for (const path of slug ? pathsIn(trace) : [])
    for (const [folder] of pathSplits(path)) if (slugOf(folder).toLowerCase() === slug) return folder;
  return null;
}
