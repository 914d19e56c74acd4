import { parseDiff } from "../../syntax/diff.ts";
import { isClipMark, MAY_BE_CLIPPED } from "../../text/clipping.ts";
import type { Window } from "../../trace/operations.ts";
import { fits } from "../learn-view.ts";
import { isDistinctive, START, type WriteId } from "../line.ts";
import { learnStart } from "../start.ts";
import type { Weave } from "../weave.ts";
import type { Workspace } from "../workspace.ts";
import type { DiffView, Piece, View } from "./result.ts";

/** Stands for the lines that a framework cut out, and for the broken lines on each side of the cut. */
const CUT = "\0";
const ERROR_LINE = /^(\S*sh|cat|sed|head|tail|nl|e?grep|awk|fatal): |^Binary file /;
const NUMBERED = { cat: /^ *(\d+)(?:\t| {2}|$)(.*)$/s, grep: /^(\d+)[:-](.*)$/s };

/** A region is the output that some pieces share. With `isTrimmed`, blank space at an edge may be missing. */
interface Region {
  lines: string[];
  isTrimmed: { start: boolean; end: boolean };
}

function linesIn(output: string): string[] {
  const lines = output.replace(/\r?\n$/, "").split(/\r?\n/);
  if (!MAY_BE_CLIPPED.test(output)) return lines;
  const first = lines.findIndex(isClipMark);
  const last = lines.findLastIndex((line) => isClipMark(line) || line === "<output_tail>");
  if (first < 0) return lines;
  // A preview of output that was saved elsewhere has headings of its own.
  if (lines[first]?.includes("Output too large")) return [CUT];
  const above = lines.slice(0, first).findLastIndex((line) => line.trim());
  const below = lines.findIndex((line, place) => place > last && line.trim());
  return [...lines.slice(0, Math.max(above, 0)), CUT, ...(below < 0 ? [] : lines.slice(below + 1))];
}

/**
 * Learns from a command's output. The output is split at text that the command echoed, and each part goes to the pieces
 * that printed it.
 */
export function learnOutput(workspace: Workspace, pieces: readonly Piece[], output: string): void {
  if (!output.trim() || pieces.every(({ kind }) => kind === "text" || kind === "other")) return;
  const lines = linesIn(output);
  const isTrimmed = !output.endsWith("\n");
  let [from, group]: [number, Piece[]] = [0, []];
  const close = (to: number): void => {
    share(workspace, group, {
      lines: lines.slice(from, to),
      isTrimmed: { start: isTrimmed && from === 0, end: isTrimmed && to === lines.length },
    });
    group = [];
  };
  for (const piece of pieces) {
    const wanted = piece.kind === "text" && piece.text.trim() ? piece.text.replace(/\n$/, "").split("\n") : [];
    const at =
      wanted.length > 0
        ? lines.findIndex((_, place) => place >= from && wanted.every((line, offset) => lines[place + offset] === line))
        : -1;
    if (at < 0) group.push(wanted.length > 0 ? { kind: "other" } : piece);
    else {
      close(at);
      from = at + wanted.length;
    }
  }
  close(lines.length);
}

const sizeOf = (piece: Piece): number =>
  piece.kind === "text"
    ? piece.text.split("\n").length - 1
    : piece.kind === "view" && piece.range
      ? piece.range[1] - piece.range[0] + 1
      : Number.NaN;

function share(workspace: Workspace, pieces: readonly Piece[], region: Region): void {
  const { lines, isTrimmed } = region;
  const isExact = !lines.includes(CUT) && pieces.reduce((sum, piece) => sum + sizeOf(piece), 0) === lines.length;
  const views = pieces.filter((piece) => piece.kind === "view");
  let from = 0;
  for (const piece of pieces) {
    if (piece.kind === "diff") learnDiffs(workspace, piece, lines, pieces);
    else if (piece.kind === "matches") learnMatches(workspace, piece, lines, pieces);
    else if (piece.kind === "version" && piece.moment === START && pieces.length === 1)
      learnPrinted(
        workspace,
        { ...piece, kind: "view", range: [1, Number.POSITIVE_INFINITY], isOfStart: true },
        region,
      );
    else if (piece.kind === "view" && (isExact || pieces.length === 1)) {
      const start = isTrimmed.start && from === 0;
      const own = { lines: lines.slice(from, from + sizeOf(piece)), isTrimmed: { start, end: false } };
      learnPrinted(workspace, piece, isExact ? own : region);
    } else if (
      piece.kind === "view" &&
      piece.numbering &&
      views.every(({ numbering, path }) => numbering !== piece.numbering || path === piece.path)
    ) {
      // Numbered lines speak for themselves, unless another program's output could pass for them.
      const isFirst = views.find(({ numbering }) => numbering === piece.numbering) === piece;
      if (isFirst && pieces.every(({ kind }) => kind !== "other" || piece.numbering === "cat"))
        learnPrinted(
          workspace,
          { ...piece, range: null },
          { ...region, lines: lines.filter((line) => !ERROR_LINE.test(line)) },
          views.at(0)?.moment,
        );
    }
    from += sizeOf(piece);
  }
}

function isCurrent(workspace: Workspace, path: string, moment: WriteId): boolean {
  return (workspace.files.get(path)?.writes.at(-1)?.id ?? START) <= moment;
}

function learnPrinted(workspace: Workspace, view: View, region: Region, moment = view.moment): void {
  if (region.lines.length === 0 || region.lines.some((line) => ERROR_LINE.test(line))) return;
  if (!view.isOfStart && !isCurrent(workspace, view.path, moment)) return;
  const { weave } = workspace.open(view.path);
  const windows = view.numbering
    ? numberedWindows(region.lines.map((line) => NUMBERED[view.numbering ?? "cat"].exec(line)))
    : plainWindows(view, region, weave);
  const last = windows.at(-1);
  const isShort = view.range && last?.start && last.start + last.lines.length <= view.range[1] && !view.mayBeHigher;
  if (
    last?.start &&
    isShort &&
    !region.lines.includes(CUT) &&
    (view.numbering || !region.isTrimmed.end || view.range?.[1] === Number.POSITIVE_INFINITY)
  ) {
    // Output does not show whether the file ends with a newline, and trimmed output drops blank lines too, so the known
    // ending is kept.
    const rest = weave.body.live.slice(last.start - 1 + last.lines.length);
    const isAgreed = weave.bounded && !view.isOfStart && rest.every(({ text }) => text?.trim() === "");
    const isAsLong = weave.body.live.length >= last.start - 1 + last.lines.length;
    Object.assign(last, {
      reachesEnd: true,
      lines: [...last.lines, ...(isAgreed && isAsLong ? rest.map(({ text }) => text ?? "") : [""])],
    });
  }
  if (view.isOfStart) {
    const numbered = windows.filter(({ start }) => start !== null);
    workspace.starts.set(view.path, [...(workspace.starts.get(view.path) ?? []), ...numbered]);
    if (!learnStart(weave, numbered)) workspace.needsStart.add(view.path);
  } else
    for (const window of windows)
      if (window.start !== null || (!weave.isComplete && window.lines.some(isDistinctive)))
        workspace.see(view.path, window);
}

function numberedWindows(matches: readonly (readonly (string | undefined)[] | null)[]): Window[] {
  const windows: (Window & { start: number })[] = [];
  for (const match of matches) {
    const [number, text] = [Number(match?.[1]), match?.[2] ?? ""];
    const last = windows.at(-1);
    if (last && last.start + last.lines.length === number) last.lines.push(text);
    else if (number > 0) windows.push({ start: number, lines: [text] });
  }
  return windows;
}

function plainWindows(view: View, { lines, isTrimmed }: Region, weave: Weave): Window[] {
  const runs: string[][] = [[]];
  for (const line of lines) {
    if (line === CUT || (line === "--" && !view.range)) runs.push([]);
    else runs.at(-1)?.push(line);
  }
  const windows = runs.map((run): Window => ({ start: null, lines: run }));
  const first = windows[0] as Window;
  first.start = view.range?.[0] ?? null;
  if (isTrimmed.start && /^\S/.test(lines[0] ?? "")) {
    const blanks = weave.body.live.slice((first.start ?? 1) - 1).findIndex(({ text }) => text?.trim() !== "");
    if (first.start === 1 && !/^\s/.test(weave.body.live[Math.max(blanks, 0)]?.text ?? ""))
      first.start += Math.max(blanks, 0);
    else {
      // The first line may have lost its indentation, and blank lines above it may be gone.
      first.lines.shift();
      first.start = first.start && lines.length === sizeOf(view) ? first.start + 1 : null;
    }
  }
  if (
    view.mayBeHigher &&
    first.start &&
    !(weave.body.live.length >= first.start + first.lines.length && fits(weave, first.start - 1, first))
  ) {
    const isLongEnough = weave.body.live.findLastIndex(({ text }) => text !== null) + 1 >= first.start;
    if (!isLongEnough || weave.bounded) first.start = null;
  }
  return windows.filter((window) => window.lines.length > 0);
}

function learnMatches(
  workspace: Workspace,
  piece: Extract<Piece, { kind: "matches" }>,
  lines: readonly string[],
  pieces: readonly Piece[],
): void {
  // Compilers and test runners print `path:line:` too.
  if (pieces.some(({ kind }) => kind === "other")) return;
  const byFile = new Map<string, string[][]>();
  for (const line of lines) {
    const [, name, number = "", text = ""] = /^([^\s:]+?\.\w+)(?::(?=\d+:)|-(?=\d+-))(\d+).(.*)$/s.exec(line) ?? [];
    if (name && !byFile.has(name)) byFile.set(name, []);
    if (name) byFile.get(name)?.push([line, number, text]);
  }
  for (const [name, matches] of byFile) {
    const path = piece.resolve(name);
    if (isCurrent(workspace, path, piece.moment)) workspace.seeSearchHits(path, numberedWindows(matches));
  }
}

function learnDiffs(workspace: Workspace, view: DiffView, lines: readonly string[], pieces: readonly Piece[]): void {
  // With two diffs in one stretch, there is no telling which printed what.
  if (pieces.some((piece) => piece.kind === "diff" && piece !== view)) return;
  const parts = lines.join("\n").split(CUT);
  for (const [at, part] of parts.entries()) {
    const diffs = parseDiff(part.slice(Math.max(part.indexOf("diff --git "), 0)));
    const lastHunk = diffs.at(-1)?.hunks.at(-1);
    if (lastHunk && (view.isCut || at < parts.length - 1)) lastHunk.intact = false;
    for (const diff of diffs.filter(({ binary, hunks }) => !binary && hunks.length > 0)) {
      const path = workspace.locate(diff.path);
      const file = workspace.open(path);
      if (isCurrent(workspace, path, view.moment) && !view.behind.includes(file))
        workspace.seeDiff({ ...diff, path }, view.basis && (view.basis.get(file) ?? START));
    }
  }
}
