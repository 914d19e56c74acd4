import { closeSync, fstatSync, fsyncSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode, SageError } from "./errors.ts";
import { asObject, parseJsonLine } from "./json.ts";

const JOURNAL_VERSION = 2;
const NEWLINE = 0x0a;
const CHUNK_BYTES = 1 << 20;
/** Half a line that is younger than this may be another process's write, still under way. */
const WRITE_MS = 100;

export interface JournalEntry<T = unknown> {
  version: number;
  /** What sort of record this is, such as a model's answer or a person's decision. */
  kind: string;
  key: string;
  at: string;
  value: T;
  /** The entry's line in the file, from 1. It is not written. */
  line: number;
}

/**
 * The append-only record of what cannot be recomputed. An entry is on disk before `append` returns. Several processes
 * may append at once, and each sees the others' entries. The latest entry for a key stands.
 */
export class Journal {
  readonly path: string;
  /** Lines that could not be read, as a crash in mid-write leaves them. */
  readonly damagedLines: number[] = [];
  readonly #entries = new Map<string, JournalEntry[]>();
  readonly #latest = new Map<string, JournalEntry>();
  readonly #warn: ((message: string) => void) | undefined;
  #inode = 0;
  #bytesRead = 0;
  #linesRead = 0;

  constructor(path: string, warn?: (message: string) => void) {
    this.path = path;
    this.#warn = warn;
  }

  /** Notes that a line cannot be read, and says so once. */
  damaged(line: number): void {
    if (this.damagedLines.includes(line)) return;
    this.damagedLines.push(line);
    this.#warn?.(
      `${this.path}, line ${line}: it is damaged, so the decision or answer that it held is not applied; mend or delete the line`,
    );
  }

  get<T>(kind: string, key: string): T | undefined {
    this.#catchUp();
    return this.#latest.get(`${kind}\n${key}`)?.value as T | undefined;
  }

  /** Every entry of a kind, oldest first. The list grows in place, until the file is found to have been edited. */
  entries<T>(kind: string): readonly JournalEntry<T>[] {
    this.#catchUp();
    return this.#listOf(kind) as JournalEntry<T>[];
  }

  append(kind: string, key: string, value: unknown): void {
    const entry = { version: JOURNAL_VERSION, kind, key, at: new Date().toISOString(), value };
    mkdirSync(dirname(this.path), { recursive: true });
    const file = openSync(this.path, "a+");
    try {
      // A torn last line must not swallow this entry.
      writeFileSync(file, `${endsMidLine(file) ? "\n" : ""}${JSON.stringify(entry)}\n`);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
  }

  #catchUp(): void {
    let file: number;
    try {
      file = openSync(this.path, "r");
    } catch (error) {
      if (errorCode(error) === "ENOENT") return;
      throw error;
    }
    try {
      const { size, ino, mtimeMs } = fstatSync(file);
      if (ino !== this.#inode || size < this.#bytesRead) this.#restart(ino);
      let pending = Buffer.alloc(0);
      while (this.#bytesRead + pending.length < size) {
        const offset = this.#bytesRead + pending.length;
        const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - offset));
        const count = readSync(file, chunk, 0, chunk.length, offset);
        if (count === 0) break;
        pending = Buffer.concat([pending, chunk.subarray(0, count)]);
        for (let end = pending.indexOf(NEWLINE); end >= 0; end = pending.indexOf(NEWLINE)) {
          if (!this.#take(pending.toString("utf8", 0, end))) this.damaged(this.#linesRead + 1);
          this.#bytesRead += end + 1;
          this.#linesRead += 1;
          pending = pending.subarray(end + 1);
        }
      }
      // An editor may have dropped the last newline.
      if (this.#take(pending.toString("utf8"))) this.#bytesRead += pending.length;
      else if (Date.now() - mtimeMs > WRITE_MS) this.damaged(this.#linesRead + 1);
    } finally {
      closeSync(file);
    }
  }

  #restart(inode: number): void {
    [this.#inode, this.#bytesRead, this.#linesRead, this.damagedLines.length] = [inode, 0, 0, 0];
    this.#entries.clear();
    this.#latest.clear();
  }

  #listOf(kind: string): JournalEntry[] {
    if (!this.#entries.has(kind)) this.#entries.set(kind, []);
    return this.#entries.get(kind) as JournalEntry[];
  }

  /** Returns false if the line is neither blank nor an entry. */
  #take(text: string): boolean {
    const source = text.trim();
    if (!source) return true;
    const parsed = parseJsonLine(source, this.#linesRead + 1);
    const record = asObject("value" in parsed && parsed.value);
    if (typeof record.version === "number" && record.version > JOURNAL_VERSION) {
      throw new SageError(
        `${this.path}, line ${parsed.line}: written by a newer sage; upgrade sage to read this store`,
      );
    }
    if (typeof record.kind !== "string" || typeof record.key !== "string" || !("value" in record)) return false;
    const entry = { ...record, line: parsed.line } as unknown as JournalEntry;
    this.#listOf(entry.kind).push(entry);
    this.#latest.set(`${entry.kind}\n${entry.key}`, entry);
    return true;
  }
}

function endsMidLine(file: number): boolean {
  const { size } = fstatSync(file);
  const last = Buffer.alloc(1);
  return size > 0 && readSync(file, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}
