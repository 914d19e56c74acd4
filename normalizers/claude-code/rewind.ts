import { isEdit, type Operation } from "../../src/trace/operations.ts";
import type { Trace } from "../../src/trace/trace.ts";

/** The user returned to an earlier point, so the turns after `kept`, up to `reached`, were abandoned. */
export interface Rewind {
  kept: number;
  reached: number;
}

/** The log does not say whether a rewind restored the code, so the next whole sight of each file decides. */
export function applyRewind(trace: Trace, { kept, reached }: Rewind): void {
  const abandoned = trace.turns.slice(kept, reached).flatMap(({ operations }) => operations);
  const later = trace.turns.slice(reached).flatMap(({ operations }) => operations);
  const edits = abandoned.filter(isEdit).filter(({ refused }) => !refused);
  for (const path of new Set(edits.map((edit) => edit.path))) {
    const own = edits.filter((edit) => edit.path === path);
    const found = firstWholeText(abandoned, path);
    const next = firstWholeText(later, path);
    if (found === undefined || next === undefined) {
      trace.warnings.push(
        `the conversation was rewound after turn ${reached}; the log does not show whether ${path} was restored`,
      );
    } else if (found === next) {
      const standing = own.reduce((count, { kind }) => count + (kind === "undo" ? -1 : 1), 0);
      const undos = Array.from({ length: Math.max(standing, 0) }, (): Operation => ({ kind: "undo", path }));
      trace.turns[reached]?.operations.unshift(...undos);
    }
  }
}

/** Returns a file's text before its first write, null if that write created it, or undefined if it is not shown. */
function firstWholeText(operations: Operation[], path: string): string | null | undefined {
  for (const operation of operations) {
    if (operation.kind === "shell" || operation.path !== path) continue;
    if (isEdit(operation) && !operation.refused)
      return operation.kind === "put" && operation.creates ? null : undefined;
    if (operation.kind === "sight" && operation.window.start === 1 && operation.window.reachesEnd) {
      return operation.window.lines.join("\n");
    }
  }
  return undefined;
}
