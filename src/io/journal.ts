import { closeSync, fstatSync, fsyncSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode, SageError } from "./errors.ts";
import { asObject, parseJsonLine } from "./json.ts";

const JOURNAL_VERSION = 1;
const NEWLINE = 0x0a;
const CHUNK_BYTES = 1 << 20;

export interface JournalEntry<T = unknown> {
  version: number;
  /** What sort of record this is, such as a model's answer or a person's decision. */
  kind: string;
  key: string;
  at: string;
  value: T;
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
  #bytesRead = 0;
  #linesRead = 0;

  constructor(path: string) {
    this.path = path;
  }

  get<T>(kind: string, key: string): T | undefined {
    this.#catchUp();
    return this.#latest.get(`${kind}\n${key}`)?.value as T | undefined;
  }

  /** Every entry of a kind, oldest first. */
  entries<T>(kind: string): readonly JournalEntry<T>[] {
    this.#catchUp();
    return (this.#entries.get(kind) ?? []) as JournalEntry<T>[];
  }

  append(kind: string, key: string, value: unknown): void {
    const entry: JournalEntry = { version: JOURNAL_VERSION, kind, key, at: new Date().toISOString(), value };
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
      const { size } = fstatSync(file);
      let pending = Buffer.alloc(0);
      while (this.#bytesRead + pending.length < size) {
        const offset = this.#bytesRead + pending.length;
        const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - offset));
        const count = readSync(file, chunk, 0, chunk.length, offset);
        if (count === 0) break;
        pending = Buffer.concat([pending, chunk.subarray(0, count)]);
        for (let end = pending.indexOf(NEWLINE); end >= 0; end = pending.indexOf(NEWLINE)) {
          this.#take(pending.toString("utf8", 0, end));
          this.#bytesRead += end + 1;
          this.#linesRead += 1;
          pending = pending.subarray(end + 1);
        }
      }
    } finally {
      closeSync(file);
    }
  }

  #take(source: string): void {
    if (!source.trim()) return;
    const parsed = parseJsonLine(source, this.#linesRead + 1);
    const record = asObject("value" in parsed && parsed.value);
    if (typeof record.version === "number" && record.version > JOURNAL_VERSION) {
      throw new SageError(
        `${this.path}, line ${parsed.line}: written by a newer sage; upgrade sage to read this store`,
      );
    }
    if (typeof record.kind !== "string" || typeof record.key !== "string") {
      this.damagedLines.push(parsed.line);
      return;
    }
    const entry = record as unknown as JournalEntry;
    if (!this.#entries.has(entry.kind)) this.#entries.set(entry.kind, []);
    this.#entries.get(entry.kind)?.push(entry);
    this.#latest.set(`${entry.kind}\n${entry.key}`, entry);
  }
}

function endsMidLine(file: number): boolean {
  const { size } = fstatSync(file);
  const last = Buffer.alloc(1);
  return size > 0 && readSync(file, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}
