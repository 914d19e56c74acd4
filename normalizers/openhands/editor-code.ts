import type { JsonObject } from "../../src/io/json.ts";
import { unescapePython } from "../../src/syntax/python-literal.ts";

const ARGUMENT = /'(\w+)': (?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(-?\d+|\[[\d, -]*\]))/g;

/** Recovers the arguments of an editor call that OpenHands recorded as the Python code that ran it. */
export function editorCall(code: string): JsonObject | undefined {
  if (!/^\s*print\(file_editor\(\*\*\{/.test(code)) return undefined;
  const pairs = [...code.matchAll(ARGUMENT)].map(([, key, single, double, other = ""]) => {
    const text = single ?? double;
    return [key, text === undefined ? other : unescapePython(text)];
  });
  return Object.fromEntries(pairs);
}
