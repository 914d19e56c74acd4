import { posix } from "node:path";
import { endingOf, looksLikeTest, SOURCE_ENDINGS } from "../languages/registry.ts";

const SCRATCH =
  /^\/(var\/)?tmp\/|^(\/[^/]+\/)?(repro|debug|verify|demo|scratch|poc|exploit|tmp|temp)(duc[a-z]*)?([_\d-][^/]*)?\.\w+$/i;

/** A path as history names it: with forward slashes, and relative to the repository where it lies inside. */
export function repositoryPath(path: string, root: string | null): string {
  const clean = posix.normalize(path.replaceAll("\\", "/"));
  const prefix = root === null ? null : posix.join(root.replaceAll("\\", "/"), "/");
  return prefix && clean.startsWith(prefix) ? clean.slice(prefix.length) : clean;
}

/** Whether a path looks like the product's own code, and not a test, a throwaway script or a document. */
export function isSourcePath(path: string): boolean {
  return SOURCE_ENDINGS.has(endingOf(path)) && !looksLikeTest(path) && !SCRATCH.test(path);
}

/** Whether two paths name one file, when one of them may be given from a folder further up. */
export function isSamePath(a: string, b: string): boolean {
  return a === b || a.endsWith(`/${b}`) || b.endsWith(`/${a}`);
}
