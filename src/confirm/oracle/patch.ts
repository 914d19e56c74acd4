import { applyPatch } from "diff";
import {
  bytesOf,
  contentOf,
  type FileContent,
  type Files,
  foldersAbove,
  isExecutable,
  isInside,
} from "../../sandbox/files.ts";
import { type DiffHunk, type FileDiff, parseDiff, wholeText } from "../../syntax/diff.ts";

export type ReadFile = (path: string) => FileContent | null;
export type Applied = { files: Files; binary: string[] } | { fault: string };

const MODE = /^diff --git .* b\/(.+)\n(?:old mode \d+\n)?new (?:file )?mode (\d+)/gm;
const STRIP_LEVELS = [0, 1, 2, 3];

/**
 * Applies a unified diff in memory, so that no image needs Git and no patch can write on the host. A hunk may have
 * moved. With `fuzz`, that many of its outer context lines may differ, as for GNU patch.
 */
export function applyDiff(text: string, read: ReadFile, fuzz = 0): Applied {
  const diffs = parseDiff(text);
  if (diffs.length === 0 && text.trim()) return { fault: "the patch holds no unified diff" };
  const modes = new Map([...text.matchAll(MODE)].map(([, path, mode]) => [path, mode]));
  let first: Applied | undefined;
  for (const level of STRIP_LEVELS) {
    const strip = (path: string): string =>
      path
        .replace(/^(\.\/)+/, "")
        .split("/")
        .slice(level)
        .join("/");
    const stripped = diffs.map((diff) => ({
      ...diff,
      path: strip(diff.path),
      oldPath: strip(diff.oldPath),
      mode: modes.get(diff.path),
    }));
    const applied = applyAll(stripped, read, fuzz);
    // A new file applies at any level, so only a change to an existing file can justify stripping folders.
    if ("files" in applied && (level === 0 || diffs.some(({ status }) => status !== "added"))) return applied;
    first ??= applied;
  }
  return first as Applied;
}

function applyAll(diffs: (FileDiff & { mode?: string })[], read: ReadFile, fuzz: number): Applied {
  const files = new Map<string, FileContent | null>();
  const current: ReadFile = (path) => (files.has(path) ? (files.get(path) ?? null) : read(path));
  const binary: string[] = [];
  for (const diff of diffs) {
    const { path, oldPath, status, hunks, mode } = diff;
    if (!isInside(path)) return { fault: `${path || diff.rawPath} lies outside the repository` };
    if (hunks.some(({ intact }) => !intact)) return { fault: `${path}: a hunk is not as long as its header says` };
    if (diff.binary && status !== "deleted") {
      binary.push(path);
      continue;
    }
    // `diff -u file.orig file` names two files and changes one.
    const source = status === "renamed" || (current(path) === null && isInside(oldPath)) ? oldPath : path;
    const old = current(source);
    const isNew =
      status === "added" || (old === null && hunks.length > 0 && hunks.every(({ before }) => !before.length));
    if (isNew && current(path) !== null) return { fault: `${path} is there already` };
    if (!isNew && old === null) return { fault: `${source} is not in the repository` };
    const bytes = isNew || old === null ? Buffer.from(wholeText(diff)) : applyHunks(bytesOf(old), hunks, fuzz);
    if (typeof bytes === "number") return { fault: `${path}: hunk ${bytes} does not match the file` };
    if (status === "renamed") files.set(oldPath, null);
    if (status === "deleted") files.set(path, null);
    else if (mode === "120000") files.set(path, { link: bytes.toString() });
    else files.set(path, contentOf(bytes, mode ? mode === "100755" : isExecutable(old)));
  }
  for (const [path, content] of files) {
    const blocker = content !== null && foldersAbove(path).find((above) => current(above) !== null);
    if (blocker) return { fault: `${path} lies under ${blocker}, which is a file or a link` };
  }
  return { files: Object.fromEntries(files), binary };
}

/** Gives the new bytes, or the number of the hunk that does not fit. Latin-1 keeps any bytes unchanged. */
function applyHunks(bytes: Buffer, hunks: readonly DiffHunk[], fuzz: number): Buffer | number {
  let text = bytes.toString("latin1");
  let endsBare = text !== "" && !text.endsWith("\n");
  if (endsBare) text += "\n";
  let growth = 0;
  for (const [index, hunk] of hunks.entries()) {
    const lines = hunk.marked.map((line) => Buffer.from(line).toString("latin1"));
    const changed = applyHunk(text, lines, (hunk.start ?? 1) + growth, fuzz);
    if (changed === false) return index + 1;
    text = changed;
    growth += hunk.after.length - hunk.before.length;
    if (hunk.lacksNewline) endsBare = hunk.lacksNewline !== "before";
  }
  return Buffer.from(endsBare ? text.replace(/\r?\n$/, "") : text, "latin1");
}

function applyHunk(text: string, marked: string[], start: number, fuzz: number): string | false {
  const isChange = (line: string): boolean => !line.startsWith(" ");
  for (let slack = 0; slack <= fuzz; slack++) {
    const from = Math.min(slack, Math.max(marked.findIndex(isChange), 0));
    const lines = marked.slice(from, Math.max(marked.length - slack, marked.findLastIndex(isChange) + 1));
    const count = (without: string): number => lines.filter((line) => !line.startsWith(without)).length;
    if (slack > 0 && count("+") === 0) break;
    const hunk = { oldStart: start + from, oldLines: count("+"), newStart: start + from, newLines: count("-"), lines };
    const names = { oldFileName: "", newFileName: "", oldHeader: "", newHeader: "" };
    const compareLine = (_at: number, line: string | undefined, _mark: string, wanted: string): boolean =>
      line?.replace(/\r$/, "") === wanted.replace(/\r$/, "");
    const changed = applyPatch(text, { ...names, hunks: [hunk] }, { compareLine });
    if (changed !== false) return changed;
  }
  return false;
}
