import type { TestExpression } from "unbash";
import { isKnown } from "./placeholders.ts";
import type { Host, Program } from "./program.ts";
import type { Status } from "./result.ts";
import { type Expander, expandText } from "./words.ts";

const COMPARISONS = new Map<string, (a: string, b: string) => boolean>([
  ["=", (a, b) => a === b],
  ["==", (a, b) => a === b],
  ["!=", (a, b) => a !== b],
  ["-eq", (a, b) => Number(a) === Number(b)],
  ["-ne", (a, b) => Number(a) !== Number(b)],
  ["-lt", (a, b) => Number(a) < Number(b)],
  ["-le", (a, b) => Number(a) <= Number(b)],
  ["-gt", (a, b) => Number(a) > Number(b)],
  ["-ge", (a, b) => Number(a) >= Number(b)],
]);

function holds(words: readonly string[], host: Host): boolean | undefined {
  const [first = "", second = "", third = ""] = words;
  if (!words.every(isKnown)) return undefined;
  if (first === "!" && words.length > 1) {
    const inner = holds(words.slice(1), host);
    return inner === undefined ? inner : !inner;
  }
  if (words.length === 3) return COMPARISONS.get(second)?.(first, third);
  if (words.length !== 2) return words.length < 2 ? first !== "" : undefined;
  if (first === "-n" || first === "-z") return (second === "") === (first === "-z");
  const path = host.resolve(second);
  if (/^-[de]$/.test(first) && host.disk.inside(path).length > 0) return true;
  return /^-[efr]$/.test(first) ? host.disk.exists(path) : undefined;
}

const statusOf = (truth: boolean | undefined): Status => (truth === undefined ? truth : Number(!truth));

export const test: Program = ({ name, args, host }) => ({
  out: "",
  status: statusOf(holds(name === "[" ? args.slice(0, -1) : args, host)),
});

/** Gives the status of `[[ … ]]`, for one test with no pattern. */
export function testExpression(node: TestExpression, shell: Expander): Status {
  if (node.type === "TestUnary") return statusOf(holds([node.operator, expandText(node.operand, shell)], shell));
  if (node.type !== "TestBinary" || /[*?[]/.test(node.right.text)) return undefined;
  return statusOf(holds([expandText(node.left, shell), node.operator, expandText(node.right, shell)], shell));
}
