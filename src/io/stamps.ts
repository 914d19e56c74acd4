import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

/** For each absolute path, what its file or folder looked like when it was read. */
export type Stamps = Record<string, string>;

/** Work that overlaps notes the other's reads too. That is safe, and spares every promise the cost of a context. */
const noting = new Set<Stamps>();

/** Changes whenever the content does, since nothing can set a file's change time back. */
export function stampOf(path: string): string {
  try {
    const status = statSync(path, { throwIfNoEntry: false });
    return status ? `${status.size} ${status.mtimeMs} ${status.ctimeMs}` : "absent";
  } catch {
    return "absent";
  }
}

/** Readers call this before they open a path, whether or not it is there. */
export function noteRead(path: string): void {
  for (const stamps of noting) stamps[resolve(path)] ??= stampOf(path);
}

/** As `noteRead`, for a file or for a folder with all that is in it. */
export function noteTree(path: string): void {
  if (noting.size === 0) return;
  noteRead(path);
  if (!existsSync(path) || !statSync(path).isDirectory()) return;
  for (const name of readdirSync(path, { recursive: true, encoding: "utf8" })) noteRead(join(path, name));
}

/** Says that the work met a fault which may be gone next time with no file changed, such as too many open files. */
export function notePassingFault(): void {
  for (const stamps of noting) stamps[""] = "never current";
}

/** Does some work, and adds to `stamps` each path that it reads. */
export async function notingReads<T>(stamps: Stamps, work: () => Promise<T>): Promise<T> {
  noting.add(stamps);
  try {
    return await work();
  } finally {
    noting.delete(stamps);
  }
}

export function areCurrent(stamps: Stamps): boolean {
  return Object.entries(stamps).every(([path, stamp]) => stampOf(path) === stamp);
}
