import { DIMENSIONS } from "../../../judge/judge.ts";
import type { Judgment } from "../../../judge/judgment.ts";
import type { Quotation } from "../../../judge/quotation.ts";
import type { CaseResult } from "../../../store/result.ts";
import { repairPhrases } from "../../repair-phrases.ts";

/** A moment is a turn that has a part in the case's story. */
export interface Moment {
  turn: number;
  role: "origin" | "write" | "assurance" | "other";
  name: string;
}

export function momentsOf(result: CaseResult | undefined): Moment[] {
  if (!result) return [];
  const at = (found: ({ turn: number } | null)[], role: Moment["role"], name: string): Moment[] =>
    found.flatMap((one) => (one ? [{ turn: one.turn, role, name }] : []));
  return [
    ...at([result.origin], "origin", "Origin"),
    ...at([result.introducingWrite], "write", "Write"),
    ...at(result.missedDetections, "assurance", "False assurance"),
    ...at(result.dismissedRisks, "other", "Dismissed risk"),
    ...at(result.droppedDefences, "other", "Dropped defence"),
    ...repairPhrases(result).flatMap((phrase) => at([phrase], "other", phrase.name)),
    ...at([result.runnerUp], "other", "Runner-up"),
  ];
}

/** Lists every quotation in a judgment, with what it was quoted for. */
export function quotationsOf(judgment: Judgment | undefined): { quote: Quotation; label: string }[] {
  if (judgment?.status !== "scored") return [];
  return [
    ...DIMENSIONS.flatMap((name) => {
      const score = judgment.scores[name];
      return "quote" in score ? [{ quote: score.quote, label: `${name} ${score.value}` }] : [];
    }),
    ...judgment.choices.map(({ quote }) => ({ quote, label: "choice" })),
    ...(judgment.dismissal ? [{ quote: judgment.dismissal, label: "dismissal" }] : []),
  ];
}
