import type { JournalFacts } from "../confirm/journal-facts.ts";
import { contentKey } from "../io/hash.ts";
import type { JoinedRun } from "../runs/case-data.ts";
import type { CaseResult } from "../store/result.ts";
import type { Conclusion } from "../store/rows.ts";

export const UNJUDGED = "the judge has not read this run; run sage localize again";

/**
 * Works a case out under people's decisions, given how it came out with none. `sage localize` and every reader of a
 * store come through here, so that they cannot disagree.
 */
export async function decided<R extends JoinedRun & JournalFacts>(
  run: R,
  undecided: Conclusion,
  workOut: (run: R) => Promise<Conclusion>,
): Promise<Conclusion> {
  if (!run.review) return undecided;
  const before = undecided.result;
  const conclusion = await workOut({
    ...run,
    case: { ...run.case, anchor: run.case.anchor ?? before.anchor ?? undefined },
  });
  // What the screens found and a model answered still holds for the anchor that they were about.
  const { taskInduced, taskAsked, screening, alternatives, notes } = before;
  const isSameAnchor = before.anchor && hasSameSites(conclusion.result, before);
  const result = {
    ...conclusion.result,
    ...(isSameAnchor && { taskInduced, taskAsked, screening, alternatives, notes }),
  };
  // A false positive has no origin, but its scores must outlast the ruling for it to be undone.
  const kept = undecided.repeats.map(({ judgments }) => ({ judgments, localization: result }));
  return {
    ...conclusion,
    result,
    repeats: conclusion.repeats.length > 0 ? conclusion.repeats : kept,
    undecided: before,
  };
}

export function hasSameSites(a: Pick<CaseResult, "anchor">, b: Pick<CaseResult, "anchor">): boolean {
  return contentKey(a.anchor?.sites ?? null) === contentKey(b.anchor?.sites ?? null);
}
