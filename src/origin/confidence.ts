import type { History } from "../history/history.ts";
import type { Intent } from "../intent/intent.ts";
import { readPackageFile } from "../io/package.ts";
import type { Judgment } from "../judge/judgment.ts";
import { logistic } from "../stats/logistic.ts";
import { seeded } from "../stats/random.ts";
import type { Deficiency } from "./deficiency.ts";
import { failedRepairTurn, linkTurns, type TurnLinks } from "./links.ts";
import { decideOnScores, isSame, type Pick, type Rule } from "./rule.ts";

/** The reasons to trust or to doubt an origin. `rubrics/confidence.json` has a weight for each, and bench/judge fits them. */
export type Grounds = Record<
  "constant" | "stability" | "codeDisagrees" | "anchorProposed" | "requirementInferred",
  number
>;

const WEIGHTS: Grounds = JSON.parse(readPackageFile("rubrics/confidence.json"));
const DRAWS = 200;

/** The estimated chance that an origin has both the right type and the right turn. */
export function confidenceOf(grounds: Grounds, weights: Grounds = WEIGHTS): number {
  const score = Object.entries(weights).reduce(
    (sum, [name, weight]) => sum + weight * grounds[name as keyof Grounds],
    0,
  );
  return Math.round(100 * logistic(score)) / 100;
}

/** Gives undefined if the judge gave no chances. */
export function groundsOf(
  origin: Pick,
  judgments: readonly Judgment[],
  { deficiency, history, rule, intent }: { deficiency: Deficiency; history: History; rule: Rule; intent: Intent },
): Grounds | undefined {
  if (!judgments.some((judgment) => judgment.status === "scored" && judgment.chances)) return undefined;
  const { category, proposed } = deficiency.anchor;
  const same = drawOrigins(deficiency, history, judgments, rule).filter((other) => isSame(other, origin)).length;
  // A guard in the code with no defence in the words, or the reverse, often means that the judge misread the words.
  const contrary = origin.type === "unaddressed-requirement" ? "insufficient-defence" : "absent-defence";
  return {
    constant: 1,
    stability: Math.log((same + DRAWS / 20) / (DRAWS - same + DRAWS / 20)),
    codeDisagrees: Number(category === contrary),
    anchorProposed: Number(proposed === true),
    requirementInferred: Number(intent.basis !== "given"),
  };
}

/** Applies the rule many times, each time to scores that are drawn by the judge's chances. */
function drawOrigins(deficiency: Deficiency, history: History, judgments: readonly Judgment[], rule: Rule) {
  const unscored = judgments.map(({ turn }): Judgment => ({ turn, status: "skipped" }));
  const written = new Set(linkTurns(deficiency, history, unscored).map(({ turn }) => turn));
  const isOnRequirement = deficiency.anchor.category !== "new-weakness";
  const turns = judgments.flatMap((judgment) => {
    const chances = isOnRequirement && judgment.status === "scored" ? judgment.chances : undefined;
    const { turn } = judgment;
    const mayLink = written.has(turn) || (chances && chances.defence + chances.governed > 0);
    return turn <= deficiency.windowEnd && mayLink ? { turn, defence: 0, adequate: 0, governed: 0, ...chances } : [];
  });
  const failedAt = failedRepairTurn(deficiency, history);
  const random = seeded(1);
  return Array.from({ length: DRAWS }, () => {
    // A defence is nearly always a governed choice too, and a run's defences are nearly always one and the same.
    const adequacy = random();
    const drawn = turns.map(({ turn, defence, adequate, governed }): TurnLinks => {
      const draw = random();
      const isLinked = written.has(turn) || draw < Math.max(defence, governed);
      const stated = adequacy < adequate && turn > failedAt ? "adequate" : "inadequate";
      return { turn, links: isLinked ? ["choice"] : [], defence: draw < defence ? stated : null };
    });
    return decideOnScores(drawn, deficiency.sites[0].write?.turn ?? null, rule);
  });
}
