import type { Edit } from "../../trace/operations.ts";
import { addUnplaced } from "../edits.ts";
import type { FileHistory, Write } from "../history.ts";
import { START, type WriteId } from "../line.ts";
import { type Change, merge } from "../segment.ts";
import { textOf } from "../weave.ts";
import type { Workspace } from "../workspace.ts";
import { isKnown, MAX_UNKNOWN_LINES, Placeholders, UNKNOWN } from "./placeholders.ts";

/** A higher number somewhere in a script is more likely a constant than a line. */
const MAX_REACH = 20_000;

/** This is a command's input or output, with placeholders for what is unknown, or null if none of it is known. */
export type Text = string | null;

/** A draft keeps the text last written to a file, which its weave cannot hold, until the file's next write. */
interface Draft {
  write: Write;
  text: Text;
  copyOf?: { file: FileHistory; moment: WriteId };
}

/** A doubt says why the current writes may not have happened. With `isUnlikely`, their content is not applied. */
export interface Doubt {
  reason: string;
  isUnlikely?: boolean;
}

export function isDevice(path: string): boolean {
  return path.startsWith("/dev/");
}

/** Shows the workspace to shell commands as whole texts that they read and write. Paths are the workspace's own. */
export class Disk {
  readonly workspace: Workspace;
  call: number | undefined;
  doubt: Doubt | undefined;
  /** A partly known file is extended with unknown lines up to this number, which the running command may name. */
  #reach = 0;
  /** This is the highest number in the running command, however large. Unknown lines up to it are not folded. */
  #highestNumber = 0;
  /** The running command's output is redirected to this file, so the shell has emptied it. */
  emptied: string | undefined;
  /** These are the folders that the run made. */
  readonly folders = new Set(["/tmp", "~"]);
  readonly #pipes = new Map<string, Text>();
  readonly #placeholders = new Placeholders();
  readonly #drafts = new Map<FileHistory, Draft>();
  readonly #listBase: (() => readonly string[]) | undefined;

  constructor(workspace: Workspace, listBase?: () => readonly string[]) {
    this.workspace = workspace;
    this.#listBase = listBase;
  }

  begin(call: number | undefined, command: string): void {
    [this.call, this.doubt, this.emptied, this.#reach] = [call, undefined, undefined, 0];
    this.#highestNumber = 0;
    this.#pipes.clear();
    this.noteLineNumbers(command.match(/\b(head|tail|sed) [^|\n]{0,30}/g)?.join() ?? "");
  }

  /** Makes room for any line that a script may name by its number. */
  noteLineNumbers(script: string): void {
    for (const digits of script.match(/(?<![\w.])\d{1,6}(?![\d.])/g) ?? []) {
      this.#highestNumber = Math.max(this.#highestNumber, Number(digits) + 1);
      if (Number(digits) <= MAX_REACH) this.#reach = Math.max(this.#reach, Number(digits) + 1);
    }
  }

  /** Makes room for a line that a command is known to name. Past the bound on unknown lines, reading the file then fails. */
  noteLine(number: number): void {
    this.#highestNumber = Math.max(this.#highestNumber, number + 1);
    this.#reach = Math.max(this.#reach, number + 1);
  }

  /** Gives a name under which the running command can read a text. */
  pipe(text: Text): string {
    const path = `/dev/fd/${this.#pipes.size + 3}`;
    this.#pipes.set(path, text);
    return path;
  }

  /** Gives a script's text, if all of it is known. It does not make a file known that the log has not mentioned. */
  readWritten(path: string): Text {
    const weave = this.workspace.files.get(path)?.weave;
    return weave?.exists && weave.isComplete ? this.#placeholders.render(weave, START) : null;
  }

  /** Every file is known by name, so a glob that matches none of them matches nothing. */
  get isListed(): boolean {
    return this.#listBase !== undefined;
  }

  list(): string[] {
    const { files } = this.workspace;
    const names = new Set([...(this.#listBase?.() ?? []), ...this.workspace.searchHits.keys(), ...files.keys()]);
    return [...names].filter((path) => files.get(path)?.weave.exists ?? true).sort();
  }

  inside(folder: string): string[] {
    return this.list().filter((path) => (folder === "." ? !/^(\/|\.\.\/)/.test(path) : path.startsWith(`${folder}/`)));
  }

  /** Gives undefined if the log has not said whether the file exists. */
  exists(path: string): boolean | undefined {
    const { weave, writes } = this.workspace.open(path);
    return weave.isUnseen && writes.length === 0 ? undefined : weave.exists;
  }

  read(path: string, numbered = this.#highestNumber): Text {
    if (path === this.emptied || path === "/dev/null") return "";
    if (isDevice(path) || !isKnown(path)) return this.#pipes.get(path) ?? null;
    const file = this.workspace.open(path);
    const { weave } = file;
    if (!weave.exists) return null;
    const draft = this.#draftOf(file);
    if (draft?.text === null && weave.body.live.every((line) => line.text === null)) return null;
    if (draft?.text && !isKnown(draft.text) && !weave.isComplete)
      return this.#placeholders.refresh(draft.text, Math.min(this.#reach, MAX_UNKNOWN_LINES + 2), numbered);
    if (weave.isStale) this.doubt ??= { reason: `it read ${path} after a write that was not recovered` };
    if (!weave.bounded) weave.body.extendTo(Math.min(this.#reach, weave.body.live.length + MAX_UNKNOWN_LINES + 1));
    return this.#placeholders.render(weave, this.workspace.timeline.now, numbered);
  }

  write(
    path: string,
    text: Text,
    kind = "put",
    reason = "it wrote the output of a command that is not followed",
  ): Write | undefined {
    if (isDevice(path)) return undefined;
    if (this.doubt?.isUnlikely) return this.markUnrecovered(path, this.doubt.reason);
    const file = this.workspace.open(path);
    const { weave } = file;
    if (text === null) {
      const write = this.markUnrecovered(path, reason);
      this.#drafts.set(file, { write, text });
      return write;
    }
    const { runs, gaps, isGarbled } = this.#placeholders.parse(
      isKnown(text) ? text : this.#placeholders.refresh(text, 0),
    );
    const last = file.writes.at(-1);
    const isSetAside =
      !weave.exists && last?.kind === "delete" && (last.turn === this.workspace.timeline.turn || !isKnown(text));
    if (isSetAside) this.workspace.revert(file, last.id - 1, { kind: "restore", call: this.call });
    const isInPlace =
      gaps.length === weave.segments.length && gaps.every((gap, at) => gap.weave === weave && gap.after === at);
    const hidesOldLines = kind === "put" && weave.exists && !weave.isComplete && isKnown(text);
    const write = this.workspace.revise(file, { kind, call: this.call }, (id): Change => {
      if (!isInPlace && gaps.length === 0) return weave.replace(runs[0] ?? [], id);
      const changes = isInPlace
        ? weave.segments.map((segment, at) => segment.rewrite(0, segment.live.length, runs[at] ?? [], id))
        : [weave.replace(runs[0] ?? [], id, false)];
      for (const run of runs.slice(isInPlace ? gaps.length : 1)) {
        const texts = run.filter((line) => typeof line === "string");
        if (run === runs.at(-1) && texts.at(-1) === "") texts.pop();
        if (texts.length > 0) changes.push(addUnplaced(weave, texts, id));
      }
      return merge(changes);
    });
    if (hidesOldLines) for (const line of write.added) line.doubtful = true;
    if (!isKnown(text) && !isInPlace) this.#drafts.set(file, { write, text });
    if (!isKnown(text)) this.workspace.needsStart.add(path);
    const isPartlyUnknown = text.includes(UNKNOWN) || isGarbled;
    return this.#markIfInDoubt(file, write, isPartlyUnknown ? "part of what it wrote is not in the log" : undefined);
  }

  append(path: string, text: Text): void {
    if (isDevice(path)) return;
    const file = this.workspace.open(path);
    if (text === null) {
      const wasUnknown = this.#draftOf(file) !== undefined;
      const write = this.markUnrecovered(path, "it appended the output of a command that is not followed");
      if (wasUnknown) this.#drafts.set(file, { write, text });
    } else if (isKnown(text) && !this.#draftOf(file)) this.edit({ kind: "append", path, text });
    else {
      const old = file.weave.exists && !file.weave.isUnseen ? this.read(path) : "";
      this.write(path, old === null ? null : old + text, "append");
    }
  }

  edit(edit: Edit): Write {
    if (this.doubt?.isUnlikely && !edit.refused) return this.markUnrecovered(edit.path, this.doubt.reason);
    const file = this.workspace.open(edit.path);
    return this.#markIfInDoubt(file, this.workspace.edit({ ...edit, call: this.call }));
  }

  /** Records that a file changed in a way that cannot be worked out. */
  markUnrecovered(path: string, reason: string): Write {
    this.workspace.opaque({ path, reason, call: this.call });
    return this.workspace.open(path).writes.at(-1) as Write;
  }

  /** Notes that a substitution went over unknown lines, on which it may have left one of some texts. */
  noteUnseenMatches(path: string, write: Write | undefined, leaves: readonly string[]): void {
    if (!write || write.kind === "opaque") return;
    const file = this.workspace.open(path);
    file.unseenMatches ??= [];
    for (const text of leaves) if (text.trim().length >= 3) file.unseenMatches.push({ write, leaves: text });
    const reason = "it looked for text among lines that the log had not shown";
    if (write.added.length + write.removed.length === 0) this.#markIfInDoubt(file, write, reason);
    else this.workspace.timeline.notePossibleWrite({ path, call: this.call, reason, unlikely: true }, write.id);
  }

  remove(path: string): void {
    if (this.exists(path) !== false) this.edit({ kind: "delete", path });
  }

  revert(file: FileHistory, moment: WriteId): void {
    if (this.doubt?.isUnlikely) this.markUnrecovered(file.weave.path, this.doubt.reason);
    else this.#markIfInDoubt(file, this.workspace.revert(file, moment, { kind: "restore", call: this.call }));
  }

  copy(from: string, to: string): void {
    const [source, target] = [this.workspace.open(from), this.workspace.open(to)];
    const origin = this.#draftOf(source)?.copyOf;
    if (origin?.file === target) {
      this.revert(target, origin.moment);
      return;
    }
    const moment = this.workspace.timeline.now;
    const text = this.read(from, 0);
    const write = this.write(to, text, "copy", `it copied ${from}, whose content is not in the log`);
    if (write) this.#drafts.set(target, { write, text, copyOf: { file: source, moment } });
  }

  /** A rename keeps a file's history. Putting a file over another, or setting it aside, is a copy and a removal. */
  move(from: string, to: string): void {
    if (from === to) return;
    const [source, target] = [this.workspace.open(from), this.workspace.open(to)];
    const isAside = to.startsWith(from) || /^\/tmp\/|[._](bak|backup|orig|old)\b/.test(to);
    const isNew = source.writes[0]?.kind === "put" || this.#draftOf(source);
    const isFree = target.writes.length === 0 && this.exists(to) !== true;
    if (isFree && !isAside && !(isNew && target.weave.exists)) this.edit({ kind: "move", path: from, to });
    else {
      this.copy(from, to);
      this.remove(from);
    }
  }

  /** Gives the file's text after an earlier write. */
  readAt(path: string, moment: WriteId = START): Text {
    return textOf(this.workspace.open(path).weave.snapshot(moment));
  }

  #draftOf(file: FileHistory): Draft | undefined {
    const draft = this.#drafts.get(file);
    return draft?.write === file.writes.at(-1) && !(draft?.text === null && !file.weave.isStale) ? draft : undefined;
  }

  #markIfInDoubt(file: FileHistory, write: Write, reason = this.doubt?.reason): Write {
    if (!reason || write.outcome !== "applied") return write;
    Object.assign(write, { outcome: "unrecovered", reason });
    file.weave.markStale(write.id);
    this.workspace.timeline.notePossibleWrite({ path: file.weave.path, call: this.call, reason }, write.id);
    return write;
  }
}
