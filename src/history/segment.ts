import { commonParts, type DiffPart } from "./bounded-diff.ts";
import { flip, isAliveAt, type Line, newLine, START, type WriteId } from "./line.ts";

export interface Change {
  removed: Line[];
  added: Line[];
}

/** A line to be written is given as its text, as null if that is not known, or as an earlier line that is carried over. */
export type Content = string | null | Line;
/** An array among the contents is a long run of unknown lines that is carried over whole. */
export type Contents = readonly (Content | Line[])[];

/** A segment holds consecutive lines of a file in order, both those that are there now and those that were removed. */
export class Segment {
  /** The lines beyond the known end are this write's. It is `START` except in a copy of a partly known file. */
  tailAuthor: WriteId = START;
  #all: Line[];
  #live: Line[];
  /** Written lines wait here, by the line that they follow, so that an edit need not move the rest of `#all`. */
  readonly #waiting = new Map<Line | undefined, Line[]>();
  /** The last edit stepped over these long runs, so they are known to be in one piece. */
  intactRuns = new Set<Line[]>();
  /** This is the length of `all`, which is cheaper to ask for. */
  size: number;

  constructor(lines: Line[] = []) {
    this.#all = lines;
    this.size = lines.length;
    this.#live = lines.filter((line) => line.alive);
  }

  get all(): readonly Line[] {
    if (this.#waiting.size === 0) return this.#all;
    const stack = (this.#waiting.get(undefined) ?? []).concat(this.#all).reverse();
    this.#all = [];
    for (let line = stack.pop(); line; line = stack.pop()) {
      this.#all.push(line);
      const following = this.#waiting.get(line);
      if (following) splice(stack, stack.length, 0, following.toReversed());
    }
    this.#waiting.clear();
    return this.#all;
  }

  /**
   * These are the lines that the file holds now. The array is changed in place, so that an edit does not copy the file.
   */
  get live(): readonly Line[] {
    return this.#live;
  }

  /** Replaces `count` living lines, as the work of a write. Lines that stay the same keep their identity. */
  rewrite(from: number, count: number, contents: Contents, write: WriteId): Change {
    const live = this.#live;
    const below = Math.max(live.length - from - count, 0);
    const changes: Change[] = [];
    const intact = this.intactRuns;
    this.intactRuns = new Set();
    let [start, pending]: [number, Content[]] = [from, []];
    for (const content of contents) {
      if (!Array.isArray(content)) {
        pending.push(content);
        continue;
      }
      // A run that is still in its place is stepped over, so only the lines between such runs are compared.
      const at = live.indexOf(content[0] as Line, start);
      if (at >= 0 && (intact.has(content) || holdsRun(live, at, content))) {
        this.intactRuns.add(content);
        changes.push(this.#replace(start, at - start, pending, write));
        [start, pending] = [start + pending.length + content.length, []];
      } else pending = pending.concat(content);
    }
    return merge([...changes, this.#replace(start, live.length - below - start, pending, write)]);
  }

  #replace(from: number, count: number, contents: readonly Content[], write: WriteId): Change {
    const old = this.#live.slice(from, from + count);
    const [removed, added, result]: [Line[][], Line[][], Line[][]] = [[], [], []];
    let [position, typed] = [0, 0];
    for (const part of compare(old, contents)) {
      if (part.added) {
        const lines = contents.slice(typed, typed + part.count).map((content) => lineFor(content, write));
        const previous = this.#live[from + position - 1];
        this.#waiting.set(previous, lines.concat(this.#waiting.get(previous) ?? []));
        this.size += lines.length;
        added.push(lines);
        result.push(lines);
      } else (part.removed ? removed : result).push(old.slice(position, position + part.count));
      if (!part.added) position += part.count;
      if (!part.removed) typed += part.count;
    }
    const change = { removed: joined(removed), added: joined(added) };
    for (const line of change.removed) flip(line, write);
    if (removed.length + added.length > 0) splice(this.#live, from, count, joined(result));
    return change;
  }

  /** Corrects what is known, in every snapshot: puts `lines` in the place of `count` living lines, with no write. */
  amend(from: number, count: number, lines: readonly Line[]): void {
    this.intactRuns.clear();
    const dropped = new Set(this.#live.slice(from, from + count));
    const next = this.#live[from];
    const at = next ? this.all.indexOf(next) : this.all.length;
    splice(this.#all, at, 0, lines);
    if (dropped.size > 0) this.#all = this.#all.filter((line) => !dropped.has(line));
    this.size = this.#all.length;
    const living = lines.filter((line) => line.alive);
    splice(this.#live, from, count, living);
  }

  /** Adds lines that are not known yet, until there are `length` living ones. */
  extendTo(length: number): void {
    const missing = length - this.#live.length;
    if (missing > 0) this.amend(this.#live.length, 0, unknownLines(missing, this.tailAuthor));
  }

  restore(target: WriteId, write: WriteId): Change {
    this.intactRuns.clear();
    const changed = this.all.filter((line) => line.alive !== isAliveAt(line, target));
    for (const line of changed) {
      flip(line, write);
      line.seen = write;
    }
    this.#live = this.#all.filter((line) => line.alive);
    return { removed: changed.filter((line) => !line.alive), added: changed.filter((line) => line.alive) };
  }
}

/** Splices in batches, because a call takes only so many arguments. */
function splice(target: Line[], at: number, count: number, lines: readonly Line[]): void {
  const batch = 10_000;
  for (let done = 0; done === 0 || done < lines.length; done += batch)
    target.splice(at + done, done === 0 ? count : 0, ...lines.slice(done, done + batch));
}

export function holdsRun(lines: readonly Line[], at: number, run: readonly Line[]): boolean {
  for (let offset = 0; offset < run.length; offset += 1) if (lines[at + offset] !== run[offset]) return false;
  return true;
}

export function unknownLines(count: number, born: WriteId = START): Line[] {
  const lines: Line[] = [];
  while (lines.length < count) lines.push(newLine(null, born));
  return lines;
}

export function merge(changes: Change[]): Change {
  return { removed: joined(changes.map(({ removed }) => removed)), added: joined(changes.map(({ added }) => added)) };
}

/** This is several times faster than `flat`. */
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

function compare(old: readonly Line[], contents: readonly Content[]): DiffPart[] {
  // An unknown line equals only itself.
  const before = old.map((line): Content => line.text ?? line);
  const after = contents.map((content) => (typeof content === "object" ? (content?.text ?? content) : content));
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [gone, come] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  return [{ count: head }, ...commonParts(gone, come), { count: tail }].filter((part) => part.count > 0);
}
