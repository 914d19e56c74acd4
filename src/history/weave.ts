import { END, isAliveAt, type Line, START, type WriteId } from "./line.ts";
import { type Change, type Contents, merge, Strand, unknownLines } from "./strand.ts";

/** A file just after one write. Its lines end as `text.split("\n")` does, if its end is known. */
export interface Snapshot {
  exists: boolean;
  /** In order. A line whose text is null is not known, and stands for any number of lines between islands. */
  lines: Line[];
  complete: boolean;
}

interface Extent {
  from: WriteId;
  exists: boolean;
  /** The write replaced the whole file, so nothing lies beyond the body. */
  bounded: boolean;
  /** From this write on, some known lines may be out of date: it changed the file, and the log does not say where. */
  staleFrom?: WriteId;
  /** Its end has nothing to do with the end of the file before it. */
  isNew?: boolean;
}

/**
 * Every line that a file has ever held, each with the writes that added and removed it. A snapshot is a filter over it,
 * so a line that is first seen late fills the same gap in every earlier snapshot.
 */
export class Weave {
  path: string;
  /** The lines from line 1 on, as far as the log has numbered them. */
  readonly body = new Strand();
  /** Lines that the log shows without saying where they are. They join the body when a numbered sight covers them. */
  islands: Strand[] = [];
  #extents: Extent[] = [{ from: START, exists: true, bounded: false }];

  constructor(path: string) {
    this.path = path;
  }

  get strands(): Strand[] {
    return [this.body, ...this.islands];
  }

  get exists(): boolean {
    return this.extentAt(END).exists;
  }

  /** The body is known to run to the file's end. */
  get bounded(): boolean {
    return this.extentAt(END).bounded;
  }

  /** The log has said nothing of this file so far. */
  get isUnseen(): boolean {
    return !this.bounded && this.strands.every((strand) => strand.size === 0);
  }

  /** Some known lines may be out of date. */
  get isStale(): boolean {
    return this.extentAt(END).staleFrom !== undefined;
  }

  get isComplete(): boolean {
    return (
      this.bounded &&
      !this.isStale &&
      this.body.live.every((line) => line.text !== null) &&
      this.islands.every((island) => island.live.length === 0)
    );
  }

  markAbsentAtStart(): void {
    this.#extents[0] = { from: START, exists: false, bounded: true };
  }

  markStale(write: WriteId): void {
    const extent = this.extentAt(END);
    extent.staleFrom = Math.min(extent.staleFrom ?? write, write);
  }

  /** The whole file has just been shown, so nothing that is known of it is out of date. */
  markFresh(now: number): void {
    if (this.isStale) this.#extents.push({ from: now, exists: true, bounded: this.bounded });
  }

  markEndSeen(): void {
    for (const extent of this.#extents.toReversed()) {
      if (extent.bounded) break;
      extent.bounded = true;
      if (extent.isNew) break;
    }
  }

  /** Replaces the whole file, or with null deletes it. */
  replace(texts: Contents | null, write: WriteId, bounded = true): Change {
    const changes = this.strands.map((strand) =>
      strand.rewrite(0, strand.live.length, strand === this.body ? (texts ?? []) : [], write),
    );
    this.#extents.push({ from: write, exists: texts !== null, bounded, isNew: true });
    if (!bounded) this.body.tailAuthor = write;
    return merge(changes);
  }

  /** Brings back the file as it was after `target`. */
  restore(target: WriteId, write: WriteId): Change {
    const { staleFrom, ...extent } = this.extentAt(target);
    this.#extents.push({
      ...extent,
      from: write,
      isNew: this.#extents.some(({ from, isNew }) => isNew && from > target),
      staleFrom: staleFrom !== undefined && staleFrom <= target ? write : undefined,
    });
    if (this.body.tailAuthor > target) this.body.tailAuthor = START;
    return merge(this.strands.map((strand) => strand.restore(target, write)));
  }

  snapshot(write: WriteId = END): Snapshot {
    const { exists, bounded, staleFrom = Number.POSITIVE_INFINITY } = this.extentAt(write);
    const [body = [], ...islands] = this.strands.map((strand) => strand.all.filter((line) => isAliveAt(line, write)));
    const lines = body.concat(islands.flatMap((island) => (island.length > 0 ? [...unknownLines(1), ...island] : [])));
    return { exists, lines, complete: bounded && write < staleFrom && lines.every((line) => line.text !== null) };
  }

  /** Whether the file existed after a write, and whether its end was known. */
  extentAt(write: WriteId): Extent {
    let at = this.#extents.length - 1;
    while ((this.#extents[at] as Extent).from > write) at -= 1;
    return this.#extents[at] as Extent;
  }
}

/** A snapshot's text, if all of it is known. */
export function textOf({ exists, complete, lines }: Snapshot): string | null {
  return exists && complete ? lines.map((line) => line.text).join("\n") : null;
}
