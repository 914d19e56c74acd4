import { diffArrays } from "diff";
import { flip, isAliveAt, type Line, newLine, START, type WriteId } from "./line.ts";

/** Beyond this many differences, two texts are taken to share nothing, which bounds the time that a diff takes. */
const MAX_EDITS = 2000;

export interface Change {
  removed: Line[];
  added: Line[];
}

/** A line to be written: its text, null if that is not known, or an earlier line that is carried over unread. */
export type Content = string | null | Line;

/** Consecutive lines of a file, living and dead together, in order. */
export class Strand {
  /** The write that answers for lines beyond the known end. It is not the start in a copy of a partly known file. */
  tailAuthor: WriteId = START;
  #all: Line[];
  #live: Line[];

  constructor(lines: Line[] = []) {
    this.#all = lines;
    this.#live = lines.filter((line) => line.alive);
  }

  get all(): readonly Line[] {
    return this.#all;
  }

  /** A change makes a new array, so one that a caller holds stays as it was. */
  get live(): readonly Line[] {
    return this.#live;
  }

  /** Replaces `count` living lines, as the work of a write. Lines that stay the same keep their identity. */
  rewrite(from: number, count: number, contents: readonly Content[], write: WriteId): Change {
    const old = this.#live.slice(from, from + count);
    const [removed, added, result]: [Line[][], Line[][], Line[][]] = [[], [], []];
    let [position, typed, cursor] = [0, 0, 0];
    for (const part of compare(old, contents)) {
      if (part.added) {
        const lines = contents.slice(typed, typed + part.count).map((content) => lineFor(content, write));
        const previous = this.#live[from + position - 1];
        cursor = previous ? this.#all.indexOf(previous, Math.max(cursor - 1, 0)) + 1 : 0;
        this.#insert(cursor, lines);
        added.push(lines);
        result.push(lines);
      } else (part.removed ? removed : result).push(old.slice(position, position + part.count));
      if (!part.added) position += part.count;
      if (!part.removed) typed += part.count;
    }
    const change = { removed: joined(removed), added: joined(added) };
    for (const line of change.removed) flip(line, write);
    this.#live = this.#live.slice(0, from).concat(...result, this.#live.slice(from + count));
    return change;
  }

  /** Corrects what is known, in every snapshot: puts `lines` in the place of `count` living lines, with no write. */
  amend(from: number, count: number, lines: readonly Line[]): void {
    const dropped = new Set(this.#live.slice(from, from + count));
    const next = this.#live[from];
    this.#insert(next ? this.#all.indexOf(next) : this.#all.length, lines);
    if (dropped.size > 0) this.#all = this.#all.filter((line) => !dropped.has(line));
    const living = lines.filter((line) => line.alive);
    this.#live = this.#live.slice(0, from).concat(living, this.#live.slice(from + count));
  }

  /** Adds lines that are not known yet, until there are `length` living ones. */
  extendTo(length: number): void {
    const missing = length - this.#live.length;
    if (missing > 0) this.amend(this.#live.length, 0, unknownLines(missing, this.tailAuthor));
  }

  restore(target: WriteId, write: WriteId): Change {
    const changed = this.#all.filter((line) => line.alive !== isAliveAt(line, target));
    for (const line of changed) {
      flip(line, write);
      line.seen = write;
    }
    this.#live = this.#all.filter((line) => line.alive);
    return { removed: changed.filter((line) => !line.alive), added: changed.filter((line) => line.alive) };
  }

  #insert(at: number, lines: readonly Line[]): void {
    // A call takes only so many arguments.
    if (lines.length < 10_000) this.#all.splice(at, 0, ...lines);
    else this.#all = this.#all.slice(0, at).concat(lines, this.#all.slice(at));
  }
}

export function unknownLines(count: number, born: WriteId = START): Line[] {
  const lines: Line[] = [];
  while (lines.length < count) lines.push(newLine(null, born));
  return lines;
}

export function merge(changes: Change[]): Change {
  return { removed: joined(changes.map(({ removed }) => removed)), added: joined(changes.map(({ added }) => added)) };
}

/** Several times faster than `flat`. */
function joined(runs: readonly Line[][]): Line[] {
  const lines: Line[] = [];
  for (const run of runs) for (const line of run) lines.push(line);
  return lines;
}

function lineFor(content: Content, write: WriteId): Line {
  if (content === null || typeof content === "string") return newLine(content, write);
  const line = newLine(content.text, write);
  line.parent = { line: content, descent: "moved" };
  return line;
}

interface Part {
  added?: boolean;
  removed?: boolean;
  count: number;
}

function compare(old: readonly Line[], contents: readonly Content[]): Part[] {
  // An unknown line equals only itself.
  const before = old.map((line): Content => line.text ?? line);
  const after = contents.map((content) => (typeof content === "object" ? (content?.text ?? content) : content));
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [gone, come] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const wholesale = [
    { removed: true, count: gone.length },
    { added: true, count: come.length },
  ];
  const middle = gone.length > 0 && come.length > 0 ? diffArrays(gone, come, { maxEditLength: MAX_EDITS }) : undefined;
  return [{ count: head }, ...(middle ?? wholesale), { count: tail }].filter((part) => part.count > 0);
}
