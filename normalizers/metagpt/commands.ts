import { asObject, asObjects, asString, type JsonObject } from "../../src/io/json.ts";
import { parsePythonLiteral } from "../../src/syntax/python-literal.ts";
import { say } from "../../src/trace/builder.ts";
import type { Edit } from "../../src/trace/operations.ts";
import type { Call, Turn } from "../../src/trace/trace.ts";
import { textOf } from "../messages/message.ts";
import { editsByResult } from "../tools/outcome.ts";
import { integerArgument, pathArgument } from "../tools/tool.ts";
import { linesOf } from "../tools/windowed-editor.ts";

const CREATED = /^The file (.+) has been successfully created, with content:\n/;

/** From version 1.0 a role answers with a list of commands. */
export function commandsIn(printed: string): Call[] {
  return asObjects(parsePythonLiteral(printed)).map(({ command_name: name, args }) => ({
    name: asString(name) ?? "",
    input: args ?? {},
    result: null,
  }));
}

/** The outputs come as one text. A command that fails ends the list, and those after it never run. */
export function answerCommands(calls: readonly Call[], outputs: string): void {
  const parts = outputs.split(/(?:^|\n\n)Command [\w.]+ (?:executed:? ?|(?=not found))/).slice(1);
  for (const [position, call] of calls.entries()) {
    call.result = parts[position] ?? "Not run, since an earlier command failed";
    if (parts[position] === undefined || /^(Traceback|not found)/.test(call.result)) call.isError = true;
  }
}

/** `writers` are the model calls made while the commands ran: `write_new_code` asks for each file in one of its own. */
export function interpretCommands(turn: Turn, writers: Turn[], relative: (path: string) => string): void {
  for (const [position, call] of turn.calls.entries()) {
    const input = asObject(call.input);
    const name = call.name.replace(/^.*\./, "");
    const path = relative(pathArgument(input) ?? "");
    const created = name === "write_new_code" ? CREATED.exec(call.result ?? "") : null;
    const edit = path ? editOf(name, path, input) : undefined;
    if (created) {
      const text = created.input.slice(created[0].length);
      (writers.shift() ?? turn).operations.push({ kind: "put", path: relative(created[1] ?? path), text });
    } else if (name === "write_new_code" && path && !call.isError) {
      turn.operations.push({ kind: "opaque", path, call: position, reason: "the log does not hold the new code" });
    } else if (edit) {
      turn.operations.push(...editsByResult([edit], call).map((operation) => ({ ...operation, call: position })));
    } else if (name === "run_command" && typeof input.cmd === "string") {
      const refused = call.isError ? { refused: "the command did not run" } : {};
      turn.operations.push({ kind: "shell", command: input.cmd, call: position, persistent: true, ...refused });
    } else if (/^publish_(team_)?message$/.test(name)) {
      turn.handoffs.push({ to: textOf(input.send_to), text: textOf(input.content) });
    } else if (/^(append|replace)_task$/.test(name))
      say(turn, "plan", textOf(input.instruction ?? input.new_instruction));
    else if (name === "reply_to_human") say(turn, "text", textOf(input.content));
  }
}

function editOf(name: string, path: string, input: JsonObject): Edit | undefined {
  const text = textOf(input.content ?? input.new_content ?? input.insert_content);
  const lines = linesOf(text);
  const start = integerArgument(input, "first_replaced_line_number", "line_number") ?? 0;
  const last = integerArgument(input, "last_replaced_line_number") ?? start - 1;
  if (name === "write") return { kind: "put", path, text: text.includes("\n") ? text : text.replaceAll("\\n", "\n") };
  if (name === "create_file") return { kind: "put", path, text: "\n", creates: true };
  if (name === "append_file") return { kind: "append", path, text };
  if (!/^(edit_file_by_replace|insert_content_at_line)$/.test(name) || start < 1) return undefined;
  return { kind: "splice", path, start, count: Math.max(last - start + 1, 0), lines };
}
