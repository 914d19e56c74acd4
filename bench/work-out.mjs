import { judgeTurns } from "../dist/src/judge/judgment.js";
import { rulesJudge } from "../dist/src/judge/rules/rules-judge.js";
import { conclude } from "../dist/src/localize/conclude.js";
import { examine } from "../dist/src/localize/examine.js";

/** Takes a run to its result with no store and no cache. */
export async function workOut(run, judge = rulesJudge()) {
  const examination = await examine({ ...run, oracle: null, review: null });
  const brief = { task: run.trace.task, intent: examination.intent, repeat: 1 };
  const judgments =
    examination.deficiency && !examination.noOrigin ? [await judgeTurns(judge, brief, run.trace.turns)] : [];
  return conclude(examination, judgments, { judge: judge.identity, rule: "precedence" });
}
