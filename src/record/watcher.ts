import { once } from "node:events";
import { appendFileSync, lstatSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import { type DiskSnapshot, type FileChange, RECORDING } from "../../normalizers/recording/layout.ts";
import { describeError } from "../io/errors.ts";
import { readContent, type WorkingTree } from "./working-tree.ts";

/** A change has settled when the files have stood still for this long. */
const SETTLE_MS = 80;

/** Keeps a folder's starting state, and then appends a snapshot to the recording whenever a change has settled. */
export class Watcher {
  readonly snapshots: DiskSnapshot[] = [];
  readonly #tree: WorkingTree;
  readonly #out: string;
  readonly #onWarning: (message: string) => void;
  /** Each file's size and times when it was last read, so that the closing scan reads only what has changed. */
  readonly #stamps = new Map<string, string>();
  readonly #texts = new Map<string, string | null>();
  readonly #touched = new Set<string>();
  #watcher: FSWatcher | undefined;
  #timer: NodeJS.Timeout | undefined;
  #touchedAt = new Date();

  constructor(tree: WorkingTree, out: string, onWarning: (message: string) => void) {
    this.#tree = tree;
    this.#out = out;
    this.#onWarning = onWarning;
  }

  async start(): Promise<void> {
    const tree = this.#tree;
    for (const path of tree.files()) this.#stamps.set(path, this.#stamp(path));
    tree.copyTo(join(this.#out, RECORDING.base));
    writeFileSync(join(this.#out, RECORDING.snapshots), "");
    this.#watcher = watch(tree.root, {
      ignoreInitial: true,
      followSymlinks: false,
      atomic: false,
      ignored: (path, stats) => stats !== undefined && tree.ignores(join(path), stats.isDirectory()),
    });
    this.#watcher.on("all", (event, path) => event.endsWith("Dir") || this.#touch(tree.pathOf(path)));
    this.#watcher.once("error", (error) => {
      this.#watcher?.on("error", () => undefined);
      this.#onWarning(
        `not every file can be watched (${describeError(error)}); their changes will show only at the end`,
      );
    });
    await once(this.#watcher, "ready").catch(() => undefined);
  }

  /** Stops watching, and looks at every file once more for changes that no event told of. */
  async stop(): Promise<void> {
    await this.#watcher?.close();
    clearTimeout(this.#timer);
    if (this.#touched.size === 0) this.#touchedAt = new Date();
    for (const path of new Set([...this.#stamps.keys(), ...this.#tree.files()])) {
      if (this.#stamps.get(path) !== this.#stamp(path)) this.#touched.add(path);
    }
    this.#settle();
  }

  #touch(path: string): void {
    this.#touched.add(path);
    this.#touchedAt = new Date();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      // The agent must not be brought down by a fault in the recording.
      try {
        this.#settle();
      } catch (error) {
        this.#onWarning(`a snapshot could not be saved: ${describeError(error)}`);
      }
    }, SETTLE_MS);
  }

  #settle(): void {
    const paths = [...this.#touched].sort();
    const stamps = paths.map((path) => this.#stamp(path));
    const changes = paths.flatMap((path, at) => this.#changeOf(path, stamps[at]));
    if (changes.length > 0) {
      const snapshot = { at: this.#touchedAt.toISOString(), changes };
      appendFileSync(join(this.#out, RECORDING.snapshots), `${JSON.stringify(snapshot)}\n`, { flush: true });
      this.snapshots.push(snapshot);
    }
    for (const [at, path] of paths.entries()) this.#stamps.set(path, stamps[at] ?? "");
    for (const change of changes) if ("text" in change) this.#texts.set(change.path, change.text);
    this.#touched.clear();
  }

  #changeOf(path: string, stamp: string | undefined): FileChange[] {
    const text = readContent(join(this.#tree.root, path));
    if (text !== null && typeof text !== "string") return stamp === this.#stamps.get(path) ? [] : [{ path, ...text }];
    if (this.#texts.has(path)) return this.#texts.get(path) === text ? [] : [{ path, text }];
    const before = readContent(join(this.#out, RECORDING.base, path));
    if (before === text) return [];
    return [before === null || typeof before === "string" ? { path, before, text } : { path, text }];
  }

  #stamp(path: string): string {
    try {
      const { size, mtimeMs, ctimeMs } = lstatSync(join(this.#tree.root, path));
      return `${size} ${mtimeMs} ${ctimeMs}`;
    } catch {
      return "";
    }
  }
}
