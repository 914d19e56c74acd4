import { asString, type JsonObject } from "../../src/io/json.ts";
import type { Shell } from "../../src/trace/operations.ts";
import { applyPatch } from "./apply-patch.ts";
import { firstLine } from "./outcome.ts";
import { unwrapOutput, withoutTerminalCodes } from "./shell-output.ts";
import { commandLine } from "./shell-words.ts";
import { decoded, stringArgument, type Tool } from "./tool.ts";

/** In every log format, the first tools start a new shell for each command, and the second keep one shell. */
const NEW_SHELL_TOOLS = [
  "shell",
  "shell_command",
  "exec_command",
  "local_shell",
  "local_shell_call",
  "run_shell_command",
];
const PERSISTENT_SHELL_TOOLS = ["execute_bash", "terminal", "execute_command"];
const NEVER_RAN =
  /^\s*(<tool_use_error>|\[Your command ".*" is NOT executed|ERROR: Cannot execute multiple commands|The user (doesn't want to proceed|denied this operation)|Permission to use \w+.* has been denied|Claude requested permissions|This command requires approval|exec command rejected|(exec_command )?failed (to parse function arguments|for `.*(Rejected|CreateProcess))|Command rejected|\[Operation Cancelled\]|Your bash command contained syntax errors)/s;

export const shell: Tool = {
  names: [
    ...NEW_SHELL_TOOLS,
    ...PERSISTENT_SHELL_TOOLS,
    "bash",
    "sh",
    "exec",
    "execute",
    "run_command",
    "run_commands",
    "run_bash",
    "run_terminal_cmd",
    "run_in_terminal",
  ],
  interpret(input, call, dialect, detail) {
    const words = wordsOf(input);
    if (words?.[0] === "apply_patch") return applyPatch.interpret({ input: words[1] }, call, dialect, detail);
    const command = words ? commandLine(words) : commandOf(input, call.name === "exec" ? undefined : call.input);
    // Keys that are sent to a running program are not a command.
    if (!command || String(input.is_input) === "true") return undefined;

    const persistent =
      PERSISTENT_SHELL_TOOLS.includes(call.name) || (dialect.persistentShell && !NEW_SHELL_TOOLS.includes(call.name));
    const operation: Shell = { kind: "shell", command, persistent };
    const folder = stringArgument(input, "workdir", "cwd", "working_directory", "dir_path", "directory");
    const cwd = folder && detail.cwd && !/^([/~]|\w:)/.test(folder) ? `${detail.cwd}/${folder}` : folder || detail.cwd;
    if (cwd) operation.cwd = cwd;
    if (call.result === null) return { operations: [operation] };
    if (detail.refused || NEVER_RAN.test(call.result))
      return { operations: [{ ...operation, refused: firstLine(call.result) }] };

    const shown = unwrapOutput(call.result, command);
    const output = detail.output === undefined ? shown.output : detail.output && withoutTerminalCodes(detail.output);
    const exitCode = detail.exitCode ?? shown.exitCode ?? (call.isError ? 1 : undefined);
    if (output !== call.result) operation.output = output;
    // A negative code says that the command was still running.
    if (exitCode !== undefined && exitCode >= 0) operation.exitCode = exitCode;
    return { operations: [operation] };
  },
};

function wordsOf(input: JsonObject): string[] | undefined {
  const words = decoded(input.command ?? input.cmd);
  return Array.isArray(words) && words.every((word) => typeof word === "string") ? words : undefined;
}

function commandOf(input: JsonObject, raw: unknown): string | undefined {
  const listed = Array.isArray(input.commands) ? input.commands.join("\n") : undefined;
  return stringArgument(input, "command", "cmd", "commands") ?? listed ?? asString(raw);
}

/** These tools type into a terminal. The result is the whole screen, with wrapped lines and other calls' output. */
export const keystrokes: Tool = {
  names: ["bash_command", "send_keys", "send_keystrokes", "bash_session", "terminal"],
  interpret(input, { name }) {
    const submits = name === "bash_session" && input.action === "type_submit";
    const keys = submits ? `${asString(input.input) ?? ""}\n` : asString(input.keystrokes);
    if (keys === undefined) return undefined;
    const command = keys.trimEnd();
    if (!command || /^(C-\w|Enter|Escape|Tab|Up|Down|[qyn])$/.test(command)) return {};
    return { operations: [{ kind: "shell", command, output: null, persistent: true }] };
  },
};
