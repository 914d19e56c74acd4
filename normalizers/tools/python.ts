import { editsByResult } from "./outcome.ts";
import { stringArgument, type Tool } from "./tool.ts";
import { readFileWindow, sightOf } from "./windowed-editor.ts";

const SKILL = /^\s*(create_file|edit_file\w*|insert_content_at_line|append_file|open_file|goto_line|scroll_\w+)\(/m;
const IPYTHON_SHELL = /^\s*%%(bash|sh)[^\n]*\n([\s\S]*)|^\s*!([^\n]*)\s*$/;
const WRITEFILE = /^\s*%%writefile +(-a +)?(\S+) *\n([\s\S]*)/;

/** Code for a Python interpreter or a notebook becomes the shell command that would run it. */
export const python: Tool = {
  names: ["python", "execute_ipython_cell", "run_ipython", "ipython", "python_interpreter", "run_python"],
  interpret(input, call, _dialect, { cwd }) {
    const code = stringArgument(input, "code") ?? (typeof call.input === "string" ? call.input : undefined);
    if (!code) return undefined;
    const skill = SKILL.exec(code)?.[1];
    if (skill) return { operations: fileSkill(skill, call.result ?? "") };
    const [, appends, path, text = ""] = WRITEFILE.exec(code) ?? [];
    const kind = appends ? "append" : "put";
    if (path) return { operations: editsByResult([{ kind, path, text: text.replace(/\n?$/, "\n") }], call) };
    const magic = IPYTHON_SHELL.exec(code);
    const command = magic?.[2] ?? magic?.[3] ?? `python3 - <<'END_OF_CELL'\n${code}\nEND_OF_CELL`;
    const failed = call.isError || /Traceback \(most recent call last\)/.test(call.result ?? "");
    return {
      operations: [{ kind: "shell", command, persistent: false, ...(cwd && { cwd }), ...(failed && { exitCode: 1 }) }],
    };
  },
};

/** OpenHands' first editor was a set of Python functions. Their windows show what they did. */
function fileSkill(skill: string, result: string): ReturnType<typeof sightOf> {
  const shown = readFileWindow(result);
  if (!shown || result.includes("have NOT been applied")) return [];
  const { path, window } = shown;
  if (!result.includes("[File updated")) {
    return skill === "create_file" ? [{ kind: "put", path, text: "\n", creates: true }] : sightOf(shown);
  }
  const echo = readFileWindow(result.slice(result.lastIndexOf("[File: ")))?.window ?? window;
  return [{ kind: "opaque", path, reason: "the edit was made by Python code, and is known only by its window", echo }];
}
