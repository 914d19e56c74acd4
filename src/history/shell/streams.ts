import type { CommandNode } from "unbash";
import { limited } from "./limits.ts";
import { isKnown } from "./placeholders.ts";
import type { Piece, Result } from "./result.ts";

/** Tells whether a stage could put its input in a file, or do more with it than print it. */
export function mayWrite(node: CommandNode): boolean {
  if (node.type !== "Command") return true;
  const isStored = node.redirects.some(
    (to) => to.type === "Redirect" && /^>[>|]?$/.test(to.operator) && to.target?.value !== "/dev/null",
  );
  return (
    isStored ||
    !/^(head|tail|grep|egrep|sed|cat|nl|awk|wc|sort|uniq|cut|less|more)$/.test(node.name?.value ?? "") ||
    node.args.some(({ text }) => /^-i/.test(text) && node.name?.value === "sed")
  );
}

export function piecesOf({ out, shows }: Result): Piece[] {
  return (
    shows ?? (out === "" ? [] : out !== null && isKnown(out) ? [{ kind: "text", text: out }] : [{ kind: "other" }])
  );
}

/** Combines the results of commands that ran one after another. */
export function joined(results: readonly Result[]): Result {
  const [only] = results;
  if (only && results.length === 1)
    return { out: only.out && limited(only.out), status: only.status, shows: piecesOf(only) };
  const outs = results.map(({ out }) => out);
  const out = outs.includes(null) ? null : limited(outs.join(""));
  return { out, status: results.length > 0 ? results.at(-1)?.status : 0, shows: results.flatMap(piecesOf) };
}
