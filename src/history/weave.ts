import { END, isAliveAt, type Line, START, type WriteId } from "./line.ts";
import { type Change, type Contents, merge, Segment, unknownLines } from "./segment.ts";

/** A snapshot is a file just after one write. Its lines end as `text.split("\n")` does, if its end is known. */
export interface Snapshot {
  exists: boolean;
  /**
   * The lines are in order. One whose text is null is not known, and before an unplaced segment it stands for any
   * number of lines.
   */
  lines: Line[];
  complete: boolean;
}

interface Extent {
  from: WriteId;
  exists: boolean;
  /** The body is known to run to the file's end. */
  bounded: boolean;
  /** From this write on, some known lines may be out of date: it changed the file, and the log does not say where. */
  staleFrom?: WriteId;
  /** The write replaced the whole file, so seeing where the file ends now says nothing of where it ended before. */
  isNew?: boolean;
}

/**
 * A weave holds every line that a file has ever held, each with the writes that added and removed it. A snapshot is a
 * filter over it, so a line that is first seen late fills the same gap in every earlier snapshot.
 */
export class Weave {
  path: string;
  /** The body holds the lines from line 1 on, as far as the log has numbered them. */
  readonly body = new Segment();
  /**
   * These segments hold lines that the log shows without numbers. They join the body when a numbered view covers them.
   */
  unplaced: Segment[] = [];
  #extents: Extent[] = [{ from: START, exists: true, bounded: false }];

  constructor(path: string) {
    this.path = path;
  }

  get segments(): Segment[] {
    return [this.body, ...this.unplaced];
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
    return !this.bounded && this.segments.every((segment) => segment.size === 0);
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
      this.unplaced.every((segment) => segment.live.length === 0)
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

  /** Takes back `markEndSeen`. */
  forgetEnd(): void {
    for (const extent of this.#extents) if (extent.exists && !extent.isNew) extent.bounded = false;
  }

  /** Replaces the whole file, or with null deletes it. */
  replace(texts: Contents | null, write: WriteId, bounded = true): Change {
    const changes = this.segments.map((segment) =>
      segment.rewrite(0, segment.live.length, segment === this.body ? (texts ?? []) : [], write),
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
    return merge(this.segments.map((segment) => segment.restore(target, write)));
  }

  snapshot(write: WriteId = END): Snapshot {
    const { exists, bounded, staleFrom = Number.POSITIVE_INFINITY } = this.extentAt(write);
    const [body = [], ...unplaced] = this.segments.map((segment) =>
      segment.all.filter((line) => isAliveAt(line, write)),
    );
    const lines = body.concat(
      unplaced.flatMap((segment) => (segment.length > 0 ? [...unknownLines(1), ...segment] : [])),
    );
    return { exists, lines, complete: bounded && write < staleFrom && lines.every((line) => line.text !== null) };
  }

  /** Tells whether the file existed after a write, and whether its end was known. */
  extentAt(write: WriteId): Extent {
    let at = this.#extents.length - 1;
    while ((this.#extents[at] as Extent).from > write) at -= 1;
    return this.#extents[at] as Extent;
  }
}

/** Gives a snapshot's text, if all of it is known. */
export function textOf({ exists, complete, lines }: Snapshot): string | null {
  return exists && complete ? lines.map((line) => line.text).join("\n") : null;
}
