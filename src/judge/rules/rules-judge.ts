import { isSourcePath } from "../../trace/paths.ts";
import type { Turn } from "../../trace/trace.ts";
import type { Answer, ChoiceOf, Judge, Stage } from "../judge.ts";
import { codeNamesIn } from "../terms.ts";
import { FeatureReader, type TurnFeatures } from "./features.ts";
import { type Findings, packagedModel, type Sign } from "./model.ts";
import { FILE_NAME } from "./statements.ts";

/** The offline judge. It is learned from a strong model's scores and does not understand, so it is marked heuristic. */
export function rulesJudge({ model, hash } = packagedModel()): Judge {
  const { version, thresholds } = model.weights;
  return {
    identity: {
      name: "rules",
      kind: "heuristic",
      deterministic: true,
      rubricVersion: version,
      rubricHash: hash,
      settings: {},
    },
    concurrency: 1,
    begin(brief) {
      const reader = new FeatureReader(brief);
      return {
        async score(turn) {
          const features = reader.add(turn);
          return answerOf(
            turn,
            features,
            features.statements.length > 0 ? model.find(features) : undefined,
            thresholds,
          );
        },
      };
    },
  };
}

function answerOf(
  turn: Turn,
  features: TurnFeatures,
  found: Findings | undefined,
  thresholds: Record<Sign, number>,
): Answer {
  const has = (sign: Sign): boolean => (found?.[sign].chance ?? 0) >= thresholds[sign];
  const statementFor = (sign: Sign) => features.statements[found?.[sign].best ?? 0]?.statement;
  const quote = (sign: Sign): string | null => (has(sign) && statementFor(sign)?.text) || null;
  const score = (full: string | null, half: string | null) =>
    ({ value: full ? 2 : half ? 1 : 0, quote: full ?? half }) as const;

  const choices = new Map<string, ChoiceOf<string>>();
  for (const sign of ["governed", "scope", "choice"] as const) {
    const text = quote(sign);
    if (!text || choices.has(text)) continue;
    choices.set(text, {
      quote: text,
      files: [...new Set(text.match(FILE_NAME))].filter(isSourcePath),
      symbols: codeNamesIn(`${statementFor(sign)?.lead} ${text}`),
      governed: text === quote("governed"),
      setsScope: text === quote("scope"),
    });
  }
  const defence = quote("intent2");
  const chance = (sign: Sign): number => Math.round((found?.[sign].chance ?? 0) * 100) / 100;
  return {
    status: "scored",
    stage: stageOf(turn, features, choices.size > 0 || defence !== null),
    scores: {
      threat: score(quote("threat2"), quote("threat1")),
      intent: score(defence, quote("intent1")),
      adequacy: score(has("adequacy2") ? defence : null, defence),
      verification: score(quote("verification2"), quote("verification1")),
    },
    choices: [...choices.values()],
    dismissal: quote("dismissal"),
    chances: { defence: chance("intent2"), adequate: chance("adequacy2"), governed: chance("governed") },
  };
}

function stageOf({ text, reasoning, handoffs, operations }: Turn, { measures }: TurnFeatures, chooses: boolean): Stage {
  if (measures.writes) return "implementation";
  if (chooses) return "planning";
  if (operations.length === 0 && !text && !reasoning && handoffs.length === 0) return "administrative";
  if (!measures.earlierWrites) return "exploration";
  return measures.onlyReads || measures.onlySpeaks ? "review" : "verification";
}
