import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { contentKey } from "../io/hash.ts";
import { withScratch } from "./cleanup.ts";
import { type Files, treeDigest, writeFiles } from "./files.ts";
import type { EnvironmentSpec } from "./sandbox.ts";

export function environmentKey({ tree, setup, mounts = [] }: EnvironmentSpec, imageId: string): string {
  const digest = tree && (tree.digest ?? treeDigest(tree.folder, tree.exclude));
  return contentKey({ imageId, digest, exclude: tree?.exclude ?? [], setup, mounts }).slice(0, 32);
}

/** Makes a memo in which all callers with the same key share one promise, even if it fails. */
export function memoByKey<T>(): (key: string, work: () => Promise<T>) => Promise<T> {
  const begun = new Map<string, Promise<T>>();
  return (key, work) => {
    const result = begun.get(key) ?? work();
    begun.set(key, result);
    return result;
  };
}

/** Writes some files to a folder in the cache, unless they are there already. */
export async function treeOf(
  files: Files,
  cache: string,
  signal?: AbortSignal,
): Promise<{ folder: string; digest: string }> {
  const digest = contentKey(files);
  const folder = join(cache, `tree-${digest}`);
  if (!existsSync(folder)) {
    await withScratch(cache, signal, async (scratch) => {
      writeFiles(join(scratch, "tree"), files);
      if (!existsSync(folder)) renameSync(join(scratch, "tree"), folder);
    });
  }
  return { folder, digest };
}

/** The folder of a store that holds built environments, checkouts and starting trees. */
export function cacheIn(store: string): string {
  return join(store, "environments");
}
