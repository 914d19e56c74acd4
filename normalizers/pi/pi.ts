import { join } from "node:path";
import { asObject, asString, asWritten } from "../../src/io/json.ts";
import { hasKeys } from "../log/heads.ts";
import { blocksOf, plainText, timed } from "../messages/fields.ts";
import type { Normalizer } from "../normalizer.ts";
import { type AgentRecord, recordsOf } from "../run/agent-records.ts";
import { AgentRun } from "../run/agent-run.ts";

const BOOKKEEPING = /^(\w+_(change|start|update|end)|custom|label|session_info)$/;

/** A session is a tree, but going back to an earlier entry restores no file, so the entries are read in order. */
export const pi: Normalizer = {
  format: "pi",
  title: "pi",
  programs: ["pi"],
  places: ({ option, env, home }) => [
    option("--session-dir") ??
      env.PI_CODING_AGENT_SESSION_DIR ??
      join(env.PI_CODING_AGENT_DIR ?? join(home, ".pi", "agent"), "sessions"),
  ],
  recognises: ({ head }) => /^\s*\{"type": ?"session",/.test(head) && hasKeys(head, "cwd"),
  async *read(log) {
    const run = new AgentRun({ source: log.path, format: "pi", framework: "pi" });
    for (const record of run.intact(await recordsOf(log))) {
      const { cwd, summary, content } = record.value;
      const type = asString(record.value.type) ?? "untyped";
      if (type === "session") run.trace.root ??= asString(cwd) ?? null;
      // `--mode json` prints each message when it ends.
      else if (type === "message" || type === "message_end") readMessage(run, record);
      else if (/^(compaction|branch_summary|custom_message)$/.test(type))
        run.context("harness", plainText(summary ?? content));
      else if (!BOOKKEEPING.test(type)) run.unknown(type);
    }
    run.noteUnseenSubagents(/^subagent$/);
    yield run.interpreted({ persistentShell: false });
  },
};

function readMessage(run: AgentRun, { value, pointer }: AgentRecord): void {
  const { role, content, model, stopReason, toolCallId, isError, command, output, timestamp } = asObject(value.message);
  const text = plainText(content);
  if (role === "assistant") {
    if (blocksOf(content).length === 0) return;
    run.trace.model ??= asString(model) ?? null;
    const isCut = stopReason === "aborted" || stopReason === "error";
    const turn = run.turn(pointer, timed(value.timestamp ?? timestamp));
    run.respond(turn, blocksOf(content), isCut ? { refused: "the response broke off" } : {});
  } else if (role === "toolResult") run.answer(run.waiting(toolCallId), text, { isError: isError === true });
  else if (role === "bashExecution")
    run.context("harness", `The user ran: ${asWritten(command)}\n${asWritten(output)}`);
  else run.context(role === "user" ? "user" : "harness", text);
}
