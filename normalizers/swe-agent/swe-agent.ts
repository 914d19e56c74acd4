import { basename, dirname } from "node:path";
import { asObject, asObjects, asString, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import { hasKeys } from "../log/heads.ts";
import { functionCalls, plainText, sayReasoning } from "../messages/fields.ts";
import type { Normalizer } from "../normalizer.ts";
import { AgentRun } from "../run/agent-run.ts";
import { decoded } from "../tools/tool.ts";
import { readFileWindow } from "../tools/windowed-editor.ts";
import { type Action, divideOutput, parseAction } from "./actions.ts";

/** The editor remembers this state between steps. */
interface EditorState {
  cwd?: string;
  file?: string;
  window?: { start_line: number; end_line: number };
  cursors?: { start_line: number; end_line: number };
}

const CURSORS = /^<<<<< START CURSOR >>>>>\n(\d+):[\s\S]*?^<<<<< END CURSOR >>>>>/m;

export const sweAgent: Normalizer = {
  format: "swe-agent",
  title: "SWE-agent",
  recognises: ({ head }) =>
    /^\s*\{/.test(head) &&
    ((/"trajectory"\s*:\s*\[/.test(head) &&
      hasKeys(head, "action", "observation", "response|state|execution_time") &&
      !hasKeys(head, "cause|tool_call_metadata")) ||
      (hasKeys(head, "history") && /"agent"\s*:\s*"(main|primary)"/.test(head) && !hasKeys(head, "sageTrace")) ||
      hasKeys(head, "environment", "trajectory", "history", "info")),
  async *read(log) {
    const file = asObject(await log.json());
    const history = asObjects(file.history).filter((message) => !message.is_demo);
    const agent = asObject(asObject(decoded(file.replay_config)).agent);
    const run = new AgentRun({
      source: log.path,
      format: "swe-agent",
      framework: "swe-agent",
      // Before 1.0 only the folder's name holds the model.
      model: asString(asObject(agent.model).name) ?? /^(.+?)__.*__t-\d/.exec(basename(dirname(log.path)))?.[1] ?? null,
    });
    const firstReply = history.findIndex(({ role }) => role === "assistant");
    for (const { role, content } of firstReply < 0 ? history : history.slice(0, firstReply)) {
      run.context(role === "system" ? "system" : "user", plainText(content));
    }
    const replies = history.filter(({ role }) => role === "assistant");
    const steps = Array.isArray(file.trajectory) ? file.trajectory.map(asObject) : stepsOf(history);
    const state: EditorState = {};
    let next = 0;
    for (const [position, step] of steps.entries()) {
      // The history leaves out steps that were asked again, so it is matched by action and not by place.
      const reply = replies[next]?.action === step.action ? replies[next++] : undefined;
      const path = Array.isArray(file.trajectory) ? `/trajectory/${position}` : "/history";
      readStep(run, { ...reply, ...step }, path, state);
    }
    run.submitted(asObject(file.info).submission);
    yield run.interpreted({ persistentShell: true, expandsTabs: true });
  },
};

function stepsOf(history: JsonObject[]): JsonObject[] {
  return history.flatMap((message, at) => {
    const observation = history[at + 1] && plainText(history[at + 1]?.content);
    return message.role === "assistant" ? [{ ...message, response: plainText(message.content), observation }] : [];
  });
}

function readStep(run: AgentRun, step: JsonObject, path: string, state: EditorState): void {
  const turn = run.turn({ path });
  say(turn, "text", asString(step.thought) ?? asString(step.response));
  sayReasoning(turn, step);

  const { working_dir: folder, open_file: file } = asObject(decoded(step.state));
  const recorded = {
    ...(typeof folder === "string" && { cwd: folder }),
    ...(typeof file === "string" && file !== "n/a" && { file }),
  };
  // Before 1.0 the state is a string, and is taken before the step. Since then it is taken after.
  if (typeof step.state === "string") Object.assign(state, recorded);
  run.trace.root ??= recorded.cwd ?? null;

  const calls = functionCalls(step);
  const actions: Action[] =
    calls.length === 1
      ? calls.map((call) => ({ name: asString(call.name) ?? "", input: asObject(decoded(call.input)) }))
      : parseAction(asString(step.action) ?? "");
  const observation = asString(step.observation)?.replaceAll("\r\n", "\n");
  const outputs = observation === undefined ? [] : divideOutput(actions, observation);
  for (const [position, action] of actions.entries()) {
    const call = run.call(turn, { name: action.name, input: withState(action, state) }, { cwd: state.cwd });
    const output = outputs[position];
    if (output === undefined) continue;
    run.answer(call, output);
    if (action.name !== "bash") follow(state, output);
  }
  if (typeof step.state !== "string") Object.assign(state, recorded);
}

/** An edit names no file, and in some versions no lines, so it applies to the open file at its cursors or its window. */
function withState({ name, input }: Action, { file, window, cursors }: EditorState): JsonObject {
  if (name !== "edit" && name !== "insert") return input;
  const isPlaced = name === "insert" || "start_line" in input || "search" in input;
  const implied =
    "text" in input ? { ...window, replacement_text: input.text } : (cursors ?? { start_line: 1, end_line: 1 });
  return { ...(file && { open_file: file }), ...(!isPlaced && implied), ...input };
}

function follow(state: EditorState, output: string): void {
  const shown = output.includes("have NOT been applied") ? undefined : readFileWindow(output);
  if (!shown) return;
  const start = shown.window?.start ?? 1;
  state.file = shown.path;
  state.window = { start_line: start, end_line: Math.min(start + (shown.window?.lines.length ?? 0) - 1, shown.total) };
  const [between, first] = CURSORS.exec(output) ?? [];
  if (between) state.cursors = { start_line: Number(first), end_line: Number(first) + between.split("\n").length - 3 };
}
