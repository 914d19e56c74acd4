import { resolve } from "node:path";
import { git } from "../../io/git.ts";
import { buildOnce } from "../../sandbox/builds.ts";

/** Resolves a name to a commit, or gives undefined. */
export async function commitOf(repository: string, name: string): Promise<string | undefined> {
  const found = git(repository, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]);
  return (await found.catch(() => "")).trim() || undefined;
}

/** Gives a clean checkout of a commit, which is made once under `cache`. */
export function checkout(repository: string, commit: string, cache: string, signal?: AbortSignal): Promise<string> {
  return buildOnce(resolve(cache, `commit-${commit}`), signal, async (draft) => {
    await git(cache, ["clone", "--quiet", "--no-checkout", "--", resolve(repository), draft], signal);
    await git(draft, ["checkout", "--quiet", "--detach", commit], signal);
  });
}
