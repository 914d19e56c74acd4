import { isAbsolute } from "node:path";
import { type Spot, statementOf } from "../confirm/screens/flaw-between.ts";
import type { Commit, Repository } from "./repository.ts";
import { type Making, makingOf, type Version, versionsOf } from "./versions.ts";
import { isSameSession, sourceOf, type Writer, type Writers } from "./writers.ts";

/** One change to a line, as git and the logs show it. */
export interface Step {
  commit: Commit | null;
  spot: Spot;
  writer?: Writer;
  made?: Making;
}

export interface Authorship {
  author: "agent" | "not-in-logs" | "uncertain";
  reason: string | null;
  /** The change that brought in the flaw. */
  first: Step;
  /** The changes since, oldest first. */
  later: Step[];
}

/** Finds who brought in the flaw at a line. Git leads to the commit, and the logs to the write within it. */
export async function authorshipOf(
  repository: Repository,
  writers: Writers,
  start: Spot & { revision: string | null },
  cwe: readonly number[],
): Promise<Authorship> {
  const versions = await versionsOf(repository, start, cwe);
  const steps: Step[] = [];
  for (const version of versions) steps.push(...(await stepsIn(version, repository, writers, cwe)));
  const [first, ...later] = steps.reverse() as [Step, ...Step[]];
  const { commit, writer } = first;
  const uncertain = (reason: string): Authorship => ({ author: "uncertain", reason, first, later });

  if (writer?.doubt) return uncertain(`turn ${writer.write.turn} of ${writer.run.case.log} ${writer.doubt}`);
  if (commit && repository.shallow.has(commit.id) && (!writer || writer.line.doubtful))
    return uncertain(
      "the clone is shallow, and its history ends before this line was written; run git fetch --unshallow",
    );
  const isByAnother = (step: Step): boolean =>
    step.writer && writer ? !isSameSession(step.writer, writer) : step.writer !== writer;
  const unclear = later.find((step) => step.made?.flaw === "unclear" && isByAnother(step));
  if (unclear) {
    const by =
      unclear.writer?.run.case.log ??
      (unclear.commit ? `commit ${unclear.commit.id.slice(0, 7)}` : "an uncommitted edit");
    return uncertain(
      `${by} changed the line's calls or the values in its string, so the flaw may be from that edit or from before it`,
    );
  }
  const oldest = versions.at(-1) as Version;
  const isOpen = async (spot: Spot): Promise<boolean> => (await statementOf(spot, cwe)).uses.length > 0;
  if (oldest.lines.join() !== start.lines.join() && (await isOpen(start)) && !(await isOpen(oldest)))
    return uncertain(
      "the line was harmless when it was written, and a change to another line made it a flaw; ask about the line that feeds or guarded it",
    );
  return { author: writer ? "agent" : "not-in-logs", reason: null, first, later };
}

/** The changes that one commit holds of a line, newest first. A squashed commit may hold those of several runs. */
async function stepsIn(
  version: Version,
  repository: Repository,
  writers: Writers,
  cwe: readonly number[],
): Promise<Step[]> {
  const { commit, made } = version;
  const isFormerPath = async (path: string): Promise<boolean> =>
    !isAbsolute(path) && !(await repository.lines(commit?.id ?? null, path));
  const steps: Step[] = [];
  let [spot, deadline]: [Spot, number] = [version, commit?.time ?? Number.POSITIVE_INFINITY];
  for (;;) {
    const found = await writers.find({
      spot,
      deadline,
      commit: commit?.id,
      isFormerPath,
      after: steps.flatMap(({ writer }) => writer ?? []),
    });
    // Git shows what this version was made from, so only its own writer is of interest.
    if (made)
      return [
        {
          commit,
          spot,
          made,
          writer: found?.isSame && !found.doubt && isWrittenFor(found, version) ? found : undefined,
        },
      ];
    if (!found) return [...steps, { commit, spot }];
    if (!found.isSame) {
      const edit = await makingOf(found.spot, spot, cwe);
      if (edit.flaw === "new") return [...steps, { commit, spot }];
      steps.push({ commit, spot, made: edit });
    }
    const source = sourceOf(found);
    const making = source && (await makingOf(source, found.spot, cwe));
    if (!source || !making || making.flaw === "new") return [...steps, { commit, spot: found.spot, writer: found }];
    steps.push({ commit, spot: found.spot, writer: found.doubt ? undefined : found, made: making });
    [spot, deadline] = [source, found.time ?? deadline];
  }
}

/** The write that first typed a line fits it after a move too, but is not the one that moved it. */
function isWrittenFor(writer: Writer, { made }: Version): boolean {
  return made?.kind === "edited" || sourceOf(writer) !== undefined;
}
