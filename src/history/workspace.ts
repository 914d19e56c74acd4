import type { FileDiff } from "../syntax/diff.ts";
import { type DiskSnapshot, type Edit, editLines, type Opaque, type Window, wholeFile } from "../trace/operations.ts";
import { repositoryPath } from "../trace/paths.ts";
import { learnDiff, windowsOf } from "./diff-sight.ts";
import { echoBefore, withEchoAligned } from "./echo.ts";
import { addIsland, applyEdit, asMatched, expandAllTabs, withTabsExpanded } from "./edits.ts";
import { counts, type FileHistory, type Write } from "./history.ts";
import { Ledger, undoAfter } from "./ledger.ts";
import { START, type WriteId } from "./line.ts";
import { learn } from "./sight.ts";
import { learnStart, type Start, withinReach } from "./start.ts";
import { type Change, merge } from "./strand.ts";
import { Weave } from "./weave.ts";

/** A file before the run: its text, null if it did not exist, or undefined if that is not known. */
export type ReadBase = (path: string) => string | null | undefined;

/** The agent's files, in memory, as the run has left them so far. */
export class Workspace {
  readonly files = new Map<string, FileHistory>();
  readonly ledger = new Ledger();
  /** What the run's own diffs have shown of the starting state. */
  readonly starts = new Map<string, Start>();
  /** Files whose writes would have been followed better had their starting state been known. */
  readonly contested = new Set<string>();
  /** Lines that a search showed of files which the run has not opened. Most never are, so they wait here. */
  readonly glimpses = new Map<string, Window[]>();
  readonly root: string | null;
  readonly #paths = new Map<string, string>();
  readonly #readBase: ReadBase | undefined;
  readonly #known: ReadonlyMap<string, Start>;

  constructor(root: string | null, readBase: ReadBase | undefined, known: ReadonlyMap<string, Start>) {
    this.root = root;
    this.#readBase = readBase;
    this.#known = known;
  }

  open(logged: string): FileHistory {
    const path = this.#paths.get(logged) ?? repositoryPath(logged, this.root);
    this.#paths.set(logged, path);
    let file = this.files.get(path);
    if (!file) {
      file = { weave: new Weave(path), writes: [] };
      this.files.set(path, file);
      const base = this.#readBase?.(path);
      const start = base === undefined ? this.#known.get(path) : base === null ? null : [wholeFile(base)];
      if (start !== undefined) learnStart(file.weave, start);
      if (base === undefined && this.glimpses.has(path)) learnStart(file.weave, this.glimpses.get(path) ?? []);
      this.glimpses.delete(path);
    }
    return file;
  }

  /** The name here of a path that git gives from the repository's top, which the log may never name. */
  locate(path: string): string {
    if (this.files.has(path)) return path;
    const isAbove = ([name, { writes }]: [string, FileHistory]): boolean =>
      name.endsWith(`/${path}`) &&
      !name.startsWith("/tmp/") &&
      (this.root === null ||
        (writes.length > 0 && name.split("/").length === path.split("/").length + 1 && path.includes("/")));
    return (
      [...this.files]
        .filter(isAbove)
        .map(([name]) => name)
        .sort((a, b) => a.length - b.length)[0] ?? path
    );
  }

  see(path: string, window: Window): void {
    const file = this.open(path);
    learn(file.weave, window, this.ledger.witness(file));
  }

  glimpse(path: string, windows: Window[]): void {
    if (this.files.has(path)) for (const window of windows) this.see(path, window);
    else this.glimpses.set(path, [...(this.glimpses.get(path) ?? []), ...windows]);
  }

  /** Learns from a diff of the file as it is now against its snapshot after `basis`, if that is known. */
  seeDiff(diff: FileDiff, basis: WriteId | undefined): void {
    const file = this.open(diff.path);
    const { weave } = file;
    if (basis === START && diff.status !== "renamed") {
      const start = diff.status === "added" ? null : windowsOf(diff, "before");
      this.starts.set(weave.path, start && [...(this.starts.get(weave.path) ?? []), ...start]);
      if (!learnStart(weave, start)) this.contested.add(weave.path);
    }
    const witness = this.ledger.witness(file);
    if (diff.status !== "deleted") learnDiff(weave, diff, basis, witness);
    else if (weave.exists) witness.explain(file.writes.at(-1)?.id ?? START, () => weave.replace(null, witness.now));
  }

  /** Makes a file what it was on disk. Whatever could not be recovered until now is settled by that. */
  settle({ path, text, call }: DiskSnapshot): void {
    const file = this.open(path);
    const { weave } = file;
    if (text === null && weave.isUnseen && file.writes.length === 0) weave.markAbsentAtStart();
    file.writes = file.writes.filter(
      (write) => write.outcome !== "unrecovered" || write.added.length + write.removed.length > 0,
    );
    for (const write of file.writes) {
      if (write.outcome === "unrecovered") Object.assign(write, { outcome: "applied", reason: undefined });
    }
    Object.assign(file, { isObscured: false, blind: undefined });
    const lines = text?.split("\n") ?? null;
    const { live } = weave.body;
    const isSame = lines
      ? weave.bounded && live.length === lines.length && live.every((line, at) => line.text === lines[at])
      : !weave.exists;
    if (!isSame) this.revise(file, { kind: lines ? "snapshot" : "delete", call }, (id) => weave.replace(lines, id));
    const now = this.ledger.tick();
    weave.markFresh(now);
    for (const line of weave.body.live) line.seen = now;
  }

  /** Records a write of unknown content. Later sights of the file may still show what it did. */
  opaque({ path, reason, call, echo }: Omit<Opaque, "kind">): void {
    const file = path === null ? undefined : this.open(path);
    const id = this.ledger.suspect({ path: file?.weave.path, reason, call });
    if (!file) return;
    const write = this.ledger.record(file, { id, call, kind: "opaque", outcome: "unrecovered", reason });
    if (!file.weave.exists) file.weave.replace([], id, false);
    file.weave.markStale(id);
    file.isObscured = true;
    if (echo) learn(file.weave, echo, this.ledger.witness(file, write));
  }

  /** Records a write that `change` makes. */
  revise(file: FileHistory, fields: Pick<Write, "kind" | "call">, change: (write: WriteId) => Change): Write {
    const write = this.ledger.record(file, { ...fields, id: this.ledger.tick(), outcome: "applied" });
    this.ledger.credit(file, write, change(write.id));
    write.typed = write.added.map(({ text }) => text).filter((text) => text !== null);
    return write;
  }

  /** Records a write that brings a file back to its snapshot after `target`. */
  revert(file: FileHistory, target: WriteId, fields: Pick<Write, "kind" | "call">): Write {
    const write = this.ledger.record(file, { ...fields, id: this.ledger.tick(), outcome: "applied" });
    undoAfter(file, target, write);
    return write;
  }

  edit(given: Edit): Write {
    const file = this.open(given.path);
    const edit =
      given.kind === "replace" && !given.refused
        ? withEchoAligned(file.weave, asMatched(file.weave, given))
        : withinReach(file.weave, given);
    const { before, after } = editLines(edit);
    const named = new Set(before);
    const { call, kind, refused } = edit;
    const typed = after.filter((text) => !named.has(text));
    if (refused)
      return this.ledger.record(file, {
        id: this.ledger.tick(),
        call,
        kind,
        typed,
        outcome: "refused",
        reason: refused,
      });
    // The echo's margins show the file as this edit found it, so what differs there is some earlier write's work.
    const found = echoBefore(file.weave, edit);
    const at = found && learn(file.weave, found, this.ledger.witness(file));
    const drift = at === undefined ? 0 : at + 1 - (found?.start ?? at + 1);
    const write = this.ledger.record(file, { id: this.ledger.tick(), call, kind, typed, outcome: "applied" });
    this.#apply(
      file,
      edit.kind === "splice" && edit.start !== null ? { ...edit, start: edit.start + drift } : edit,
      write,
    );
    const made = write.added.length;
    if (edit.echo) learn(file.weave, edit.echo, this.ledger.witness(file, write));
    // A deletion of unseen lines is placed by a guess. It types nothing, so what its echo adds was there before.
    if (edit.kind === "replace" && edit.new === "" && !edit.expandsTabs && !file.weave.isComplete) {
      for (const line of write.added.splice(made)) Object.assign(line, { born: START, parent: undefined });
    }
    return write;
  }

  #apply(file: FileHistory, edit: Edit, write: Write): void {
    const { weave } = file;
    if (edit.kind === "undo") {
      const last = file.writes.findLast(
        (earlier) => earlier !== write && counts(earlier) && earlier.kind !== "unexplained",
      );
      if (last) undoAfter(file, last.id - 1, write);
      else Object.assign(write, { outcome: "unrecovered", reason: "it undoes a write that the log does not hold" });
    } else if (edit.kind === "move") this.#move(file, edit.to, write);
    else if (edit.kind === "delete") this.ledger.credit(file, write, weave.replace(null, write.id));
    else if (edit.kind === "put") {
      if (edit.creates && weave.isUnseen) weave.markAbsentAtStart();
      // An editor that refuses to overwrite has just proved that something deleted the file.
      if (edit.creates && weave.exists)
        this.ledger
          .witness(file)
          .explain(file.writes.at(-2)?.id ?? START, (id) => weave.replace(null, Math.min(id, write.id)));
      const hidesOldLines = !weave.isComplete;
      this.ledger.credit(file, write, weave.replace(edit.text.split("\n"), write.id));
      if (hidesOldLines) for (const line of write.added) line.doubtful = true;
    } else {
      const expanded = edit.expandsTabs ? [expandAllTabs(weave, write.id)] : [];
      const change = applyEdit(weave, edit.expandsTabs ? withTabsExpanded(edit) : edit, write.id);
      if (!change) {
        Object.assign(write, { outcome: "unrecovered", reason: "the edit does not fit the file as it was last known" });
        weave.markStale(write.id);
      }
      this.ledger.credit(
        file,
        write,
        merge([...expanded, change ?? addIsland(weave, edit.echo ? [] : write.typed, write.id)]),
      );
    }
  }

  #move(file: FileHistory, to: string, write: Write): void {
    const source = new Weave(file.weave.path);
    source.replace(null, write.id);
    this.files.set(source.path, { weave: source, writes: [] });
    file.weave.path = repositoryPath(to, this.root);
    write.path = file.weave.path;
    this.files.set(write.path, file);
  }
}
