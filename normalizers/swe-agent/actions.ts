import type { JsonObject } from "../../src/io/json.ts";
import { splitWords } from "../tools/shell-words.ts";

export interface Action {
  name: string;
  input: JsonObject;
}

const LINE_EDIT = /^edit(?: +(\d+):(\d+))?\b[^\n]*\n([\s\S]*?)^end_of_edit *(?:\n|$)/m;
const WINDOW_COMMAND = /^(open|goto|scroll_up|scroll_down|set_cursors|create)\b[^\n;&|]*(\n|$)/;
const POSITIONS: Record<string, string[]> = {
  open: ["path", "line_number"],
  goto: ["line_number"],
  create: ["filename"],
  set_cursors: ["start_line", "end_line"],
  scroll_up: [],
  scroll_down: [],
  insert: ["text", "line"],
  edit: ["search", "replace", "replace-all"],
  find_file: ["file_name", "dir"],
  search_dir: ["search_term", "dir"],
  search_file: ["search_term", "file"],
  submit: [],
};

/** Reads a step's `action`, which is a shell line, back into tool calls. Old versions ran several in one step. */
export function parseAction(action: string): Action[] {
  const text = action.trimStart();
  if (!text.trim()) return [];
  const edit = LINE_EDIT.exec(text);
  if (edit?.index === 0) {
    const [whole, start, end, body] = edit;
    const input = { ...(start && { start_line: Number(start), end_line: Number(end) }), replacement_text: body };
    return [{ name: "edit", input }, ...parseAction(text.slice(whole.length))];
  }
  const first = WINDOW_COMMAND.exec(text)?.[0];
  if (first && first.length < text.trimEnd().length) return [toolCall(first), ...parseAction(text.slice(first.length))];
  return [toolCall(text)];
}

function toolCall(command: string): Action {
  const [name = "", ...words] = splitWords(command) ?? [];
  if (name === "str_replace_editor") return { name, input: editorArguments(words) };
  const keys = name === "edit" && words.length === 1 ? ["text"] : Object.hasOwn(POSITIONS, name) && POSITIONS[name];
  if (!keys) return { name: "bash", input: { command: command.trim() } };
  return { name, input: Object.fromEntries(keys.slice(0, words.length).map((key, at) => [key, words[at]])) };
}

function editorArguments([command, path, ...words]: string[]): JsonObject {
  const input: JsonObject = { command, path };
  for (let at = 0; at < words.length; at += 2) {
    const key = words[at]?.replace(/^--/, "") ?? "";
    if (key === "view_range") input[key] = [Number(words[at + 1]), Number(words[++at + 1])];
    else if (/^(file_text|old_str|new_str|insert_line)$/.test(key)) input[key] = words[at + 1];
  }
  return input;
}

/** Divides one step's output among its calls. Each window, or each report of a rolled-back edit, belongs to one call. */
export function divideOutput(actions: readonly Action[], output: string): string[] {
  if (actions.length < 2) return [output];
  const pieces: string[] =
    output.match(
      /^Your proposed edit[\s\S]*?same error\.$|^\[File: .*(\n(\d+:|\(\d+ more|<<<<< |File updated).*)*/gm,
    ) ?? [];
  const rest = pieces.reduce((text, piece) => text.replace(piece, ""), output).trim();
  return actions.map(({ name }) => (name === "bash" ? rest : (pieces.shift() ?? rest)));
}
