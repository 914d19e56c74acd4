import { type DiffHunk, type FileDiff, wholeText } from "../syntax/diff.ts";
import { type Window, wholeFile } from "../trace/operations.ts";
import { learnView, type ViewContext } from "./learn-view.ts";
import { couldShowAs, isAliveAt, type Line, START, shownForm, type WriteId } from "./line.ts";
import type { Content } from "./segment.ts";
import { placeSegments } from "./unplaced.ts";
import type { Weave } from "./weave.ts";

/** Gives the lines that a diff shows of one side of a file. */
export function windowsOf(diff: FileDiff, side: "before" | "after"): Window[] {
  if (diff.status === (side === "before" ? "deleted" : "added") && diff.hunks.every((hunk) => hunk.intact)) {
    return diff.binary ? [] : [wholeFile(wholeText(diff, side))];
  }
  return diff.hunks.flatMap((hunk) => {
    const start = side === "before" ? hunk.start : hunk.newStart;
    const lacks = hunk.lacksNewline === side || hunk.lacksNewline === "both";
    const lines = hunk.lacksNewline && !lacks ? [...hunk[side], ""] : hunk[side];
    return start === undefined ? [] : [{ start, lines, ...(hunk.lacksNewline && { reachesEnd: true }) }];
  });
}

/**
 * Learns from a diff between the file after the write `basis` and the file now. A whole diff also says that nothing else
 * changed, so the file is made to agree with it everywhere.
 */
export function learnDiff(weave: Weave, diff: FileDiff, basis: WriteId | undefined, viewContext: ViewContext): void {
  const windows = windowsOf(diff, "after");
  for (const window of weave.unplaced.length > 0 ? windows : [])
    placeSegments(weave, { ...window, start: window.start ?? 1 });
  const isWhole = basis !== undefined && diff.status !== "added" && diff.hunks.every((hunk) => hunk.intact);
  const target = isWhole && weave.exists && !diff.binary ? applied(weave, diff.hunks, basis) : undefined;
  if (!target) {
    for (const window of windows) learnView(weave, window, viewContext);
    return;
  }
  const { live } = weave.body;
  const exact = new Set(live.map((line) => line.text));
  let spelled: Map<string, string | null> | undefined;
  // A terminal expands tabs and drops trailing space, so a line that differs only so is the same line.
  const contents = target.map((item) => {
    if (typeof item !== "string" || exact.has(item)) return item;
    spelled ??= new Map(live.map((line) => [shownForm(line.text ?? ""), line.text]));
    return spelled.get(shownForm(item)) ?? item;
  });
  const differs = (at: number): boolean => {
    const [line, item] = [live[at], contents[at]];
    return (
      line !== item &&
      (typeof item === "string" ? !line || !couldShowAs(line, item) : line?.text == null || line.text !== item?.text)
    );
  };
  const first = contents.findIndex((_, at) => differs(at));
  if (first >= 0 || live.length > contents.length) {
    const since = live[first]?.seen ?? START;
    viewContext.explain(since, (write) => weave.body.rewrite(0, live.length, contents, write));
  }
  for (const [at, line] of weave.body.live.entries()) {
    const item = contents[at];
    if (typeof item === "string") line.text ??= item;
    if (line.born === START) line.doubtful = false;
    line.seen = viewContext.now;
  }
  if (weave.unplaced.every((segment) => segment.all.every((line) => line.born === START && line.alive)))
    weave.markFresh(viewContext.now);
}

/** Applies hunks to an earlier snapshot. Gives undefined if they do not fit it. */
function applied(weave: Weave, hunks: readonly DiffHunk[], basis: WriteId): Content[] | undefined {
  const old = weave.body.all.filter((line) => isAliveAt(line, basis));
  const parts: Content[][] = [];
  let next = 0;
  for (const { start = 0, before, marked, lacksNewline } of hunks) {
    const fits = (text: string, offset: number): boolean => {
      const line = old[start - 1 + offset];
      return typeof line?.text === "string" && couldShowAs(line, text);
    };
    if (start - 1 < next || start - 1 > old.length || !before.every(fits)) return undefined;
    parts.push(old.slice(next, start - 1));
    next = start - 1;
    const part: Content[] = [];
    for (const line of marked) {
      if (line[0] === "+") part.push(line.slice(1));
      else if (line[0] === " ") part.push(old[next++] as Line);
      else next += 1;
    }
    parts.push(part);
    if (lacksNewline) next = old.length;
    if (lacksNewline === "before") parts.push([""]);
  }
  return ([] as Content[]).concat(...parts, old.slice(next));
}
