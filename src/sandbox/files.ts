import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, posix, sep } from "node:path";
import { SageError } from "../io/errors.ts";
import { contentKey } from "../io/hash.ts";

/** A text file, any other file, or a symbolic link. */
export type FileContent = string | { base64: string; executable?: boolean } | { link: string };

/** Changes to a tree, as plain JSON, by relative path. Null removes the path. */
export type Files = Record<string, FileContent | null>;

export function isInside(path: string): boolean {
  // Windows also separates the parts of a path with a backslash.
  const parts = path.replaceAll(sep, "/").split("/");
  return !path.includes("\0") && parts.every((part) => part !== "" && part !== "." && part !== "..");
}

export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." || folder === "/" ? [] : [...foldersAbove(folder), folder];
}

/** Refuses changes that could write outside their tree, by a path or through one of their own links. */
export function checkFiles(files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    if (!isInside(path)) throw new SageError(`${path}: not a path inside the working tree`);
    const blocked = content !== null && foldersAbove(path).find((up) => Object.hasOwn(files, up) && files[up] !== null);
    if (blocked) throw new SageError(`${path}: lies under ${blocked}, which is not a folder`);
  }
}

export function contentOf(bytes: Buffer, executable = false): FileContent {
  const text = bytes.toString("utf8");
  if (!executable && Buffer.from(text).equals(bytes)) return text;
  return { base64: bytes.toString("base64"), ...(executable && { executable }) };
}

/** Gives a file's bytes, or a link's target. */
export function bytesOf(content: FileContent): Buffer {
  if (typeof content === "string") return Buffer.from(content);
  return "link" in content ? Buffer.from(content.link) : Buffer.from(content.base64, "base64");
}

export function textOf(content: FileContent | null): string {
  return bytesOf(content ?? "").toString();
}

export function isLink(content: FileContent | null): content is { link: string } {
  return typeof content === "object" && content !== null && "link" in content;
}

export function isExecutable(content: FileContent | null): boolean {
  return typeof content === "object" && content !== null && "base64" in content && content.executable === true;
}

/** Reads one file of a tree, or gives null. No link is followed, so nothing outside the tree is ever read. */
export function readEntry(folder: string, path: string): FileContent | null {
  const look = (part: string) => lstatSync(join(folder, part), { throwIfNoEntry: false });
  if (!isInside(path) || !foldersAbove(path).every((above) => look(above)?.isDirectory())) return null;
  const stats = look(path);
  if (stats?.isSymbolicLink()) return { link: readlinkSync(join(folder, path)) };
  return stats?.isFile() ? contentOf(readFileSync(join(folder, path)), (stats.mode & 0o100) !== 0) : null;
}

export interface TreeEntry {
  path: string;
  type: "file" | "directory" | "symlink";
}

/** Lists a tree in a fixed order, each folder before its content. Names in `exclude` are skipped at any depth. */
export function* walk(folder: string, exclude: readonly string[] = [], under = ""): Generator<TreeEntry> {
  const entries = readdirSync(join(folder, under), { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const entry of entries) {
    if (exclude.includes(entry.name)) continue;
    const path = posix.join(under, entry.name);
    if (entry.isDirectory()) {
      yield { path, type: "directory" };
      yield* walk(folder, exclude, path);
    } else if (entry.isFile()) yield { path, type: "file" };
    else if (entry.isSymbolicLink()) yield { path, type: "symlink" };
  }
}

/** Tools leave these folders in a tree. They are no part of its content. */
export const TOOL_CACHES: readonly string[] = [".sage", "__pycache__", ".pytest_cache"];

function filesIn(folder: string, exclude: readonly string[]): TreeEntry[] {
  return [...walk(folder, [...TOOL_CACHES, ...exclude])].filter(({ type }) => type !== "directory");
}

export function readFiles(folder: string, exclude: readonly string[] = [], history = [".git"]): Files {
  const entries = filesIn(folder, [...history, ...exclude]);
  return Object.fromEntries(entries.map(({ path }) => [path, readEntry(folder, path)]));
}

/** Gives a digest that is the same for equal trees, whatever their place and their Git history. */
export function treeDigest(folder: string, exclude: readonly string[] = []): string {
  const hash = createHash("sha256");
  for (const { path, type } of filesIn(folder, [".git", ...exclude])) {
    const place = join(folder, path);
    const bytes = type === "file" ? readFileSync(place) : readlinkSync(place, "buffer");
    hash.update(`${path}\0${type}\0${lstatSync(place).mode & 0o100}\0${bytes.length}\0`).update(bytes);
  }
  return hash.digest("hex");
}

/** Writes files into a new folder. */
export function writeFiles(folder: string, files: Files): void {
  checkFiles(files);
  mkdirSync(folder, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    if (content === null) continue;
    const place = join(folder, path);
    mkdirSync(dirname(place), { recursive: true });
    if (isLink(content)) symlinkSync(content.link, place);
    else writeFileSync(place, bytesOf(content), { mode: isExecutable(content) ? 0o755 : 0o644, flag: "wx" });
  }
}

/** The changes that turn one tree into another. */
export function changesBetween(before: string, after: string, exclude: readonly string[] = []): Files {
  const paths = [before, after].flatMap((folder) => filesIn(folder, [".git", ...exclude])).map(({ path }) => path);
  return Object.fromEntries(
    [...new Set(paths)].flatMap((path) => {
      const content = readEntry(after, path);
      return contentKey(content) === contentKey(readEntry(before, path)) ? [] : [[path, content]];
    }),
  );
}
