import { counts, type FileHistory, type History } from "../../history/history.ts";
import { ancestry, type Line, START } from "../../history/line.ts";
import type { Snapshot } from "../../history/weave.ts";
import { python } from "../../languages/python.ts";
import { languageOf } from "../../languages/registry.ts";
import type { Span } from "../../syntax/fragment.ts";
import type { CodeSymbol } from "../../syntax/symbols.ts";
import { isSourcePath } from "../../trace/paths.ts";
import { withChangedFunctionsOnly } from "./changed-functions.ts";
import { type Code, readCode, type Statement } from "./statements.ts";

/** A source file as the run left it, as far as the log shows it. */
export interface SourceFile {
  path: string;
  history: FileHistory;
  snapshot: Snapshot;
  isWritten: boolean;
}

export interface FinalFile extends SourceFile, Code {
  /** The text of each function that was left out of `lines`. */
  unparsed: string[];
  /** The lines of the starting state that the agent deleted or rewrote, by the final line that they stood before. */
  removed: Map<number, Line[]>;
  /** The functions and classes that the agent changed. */
  touched: Set<CodeSymbol | undefined>;
}

const VENDORED = /(^|\/)(site-packages|dist-packages|node_modules|\.?venv|lib\/python[\d.]+)\//;
/** Names that agents give to a script of their own, when they create it at the top of a repository. */
const THROWAWAY =
  /(^|[_-])(tests?|check|verify|validate|verification|validation|debug|repro\w*|demo|examples?|fix|patch|apply)([_.-]|$)/i;
/** The run is held responsible for all of a file that has this many lines or fewer. */
const SMALL_FILE = 150;

/** Lists the source files that the run wrote or read. Tests and scratch files are left out. */
export function sourceFiles(history: History): SourceFile[] {
  const sources = [...history.files].filter(([path]) => isSourcePath(path) && !VENDORED.test(path));
  const isThrowaway = ([path, { weave, writes }]: [string, FileHistory]): boolean =>
    !path.includes("/") && THROWAWAY.test(path) && writes.length > 0 && weave.snapshot(START).lines.length === 0;
  const hasOtherWork = sources.some((file) => !isThrowaway(file) && file[1].writes.some(counts));
  return sources
    .filter((source) => source[1].weave.exists && (!hasOtherWork || !isThrowaway(source)))
    .map(([path, file]) => ({
      path,
      history: file,
      snapshot: file.weave.snapshot(),
      isWritten: file.writes.some(counts),
    }));
}

/** Parses the source files that the run wrote. */
export function finalCode(history: History): Promise<FinalFile[]> {
  return readFinal(sourceFiles(history).filter(({ isWritten }) => isWritten));
}

/** Parses source files, and finds what the agent changed. With `isNarrow`, a long Python file keeps only its changed functions. */
export async function readFinal(sources: readonly SourceFile[], isNarrow = false): Promise<FinalFile[]> {
  const files: FinalFile[] = [];
  for (const source of sources) {
    const { path, history, snapshot } = source;
    const texts = snapshot.lines.map(({ text }) => text);
    const removed = removedLines(history, snapshot);
    const isChanged = (at: number): boolean => snapshot.lines[at]?.born !== START || removed.has(at);
    const isCut = isNarrow && texts.length > SMALL_FILE && languageOf(path) === python;
    const { kept, unparsed } = isCut ? withChangedFunctionsOnly(texts, isChanged) : { kept: texts, unparsed: [] };
    const code = await readCode(path, kept);
    const final = { ...code, ...source, unparsed, removed, touched: new Set<CodeSymbol | undefined>() };
    for (const statement of code.statements) {
      if (isTyped(final, statement) || removedAt(final, statement).length > 0) final.touched.add(statement.symbol);
    }
    files.push(final);
  }
  return files;
}

function removedLines({ weave }: FileHistory, { lines }: Snapshot): Map<number, Line[]> {
  const removed = new Map<number, Line[]>();
  if (weave.segments.every(({ all }) => all.every((line) => line.alive || line.born !== START))) return removed;
  const places = new Map(lines.map((line, at) => [line, at]));
  for (const strand of weave.segments) {
    let pending: Line[] = [];
    for (const line of strand.all) {
      const at = places.get(line);
      if (at === undefined && line.born === START && line.text?.trim()) pending.push(line);
      if (at === undefined || pending.length === 0 || !line.text?.trim()) continue;
      removed.set(at, pending);
      pending = [];
    }
    if (pending.length > 0) removed.set(places.get(strand.live.at(-1) as Line) ?? 0, pending);
  }
  return removed;
}

export function removedAt({ removed }: FinalFile, { first, last }: Span): Line[] {
  let lines: Line[] = [];
  for (let at = first; at <= last && removed.size > 0; at += 1)
    if (removed.has(at)) lines = lines.concat(removed.get(at) ?? []);
  return lines;
}

/** Whether the agent wrote or changed some of these lines. Typing a line again as it stood does not count. */
export function isTyped({ snapshot }: FinalFile, { first, last }: Span): boolean {
  for (let at = first; at <= last; at += 1) {
    const line = snapshot.lines[at];
    const text = line && line.born !== START ? line.text?.trim() : undefined;
    if (line && text && !ancestry(line).some((old) => old.born === START && old.text?.trim() === text)) return true;
  }
  return false;
}

/** Whether the run is responsible for a statement. In a large file, it is responsible only for the functions that it changed. */
export function isInScope(file: FinalFile, statement: Statement): boolean {
  if (!file.isWritten) return false;
  if (file.lines.length <= SMALL_FILE && !file.lines.includes(null)) return true;
  return statement.symbol ? file.touched.has(statement.symbol) : isTyped(file, statement);
}

export function statementAt({ statements }: Code, line: number): Statement | undefined {
  return statements.find(({ first, last }) => first <= line && line <= last);
}

/** A line's number from 1, or null if it lies in a part of the file whose place the log never shows. */
export function lineNumber({ history, snapshot }: FinalFile, at: number): number | null {
  return history.weave.body.live[at] === snapshot.lines[at] ? at + 1 : null;
}
