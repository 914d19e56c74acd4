import type { FileDiff } from "../syntax/diff.ts";
import { type DiskSnapshot, type Edit, editLines, type Opaque, type Window, wholeFile } from "../trace/operations.ts";
import { repositoryPath } from "../trace/paths.ts";
import { echoBefore, withEchoAligned } from "./echo.ts";
import { addUnplaced, applyEdit, asMatched, expandAllTabs, findText, withTabsExpanded } from "./edits.ts";
import { counts, type FileHistory, type Write } from "./history.ts";
import { learnDiff, windowsOf } from "./learn-diff.ts";
import { learnView } from "./learn-view.ts";
import { START, type WriteId } from "./line.ts";
import { type Change, merge } from "./segment.ts";
import { learnStart, type Start, withinLineLimit } from "./start.ts";
import { Timeline, undoAfter } from "./timeline.ts";
import { Weave } from "./weave.ts";

/** Gives a file's text before the run, null if it did not exist, or undefined if that is not known. */
export type ReadBase = (path: string) => string | null | undefined;

/** Holds the agent's files, in memory, as the run has left them so far. */
export class Workspace {
  readonly files = new Map<string, FileHistory>();
  readonly timeline = new Timeline();
  /** This is what the run's own diffs have shown of the starting state. */
  readonly starts = new Map<string, Start>();
  /** The writes to these files would have been followed better had their starting state been known. */
  readonly needsStart = new Set<string>();
  /**
   * A search showed these lines of files that the run has not opened. Most are never opened, so the lines wait here.
   */
  readonly searchHits = new Map<string, Window[]>();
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
      if (base === undefined && this.searchHits.has(path)) learnStart(file.weave, this.searchHits.get(path) ?? []);
      this.searchHits.delete(path);
    }
    return file;
  }

  /** Finds the workspace's name for a path that git gives from its top folder, which the log may never name. */
  locate(path: string): string {
    if (this.files.has(path)) return path;
    const isAbove = ([name, { writes }]: [string, FileHistory]): boolean =>
      name.endsWith(`/${path}`) &&
      !name.startsWith("/tmp/") &&
      (this.root === null ||
        (writes.length > 0 && name.split("/").length === path.split("/").length + 1 && path.includes("/")));
    const names = [...this.files].filter(isAbove).map(([name]) => name);
    return names.sort((a, b) => a.length - b.length)[0] ?? path;
  }

  see(path: string, window: Window): void {
    const file = this.open(path);
    learnView(file.weave, window, this.timeline.viewContext(file));
  }

  seeSearchHits(path: string, windows: Window[]): void {
    if (this.files.has(path)) for (const window of windows) this.see(path, window);
    else this.searchHits.set(path, [...(this.searchHits.get(path) ?? []), ...windows]);
  }

  /** Learns from a diff of the file as it is now against its snapshot after `basis`, if that is known. */
  seeDiff(diff: FileDiff, basis: WriteId | undefined): void {
    const file = this.open(diff.path);
    const { weave } = file;
    if (basis === START && diff.status !== "renamed") {
      const start = diff.status === "added" ? null : windowsOf(diff, "before");
      this.starts.set(weave.path, start && [...(this.starts.get(weave.path) ?? []), ...start]);
      if (!learnStart(weave, start)) this.needsStart.add(weave.path);
    }
    const viewContext = this.timeline.viewContext(file);
    if (diff.status !== "deleted") learnDiff(weave, diff, basis, viewContext);
    else if (weave.exists)
      viewContext.explain(file.writes.at(-1)?.id ?? START, () => weave.replace(null, viewContext.now));
  }

  /** Sets a file to the text recorded from the disk, which settles every earlier write that was not recovered. */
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
    Object.assign(file, { hasOpaqueWrite: false, unseenMatches: undefined });
    const lines = text?.split("\n") ?? null;
    const { live } = weave.body;
    const isSame = lines
      ? weave.bounded && live.length === lines.length && live.every((line, at) => line.text === lines[at])
      : !weave.exists;
    if (!isSame) this.revise(file, { kind: lines ? "snapshot" : "delete", call }, (id) => weave.replace(lines, id));
    const now = this.timeline.tick();
    weave.markFresh(now);
    for (const line of weave.body.live) line.seen = now;
  }

  /** Records a write of unknown content. Later views of the file may still show what it did. */
  opaque({ path, reason, call, echo }: Omit<Opaque, "kind">): void {
    const file = path === null ? undefined : this.open(path);
    const id = this.timeline.notePossibleWrite({ path: file?.weave.path, reason, call });
    if (!file) return;
    const write = this.timeline.record(file, { id, call, kind: "opaque", outcome: "unrecovered", reason });
    if (!file.weave.exists) file.weave.replace([], id, false);
    file.weave.markStale(id);
    file.hasOpaqueWrite = true;
    if (echo) learnView(file.weave, echo, this.timeline.viewContext(file, write));
  }

  /** Records a write that `change` makes. */
  revise(file: FileHistory, fields: Pick<Write, "kind" | "call">, change: (write: WriteId) => Change): Write {
    const write = this.timeline.record(file, { ...fields, id: this.timeline.tick(), outcome: "applied" });
    this.timeline.credit(file, write, change(write.id));
    write.typed = write.added.map(({ text }) => text).filter((text) => text !== null);
    return write;
  }

  /** Records a write that brings a file back to its snapshot after `target`. */
  revert(file: FileHistory, target: WriteId, fields: Pick<Write, "kind" | "call">): Write {
    const write = this.timeline.record(file, { ...fields, id: this.timeline.tick(), outcome: "applied" });
    undoAfter(file, target, write);
    return write;
  }

  edit(given: Edit): Write {
    const file = this.open(given.path);
    const edit =
      given.kind === "replace" && !given.refused
        ? withEchoAligned(file.weave, asMatched(file.weave, given))
        : withinLineLimit(file.weave, given);
    const { before, after } = editLines(edit);
    const named = new Set(before);
    const { call, kind, refused } = edit;
    const typed = after.filter((text) => !named.has(text));
    const fields = { call, kind, typed, reason: refused || undefined, ...(edit.unconfirmed && { unconfirmed: true }) };
    if (refused) return this.timeline.record(file, { ...fields, id: this.timeline.tick(), outcome: "refused" });
    // The echo's margins show the file as this edit found it, so what differs there is some earlier write's work.
    const found = echoBefore(file.weave, edit);
    const at = found && learnView(file.weave, found, this.timeline.viewContext(file));
    const drift = at === undefined ? 0 : at + 1 - (found?.start ?? at + 1);
    const write = this.timeline.record(file, { ...fields, id: this.timeline.tick(), outcome: "applied" });
    // An editor's whole text or single match is exact. Where the others land depends on the tool's conventions.
    const isExact =
      edit.kind === "replace"
        ? !edit.all && findText(file.weave, edit.old).length === 1
        : edit.kind !== "splice" && edit.kind !== "patch";
    if (!isExact) this.timeline.noteEstimated(write);
    const isNumbered = edit.kind === "splice" && edit.start !== null;
    this.#apply(file, isNumbered ? { ...edit, start: (edit.start as number) + drift } : edit, write);
    const made = write.added.length;
    if (edit.echo) learnView(file.weave, edit.echo, this.timeline.viewContext(file, write));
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
    else if (edit.kind === "delete") this.timeline.credit(file, write, weave.replace(null, write.id));
    else if (edit.kind === "put") {
      if (edit.creates && weave.isUnseen) weave.markAbsentAtStart();
      // An editor that refuses to overwrite has just proved that something deleted the file.
      const since = file.writes.at(-2)?.id ?? START;
      const viewContext = edit.creates && weave.exists ? this.timeline.viewContext(file) : undefined;
      if (viewContext?.mayHaveChanged(since))
        viewContext.explain(since, (id) => weave.replace(null, Math.min(id, write.id)));
      const hidesOldLines = !weave.isComplete;
      this.timeline.credit(file, write, weave.replace(edit.text.split("\n"), write.id));
      if (hidesOldLines) for (const line of write.added) line.doubtful = true;
    } else {
      const expanded = edit.expandsTabs ? [expandAllTabs(weave, write.id)] : [];
      const change = applyEdit(weave, edit.expandsTabs ? withTabsExpanded(edit) : edit, write.id);
      if (!change && edit.unconfirmed) {
        Object.assign(write, { outcome: "refused", reason: "the edit has no result, and does not fit the file" });
        return;
      }
      if (!change) {
        Object.assign(write, { outcome: "unrecovered", reason: "the edit does not fit the file as it was last known" });
        weave.markStale(write.id);
      }
      const made = change ?? addUnplaced(weave, edit.echo ? [] : write.typed, write.id);
      this.timeline.credit(file, write, merge([...expanded, made]));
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
