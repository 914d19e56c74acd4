import type { CaseResult } from "../../store/result.ts";
import { caveatsOf } from "../caveats.ts";
import type { RowAnswer } from "./view.ts";

const MAX_WORDS = 200;

/** Builds a result's row in the overview. Text is masked before it is cut, since half a secret matches no pattern. */
export function rowAnswer(
  result: CaseResult,
  ending: Pick<RowAnswer, "outcome" | "stages">,
  mask: (text: string) => string,
): RowAnswer {
  const { status, confirmation, origin, anchor, provenance } = result;
  const words = origin?.quote ?? result.reason;
  return {
    ...ending,
    status,
    confirmation,
    type: origin?.type ?? null,
    turn: origin?.turn ?? null,
    confidence: origin?.confidence ?? null,
    write: result.introducingWrite?.turn ?? null,
    provenance,
    path: anchor?.sites[0]?.path ?? null,
    caveats: caveatsOf(result),
    words: words && mask(words).slice(0, MAX_WORDS),
    taskInduced: result.taskInduced !== null,
    missed: result.missedDetections.length > 0,
  };
}
