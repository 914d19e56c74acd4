import { parseApplyPatch } from "../../src/syntax/apply-patch.ts";
import type { Operation } from "../../src/trace/operations.ts";
import type { Call } from "../../src/trace/trace.ts";
import { editsByResult } from "./outcome.ts";
import type { Tool } from "./tool.ts";

const LITERAL =
  /(\b(?:cmd|command)["']?\s*:\s*)?(String\.raw)?("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[\s\S])*`)/g;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\n": "" };

/** Codex's `exec` runs a script that calls the other tools. Only the arguments that are literals can be read. */
export const codeMode: Tool = {
  names: ["exec"],
  interpret: (_input, call) => (typeof call.input === "string" ? { operations: scriptOperations(call) } : undefined),
};

export function scriptOperations(call: Call): Operation[] {
  const failed = /^Script (failed|error)|apply_patch verification failed/m.test(call.result ?? "");
  return [...String(call.input).matchAll(LITERAL)].flatMap(([, isCommand, isRaw, literal = ""]): Operation[] => {
    const text = isRaw ? literal.slice(1, -1) : unescaped(literal.slice(1, -1));
    if (isCommand) return [{ kind: "shell", command: text, output: null, persistent: false }];
    return editsByResult(parseApplyPatch(text) ?? [], { ...call, isError: failed });
  });
}

function unescaped(text: string): string {
  return text.replace(/\\(u[\da-fA-F]{4}|[\s\S])/g, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
  );
}
