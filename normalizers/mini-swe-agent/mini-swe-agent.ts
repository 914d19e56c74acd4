import { join } from "node:path";
import { asArray, asInteger, asObject, asObjects, asString, asWritten, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Trace } from "../../src/trace/trace.ts";
import { hasKeys } from "../log/heads.ts";
import { functionCalls, plainText, replyOf, sayReasoning, timed } from "../messages/fields.ts";
import type { Normalizer } from "../normalizer.ts";
import { AgentRun } from "../run/agent-run.ts";

const ACTION =
  /```(?:bash|mswea_bash_command)[^\S\n]*\n([\s\S]*?)\n```|<(?:mswea_bash_command|bash_code)>([\s\S]*?)<\/(?:mswea_bash_command|bash_code)>/g;
const SUBMITS = /COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT|MINI_SWE_AGENT_FINAL_OUTPUT/;
const NOT_RUN = /^(Command not executed|Commands not executed|Please always provide EXACTLY ONE|Format error)/i;

export const miniSweAgent: Normalizer = {
  format: "mini-swe-agent",
  title: "mini-swe-agent",
  programs: ["mini", "mini-swe-agent"],
  places: ({ option, env, settings }) => [
    option("-o", "--output") ??
      join(env.MSWEA_GLOBAL_CONFIG_DIR ?? join(settings, "mini-swe-agent"), "last_mini_run.traj.json"),
  ],
  recognises: ({ head }) =>
    /^\s*\[/.test(head)
      ? head.includes("<returncode>") && /"content"\s*:\s*"<returncode>/.test(head) && head.includes("```bash")
      : /^\s*\{/.test(head) &&
        (/"trajectory_format"\s*:\s*"mini-swe-agent/.test(head) ||
          hasKeys(head, "info", "mini_version") ||
          (hasKeys(head, "info", "model_stats", "messages") && !hasKeys(head, "trajectory|history"))),
  async *read(log) {
    const json = await log.json();
    const { info, messages = json, instance_id: name } = asObject(json);
    const config = asObject(asObject(info).config);
    const run = new AgentRun({
      source: log.path,
      format: "mini-swe-agent",
      framework: "mini-swe-agent",
      model: asString(asObject(config.model).model_name) ?? null,
      root: asString(asObject(config.environment).cwd) || null,
      ...(typeof name === "string" && { name }),
    });
    for (const [position, message] of asObjects(messages).entries()) {
      const path = `${Array.isArray(json) ? "" : "/messages"}/${position}`;
      if (message.role === "assistant" || Array.isArray(message.output)) readResponse(run, message, path);
      else readReply(run, message, position === asArray(messages).length - 1);
    }
    separateTask(run.trace, asString(asObject(config.agent).instance_template));
    run.submitted(asObject(info).submission);
    yield run.interpreted({ persistentShell: false });
  },
};

/** The first message wraps the task in the program's own instructions, which are kept as context. */
function separateTask(trace: Trace, template = ""): void {
  const [opening = "", rest] = template.split(/\{\{ ?task ?\}\}/);
  const closing = rest?.split(/\{[{%]/, 1)[0]?.trimEnd();
  const end = closing ? trace.task.lastIndexOf(closing) : -1;
  if (!trace.task.startsWith(opening) || end <= opening.length) return;
  trace.turns[0]?.context.push({ from: "harness", text: trace.task.slice(end).trim() });
  trace.task = trace.task.slice(opening.length, end);
}

function readResponse(run: AgentRun, message: JsonObject, path: string): void {
  const extra = asObject(message.extra);
  const response = asObject(extra.response);
  const turn = run.turn({ path }, timed(extra.timestamp ?? message.timestamp ?? response.created));
  run.trace.model ??= asString(response.model) ?? null;
  const text = plainText(message.content);
  // The command is taken out of the turn's text, because the call already holds it.
  const fenced = [...text.matchAll(ACTION)].map(([, fence, tag]) => ({ command: (fence ?? tag ?? "").trim() }));
  const listed = Array.isArray(extra.actions) ? extra.actions.map(asObject) : undefined;
  const isInText = fenced.length === 1 && !listed?.some((action) => action.tool_call_id);
  say(turn, "text", isInText ? text.replace(ACTION, "").trim() : text);
  for (const source of [message, replyOf(response)]) sayReasoning(turn, source);
  // With the Responses API, the message is the whole response.
  for (const { type, content, summary } of asObjects(message.output)) {
    if (type === "message") say(turn, "text", plainText(content));
    else if (type === "reasoning") say(turn, "reasoning", plainText(summary) || plainText(content));
  }

  const cwd = run.trace.root ?? undefined;
  const actions: JsonObject[] = listed ?? (fenced.length === 1 ? fenced : []);
  for (const { command, tool_call_id: id } of actions)
    run.call(turn, { id, name: "bash", input: { command } }, { cwd });
  if (actions.length === 0) for (const call of functionCalls(message)) run.call(turn, call, { cwd });
}

function readReply(run: AgentRun, message: JsonObject, isLast: boolean): void {
  const text = plainText(message.content ?? message.output);
  const extra = asObject(message.extra);
  const id = message.tool_call_id ?? message.call_id;
  const call = id ? run.waiting(id) : run.unanswered();
  if (message.role === "system") run.context("system", text);
  else if (run.trace.turns.length === 0) run.context("user", text);
  else if (!call && (message.role === "exit" || isLast)) return;
  // The command that submits ends the run before its result is taken, and is then reported as not executed.
  else if (call && extra.returncode === -1 && SUBMITS.test(asWritten(asObject(call.input).command))) return;
  else if (NOT_RUN.test(text) || extra.exception_info === "action was not executed") {
    run.answer(call, text, { refused: "the command was not run" });
  } else if (extra.raw_output !== undefined || !(message.role === "exit" || isLast)) {
    run.answer(call, text, { output: asString(extra.raw_output), exitCode: asInteger(extra.returncode) });
  } else if (text.startsWith("<returncode>")) run.answer(call, text);
  // Otherwise this is the submission: the last command's output less its first line. It is kept as the final patch.
}
