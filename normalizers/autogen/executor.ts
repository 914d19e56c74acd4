import type { Turn } from "../../src/trace/trace.ts";
import { fencesOf } from "../run/fences.ts";

const EXIT = /^\s{0,9}(?:exitcode: (-?\d+) \(execution|The script ran[^\n]{0,80}?exit code:? (?:was: )?(-?\d+))/;
const WRAPPING = /^\s*exitcode: [^\n]*\nCode output: \n?|^The script ran[^\n]*\n(Its output was:\n)?/;
const FILE_NAME = /^(?:#|\/\/|<!--|\/\*) ?filename:[ \t]*(\S+)/;
const SHELL = /^(bash|sh|shell|console)$/;
const UNSURE = "the log does not say which block failed first";
const PYTHON = /^(python3?|py|)$/;

export function exitCodeIn(text: string): number | undefined {
  const [, classic, agentChat] = EXIT.exec(text) ?? [];
  const code = classic ?? agentChat;
  return code === undefined ? undefined : Number(code);
}

/**
 * Records that an executor ran a turn's fenced code. It saves each block, under the name on its first line if it has one,
 * and stops at the first that fails. False if the turn has no code.
 */
export function runBlocks(turn: Turn, result: string, exitCode: number): boolean {
  const blocks = fencesOf(turn.text).filter(
    ({ language, code }) => SHELL.test(language) || PYTHON.test(language) || FILE_NAME.test(code),
  );
  for (const [position, { language, code }] of blocks.entries()) {
    const path = FILE_NAME.exec(code)?.[1];
    const call = turn.calls.push({ name: "execute_code", input: { language, code }, result }) - 1;
    const isSure = exitCode === 0 || position === 0;
    if (path && result.includes("Filename is not in the workspace")) {
      turn.operations.push({ kind: "put", path, text: code, call, refused: "the name is outside the workspace" });
      break;
    }
    if (path && (isSure || result.includes(path))) turn.operations.push({ kind: "put", path, text: code, call });
    else if (path) turn.operations.push({ kind: "opaque", path, call, reason: UNSURE });
    if (!SHELL.test(language) && (path || !PYTHON.test(language))) continue;
    const command = SHELL.test(language) ? code : `python - <<'END_OF_BLOCK'\n${code}END_OF_BLOCK`;
    // Several blocks share one output, which then belongs to none of them.
    const output = blocks.length === 1 ? result.replace(WRAPPING, "") : null;
    turn.operations.push({ kind: "shell", command, call, output, exitCode, persistent: false });
  }
  return blocks.length > 0;
}
