import { join } from "node:path";
import { asObject, asObjects, asString, asWritten } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import { applyRewind, type Rewind } from "../claude-code/rewind.ts";
import { answerCall } from "../gemini-cli/gemini-cli.ts";
import { hasKeys, isMostlyRecords } from "../log/heads.ts";
import { plainText, timed } from "../messages/fields.ts";
import { hearUser } from "../messages/preamble.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { logsUnder, recordsWithSubagents, type SubagentLog } from "../run/agent-records.ts";
import { AgentRun } from "../run/agent-run.ts";

/** Qwen Code puts Gemini's messages in records like Claude Code's. */
export const qwenCode: Normalizer = {
  format: "qwen-code",
  title: "Qwen Code",
  programs: ["qwen"],
  places: ({ env, home, root }) => [
    join(env.QWEN_RUNTIME_DIR ?? env.QWEN_HOME ?? join(home, ".qwen"), "projects", root.replace(/[^a-zA-Z0-9]/g, "-")),
  ],
  recognises: ({ head }) =>
    hasKeys(head, "parentUuid", "sessionId") &&
    /"message": ?\{("role": ?"\w+", ?)?"parts"|"systemPayload":/.test(head) &&
    !/"message": ?\{("role": ?"\w+", ?)?"content"/.test(head) &&
    isMostlyRecords(head),
  companions: async (log) => (await subagentLogs(log)).map((subagent) => subagent.log.path),
  async *read(log) {
    const run = new AgentRun({ source: log.path, format: "qwen-code", framework: "qwen-code" });
    const { trace } = run;
    const turnsAt = new Map<unknown, number>();
    const rewinds: Rewind[] = [];
    const records = await recordsWithSubagents(log, await subagentLogs(log));
    for (const { value, pointer, agent = "main" } of run.intact(records)) {
      const { type, subtype } = value;
      const parts = asObjects(asObject(value.message).parts);
      trace.root ??= asString(value.cwd) ?? null;
      if (type === "assistant") {
        trace.model ??= asString(value.model) ?? null;
        const turn = run.turn(pointer, { agent, ...timed(value.timestamp) });
        for (const { text, thought, functionCall } of parts) {
          say(turn, thought ? "reasoning" : "text", asString(text));
          const { id, name, args } = asObject(functionCall);
          if (functionCall) run.call(turn, { id, name, input: args }, { cwd: asString(value.cwd) });
        }
      } else if (type === "user" || type === "tool_result") {
        const results = parts.filter(({ functionResponse }) => functionResponse);
        for (const result of results) {
          const call = run.waiting(asObject(result.functionResponse).id, agent) ?? run.waiting(undefined, agent);
          answerCall(run, call, { ...(results.length === 1 && asObject(value.toolCallResult)), result });
        }
        const isTyped = type === "user" && agent === "main" && !/^(notification|cron)$/.test(asWritten(subtype));
        if (isTyped) hearUser(run, plainText(parts));
        else run.context("harness", plainText(parts));
      } else if (subtype === "rewind")
        rewinds.push({ kept: turnsAt.get(value.parentUuid) ?? 0, reached: trace.turns.length });
      else if (type !== "system") run.unknown(asString(type) ?? "untyped");
      turnsAt.set(value.uuid, trace.turns.length);
    }
    run.noteUnseenSubagents(/^(task|agent)$/);
    run.interpreted({ persistentShell: false });
    for (const rewind of rewinds) applyRewind(trace, rewind);
    yield trace;
  },
};

async function subagentLogs(log: Log): Promise<SubagentLog[]> {
  const id = /"sessionId": ?"([\w-]+)"/.exec(log.head)?.[1];
  return id ? logsUnder(log, `../subagents/${id}`, /^agent-.*\.jsonl(\.gz|\.zst)?$/) : [];
}
