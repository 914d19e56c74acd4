import { isUtf8 } from "node:buffer";
import { decodeText } from "../../io/text.ts";
import {
  bytesOf,
  contentOf,
  type FileContent,
  type Files,
  foldersAbove,
  isExecutable,
  isInside,
  isLink,
} from "../../sandbox/files.ts";
import { type FileDiff, parseDiff } from "../../syntax/diff.ts";
import { applyBinary } from "./binary-patch.ts";
import { applyHunks, type Fitting } from "./hunks.ts";
import { asCounted, asUnified } from "./patch-text.ts";

export type ReadFile = (path: string) => FileContent | null;
/** `binary` lists the files for which the patch holds no data. `how` says which liberties were taken. */
export type Applied = { files: Files; binary: string[]; how: string } | { fault: string };

/** One file's diff, with the text that Git gave it. */
type Part = FileDiff & { text: string };

const STRIP_LEVELS = [0, 1, 2, 3];

/**
 * Applies a diff in memory, so that no image needs Git and no patch can write on the host. It takes what `git apply`
 * or GNU patch takes. Unless `isStrict`, it also takes other line ends, and a new file that is there already.
 */
export function applyDiff(patch: string | Buffer, read: ReadFile, isStrict = false): Applied {
  if (typeof patch === "string") return applyText(patch, "utf8", read, isStrict);
  if (isUtf8(patch)) return applyText(decodeText(patch), "utf8", read, isStrict);
  const exact = applyText(patch.toString("latin1"), "latin1", read, isStrict);
  if ("files" in exact || isStrict) return exact;
  // An editor or a Windows shell may have saved the patch in an encoding other than its files'.
  const decoded = applyText(decodeText(patch), "utf8", read, isStrict);
  return "files" in decoded ? { ...decoded, how: `${decoded.how}, once converted to UTF-8` } : exact;
}

function applyText(text: string, encoding: Fitting["encoding"], read: ReadFile, isStrict: boolean): Applied {
  const general: string[] = [];
  const parts = asCounted(asUnified(text), (liberty) => general.push(liberty))
    .split(/(?<=\n)(?=diff --git )/)
    .flatMap((part) => parseDiff(part).map((diff, at) => ({ ...diff, text: at ? "" : part.replaceAll("\r\n", "\n") })));
  if (parts.length === 0 && text.trim()) return { fault: "the patch holds no unified diff" };
  // Reading a patch whose every line ends in CR LF has dropped the carriage returns that its files may have.
  const ignoresLineEnds = !isStrict || /^\+\+\+ .*\r\n/m.test(text);
  let first: Applied | undefined;
  for (const level of STRIP_LEVELS) {
    const strip = (path: string): string => {
      const bytes = Buffer.from(path, encoding);
      const name = isUtf8(bytes) ? bytes.toString() : path;
      return name
        .replace(/^(\.\/)+/, "")
        .split("/")
        .slice(level)
        .join("/");
    };
    const stripped = parts.map((part) => ({ ...part, path: strip(part.path), oldPath: strip(part.oldPath) }));
    const liberties = new Set(level > 0 ? [...general, `with -p${level + 1}`] : general);
    const note = (liberty: string): void => void liberties.add(liberty);
    const applied = applyAll(stripped, read, { encoding, ignoresLineEnds, note }, isStrict);
    // A new file applies at any level, so only a change to an existing file can justify stripping folders.
    if ("fault" in applied) first ??= applied;
    else if (level === 0 || parts.some(({ status }) => status !== "added"))
      return { ...applied, how: [...liberties].join("; ") || "exactly" };
  }
  return first as Applied;
}

function applyAll(
  parts: Part[],
  read: ReadFile,
  fitting: Fitting,
  isStrict: boolean,
): { files: Files; binary: string[] } | { fault: string } {
  const files = new Map<string, FileContent | null>();
  const current: ReadFile = (path) => (files.has(path) ? (files.get(path) ?? null) : read(path));
  const binary: string[] = [];
  for (const part of parts) {
    const { path, oldPath, status, hunks, text } = part;
    const note = (liberty: string): void => fitting.note(`${path} ${liberty}`);
    if (!isInside(path)) return { fault: `${path || part.rawPath} lies outside the repository` };
    if (hunks.some(({ intact }) => !intact)) return { fault: `${path}: a hunk is not as long as its header says` };
    if (part.binary && status !== "deleted" && !/^GIT binary patch$/m.test(text)) {
      binary.push(path);
      continue;
    }
    // `diff -u file.orig file` names two files and changes one.
    const source = status === "renamed" || (current(path) === null && isInside(oldPath)) ? oldPath : path;
    // Git renames and copies a file as it was before the patch.
    const isMoved = /^(rename|copy) from /m.test(text);
    const old = isMoved ? (read(source) ?? current(source)) : current(source);
    const isNew =
      status === "added" || (old === null && hunks.length > 0 && hunks.every(({ before }) => !before.length));
    if (!isNew && old === null) return { fault: `${source} is not in the repository` };
    const before = bytesOf(isNew ? "" : (old ?? ""));
    const isData = part.binary && status !== "deleted";
    const bytes = isData ? applyBinary(text, before) : applyHunks(before, hunks, { ...fitting, note });
    if (bytes === undefined) return { fault: `${path}: the binary data are damaged, or are for another file` };
    if (typeof bytes === "number") return { fault: `${path}: hunk ${bytes} does not match the file` };
    const present = isNew ? current(path) : null;
    // GNU patch writes a new file over an empty one.
    if (present !== null && present !== "") {
      if (isStrict || !bytesOf(present).equals(bytes)) return { fault: `${path} is there already` };
      note("was there already, with the same bytes");
      continue;
    }
    const mode = /^new (?:file )?mode (\d+)/m.exec(text)?.[1];
    const target = isMoved || isNew ? path : source;
    if (status === "renamed" && !files.has(oldPath)) files.set(oldPath, null);
    if (status === "deleted") files.set(path, null);
    else if (mode ? mode === "120000" : isLink(old)) files.set(target, { link: bytes.toString() });
    else files.set(target, contentOf(bytes, mode ? mode === "100755" : isExecutable(old)));
  }
  for (const [path, content] of files) {
    const blocker = content !== null && foldersAbove(path).find((above) => current(above) !== null);
    if (blocker) return { fault: `${path} lies under ${blocker}, which is a file or a link` };
  }
  return { files: Object.fromEntries(files), binary };
}
