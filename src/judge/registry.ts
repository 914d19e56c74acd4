import { SageError } from "../io/errors.ts";
import { type Model, type ModelOptions, openModel } from "../models/open-model.ts";
import { TURN_SELECTIONS, type TurnSelection } from "./candidates.ts";
import type { Judge } from "./judge.ts";
import { modelJudge } from "./model-judge.ts";
import { readRubric } from "./rubric.ts";
import { rulesJudge } from "./rules/rules-judge.ts";

/** How a model judge is reached, and what it is asked. */
export interface JudgeOptions extends Omit<ModelOptions, "journal" | "divert"> {
  /** The path of a rubric to use in place of `rubrics/judge.md`. */
  rubric?: string;
  /** The default is `all`. */
  turns?: TurnSelection;
  /** Sends and stores nothing, and gives an estimate in place of results. */
  dryRun?: boolean;
}

/** The judge that `--judge` names, and its model if it has one. The rules judge needs no options, and ignores them. */
export async function openJudge(
  name: string,
  options: JudgeOptions & ModelOptions,
): Promise<{ judge: Judge; model?: Model }> {
  const { turns = "all" } = options;
  if (!TURN_SELECTIONS.includes(turns))
    throw new SageError(`turns must be ${TURN_SELECTIONS.join(" or ")}, not "${turns}"`);
  if (name === "rules") return { judge: rulesJudge() };
  const rubric = await readRubric(options.rubric);
  const model = await openModel(name, options);
  return { judge: modelJudge(model, rubric, turns), model };
}
