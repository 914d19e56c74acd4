import { posix } from "node:path";
import { parseDiff } from "../../src/syntax/diff.ts";

/** A block is one edit in a reply. One that gives a whole file has no `before`. */
export interface Block {
  format: "diff" | "udiff" | "whole";
  path: string;
  before?: string[];
  after: string[];
}

interface Reply {
  /** This is the reply's text with its edits taken out. */
  words: string;
  blocks: Block[];
}

const SEARCH = /^<{5,9} (SEARCH|HEAD|ORIGINAL)>?\s*$/;
const DIVIDER = /^={5,9}\s*$/;
const REPLACE = /^>{5,9} (REPLACE|updated|UPDATED)\s*$/;
const FENCE = /^(```|<\/?(source|code|pre|codeblock|sourcecode)>)/;

/** Finds a reply's edits. Any fence could be a whole file, so those are looked for only when `isWhole` says so. */
export function readEdits(reply: string, files: readonly string[], isWhole: boolean): Reply {
  const lines = reply.split("\n");
  const taken = new Set<number>();
  let blocks = searchBlocks(lines, files, taken);
  if (blocks.length === 0) blocks = diffBlocks(lines, taken);
  if (blocks.length === 0 && isWhole) blocks = wholeFiles(lines, files, taken);
  const words = lines.filter((_, at) => !taken.has(at)).join("\n");
  return { words: words.replace(/\n{3,}/g, "\n\n").trim(), blocks };
}

function take(taken: Set<number>, from: number, to: number): void {
  for (let at = from; at <= to; at++) taken.add(at);
}

function indexFrom(lines: readonly string[], from: number, ...patterns: RegExp[]): number {
  let at = from;
  while (at < lines.length && !patterns.some((pattern) => pattern.test(lines[at] ?? ""))) at++;
  return at;
}

function nameIn(line: string | undefined): string {
  return (line ?? "").trim().replace(/^```\w*$|^[#`*\s]+|[:`*]+$/g, "");
}

function knownAs(name: string, files: readonly string[]): string | undefined {
  if (files.includes(name)) return name;
  return files.find(
    (file) => posix.basename(file) === posix.basename(name) && (file.endsWith(name) || name.endsWith(file)),
  );
}

/** A file's name stands before the fence, or inside it in `diff-fenced`. A block with none edits the last file named. */
function searchBlocks(lines: readonly string[], files: readonly string[], taken: Set<number>): Block[] {
  const blocks: Block[] = [];
  for (let at = indexFrom(lines, 0, SEARCH); at < lines.length; at = indexFrom(lines, at + 1, SEARCH)) {
    const divider = indexFrom(lines, at, DIVIDER);
    const end = indexFrom(lines, divider + 1, REPLACE, DIVIDER);
    if (end >= lines.length) break;
    let top = at - 1;
    while (top > at - 3 && FENCE.test(lines[top] ?? "") && !nameIn(lines[top]).includes(".")) top--;
    const name = taken.has(top) ? "" : nameIn(lines[top]);
    const named = knownAs(name, files) ?? (/^\S+$/.test(name) && name !== "..." ? name : undefined);
    const path = named ?? blocks.at(-1)?.path ?? (files.length === 1 ? files[0] : undefined) ?? "";
    blocks.push({ format: "diff", path, before: lines.slice(at + 1, divider), after: lines.slice(divider + 1, end) });
    const from = named && FENCE.test(lines[top - 1] ?? "") ? top - 1 : named ? top : top + 1;
    take(taken, from, FENCE.test(lines[end + 1] ?? "") ? end + 1 : end);
    at = end;
  }
  return blocks;
}

/** Line numbers are ignored, and a hunk that is given twice is applied once. */
function diffBlocks(lines: readonly string[], taken: Set<number>): Block[] {
  const blocks = new Map<string, Block>();
  let path: string | undefined;
  for (let at = indexFrom(lines, 0, /^```diff/); at < lines.length; at = indexFrom(lines, at + 1, /^```diff/)) {
    const end = indexFrom(lines, at + 1, /^```/);
    const fenced = lines.slice(at + 1, end).join("\n");
    const body = fenced.replace(/^@@.*/gm, "@@ @@");
    const header: string = `--- ${path}\n+++ ${path}\n${body.startsWith("@@") ? "" : "@@ @@\n"}`;
    const headed: string = /^\+\+\+ /m.test(body) || !path ? body : header + body;
    for (const file of parseDiff(headed)) {
      path = file.path;
      for (const { before, after } of file.hunks)
        blocks.set(JSON.stringify([path, before, after]), { format: "udiff", path, before, after });
      take(taken, at, end);
    }
    at = end;
  }
  return [...blocks.values()];
}

/** A fence replaces the file named on the line before it, or else the last one mentioned, or else the only one. */
function wholeFiles(lines: readonly string[], files: readonly string[], taken: Set<number>): Block[] {
  const found: { block: Block; rank: number; from: number; to: number }[] = [];
  let from = 0;
  for (let at = indexFrom(lines, 0, FENCE); at < lines.length; at = indexFrom(lines, from, FENCE)) {
    const closing = lines[at]?.startsWith("````")
      ? /^````/
      : lines[at]?.startsWith("<")
        ? /^<\/(source|code|pre)/
        : /^```/;
    const end = indexFrom(lines, at + 1, closing);
    const name = at > from ? nameIn(lines[at - 1]) : "";
    const prose = lines.slice(from, at).join("\n");
    const [mentioned] = files
      .filter((file) => prose.includes(`\`${file}\``))
      .sort((a, b) => prose.lastIndexOf(b) - prose.lastIndexOf(a));
    const only = files.length === 1 ? files[0] : undefined;
    const candidates = name ? [knownAs(name, files) ?? name] : ["", mentioned, only];
    const rank = candidates.findIndex(Boolean);
    const block: Block = { format: "whole", path: candidates[rank] ?? "", after: lines.slice(at + 1, end) };
    if (rank >= 0) found.push({ block, rank, from: name ? at - 1 : at, to: end });
    from = end + 1;
  }
  // Of several fences for one file, the first of those that name it most surely wins.
  const ranked = found.toSorted((a, b) => a.rank - b.rank);
  const winners = found.filter((entry) => entry === ranked.find(({ block }) => block.path === entry.block.path));
  for (const winner of winners) take(taken, winner.from, winner.to);
  return winners.map(({ block }) => block);
}
