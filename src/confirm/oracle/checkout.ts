import { existsSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import { git } from "../../io/git.ts";
import { withScratch } from "../../sandbox/cleanup.ts";

/** Resolves a name to a commit, or gives undefined. */
export async function commitOf(repository: string, name: string): Promise<string | undefined> {
  const found = git(repository, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]);
  return (await found.catch(() => "")).trim() || undefined;
}

/** Gives a clean checkout of a commit, which is made once under `cache`. */
export async function checkout(
  repository: string,
  commit: string,
  cache: string,
  signal?: AbortSignal,
): Promise<string> {
  const folder = resolve(cache, `commit-${commit}`);
  if (existsSync(folder)) return folder;
  await withScratch(resolve(cache), signal, async (scratch) => {
    await git(scratch, ["clone", "--quiet", "--no-checkout", "--", resolve(repository), "tree"], signal);
    await git(join(scratch, "tree"), ["checkout", "--quiet", "--detach", commit], signal);
    if (!existsSync(folder)) renameSync(join(scratch, "tree"), folder);
  });
  return folder;
}
