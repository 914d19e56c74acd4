import { asObject, asString } from "../../src/io/json.ts";
import { diffEdits, parseDiff } from "../../src/syntax/diff.ts";
import type { Edit } from "../../src/trace/operations.ts";

/** Returns the edits in Codex's own report of a patch, or undefined if one of them lacks its content. */
export function reportedEdits(changes: unknown): Edit[] | undefined {
  const edits = Object.entries(asObject(changes)).map(([path, value]): Edit[] | undefined => {
    // Until late 2025 a change was nested under a key that named its kind.
    const [kind, fields] = typeof value === "string" ? [value] : (Object.entries(asObject(value))[0] ?? []);
    const change = asObject(value).type ? asObject(value) : { ...asObject(fields), type: kind };
    const { type, content, unified_diff: diff, move_path: to } = change;
    if (type === "delete") return [{ kind: "delete", path }];
    if (type === "add") return typeof content === "string" ? [{ kind: "put", path, text: content }] : undefined;
    const [file] = parseDiff(`--- file\n+++ file\n${asString(diff)?.replace(/^--- .*\n\+\+\+ .*\n/, "") ?? ""}`);
    const moves: Edit[] = typeof to === "string" ? [{ kind: "move", path, to }] : [];
    const all = [...(file ? diffEdits({ ...file, path }) : []), ...moves];
    return all.length > 0 ? all : undefined;
  });
  return edits.length > 0 && edits.every((some) => some !== undefined) ? edits.flat() : undefined;
}
