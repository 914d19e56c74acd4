import { join } from "node:path";
import { asObject, asObjects, asString, asWritten, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Turn } from "../../src/trace/trace.ts";
import { hasKeys, hasRecordOfType } from "../log/heads.ts";
import { timed } from "../messages/fields.ts";
import { hearUser } from "../messages/preamble.ts";
import type { Normalizer } from "../normalizer.ts";
import { recordsOf } from "../run/agent-records.ts";
import { AgentRun } from "../run/agent-run.ts";
import { readEditorTool } from "./editor-tools.ts";

const BOOKKEEPING =
  /^(abort|(session|assistant|tool|permission|subagent|hook|skill|model|system|external_tool)\.[\w.]+)$/;
const EXIT = /\n?<(?:shellId: \S+ completed|exited) with exit code (\d+)>\s*$/;

/** Reads the events of Copilot CLI. The extension for VS Code writes its transcripts in the same form, less the results. */
export const copilotCli: Normalizer = {
  format: "copilot-cli",
  title: "GitHub Copilot CLI",
  programs: ["copilot"],
  places: ({ env, home }) => [join(env.COPILOT_HOME ?? join(home, ".copilot"), "session-state")],
  recognises: ({ head }) =>
    hasRecordOfType(head, "session\\.start|user\\.message|assistant\\.message") && hasKeys(head, "data"),
  async *read(log) {
    const run = new AgentRun({ source: log.path, format: "copilot-cli", framework: "copilot" });
    const { trace } = run;
    const latest = new Map<string, Turn>();
    let cwd: string | undefined;
    for (const { value, pointer } of run.intact(await recordsOf(log))) {
      const type = asString(value.type) ?? "untyped";
      const data = asObject(value.data);
      const agent = asString(value.agentId ?? data.parentToolCallId) ?? "main";
      const text = asString(data.content) ?? "";
      if (/^session\.(start|resume|context_changed)$/.test(type)) {
        const context = asObject(data.context ?? data);
        cwd = asString(context.cwd) ?? cwd;
        trace.root ??= asString(context.gitRoot) ?? cwd ?? null;
      } else if (type === "assistant.message") {
        trace.model ??= asString(data.model) ?? null;
        const turn =
          (data.chunkIndex ? latest.get(agent) : undefined) ?? run.turn(pointer, { agent, ...timed(value.timestamp) });
        latest.set(agent, turn);
        say(turn, "text", text);
        say(turn, "reasoning", asString(data.reasoningText));
        for (const { toolCallId: id, name, arguments: input } of asObjects(data.toolRequests))
          run.call(turn, { id, name, input }, { cwd });
      } else if (type === "tool.execution_start" && !run.waiting(data.toolCallId, agent) && latest.has(agent)) {
        run.call(
          latest.get(agent) as Turn,
          { id: data.toolCallId, name: data.toolName, input: data.arguments },
          { cwd },
        );
      } else if (type === "tool.execution_complete") readResult(run, data, agent);
      else if (type === "user.message" && agent === "main" && (data.source ?? "user") === "user") hearUser(run, text);
      else if (type === "user.message" || type === "system.notification") run.context("harness", text);
      else if (type === "session.compaction_complete") run.context("harness", asString(data.summaryContent) ?? "");
      else if (data.infoType === "rewind") {
        const reason = "the conversation was rewound, and the log has lost those turns";
        trace.turns.at(-1)?.operations.push({ kind: "opaque", path: null, reason });
      } else if (!BOOKKEEPING.test(type)) run.unknown(type);
    }
    for (const call of trace.turns.flatMap(({ calls }) => calls)) readEditorTool(run, call);
    run.noteUnseenSubagents(/^(task|runSubagent)$/);
    yield run.interpreted({ persistentShell: false });
  },
};

function readResult(
  run: AgentRun,
  { toolCallId, success, result, error, isUserRequested }: JsonObject,
  agent: string,
): void {
  const call = run.waiting(toolCallId, agent);
  const text = asString(asObject(result).content) ?? asString(asObject(error).message);
  if (!call && (isUserRequested || !text)) return;
  const exit = EXIT.exec(text ?? "");
  const shown = exit ? { output: text?.slice(0, exit.index), exitCode: Number(exit[1]) } : text ? {} : { output: null };
  const refused = /^(denied|rejected)$/.test(asWritten(asObject(error).code)) ? text : undefined;
  run.answer(call, text ?? "", { isError: success === false, refused, ...shown });
  if (call?.name === "create") run.readAs(call, [["write", call.input]]);
  const feedback = /^(?:The user rejected this tool call\. User feedback|User (?:responded|selected)): ([\s\S]+)/.exec(
    text ?? "",
  );
  run.context("user", feedback?.[1] ?? "");
}
