import { randomUUID } from "node:crypto";
import { closeSync, mkdirSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const MAX_HELD = 8 << 20;

/** Texts that wait to be read once more, in order. When they grow large they move to a file that has no name. */
export class Spool {
  readonly #folder: string;
  readonly #maxHeld: number;
  readonly #sizes: number[] = [];
  #held: string[] = [];
  #heldLength = 0;
  #file: number | undefined;

  constructor(folder: string, maxHeld = MAX_HELD) {
    this.#folder = folder;
    this.#maxHeld = maxHeld;
  }

  add(text: string): void {
    this.#held.push(text);
    this.#heldLength += text.length;
    if (this.#file === undefined && this.#heldLength <= this.#maxHeld) return;
    this.#file ??= this.#open();
    for (const held of this.#held) {
      const bytes = Buffer.from(held);
      writeFileSync(this.#file, bytes);
      this.#sizes.push(bytes.length);
    }
    [this.#held, this.#heldLength] = [[], 0];
  }

  *[Symbol.iterator](): Generator<string> {
    let position = 0;
    for (const size of this.#sizes) {
      const bytes = Buffer.allocUnsafe(size);
      position += readSync(this.#file as number, bytes, 0, size, position);
      yield bytes.toString();
    }
    yield* this.#held;
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  /** Unlinked at once, so that even `kill -9` leaves nothing behind. */
  #open(): number {
    mkdirSync(this.#folder, { recursive: true });
    const path = join(this.#folder, `spool-${randomUUID()}`);
    const file = openSync(path, "w+");
    unlinkSync(path);
    return file;
  }
}
