import { whyInvalid } from "../cases/case.ts";
import { contentKey } from "../io/hash.ts";
import type { JudgeIdentity } from "../judge/judge.ts";
import { isIncomplete, type Judgment } from "../judge/judgment.ts";
import type { Deficiency } from "../origin/deficiency.ts";
import { findOrigin } from "../origin/origin.ts";
import { isWordless } from "../origin/repair-findings.ts";
import type { Rule } from "../origin/rule.ts";
import { siteCode, taskSentence } from "../origin/story.ts";
import type { Unread } from "../runs/read.ts";
import { blankResult, type CaseResult } from "../store/result.ts";
import type { Conclusion, Repeat } from "../store/rows.ts";
import type { Examination } from "./examine.ts";

/** Gives a case's result from its examination and each repeat's judgments. It reads no file and asks no judge. */
export function conclude(
  examination: Examination,
  judgments: readonly Judgment[][],
  { judge, rule }: { judge: JudgeIdentity; rule: Rule },
): Conclusion {
  const { run, history, intent, established, deficiency, guard, facts } = examination;
  const { case: entry, trace } = run;
  const repeats = deficiency
    ? judgments.map((each) => ({
        judgments: each,
        localization: findOrigin(trace, history, deficiency, each, rule, intent),
      }))
    : [];
  const result = blankResult({
    ...heading(entry, judge),
    run: trace.run ?? null,
    status: "undetermined",
    intent,
    ...established.facts,
    ...(deficiency && traced(examination, deficiency)),
    ...(repeats.length > 0 ? localized(repeats) : { reason: examination.noOrigin ?? null }),
    wordlessDefence: guard && repeats.length > 0 && isWordless(guard, trace, history, judgments.flat()) ? guard : null,
    ...facts,
    notes: [...(established.facts.notes ?? []), ...(facts.notes ?? [])],
    warnings: [...trace.warnings, ...history.warnings, ...(established.facts.warnings ?? [])],
  });
  return { result, inputHash: contentKey([run.logHash, entry.run, intent, established]), trace, history, repeats };
}

/** What the code alone shows, which needs no judge. */
function traced({ run, history, intent }: Examination, deficiency: Deficiency): Partial<CaseResult> {
  const [{ provenance, write, lineRange }] = deficiency.sites;
  return {
    anchor: deficiency.anchor,
    provenance,
    condition: deficiency.condition,
    introducingWrite: write && {
      turn: write.turn,
      path: write.path,
      ...(write.turnRange && { turnRange: write.turnRange }),
    },
    siteLines: lineRange,
    code: siteCode(history, deficiency),
    taskSentence: taskSentence(run.trace.task, intent, deficiency),
  };
}

/** The origin is the one that most repeats gave. In a tie, the earlier repeat wins. */
function localized(repeats: Repeat[]): Partial<CaseResult> {
  const key = ({ localization: { origin } }: Repeat): string => `${origin?.type} ${origin?.turn}`;
  const votes = (repeat: Repeat): number => repeats.filter((other) => key(other) === key(repeat)).length;
  const majority = repeats.reduce((best, repeat) => (votes(repeat) > votes(best) ? repeat : best));
  return {
    ...majority.localization,
    status: majority.localization.origin ? "localized" : "undetermined",
    stability: repeats.length > 1 ? { repeats: repeats.length, agreeing: votes(majority) } : null,
    unavailableTurns: [
      ...new Set(repeats.flatMap(({ judgments }) => judgments.filter(isIncomplete).map(({ turn }) => turn))),
    ],
  };
}

/** The result of an input that gave no run. */
export function concludeUnread(unread: Unread, judge: JudgeIdentity): Conclusion {
  // A run that crashed often leaves no readable log, and that is no fault of the input.
  const invalid = unread.case && whyInvalid(unread.case);
  const result = blankResult({
    ...heading(unread, judge),
    status: invalid ? "not-silent" : "error",
    reason: invalid || unread.fault,
    runOutcome: unread.case?.runOutcome ?? null,
    verdict: unread.case?.verdict ?? null,
  });
  return { result, repeats: [] };
}

function heading(
  { id, log }: { id: string; log?: string },
  { name, kind }: JudgeIdentity,
): Pick<CaseResult, "id" | "source" | "judge" | "heuristic"> {
  return { id, source: log ?? null, judge: name, heuristic: kind === "heuristic" };
}
