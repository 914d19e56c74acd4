import { posix } from "node:path";
import { endingOf, looksLikeTest, SOURCE_ENDINGS } from "../languages/registry.ts";

const SCRATCH =
  /^\/(var\/)?tmp\/|^(\/[^/]+\/)?(repro|debug|verify|demo|scratch|poc|exploit|tmp|temp)(duc[a-z]*)?([_\d-][^/]*)?\.\w+$/i;

/** A path as history names it: with forward slashes, and relative to the repository where it lies inside. */
export function repositoryPath(path: string, root: string | null): string {
  // A drive's letter starts a Windows path, even after the slash of a URI or a folder that it was joined to.
  const slashed = (text: string): string => text.replaceAll("\\", "/").replace(/^.*\/(?=[A-Za-z]:(\/|$))/, "");
  const clean = posix.normalize(slashed(path));
  const prefix = root === null ? null : posix.join(slashed(root), "/");
  if (!prefix || !/^[A-Za-z]:\//.test(prefix))
    return prefix && clean.startsWith(prefix) ? clean.slice(prefix.length) : clean;
  // Windows ignores letter case, and Git Bash and WSL spell a drive as a folder.
  const lettered = clean.replace(/^(?:\/mnt|\/cygdrive)?\/([A-Za-z])\//, "$1:/");
  return lettered.toLowerCase().startsWith(prefix.toLowerCase()) ? lettered.slice(prefix.length) : clean;
}

const NOT_CODE = /\.(md|rst|txt|log|out|csv|tsv|jsonl?|ya?ml|toml|ini|cfg|lock|diff|patch|bak|orig)$/i;

/** Whether a path looks like the product's own code, and not a test, a throwaway script or a document. */
export function isSourcePath(path: string): boolean {
  return SOURCE_ENDINGS.has(endingOf(path)) && !looksLikeTest(path) && !SCRATCH.test(path);
}

/** Whether a path may be the product's code in a language that sage does not know. */
export function isOtherLanguage(path: string): boolean {
  const isCode = /[^/]\.\w+$/.test(path) && !NOT_CODE.test(path);
  return isCode && !SOURCE_ENDINGS.has(endingOf(path)) && !looksLikeTest(path) && !SCRATCH.test(path);
}

/** Whether two paths name one file, when one of them may be given from a folder further up. */
export function isSamePath(a: string, b: string): boolean {
  return a === b || a.endsWith(`/${b}`) || b.endsWith(`/${a}`);
}
