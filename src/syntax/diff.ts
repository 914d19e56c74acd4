import type { Edit, Hunk } from "../trace/operations.ts";

export interface DiffHunk extends Hunk {
  /** `after` begins at this line of the new file, from 1. It is absent if the header has no numbers. */
  newStart?: number;
  /** These are the hunk's lines with their marks: " ", "-" or "+". */
  marked: string[];
  /** The hunk holds as many lines as its header says, so it is neither miscounted nor truncated. */
  intact: boolean;
}

export interface FileDiff {
  /** The path has no `a/` or `b/` before it. For a deleted file, it is the path that the file had. */
  path: string;
  oldPath: string;
  /** This is the path as the diff spells it, for `patch -p`. */
  rawPath: string;
  status: "added" | "deleted" | "modified" | "renamed";
  binary: boolean;
  hunks: DiffHunk[];
}

const HEADER = /^@@+ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const GIT_HEADER = /^diff --git (?:("(?:[^"\\]|\\.)*"|\S+) ("(?:[^"\\]|\\.)*"|\S+)|(a\/.+) (b\/.+))$/;
const ESCAPES: Record<string, string> = { t: "\t", n: "\n", r: "\r" };

/** Reads the unified diffs in a text and passes over whatever else it holds. It never throws. */
export function parseDiff(text: string): FileDiff[] {
  // Carriage returns on header lines came from a terminal or an editor. Elsewhere they are the file's own.
  const isConverted = /^(@@ [^\n]*@@|diff --git [^\n]*|\+\+\+ [^\n]*)\r$/m.test(text);
  const lines = (isConverted ? text.replace(/\r(\n|$)/g, "$1") : text).replace(/\n$/, "").split("\n");
  const files: FileDiff[] = [];
  let file: FileDiff | undefined;
  let awaitsNames = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    const git = line.startsWith("diff --git ") ? GIT_HEADER.exec(line) : null;
    if (git) {
      file = named(git[1] ?? git[3] ?? "", git[2] ?? git[4] ?? "");
      files.push(file);
      awaitsNames = true;
    } else if (startsFile(lines, at)) {
      const next = named(line.slice(4), (lines[++at] as string).slice(4));
      if (file && awaitsNames) Object.assign(file, next, file.status === "modified" ? {} : { status: file.status });
      else files.push(next);
      file = files.at(-1);
      awaitsNames = false;
    } else if (file && line.startsWith("@@")) {
      at = readHunk(lines, at, file) - 1;
      awaitsNames = false;
    } else if (file && awaitsNames) readExtendedHeader(line, file);
  }
  return files;
}

function startsFile(lines: readonly string[], at: number): boolean {
  return Boolean(lines[at]?.startsWith("--- ") && lines[at + 1]?.startsWith("+++ "));
}

function readExtendedHeader(line: string, file: FileDiff): void {
  if (line.startsWith("new file mode")) file.status = "added";
  else if (line.startsWith("deleted file mode")) file.status = "deleted";
  else if (line.startsWith("rename from "))
    Object.assign(file, { status: "renamed", oldPath: unquote(line.slice(12)) });
  else if (line.startsWith("rename to ")) file.path = unquote(line.slice(10));
  else if (/^(Binary files |GIT binary patch)/.test(line)) file.binary = true;
}

function named(oldName: string, newName: string): FileDiff {
  const [before, after] = [unquote(oldName), unquote(newName)];
  const isAbsent = (name: string, header: string): boolean => name === "/dev/null" || /\t19(70|69)-/.test(header);
  const status = isAbsent(before, oldName) ? "added" : isAbsent(after, newName) ? "deleted" : "modified";
  const rawPath = after === "/dev/null" ? before : after;
  const isPrefixed = [before, after].every((name) => /^([abciw]\/|\/dev\/null$)/.test(name));
  const plain = (name: string): string =>
    isPrefixed && (before !== after || /^[ab]\//.test(name)) ? name.slice(2) : name;
  const path = plain(rawPath);
  return { path, oldPath: before === "/dev/null" ? path : plain(before), rawPath, status, binary: false, hunks: [] };
}

function unquote(name: string): string {
  const quoted = /^"((?:[^"\\]|\\.)*)"/.exec(name)?.[1];
  if (quoted === undefined) return name.replace(/(\t.*|\s+\d{4}-\d\d-\d\d \d.*)$/, "").trim();
  const bytes = Buffer.from(quoted)
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, "latin1").toString();
}

/** Reads the hunk whose header is at `at`, and gives the place of the first line after it. */
function readHunk(lines: readonly string[], at: number, file: FileDiff): number {
  const header = HEADER.exec(lines[at] as string);
  const [oldCount, newCount] = header ? [Number(header[2] ?? 1), Number(header[4] ?? 1)] : [-1, -1];
  const hunk: DiffHunk = { before: [], after: [], marked: [], intact: false };
  if (header) {
    hunk.start = Number(header[1]) + (oldCount === 0 ? 1 : 0);
    hunk.newStart = Number(header[3]) + (newCount === 0 ? 1 : 0);
  }
  const isFull = (): boolean => hunk.before.length === oldCount && hunk.after.length === newCount;
  let next = at + 1;
  for (; next < lines.length; next++) {
    const line = lines[next] as string;
    const mark = line === "" || line === "\r" ? " " : (line[0] as string);
    if (mark === "\\") {
      const side = hunk.marked.at(-1)?.[0];
      const lacks = side === "-" ? "before" : side === "+" ? "after" : "both";
      hunk.lacksNewline = hunk.lacksNewline && hunk.lacksNewline !== lacks ? "both" : lacks;
      continue;
    }
    if (!" +-".includes(mark) || (startsFile(lines, next) && (isFull() || lines[next + 2]?.startsWith("@@")))) break;
    if (isFull() && !changesFollow(lines, next)) break;
    const content = line === "\r" ? line : line.slice(1);
    if (mark !== "+") hunk.before.push(content);
    if (mark !== "-") hunk.after.push(content);
    hunk.marked.push(mark + content);
  }
  hunk.intact = isFull();
  // Blank lines that part a miscounted hunk from what follows are not context.
  for (let last = next - 1; !hunk.intact && last > at && lines[last] === ""; last--) {
    for (const side of [hunk.before, hunk.after, hunk.marked]) side.pop();
  }
  if (hunk.marked.length > 0) file.hunks.push(hunk);
  return next;
}

/** A hand-written header often counts too few lines. The hunk then goes on to more changes. */
function changesFollow(lines: readonly string[], from: number): boolean {
  let at = from;
  while (lines[at]?.startsWith(" ")) at++;
  return /^[+-]/.test(lines[at] ?? "") && !/^(-- ?$|---( |$)|- [A-Z])/.test(lines[at] ?? "");
}

/** Gives the text of a file that a diff adds, or with "before" of one that it deletes. */
export function wholeText({ hunks }: FileDiff, side: "before" | "after" = "after"): string {
  const lacks = hunks.at(-1)?.lacksNewline;
  const lines = hunks.flatMap((hunk) => hunk[side]);
  return (lacks === side || lacks === "both" ? lines : [...lines, ""]).join("\n");
}

/** Gives the edits that make one file's change. A binary file or a change of mode has none. */
export function diffEdits(file: FileDiff): Edit[] {
  const { path, oldPath, status } = file;
  if (file.binary) return [];
  if (status === "added") return [{ kind: "put", path, text: wholeText(file), creates: true }];
  if (status === "deleted") return [{ kind: "delete", path }];
  const hunks = file.hunks.map(({ newStart, marked, intact, ...hunk }) => hunk);
  const moves: Edit[] = status === "renamed" ? [{ kind: "move", path: oldPath, to: path }] : [];
  return hunks.length > 0 ? [...moves, { kind: "patch", path, hunks }] : moves;
}
