import { posix } from "node:path";
import { asObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Operation } from "../../src/trace/operations.ts";
import type { Call, Turn } from "../../src/trace/trace.ts";
import { applyPatch } from "./apply-patch.ts";
import { blockEditor } from "./block-editor.ts";
import { codeMode } from "./code-mode.ts";
import { appendFile, deleteFile, editFile, insertLines, moveFile, reserialise, writeFile } from "./file-tools.ts";
import { withImage } from "./images.ts";
import { python } from "./python.ts";
import { readFile } from "./read-file.ts";
import { keystrokes, shell } from "./shell.ts";
import { stringEditor } from "./string-editor.ts";
import { type Detail, type Dialect, decoded, type Meaning, type Tool } from "./tool.ts";
import { windowedEditor } from "./windowed-editor.ts";
import { delegate, finish, taskList, think } from "./words.ts";

const EDITORS = [stringEditor, editFile, blockEditor, applyPatch, writeFile, appendFile, insertLines, windowedEditor];
const OTHER_FILE_TOOLS = [deleteFile, moveFile, reserialise, readFile];
const RUNNERS = [keystrokes, codeMode, shell, python];
/** Where tools share a name, the first whose arguments fit takes the call. */
const TOOLS: Tool[] = [...EDITORS, ...OTHER_FILE_TOOLS, ...RUNNERS, think, taskList, finish, delegate];

/** Fills in a turn's operations and words from its calls. Call it once, when their results are in. */
export function interpretCalls(turn: Turn, dialect: Dialect, details?: ReadonlyMap<Call, Detail>): void {
  for (const [position, call] of turn.calls.entries()) {
    const detail = details?.get(call) ?? {};
    const meaning = meaningOf(call, dialect, detail);
    const operations = (detail.images ?? []).reduce(withImage, detail.operations ?? meaning.operations ?? []);
    for (const operation of operations)
      turn.operations.push(Object.assign({}, from(detail.cwd, operation), { call: position }));
    for (const field of ["text", "reasoning", "plan"] as const) say(turn, field, meaning[field]);
    if (meaning.handoff) turn.handoffs.push(meaning.handoff);
  }
}

/** A tool's relative paths start from its working folder, which need not be the repository's. */
function from(cwd: string | undefined, operation: Operation): Operation {
  if (!cwd || operation.kind === "shell" || operation.path === null) return operation;
  const resolve = (path: string): string => (/^([/~]|\w:)/.test(path) ? path : posix.join(cwd, path));
  const placed = { ...operation, path: resolve(operation.path) };
  return placed.kind === "move" ? { ...placed, to: resolve(placed.to) } : placed;
}

function meaningOf(given: Call, dialect: Dialect, detail: Detail): Meaning {
  const spelled = given.name.trim().toLowerCase();
  // Servers and SDKs put their own name first: `mcp__files__write_file`, `functions.apply_patch`.
  const name = spelled.replace(/^.*(__|[.:])(?=[a-z])/, "");
  const input = decoded(given.input);
  const call: Call = { ...given, name, input, ...(detail.refused && { result: detail.refused, isError: true }) };
  for (const tool of TOOLS.filter(({ names }) => names.includes(name))) {
    const meaning = tool.interpret(asObject(input), call, dialect, detail);
    if (meaning) return meaning;
  }
  return editFile.interpret(asObject(input), call, dialect, detail) ?? {};
}
