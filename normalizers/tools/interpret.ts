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

const WRITERS = [stringEditor, editFile, blockEditor, applyPatch, writeFile, appendFile, insertLines];
const OTHER_FILE_TOOLS = [deleteFile, moveFile, reserialise];
/** These tools say in words whether they wrote, and other harnesses give their own tools the same names. */
export const EDITORS: Tool[] = [...WRITERS, ...OTHER_FILE_TOOLS];
export const READERS: Tool[] = [readFile];
const RUNNERS = [keystrokes, codeMode, shell, python];
/** Where tools share a name, the first whose arguments fit takes the call. */
const TOOLS: Tool[] = [
  ...WRITERS,
  windowedEditor,
  ...OTHER_FILE_TOOLS,
  ...READERS,
  ...RUNNERS,
  think,
  taskList,
  finish,
  delegate,
];

/** This is how one call was read, kept for the pass over the whole run. */
export interface Interpretation {
  /** This is the call with its name in lower case and its arguments decoded. */
  call: Call;
  dialect: Dialect;
  detail: Detail;
  /** This is the tool that was known by the call's name. */
  known?: Tool;
  operations: Operation[];
  /** These are the operations as the call's turn was given them. */
  placed: Operation[];
}

/** Every format calls `interpretCalls`, a user's too, so this spares each of them from passing on what it knows. */
const interpretations = new WeakMap<Call, Interpretation>();

export function interpretationOf(call: Call): Interpretation | undefined {
  return interpretations.get(call);
}

/** Fills in a turn's operations and words from its calls. Call it once, when their results are in. */
export function interpretCalls(turn: Turn, dialect: Dialect, details?: ReadonlyMap<Call, Detail>): void {
  for (const [position, given] of turn.calls.entries()) {
    const detail = details?.get(given) ?? {};
    // Servers and SDKs put their own name first: `mcp__files__write_file`, `functions.apply_patch`.
    const name = given.name
      .trim()
      .toLowerCase()
      .replace(/^.*(__|[.:])(?=[a-z])/, "");
    const input = decoded(given.input);
    const call: Call = { ...given, name, input, ...(detail.refused && { result: detail.refused, isError: true }) };
    const { known, operations, ...words } = meaningOf(call, dialect, detail);
    const placed = operationsOf(operations, detail, position);
    for (const operation of placed) turn.operations.push(operation);
    interpretations.set(given, { call, dialect, detail, known, operations, placed });
    for (const field of ["text", "reasoning", "plan"] as const) say(turn, field, words[field]);
    if (words.handoff) turn.handoffs.push(words.handoff);
  }
}

/** Corrects a call's operations with what the log recorded beside it, and ties them to the call. */
export function operationsOf(operations: Operation[], detail: Detail, call: number): Operation[] {
  const corrected = (detail.images ?? []).reduce(withImage, detail.operations ?? operations);
  return corrected.map((operation) => Object.assign({}, from(detail.cwd, operation), { call }));
}

/** A tool's relative paths start from its working folder, which need not be the repository's. */
function from(cwd: string | undefined, operation: Operation): Operation {
  if (!cwd || operation.kind === "shell" || operation.path === null) return operation;
  const resolve = (path: string): string => (/^([/~]|\w:)/.test(path) ? path : posix.join(cwd, path));
  const placed = { ...operation, path: resolve(operation.path) };
  return placed.kind === "move" ? { ...placed, to: resolve(placed.to) } : placed;
}

export function meaningOf(
  call: Call,
  dialect: Dialect,
  detail: Detail,
): Meaning & Pick<Interpretation, "known" | "operations"> {
  for (const known of TOOLS.filter(({ names }) => names.includes(call.name))) {
    const meaning = known.interpret(asObject(call.input), call, dialect, detail);
    if (meaning) return { operations: [], ...meaning, known };
  }
  return { operations: [], known: undefined };
}
