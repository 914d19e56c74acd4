import { counts, type FileHistory, type Write } from "./history.ts";
import type { ViewContext } from "./learn-view.ts";
import { type Line, START, type WriteId } from "./line.ts";
import { Lineage } from "./lineage.ts";
import { isPlausible, likeliest, type PossibleWrite } from "./possible-writes.ts";
import type { Change } from "./segment.ts";

/** A replacement this long is credited to its substitution when it is seen. A shorter one may have been there. */
const DISTINCT_RESULT = 12;
const MISREAD = "a later view shows that it did not leave the file as replay had worked out";

/** Keeps a run's clock, and decides which write each change is credited to. */
export class Timeline {
  turn = 0;
  /** A command is being followed, so the writes that are recorded now were worked out and not logged. */
  isInCommand = false;
  /** The final patch is being read. All that it changes is the run's work, whether or not a call shows that. */
  isAtEnd = false;
  /** A later view may prove that replay got the effect of these writes wrong. */
  readonly #estimated = new WeakSet<Write>();
  /** This is the last moment at which the user spoke, and so may have changed files by hand. */
  #userSpoke: WriteId = START;
  readonly #lineage = new Lineage();
  readonly #possibleWrites: PossibleWrite[] = [];
  /** This holds the turn of each moment. Every write and every view is a moment, and a write's id is its moment. */
  readonly #turnAt: number[] = [1];

  get now(): WriteId {
    return this.#turnAt.length - 1;
  }

  tick(): WriteId {
    return this.#turnAt.push(this.turn) - 1;
  }

  notePossibleWrite(
    { call, path, command, unlikely, reason }: Omit<PossibleWrite, "id" | "turn">,
    id: WriteId = this.tick(),
  ): WriteId {
    this.#possibleWrites.push({ id, turn: this.turn, call, path, command, unlikely, reason });
    return id;
  }

  dropPossibleWrite(id: WriteId): void {
    const at = this.#possibleWrites.findLastIndex((write) => write.id === id);
    if (at >= 0) this.#possibleWrites.splice(at, 1);
  }

  noteUser(): void {
    this.#userSpoke = this.tick();
  }

  noteEstimated(write: Write): void {
    this.#estimated.add(write);
  }

  record(
    file: FileHistory,
    fields: Pick<Write, "id" | "kind" | "outcome"> &
      Partial<Pick<Write, "turn" | "turnRange" | "call" | "reason" | "typed">>,
  ): Write {
    const write: Write = { turn: this.turn, typed: [], ...fields, path: file.weave.path, added: [], removed: [] };
    file.writes.splice(file.writes.findLastIndex(({ id }) => id <= write.id) + 1, 0, write);
    if (this.isInCommand) this.noteEstimated(write);
    return write;
  }

  credit(file: FileHistory, write: Write, change: Change): void {
    this.#lineage.link(file.weave, change);
    for (const line of change.added) write.added.push(line);
    for (const line of change.removed) write.removed.push(line);
  }

  /** With `author`, the view is that write's own echo, so any difference is credited to that write. */
  viewContext(file: FileHistory, author?: Write): ViewContext {
    return {
      now: this.tick(),
      doubtful: Boolean(file.hasOpaqueWrite) && file.writes.some((write) => write.kind === "opaque" && counts(write)),
      explain: (since, change) => {
        const write = author && author.restores === undefined ? author : this.#authorOfChange(file, since);
        if (!write) return this.#changeFromOutside(file, since, change);
        this.credit(file, write, change(write.id));
        return write.id;
      },
      mayHaveChanged: (since) =>
        this.isAtEnd ||
        this.#userSpoke > since ||
        file.writes.some(
          (write) =>
            write.id > since && (write === author || write.outcome === "unrecovered" || this.#estimated.has(write)),
        ) ||
        likeliest(this.#possibleWrites, file.weave.path, since).some((write) => isPlausible(write, file.weave.path)),
      revealed: file.unseenMatches && ((line, at) => this.#reveal(file, line, at)),
    };
  }

  /** A newly seen line that holds the replacement text of an earlier substitution may have been changed by it. */
  #reveal(file: FileHistory, line: Line, at: number): void {
    const { text } = line;
    const { write, leaves = "" } =
      file.unseenMatches?.findLast(
        ({ write, leaves }) => write.id > line.born && counts(write) && text?.includes(leaves),
      ) ?? {};
    if (!write) return;
    if (write.outcome === "unrecovered" || leaves.length >= DISTINCT_RESULT) {
      line.text = null;
      this.credit(file, write, file.weave.body.rewrite(at, 1, [text], write.id));
    } else line.doubtful = true;
    write.outcome = "unrecovered";
    write.reason ??= "it went over lines that the log had not shown";
  }

  /** The later view stands, and no write is recorded. */
  #changeFromOutside(file: FileHistory, since: number, make: (write: WriteId) => Change): WriteId {
    const reason =
      this.#userSpoke > since
        ? "the file changed after the user spoke, and no call is likely to have changed it; the change belongs to no turn"
        : "two views of the file disagree, and no call between them could have changed it; the difference belongs to no turn";
    const id = this.tick();
    const change = make(id);
    this.#lineage.link(file.weave, change);
    // With nobody there to edit a file that the run did not make, the earlier view was misread and the lines are old.
    const mayBeNew = this.#userSpoke > since || file.writes.some(({ kind }) => kind === "put");
    for (const line of change.added) line.doubtful = mayBeNew;
    file.outside ??= [];
    file.outside.push({ id, turn: this.turn, reason });
    return id;
  }

  /** Gives undefined if the run itself did not make the change. */
  #authorOfChange(file: FileHistory, seen: number): Write | undefined {
    // Whatever was done before the file was last removed or put back is gone.
    const since = Math.max(
      seen,
      file.writes.findLast((write) => write.kind === "delete" || write.restores !== undefined)?.id ?? 0,
    );
    const possibleWrites = likeliest(this.#possibleWrites, file.weave.path, since);
    const [first] = possibleWrites;
    if (!this.isAtEnd && this.#userSpoke > since && !(first && isPlausible(first, file.weave.path))) return undefined;
    const misread = first
      ? undefined
      : file.writes.findLast((write) => write.id >= since && counts(write) && this.#estimated.has(write));
    if (misread) return Object.assign(misread, { outcome: "unrecovered", reason: misread.reason ?? MISREAD });
    if (!first && !this.isAtEnd) return undefined;
    const range: [number, number] = [first?.turn ?? this.#turnAt[since] ?? 1, possibleWrites.at(-1)?.turn ?? this.turn];
    const turnRange = range[0] < range[1] ? range : undefined;
    const reason = first?.reason ?? "the final patch changes the file in a way that no call in the log could have";
    const known =
      first && file.writes.findLast((write) => write.id === first.id && write.turnRange?.[1] === turnRange?.[1]);
    if (known) return Object.assign(known, { outcome: "unrecovered", reason: known.reason ?? reason });
    return this.record(file, {
      id: first?.id ?? this.tick(),
      turn: range[0],
      turnRange,
      call: first?.call,
      kind: first ? "unexplained" : "unlogged",
      outcome: "unrecovered",
      reason,
    });
  }
}

/** Lets `write` bring a file back to its snapshot after `target`. The writes made since then no longer count. */
export function undoAfter(file: FileHistory, target: WriteId, write: Write): void {
  write.restores = target;
  Object.assign(write, file.weave.restore(target, write.id));
  let basis = write.id;
  for (const earlier of file.writes.toReversed()) {
    if (earlier.outcome === "refused") continue;
    if (earlier.id > basis) earlier.outcome = "undone";
    else {
      if (earlier.outcome === "undone") earlier.outcome = earlier.reason ? "unrecovered" : "applied";
      if (earlier.restores !== undefined) basis = earlier.restores;
    }
  }
}
