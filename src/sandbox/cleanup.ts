import { chmodSync, existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, readlinkSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { errorCode } from "../io/errors.ts";
import { sha256 } from "../io/hash.ts";

/** The work under way for each signal that has something to clean up. */
const unfinished = new WeakMap<AbortSignal, Set<Promise<unknown>>>();

/** Runs `work` and then `cleanUp`. Work that was aborted gives no result, so that none is ever recorded. */
export async function withCleanup<T>(
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
  cleanUp: () => Promise<void>,
): Promise<T> {
  signal?.throwIfAborted();
  const result = work().finally(async () => {
    await cleanUp().catch(() => undefined);
    if (signal) unfinished.get(signal)?.delete(result);
    signal?.throwIfAborted();
  });
  if (signal) unfinished.set(signal, (unfinished.get(signal) ?? new Set()).add(result));
  return result;
}

/** Waits until the containers, processes and folders that were made under an aborted signal are gone. */
export async function cleanedUp(signal: AbortSignal): Promise<void> {
  await Promise.allSettled(unfinished.get(signal) ?? []);
}

const NAMESPACE = "/proc/self/ns/pid";
/** A process id means something only on one host and in one namespace. */
const SPACE = sha256(hostname() + (existsSync(NAMESPACE) ? readlinkSync(NAMESPACE) : "")).slice(0, 8);

/** This begins the name of every container and scratch folder, so that a later run can tell what a crash left. */
export const OWNER = `sage-${SPACE}-${process.pid}-`;

export function isAbandoned(name: string): boolean {
  const [, space, pid] = /^sage-([0-9a-f]{8})-(\d+)-/.exec(name) ?? [];
  if (space !== SPACE) return false;
  try {
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return errorCode(error) === "ESRCH";
  }
}

/** Gives `work` a private folder under `parent`, and removes it afterwards. */
export async function withScratch<T>(
  parent: string,
  signal: AbortSignal | undefined,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, OWNER));
  return withCleanup(
    signal,
    async () => work(folder),
    async () => removeFolder(folder),
  );
}

export function clearAbandoned(parent: string): void {
  if (!lstatSync(parent, { throwIfNoEntry: false })) return;
  for (const name of readdirSync(parent).filter(isAbandoned)) {
    const stats = lstatSync(join(parent, name), { throwIfNoEntry: false });
    if (stats?.isDirectory() && (!process.getuid || stats.uid === process.getuid())) removeFolder(join(parent, name));
  }
}

function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // Go's module cache, for one, is made of read-only folders.
    unlock(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function unlock(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) unlock(join(folder, entry.name));
  }
}
