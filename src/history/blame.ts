import { structuredPatch } from "diff";
import { MAX_DIFFERENCES } from "./bounded-diff.ts";
import {
  type Condition,
  conditionOf,
  type FileHistory,
  type History,
  type PatchCheck,
  type Write,
  writeOf,
} from "./history.ts";
import { END, isAliveAt, type Line, START, type WriteId } from "./line.ts";

export interface BlamedLine {
  text: string;
  /** This is null for a line that was there before the agent. */
  turn: number | null;
  turnRange?: [number, number];
  /** Numbers start at 1. It is null where the log does not say where the line is. */
  number: number | null;
}

export interface FileBlame {
  path: string;
  condition: Condition | null;
  complete: boolean;
  /** This is set if the log keeps no result for some write that counts. */
  unconfirmed?: boolean;
  /** This is set if the run's final patch changes the file. */
  patch?: PatchCheck;
  lines: BlamedLine[];
  /** This is set when the changes are asked for. */
  hunks?: BlamedHunk[];
}

/** Lists the known lines of every written file that exists after a write, each with the turn that wrote it. */
export function blameFiles(history: History, at: WriteId = END): FileBlame[] {
  return [...history.files.values()]
    .filter(
      (file) =>
        file.writes.some(({ id, outcome }) => id <= at && outcome !== "refused") && file.weave.snapshot(at).exists,
    )
    .map((file) => blameFile(history, file, at));
}

export function blameFile(history: History, file: FileHistory, at: WriteId = END): FileBlame {
  const { lines, complete } = file.weave.snapshot(at);
  const numbered = file.weave.body.all.reduce((count, line) => count + Number(isAliveAt(line, at)), 0);
  const shown = file.weave.extentAt(at).bounded && lines.at(-1)?.text === "" ? lines.slice(0, -1) : lines;
  const writes = file.writes.filter(({ id }) => id <= at);
  const blamed: BlamedLine[] = [];
  shown.forEach((line, position) => {
    const number = position < numbered ? position + 1 : null;
    if (line.text !== null) blamed.push({ text: line.text, ...turnOf(writeOf(history, firstTyping(line))), number });
  });
  return {
    path: file.weave.path,
    // A file whose writes were all undone is still known write by write.
    condition: conditionOf(history, writes) ?? (writes.length > 0 ? "per-write" : null),
    complete,
    ...(writes.some(({ unconfirmed, outcome }) => unconfirmed && outcome === "applied") && { unconfirmed: true }),
    ...(file.check && at === END && { patch: file.check }),
    lines: blamed,
  };
}

function turnOf(write: Write | undefined): Pick<BlamedLine, "turn" | "turnRange"> {
  return { turn: write?.turn ?? null, ...(write?.turnRange && { turnRange: write.turnRange }) };
}

/** A hunk is a run of changed lines with its context, as in a unified diff. */
export interface BlamedHunk {
  oldStart: number;
  newStart: number;
  /** For a removed line, `turn` is the turn that removed it. */
  lines: (Omit<BlamedLine, "number"> & { mark: " " | "-" | "+" })[];
}

/** Gives what the run had changed in a file by some write. Lines that the log never shows are left out. */
export function blameChanges(history: History, file: FileHistory, at: WriteId = END): BlamedHunk[] {
  const [before = [], after = []] = [START, at].map((moment) => {
    const { lines, exists } = file.weave.snapshot(moment);
    return !exists ? [] : lines.at(-1)?.text === "" ? lines.slice(0, -1) : lines;
  });
  const spell = (lines: Line[]): string => lines.map(({ text }) => `${text ?? "\0"}\n`).join("");
  const options = { context: 3, maxEditLength: MAX_DIFFERENCES + Math.abs(before.length - after.length) };
  const { hunks } = structuredPatch("", "", spell(before), spell(after), "", "", options) ?? {
    hunks: [{ oldStart: 1, newStart: 1, lines: [...before.map(() => "-"), ...after.map(() => "+")] }],
  };
  return hunks.map(({ oldStart, newStart, lines }) => {
    let [old, current] = [oldStart - 1, newStart - 1];
    const blamed = lines.flatMap((marked): BlamedHunk["lines"] => {
      const mark = marked[0] as " " | "-" | "+";
      const line = (mark === "-" ? before[old] : after[current]) as Line;
      [old, current] = [old + Number(mark !== "+"), current + Number(mark !== "-")];
      if (line.text === null) return [];
      const removal = line.flips?.findLast((id) => id <= at);
      const write = mark === "-" ? file.writes.find(({ id }) => id === removal) : writeOf(history, line);
      return [{ mark, text: line.text, ...turnOf(mark === " " ? undefined : write) }];
    });
    return { oldStart, newStart, lines: blamed };
  });
}

/**
 * Finds the line as it first came into this file. Re-indenting and moving keep its author. A line that was deleted and
 * typed again is new, unless it puts back what was there before the agent.
 */
export function firstTyping(line: Line): Line {
  let unbroken = line;
  let oldest = line;
  for (let link = line.parent; link && link.descent !== "rewritten" && !link.fromOtherFile; link = link.line.parent) {
    if (link.line.text !== null && link.line.text.trim() !== line.text?.trim()) break;
    if (unbroken === oldest && link.descent !== "revived") unbroken = link.line;
    oldest = link.line;
  }
  return oldest.born === START ? oldest : unbroken;
}
