import { existsSync } from "node:fs";
import { rename } from "node:fs/promises";
import { dirname, join } from "node:path";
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

/** Makes a folder unless it exists. `build` makes a draft in a scratch folder, so the result appears whole or not at all. */
export async function buildOnce(
  folder: string,
  signal: AbortSignal | undefined,
  build: (draft: string) => Promise<void>,
): Promise<string> {
  if (existsSync(folder)) return folder;
  await withScratch(dirname(folder), signal, async (scratch) => {
    await build(join(scratch, "draft"));
    // Another process may have built the same folder meanwhile.
    await rename(join(scratch, "draft"), folder).catch((error) => existsSync(folder) || Promise.reject(error));
  });
  return folder;
}

/** Writes some files to a folder in the cache, unless they are there already. */
export async function treeOf(
  files: Files,
  cache: string,
  signal?: AbortSignal,
): Promise<{ folder: string; digest: string }> {
  const digest = contentKey(files);
  const folder = await buildOnce(join(cache, `tree-${digest}`), signal, async (draft) => writeFiles(draft, files));
  return { folder, digest };
}

/** The folder of a store that holds built environments, checkouts and starting trees. */
export function cacheIn(store: string): string {
  return join(store, "environments");
}
