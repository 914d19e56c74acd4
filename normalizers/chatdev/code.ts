import { parseDiff } from "../../src/syntax/diff.ts";
import type { Edit } from "../../src/trace/operations.ts";
import { fencesOf } from "../run/fences.ts";

/** Returns the files in a reply as ChatDev saves them: under the names that it chooses, and without blank lines. */
export function filesIn(reply: string): Map<string, string> {
  const files = new Map<string, string>();
  for (const { lead, code } of fencesOf(reply)) {
    if (!code || code.includes("CODE")) continue;
    const named = lead.match(/\b\w+\.\w+/g)?.at(-1);
    const lastClass = code.match(/(?<=class )\w+(?=\S{0,200}:\n)/g)?.at(-1);
    const name = code.includes("__main__") ? "main.py" : (named ?? `${lastClass ?? ""}.py`);
    const lines = code.split("\n").filter((line) => line.trim());
    files.set(name.toLowerCase(), lines.join("\n"));
  }
  return files;
}

/** Returns the write that an `[Update Codes]` record shows as a diff, or undefined if the diff is missing or cut. */
export function loggedEdit(path: string, record: string): Edit | undefined {
  const hunks = parseDiff(record.slice(Math.max(record.indexOf("--- Old"), 0)))[0]?.hunks ?? [];
  if (hunks.length === 0 || hunks.some(({ intact }) => !intact)) return undefined;
  const [only] = hunks;
  if (only?.before.join() === "# None") return { kind: "put", path, text: only.after.join("\n"), creates: true };
  return { kind: "patch", path, hunks: hunks.map(({ before, after, start }) => ({ before, after, start })) };
}
