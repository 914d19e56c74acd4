import type { Judgment } from "../judge/judgment.ts";
import type { TurnLinks } from "./links.ts";
import { type Decision, decideOnScores, isSame, type Pick, type Rule, replaceTurn } from "./rule.ts";

export interface RunnerUp extends Pick {
  quote: string | null;
  /** The score or rule that would have to change for it to win. */
  wouldWinIf: string;
}

interface Counterfactual {
  linkedTurns: readonly TurnLinks[];
  rule?: Rule;
  wouldWinIf: string;
}

/** The origin that the smallest change of one score, or of the rule's reading, would give. */
export function runnerUp(
  decision: Decision,
  linkedTurns: readonly TurnLinks[],
  judgments: readonly Judgment[],
  writeTurn: number | null,
  rule: Rule,
): RunnerUp | null {
  const other: Rule = rule === "precedence" ? "earliest" : "precedence";
  const counterfactuals: Counterfactual[] = [
    ...scoreChanges(decision, linkedTurns, judgments),
    { linkedTurns, rule: other, wouldWinIf: `the rule were read as --rule ${other}` },
    { linkedTurns, wouldWinIf: "every unavailable score were 0" },
  ];
  for (const counterfactual of counterfactuals) {
    const result = decideOnScores(counterfactual.linkedTurns, writeTurn, counterfactual.rule ?? rule);
    if (result.type === null || isSame(result, decision)) continue;
    const turnLinks = counterfactual.linkedTurns.find(({ turn }) => turn === result.turn);
    return {
      ...result,
      quote: (turnLinks?.defenceQuote ?? turnLinks?.choiceQuote)?.text ?? null,
      wouldWinIf: counterfactual.wouldWinIf,
    };
  }
  return null;
}

function scoreChanges(
  decision: Decision,
  linkedTurns: readonly TurnLinks[],
  judgments: readonly Judgment[],
): Counterfactual[] {
  const changing = (changed: TurnLinks, wouldWinIf: string): Counterfactual => ({
    linkedTurns: replaceTurn(linkedTurns, changed),
    wouldWinIf,
  });
  if (decision.type === null || decision.type === "defect-in-change") {
    const plan = linkedTurns.findLast(({ defence }) => defence === "adequate");
    return plan ? [changing({ ...plan, defence: "inadequate" }, `turn ${plan.turn}'s defence scored adequacy 1`)] : [];
  }
  const origin = linkedTurns.find(({ turn }) => turn === decision.turn) as TurnLinks;
  const { turn } = origin;
  if (decision.type === "inadequate-defence") {
    const links = origin.links.filter((link) => link !== "defence");
    return [
      changing(
        { ...origin, links, defence: null },
        `turn ${turn}'s words scored intent 1, as a goal and not a defence`,
      ),
    ];
  }
  const unlinked = changing(
    { ...origin, links: [] },
    origin.choiceQuote
      ? `turn ${turn}'s words were read as paraphrase, and not as a choice`
      : `turn ${turn}'s write were not linked to the anchor`,
  );
  const goals = linkedTurns.flatMap((turnLinks) => {
    const judgment = judgments[turnLinks.turn - 1];
    const intent = judgment?.status === "scored" ? judgment.scores.intent : undefined;
    if (intent?.value !== 1) return [];
    const raised: TurnLinks = { ...turnLinks, links: ["defence"], defence: "inadequate", defenceQuote: intent.quote };
    return [changing(raised, `turn ${turnLinks.turn}'s goal scored intent 2, as a defence`)];
  });
  return origin.links.includes("write") ? goals : [unlinked, ...goals];
}
