import type { Edit } from "../../src/trace/operations.ts";
import { savedEdits } from "./file-tools.ts";
import { pathArgument, stringArgument, type Tool } from "./tool.ts";

const BLOCK = /^(?:-{3,}|<{3,}) SEARCH>?\n([\s\S]*?)^={3,}\n([\s\S]*?)^(?:\+{3,}|>{3,}) REPLACE>?$/gm;
const PATH_LINE = /^(?:#+ |File: )?([\w./-]+\.\w+)$/gm;
const ROO_HEADER = /^:start_line: ?(\d+)\n(?::end_line: ?\d+\n)?(?:-{7}\n)?|^-{7}\n/;

/** Interprets Cline's and Roo's SEARCH/REPLACE blocks. They match whole lines, loosely if there is no exact match. */
export const blockEditor: Tool = {
  names: ["replace_in_file", "apply_diff"],
  interpret(input, call) {
    const [path, diff] = [pathArgument(input), stringArgument(input, "diff")];
    if (!path || diff === undefined) return undefined;
    const edits = blockEdits(diff, path);
    return edits.length === 0 ? undefined : savedEdits(edits, call);
  },
};

/** Reads SEARCH/REPLACE blocks. With no `file`, each is for the last path that stands on a line of its own above it. */
export function blockEdits(diff: string, file: string | undefined): Edit[] {
  const text = diff.replaceAll("\r\n", "\n");
  let [path, from] = [file, 0];
  const edits = [...text.matchAll(BLOCK)].flatMap(({ 0: block, 1: search = "", 2: typed = "", index }): Edit[] => {
    path = file ?? [...text.slice(from, index).matchAll(PATH_LINE)].at(-1)?.[1] ?? path;
    from = index + block.length;
    if (!path) return [];
    const header = ROO_HEADER.exec(search);
    const old = search.slice(header?.[0].length ?? 0);
    if (!old) return [{ kind: "put", path, text: typed }];
    if (!header) return [{ kind: "replace", path, old, new: typed }];
    const hunk = { before: old.split("\n").slice(0, -1), after: typed.split("\n").slice(0, -1) };
    return [{ kind: "patch", path, hunks: [header[1] ? { ...hunk, start: Number(header[1]) } : hunk] }];
  });
  // Roo's line numbers are those of the file before the call, so its blocks are one patch.
  const hunks = edits.flatMap((edit) => (edit.kind === "patch" ? edit.hunks : []));
  hunks.sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
  return file && hunks.length > 0 && hunks.length === edits.length ? [{ kind: "patch", path: file, hunks }] : edits;
}
