import { SageError } from "../io/errors.ts";
import type { Ask } from "../models/model.ts";
import type { Model, ModelContext, ModelOptions } from "../models/open-model.ts";
import { TURN_SELECTIONS, type TurnSelection } from "./candidates.ts";
import type { Judge } from "./judge.ts";

/** How a model judge is reached, and what it is asked. */
export interface JudgeOptions extends ModelOptions {
  /** The path of a rubric to use in place of `rubrics/judge.md`. */
  rubric?: string;
  /** The default is `all`. */
  turns?: TurnSelection;
  /** Sends and stores nothing, and gives an estimate in place of results. */
  dryRun?: boolean;
}

/** A judge that is ready to score. */
export interface OpenJudge {
  judge: Judge;
  /** The model behind it, if its answers go to the journal. */
  model?: Model;
  /** Makes the same judge over another view of that model. */
  over?(model: Model): Judge;
}

/** One kind of judge that `--judge` can name. */
interface JudgeKind {
  fits(name: string): boolean;
  /** It needs no network, money or options, so worker threads and review can open it for themselves. */
  isOffline: boolean;
  open(name: string, options: JudgeOptions & ModelContext): Promise<OpenJudge>;
}

const rules: JudgeKind = {
  fits: (name) => name === "rules",
  isOffline: true,
  open: async () => ({ judge: (await import("./rules/rules-judge.ts")).rulesJudge() }),
};

/** It takes every other name, since the config file can give a model any. */
const model: JudgeKind = {
  fits: () => true,
  isOffline: false,
  async open(name, options) {
    const rubric = await (await import("./rubric.ts")).readRubric(options.rubric);
    const model = await (await import("../models/open-model.ts")).openModel(name, options);
    const { modelJudge } = await import("./model-judge.ts");
    const over = (view: Model): Judge => modelJudge(view, rubric, options.turns ?? "all");
    return { judge: over(model), model, over };
  },
};

/** The first kind that a name fits opens it. */
const JUDGES = [rules, model];

function kindOf(name: string): JudgeKind {
  return JUDGES.find((kind) => kind.fits(name)) as JudgeKind;
}

export function isOffline(name: string): boolean {
  return kindOf(name).isOffline;
}

export function openJudge(name: string, options: JudgeOptions & ModelContext): Promise<OpenJudge> {
  const { turns = "all" } = options;
  if (!TURN_SELECTIONS.includes(turns))
    return Promise.reject(new SageError(`turns must be ${TURN_SELECTIONS.join(" or ")}, not "${turns}"`));
  return kindOf(name).open(name, options);
}

/** What a judge was asked for one case. */
interface Asked {
  /** The keys of the requests to its model. */
  requests: Set<string>;
  /** A separate question got no answer. */
  hasGap: boolean;
}

/** The same judge and its separate questions for one case, with a record of what is asked. */
export function watched({ judge: shared, model, over }: OpenJudge): { judge: Judge; ask?: Ask; asked: Asked } {
  const asked: Asked = { requests: new Set(), hasGap: false };
  const judge = model && over ? over(model.noting(asked.requests)) : shared;
  const ask: Ask = async (...question) => {
    const reply = await (judge.ask as Ask)(...question);
    asked.hasGap ||= reply.status === "unavailable";
    return reply;
  };
  return { judge, ask: judge.ask && ask, asked };
}
