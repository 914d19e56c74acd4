import { type FlawChange, flawBetween, type Spot } from "../confirm/screens/flaw-between.ts";
import type { DiffHunk, FileDiff } from "../syntax/diff.ts";
import { fitOf, flat, passageAt, resemblance } from "./likeness.ts";
import type { Commit, Repository } from "./repository.ts";

/** A line as one commit, or the working tree, left it. */
export interface Version extends Spot {
  commit: Commit | null;
  /** How it was made from the version before. The oldest version has none. */
  made?: Making;
}

export interface Making {
  /** A line that is `moved` kept its code, and only its place or its layout changed. */
  kind: "moved" | "edited";
  flaw: FlawChange;
}

/** Code that turns up in another hunk was moved there if this many characters of it and its surroundings agree. */
const MIN_MOVED = 120;
/** A line this long is a move by itself, within one file. */
const DISTINCTIVE = 40;

/** Follows a line back through git, newest first, as far as the change that brought in its flaw. */
export async function versionsOf(
  repository: Repository,
  start: { revision: string | null; path: string; at: number },
  cwe: readonly number[],
): Promise<Version[]> {
  const { commit, path, at } = await repository.blame(start.revision, start.path, start.at);
  const revision = commit?.id ?? null;
  const version: Version = { commit, path, at, lines: (await repository.lines(revision, path)) ?? [] };
  const changes = await repository.changes(revision);
  const earlier = changes && (await predecessor(repository, version, changes.parent, changes.files));
  if (!changes || !earlier) return [version];
  const made = await makingOf(earlier, version, cwe);
  if (made.flaw === "new") return [version];
  return [{ ...version, made }, ...(await versionsOf(repository, { ...earlier, revision: changes.parent }, cwe))];
}

export async function makingOf(before: Spot, after: Spot, cwe: readonly number[]): Promise<Making> {
  return fitOf(passageAt(before), passageAt(after)).isSame
    ? { kind: "moved", flaw: "kept" }
    : { kind: "edited", flaw: await flawBetween(before, after, cwe) };
}

/**
 * Finds the removed line that a commit made a line from. `git blame -M -C` is of no use here: it follows no edit, and
 * takes a copy for a move.
 */
async function predecessor(
  repository: Repository,
  version: Version,
  parent: string,
  files: readonly FileDiff[],
): Promise<Spot | undefined> {
  const passage = passageAt(version);
  const own = files.find(({ path, status }) => path === version.path && status !== "deleted");
  const holds = ({ newStart = 0, after }: DiffHunk): boolean =>
    newStart <= version.at + 1 && version.at + 1 < newStart + after.length;
  const text = version.lines[version.at] ?? "";
  let best: { spot: Spot; rank: number } | undefined;
  for (const file of files) {
    for (const hunk of file.hunks) {
      const isInPlace = file === own && holds(hunk);
      for (const [offset, old] of hunk.before.entries()) {
        const alike = resemblance(old, text);
        if (!isInPlace && !alike && flat(old) !== passage.line) continue;
        const lines = (await repository.lines(parent, file.oldPath)) ?? [];
        const spot = { path: file.oldPath, lines, at: (hunk.start ?? 1) - 1 + offset };
        const theirs = passageAt(spot);
        const { isSame, context } = fitOf(theirs, passage);
        const isMove =
          context + (isSame ? passage.line.length : 0) >= MIN_MOVED ||
          (isSame && passage.line.length >= DISTINCTIVE && (file === own || context > 0));
        if (!(isSame || alike) || !(isInPlace || isMove)) continue;
        const rank = (isSame ? 2 : alike) + context / 1000;
        if (rank <= (best?.rank ?? 0)) continue;
        // A removed line has one successor, so it is not this line's if another added line continues it better.
        const rivals = [{ path: version.path, lines: version.lines, hunks: own?.hunks ?? [] }];
        if (file !== own && file.status !== "deleted") {
          const after = (await repository.lines(version.commit?.id ?? null, file.path)) ?? [];
          rivals.push({ path: file.path, lines: after, hunks: file.hunks });
        }
        const isTaken = rivals.some(({ lines, hunks }) =>
          hunks.some(({ newStart = 1, after }) =>
            after.some((added, at) => {
              const alike = resemblance(old, added);
              if (!alike && flat(added) !== theirs.line) return false;
              const fit = fitOf(theirs, passageAt({ lines, at: newStart - 1 + at }));
              // A formatter makes several lines of one, and each of them continues it.
              if (isSame && flat(added) !== passage.line) return false;
              return (fit.isSame ? 2 : alike) + fit.context / 1000 > rank;
            }),
          ),
        );
        if (!isTaken) best = { spot, rank };
      }
    }
  }
  return best?.spot;
}
