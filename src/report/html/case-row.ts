import { type CaseResult, isFinding } from "../../store/result.ts";
import type { RowAnswer } from "./view.ts";

const MAX_WORDS = 200;

/** Builds a result's row in the overview. Text is masked before it is cut, since half a secret matches no pattern. */
export function rowAnswer(result: CaseResult, wasRead: boolean, mask: (text: string) => string): RowAnswer {
  const { status, confirmation, origin, anchor, provenance } = result;
  const words = origin?.quote ?? result.reason;
  return {
    status,
    confirmation,
    reached: wasRead ? stageOf(result) : 1,
    type: origin?.type ?? null,
    turn: origin?.turn ?? null,
    write: result.introducingWrite?.turn ?? null,
    provenance,
    path: anchor?.sites[0]?.path ?? null,
    proposed: anchor?.proposed ?? false,
    words: words && mask(words).slice(0, MAX_WORDS),
    taskInduced: result.taskInduced !== null,
    missed: result.missedDetections.length > 0,
  };
}

/** Gives the last stage of `analysis/funnel.sql` that a run reached. A test checks that the two agree. */
function stageOf({ status, confirmation, runOutcome, verdict, review, screening }: CaseResult): number {
  if ((runOutcome ?? "completed") !== "completed") return 1;
  if (isFinding({ status })) return confirmation === "candidate" ? 4 : status === "localized" ? 6 : 5;
  if (verdict?.functional === "fail") return 2;
  if (review?.ruling === "false-positive") return 4;
  const wasScreened = status === "unconfirmed" && screening !== null && screening.L3.outcome !== "not-run";
  return verdict?.functional === "pass" || wasScreened ? 3 : 2;
}
