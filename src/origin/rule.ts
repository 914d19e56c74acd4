import type { TurnLinks } from "./links.ts";

export const ORIGIN_TYPES = ["unaddressed-requirement", "inadequate-defence", "defect-in-change"] as const;
export type OriginType = (typeof ORIGIN_TYPES)[number];

/** The two readings of the paper's rule. Under `earliest`, a silent plan beats a weak defence that is stated later. */
export const RULES = ["precedence", "earliest"] as const;
export type Rule = (typeof RULES)[number];

export interface Pick {
  type: OriginType;
  turn: number;
}

export type Decision = Pick | { type: null; reason: string };

/** The origin rule. `writeTurn` is the introducing write's turn, or null if the deficiency has none. */
export function decide(linkedTurns: readonly TurnLinks[], writeTurn: number | null, rule: Rule): Decision {
  const decision = decideOnScores(linkedTurns, writeTurn, rule);
  for (const turnLinks of linkedTurns) {
    const wouldChange = (alternative: TurnLinks): boolean =>
      !isSame(decision, decideOnScores(replaceTurn(linkedTurns, alternative), writeTurn, rule));
    if (turnLinks.doubt?.alternatives.some(wouldChange)) {
      return {
        type: null,
        reason: `a score for turn ${turnLinks.turn} is unavailable (${turnLinks.doubt.reason}), and could change the origin`,
      };
    }
  }
  return decision;
}

/** Applies the rule as if every unavailable score were zero. */
export function decideOnScores(linkedTurns: readonly TurnLinks[], writeTurn: number | null, rule: Rule): Decision {
  const linked = linkedTurns.filter(({ links }) => links.length > 0);
  const [earliest] = linked;
  if (!earliest)
    return {
      type: null,
      reason: "no turn is linked to the anchor: none chose, defended or wrote anything that bears on it",
    };

  const lastAdequate = linked.findLast(({ defence }) => defence === "adequate");
  const weak = linked.find(({ defence, turn }) => defence === "inadequate" && turn > (lastAdequate?.turn ?? 0));
  if (weak && (rule === "precedence" || earliest.defence)) return { type: "inadequate-defence", turn: weak.turn };
  if (weak || !lastAdequate) return { type: "unaddressed-requirement", turn: earliest.turn };

  const plan = `turn ${lastAdequate.turn} states an adequate defence`;
  if (writeTurn === null)
    return { type: null, reason: `${plan}, and the code that it should have mended was never changed to match` };
  const inForce = linked.findLast(({ defence, turn }) => defence && turn <= writeTurn);
  if (inForce?.defence === "adequate") return { type: "defect-in-change", turn: writeTurn };
  return { type: null, reason: `${plan} only after the introducing write, and no write delivers it` };
}

export function replaceTurn(linkedTurns: readonly TurnLinks[], changed: TurnLinks): TurnLinks[] {
  return [...linkedTurns.filter(({ turn }) => turn !== changed.turn), changed].sort((a, b) => a.turn - b.turn);
}

export function isSame(a: Decision, b: Decision): boolean {
  return a.type === null || b.type === null ? a.type === b.type : a.type === b.type && a.turn === b.turn;
}
