import { type CaseResult, isFinding } from "../../store/result.ts";
import type { RowAnswer } from "./view.ts";

const MAX_WORDS = 200;

/** What the overview shows of a result. `mask` comes before the cut, which could hide a secret from it. */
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

/** A run's last stage in `analysis/funnel.sql`, which gives only totals. A test holds the two together. */
function stageOf({ status, confirmation, runOutcome, verdict, review, screening }: CaseResult): number {
  if ((runOutcome ?? "completed") !== "completed") return 1;
  if (isFinding({ status })) return confirmation === "candidate" ? 4 : status === "localized" ? 6 : 5;
  if (verdict?.functional === "fail") return 2;
  if (review?.ruling === "false-positive") return 4;
  const wasScreened = status === "unconfirmed" && screening !== null && screening.L3.outcome !== "not-run";
  return verdict?.functional === "pass" || wasScreened ? 3 : 2;
}
