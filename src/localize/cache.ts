import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorCode } from "../io/errors.ts";
import { buildKey } from "./key.ts";

const DAY_MS = 86_400_000;

/**
 * Finished work, as one JSON file for each key. Each build of sage, with its rubrics, has a folder of its own, so no
 * key needs to name them. Threads and processes can share the cache, since equal keys have equal values.
 */
export class Cache {
  readonly #folder: string;
  readonly #isReadOnly: boolean;

  constructor(store: string, isReadOnly = false) {
    this.#folder = join(store, "cache", buildKey().slice(0, 16));
    this.#isReadOnly = isReadOnly;
  }

  pathOf(key: string): string {
    return join(this.#folder, key);
  }

  /** A file that a power cut has damaged counts as absent, and its work is done again. */
  get<T>(key: string): T | undefined {
    try {
      return JSON.parse(readFileSync(this.pathOf(key), "utf8"));
    } catch (error) {
      if (error instanceof SyntaxError || errorCode(error) === "ENOENT") return undefined;
      throw error;
    }
  }

  put(key: string, value: unknown): void {
    if (this.#isReadOnly) return;
    mkdirSync(this.#folder, { recursive: true });
    const draft = join(this.#folder, `${randomUUID()}.new`);
    writeFileSync(draft, JSON.stringify(value));
    renameSync(draft, this.pathOf(key));
  }

  /** Removes the folders of other builds. One that was written in the last day may still be in use. */
  prune(): void {
    const parent = dirname(this.#folder);
    mkdirSync(parent, { recursive: true });
    for (const name of readdirSync(parent).filter((name) => /^[\da-f]{16}$/.test(name))) {
      const folder = join(parent, name);
      if (folder !== this.#folder && statSync(folder).mtimeMs < Date.now() - DAY_MS)
        rmSync(folder, { recursive: true, force: true });
    }
  }
}
