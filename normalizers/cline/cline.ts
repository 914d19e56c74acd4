import { asObject, asString, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Call, Pointer } from "../../src/trace/trace.ts";
import { objectsAt } from "../log/documents.ts";
import { blocksOf, plainText, timed } from "../messages/fields.ts";
import type { Normalizer } from "../normalizer.ts";
import { AgentRun } from "../run/agent-run.ts";

const TOOL_NAMES =
  "read_file|write_to_file|replace_in_file|apply_diff|apply_patch|insert_content|search_and_replace|execute_command|search_files|list_files|list_code_definition_names|browser_action|use_mcp_tool|ask_followup_question|attempt_completion|plan_mode_respond|new_task|update_todo_list";
const TEXT_CALL = new RegExp(`<(${TOOL_NAMES})>([\\s\\S]*)</\\1>`);
const RESULT_HEADING = /^\[(\w+)(?: [\s\S]*?)?\] Result:\s*?(?:\n|$)/;
const SPEAKS_IN_RESULT =
  /^\s*((\[?The user|\{"status"|Command is still running)[\s\S]*)?<(feedback|answer|user_message)>/;
const ROOT = /^# Current (?:Working|Workspace) Directory \((.+)\) Files/m;
const ENVIRONMENT = /<environment_details>[\s\S]*<\/environment_details>/;

/** Reads the `api_conversation_history.json` of Cline, and of Roo Code, which began as a copy of it. */
export const cline: Normalizer = {
  format: "cline",
  title: "Cline and Roo Code",
  recognises: ({ head }) =>
    /^\s*\[\s*\{\s*"(role|content|ts)"/.test(head) && /"role"\s*:/.test(head) && head.includes("<environment_details>"),
  async *read(log) {
    const run = new AgentRun({ source: log.path, format: "cline", framework: "cline" });
    for (const { value: message, pointer } of objectsAt(await log.json(), {})) {
      if (message.role === "assistant") readResponse(run, message, pointer);
      else readReply(run, blocksOf(message.content));
    }
    yield run.interpreted({ persistentShell: true });
  },
};

function readResponse(run: AgentRun, message: JsonObject, pointer: Pointer): void {
  const turn = run.turn(pointer, timed(message.ts));
  run.trace.model ??= asString(asObject(message.modelInfo).modelId) ?? null;
  for (const block of blocksOf(message.content)) {
    if (block.type === "tool_use") run.call(turn, { id: block.id, name: block.name, input: block.input });
    else if (block.type !== "text") say(turn, "reasoning", asString(block.thinking ?? block.text));
    else {
      const text = asString(block.text) ?? "";
      const [whole = "", name, body = ""] = TEXT_CALL.exec(text) ?? [];
      const words = text.replace(whole, "");
      for (const [, thought] of words.matchAll(/<thinking>([\s\S]*?)<\/thinking>/g))
        say(turn, "reasoning", thought?.trim());
      say(turn, "text", words.replace(/<thinking>[\s\S]*?<\/thinking>/g, "").trim());
      if (name) run.call(turn, { name, input: parametersOf(body) });
    }
  }
  for (const { input } of turn.calls) say(turn, "plan", asString(asObject(input).task_progress));
}

/** A file's content may hold any tag, so it runs to the last that closes it. Roo nests its path in `<args><file>`. */
function parametersOf(body: string): JsonObject {
  const [long = "", key, value] = /<(content|diff)>([\s\S]*)<\/\1>/.exec(body) ?? [];
  const short = body
    .replace(long, "")
    .replace(/<\/?(args|file)>/g, "")
    .matchAll(/<(\w+)>([\s\S]*?)<\/\1>/g);
  const pairs = [...short].map(([, name, text]) => [name, text?.trim()]).reverse();
  return Object.fromEntries(key ? [...pairs, [key, value?.replace(/^\n/, "")]] : pairs);
}

function readReply(run: AgentRun, blocks: JsonObject[]): void {
  const said: string[] = [];
  for (const block of blocks) {
    const whole = plainText(block.type === "tool_result" ? block.content : [block]);
    // A task can be resumed in another folder.
    run.trace.root = ROOT.exec(ENVIRONMENT.exec(whole)?.[0] ?? "")?.[1] ?? run.trace.root;
    const text = whole.replace(ENVIRONMENT, "");
    if (block.type === "tool_result") answer(run, run.waiting(block.tool_use_id), text, block.is_error === true);
    else if (text.trim() && !/^\s*# (TODO LIST|task_progress)/.test(text)) said.push(text);
  }
  for (let text = said.shift(); text !== undefined; text = said.shift()) {
    const name = RESULT_HEADING.exec(text)?.[1];
    const open = run.trace.turns.at(-1)?.calls.find((call) => call.result === null && call.name === name);
    const call = name && (open ?? run.unanswered());
    if (call) {
      // The heading of a result in text is a block of its own, or the first line of one.
      const isAlone = !text.replace(RESULT_HEADING, "") && !RESULT_HEADING.test(said[0] ?? "");
      answer(run, call, isAlone ? (said.shift() ?? "") : text, false);
    } else {
      const spoken = usersWords(text);
      for (const words of spoken) run.context("user", words);
      if (spoken.length === 0) run.context(run.trace.task ? "harness" : "user", text);
    }
  }
}

function answer(run: AgentRun, call: Call | undefined, text: string, isError: boolean): void {
  const result = text.replace(RESULT_HEADING, "");
  run.answer(call, result, { isError });
  // A file or a command's output may hold such tags too, but not this early.
  if (SPEAKS_IN_RESULT.test(result)) for (const words of usersWords(result)) run.context("user", words);
}

function usersWords(text: string): string[] {
  const elements = text.matchAll(/<(task|feedback|answer|user_message)>\n?([\s\S]*?)\n?<\/\1>/g);
  return Array.from(elements, ([, , words = ""]) => words);
}
