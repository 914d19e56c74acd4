import { stat } from "node:fs/promises";
import { join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { leadsOut, textIn } from "../../cases/folder.ts";
import { readText } from "../../io/text.ts";
import { parseDiff } from "../../syntax/diff.ts";
import { isComment, lineKey, namesIn, similarity } from "../../syntax/tokens.ts";
import { isSamePath, isSourcePath } from "../../trace/paths.ts";
import type { FinalFile } from "../code/final-code.ts";
import type { Subject } from "../subject.ts";
import type { Candidate } from "./relevance.ts";

/** One stretch of lines that the fix changes. */
export interface Change {
  path: string;
  /** The function that it lies in, if the diff shows it. */
  name?: string;
  removed: string[];
  added: string[];
  /** The lines of code just after and just before it. */
  beside: string[];
}

const HEAD = /^\s*(?:(?:export|async|static)\s+)*(?:def|function\*?|func(?: \([^)]*\))?)\s+([\w$]+)/;
const IMPORT = /^\s*(import\b|from \S+ import\b|(const|var) .*= require\()/;
/** How alike a statement and a line of the fix must be, where nothing else ties them. */
const MIN_LIKENESS = 0.6;
/** What a statement's score gains from being in the fix's file, in its function, and similar to its lines. */
const FIT = { file: 2, function: 4, likeness: 8 };

/** The changes that a case's reference fix makes to source files. */
export async function referenceChanges({ case: entry, tasks, history }: Subject): Promise<Change[]> {
  const { referenceFix, base, hints = [] } = entry;
  if (!referenceFix) return changesIn(tasks.find((task) => task.referenceFix)?.referenceFix ?? "");
  if (!(await stat(referenceFix)).isDirectory()) return changesIn(await readText(referenceFix));
  const paths = hints.length > 0 ? hints.map(({ path }) => path) : [...history.files.keys()];
  const changes: Change[][] = [];
  for (const path of paths.filter((path) => ![base, referenceFix].some((folder) => folder && leadsOut(folder, path)))) {
    const [before, after] = await Promise.all([base && textIn(join(base, path)), textIn(join(referenceFix, path))]);
    // With the whole file as context, every change has its function's head above it.
    const whole = { context: before?.length };
    if (before && after)
      changes.push(changesIn(createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, "", "", whole)));
  }
  return changes.flat();
}

function changesIn(diff: string): Change[] {
  return parseDiff(diff)
    .filter(({ oldPath, status }) => status !== "added" && isSourcePath(oldPath))
    .flatMap(({ oldPath, hunks }) =>
      hunks.flatMap(({ marked, start, newStart }) => {
        // git puts the nearest head above a hunk in the hunk's header.
        const head = new RegExp(`^@@ -${start}(?:,\\d+)? \\+${newStart}(?:,\\d+)? @@ (.+)`, "m").exec(diff)?.[1];
        return changesOfHunk(oldPath, marked, head);
      }),
    );
}

function changesOfHunk(path: string, marked: readonly string[], above: string | undefined): Change[] {
  const changes: Change[] = [];
  let [head, previous] = [above, ""];
  let open: Change | undefined;
  for (const line of marked) {
    const [mark, text] = [line[0], line.slice(1)];
    if (!/\w/.test(text) || isComment(text) || IMPORT.test(text)) continue;
    const endsFunction = /^\s*[\w@]/.test(text) && text.search(/\S/) <= (head?.search(/\S/) ?? 0);
    if (mark !== "+") head = HEAD.test(text) ? text : endsFunction ? undefined : head;
    if (mark === " ") {
      open?.beside.unshift(text);
      [open, previous] = [undefined, text];
      continue;
    }
    if (!open) {
      open = { path, name: HEAD.exec(head ?? "")?.[1], removed: [], added: [], beside: [previous] };
      changes.push(open);
    }
    open[mark === "-" ? "removed" : "added"].push(text);
  }
  return changes;
}

/** Lists the changes that the final code lacks, because an added line is missing or a removed line is still there. */
export function missingChanges(changes: readonly Change[], files: readonly FinalFile[]): Change[] {
  if (changes.length === 0) return [];
  const keysOf = (lines: readonly (string | null)[]): Set<string> => new Set(lines.map((text) => lineKey(text ?? "")));
  const finals = files.map((file) => ({ file, keys: keysOf(file.lines) }));
  const again = keysOf(changes.flatMap(({ added }) => added));
  return changes.filter(({ path, added, removed }) => {
    const final = finals.find(({ file }) => file.isWritten && isSamePath(file.path, path));
    if (!final || (added.length === 0 && !final.file.snapshot.complete)) return true;
    const stays = (text: string): boolean => final.keys.has(lineKey(text));
    return !added.every(stays) || removed.some((text) => stays(text) && !again.has(lineKey(text)));
  });
}

/** The statements that stand where the fix makes a change, the likeliest first. The diff need not apply. */
export function atChanges(changes: readonly Change[], ranked: readonly Candidate[]): Candidate[] {
  const faulty = changes.map(({ removed, beside }) => (removed.length > 0 ? removed : beside).map(namesIn));
  const scored = ranked.flatMap((candidate) => {
    const { block, statement } = candidate;
    let own: string[][] | undefined;
    const fits = changes.map(({ path, name }, at) => {
      const [isFile, isFunction] = [isSamePath(path, block.file.path), name !== undefined && name === block.name];
      if (!isFile && !(isFunction && block.isTouched)) return 0;
      own ??= block.file.lines.slice(statement.first, statement.last + 1).map((text) => namesIn(text ?? ""));
      const likeness = Math.max(0, ...own.flatMap((names) => faulty[at]?.map((line) => similarity(line, names)) ?? []));
      if (!isFunction && likeness < MIN_LIKENESS) return 0;
      return FIT.file * Number(isFile) + FIT.function * Number(isFunction) + FIT.likeness * likeness;
    });
    const fit = Math.max(0, ...fits);
    return fit > 0 ? [{ ...candidate, score: candidate.score + fit }] : [];
  });
  return scored.sort((a, b) => b.score - a.score);
}
