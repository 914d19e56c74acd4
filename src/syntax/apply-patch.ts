import type { Edit, Hunk } from "../trace/operations.ts";

const SECTION = /^\*\*\* (Add|Delete|Update) File: (.+)$/;

/**
 * Reads the patch language of Codex's `apply_patch` tool, wherever in the text it begins. Gives its edits in order, or
 * null if the text holds no such patch.
 */
export function parseApplyPatch(text: string): Edit[] | null {
  const lines = text.split(/\r?\n/);
  const begin = lines.findIndex((line) => line.trimEnd().endsWith("*** Begin Patch"));
  if (begin < 0) return null;
  const sections: { action: string; path: string; body: string[] }[] = [];
  for (const line of lines.slice(begin + 1)) {
    if (line.startsWith("*** End Patch")) break;
    const [, action, path] = SECTION.exec(line.trimEnd()) ?? [];
    if (action && path) sections.push({ action, path: path.trim(), body: [] });
    else sections.at(-1)?.body.push(line);
  }
  return sections.flatMap(({ action, path, body }): Edit[] => {
    if (action === "Delete") return [{ kind: "delete", path }];
    if (action === "Update") return update(path, body);
    const added = body.filter((line) => line.startsWith("+")).map((line) => `${line.slice(1)}\n`);
    return [{ kind: "put", path, text: added.join("") }];
  });
}

function update(path: string, body: readonly string[]): Edit[] {
  const hunks: Hunk[] = [{ before: [], after: [] }];
  let to: string | undefined;
  for (const line of body) {
    const hunk = hunks.at(-1) as Hunk;
    if (line.startsWith("*** Move to: ")) to = line.slice(13).trim();
    else if (line.startsWith("*** End of File")) hunk.atEnd = true;
    else if (line.startsWith("@@")) {
      const follows = line.slice(3);
      hunks.push({ before: [], after: [], ...(follows.trim() && { follows }) });
    } else {
      if (!line.startsWith("+")) hunk.before.push(line.slice(1));
      if (!line.startsWith("-")) hunk.after.push(line.slice(1));
    }
  }
  const changes = hunks.filter(({ before, after }) => after.length > 0 || before.length > 0);
  const moves: Edit[] = to ? [{ kind: "move", path, to }] : [];
  return changes.length > 0 ? [{ kind: "patch", path, hunks: changes }, ...moves] : moves;
}
