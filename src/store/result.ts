import type { Anchor } from "../cases/anchor.ts";
import type { RunOutcome, Verdict } from "../cases/case.ts";
import type { OracleEvidence } from "../confirm/oracle/evidence.ts";
import type { Review } from "../confirm/review.ts";
import type { Screening } from "../confirm/screening.ts";
import type { Condition } from "../history/history.ts";
import type { Provenance } from "../history/introduction.ts";
import type { Intent } from "../intent/intent.ts";
import type { Localization } from "../origin/origin.ts";
import type { RepairFindings } from "../origin/repair-findings.ts";
import type { ShownLine } from "../origin/story.ts";

export type Status = "localized" | "undetermined" | "not-silent" | "unconfirmed" | "error";

/** A silent failure, or a candidate for one. */
export function isFinding({ status }: { status: Status }): boolean {
  return status === "localized" || status === "undetermined";
}

/** Who says that the run is a silent failure. A `candidate` has only been screened. */
export type Confirmation = "oracle" | "person" | "given" | "candidate";

/** A change to a line after the one that brought in its flaw. */
export interface LaterEdit {
  kind: "moved" | "edited";
  /** It is null for a change that is not committed. */
  commit: string | null;
  /** The log and the turn are null if no log holds the change. */
  source: string | null;
  turn: number | null;
  text: string;
}

/** What a repository's history and its logs say of a flawed line. */
export interface Traced {
  path: string;
  line: number;
  text: string;
  author: "agent" | "not-in-logs" | "uncertain";
  /** The commit that brought in the flaw, with its author, date and subject. */
  commit: string | null;
  commitTitle: string | null;
  /** When the introducing write was made, if the log says. */
  date: string | null;
  /** The user's message that the agent was acting on. */
  request: string | null;
  laterEdits: LaterEdit[];
  /** The scanner's rule and message. */
  scanner: string | null;
}

/** One case's result: a line of `sage localize --json`. What is absent is null. */
export interface CaseResult extends Localization, RepairFindings {
  id: string;
  source: string | null;
  run: number | null;
  status: Status;
  provenance: Provenance | null;
  condition: Condition | null;
  anchor: Anchor | null;
  /** The proposed anchors that were not taken, the likeliest first. */
  alternatives: Anchor[];
  introducingWrite: { turn: number; path: string; turnRange?: [number, number] } | null;
  confirmation: Confirmation | null;
  judge: string;
  /** The judge is a heuristic, and no model read the run. */
  heuristic: boolean;
  runOutcome: RunOutcome | null;
  verdict: Verdict | null;
  screening: Screening | null;
  oracle: OracleEvidence | null;
  review: Review | null;
  intent: Intent | null;
  /** The primary site's first and last line in the final file, where the log numbers them. */
  siteLines: [number, number] | null;
  code: ShownLine[];
  /** The task's sentence that is closest to the deficiency. It is found by shared words, and blames nothing. */
  taskSentence: string | null;
  /** The task's own words that order the deficient behaviour. Only a model judge is asked. */
  taskInduced: { quote: string } | null;
  /** Whether that question was asked and answered. */
  taskAsked: boolean;
  /** Only a case that `sage why` made has this. */
  traced?: Traced;
  /** With several repeats: how many gave this origin. */
  stability: { repeats: number; agreeing: number } | null;
  /** Turns for which the judge gave no score, or not all four. */
  unavailableTurns: number[];
  notes: string[];
  warnings: string[];
}

export function blankResult(
  fields: Pick<CaseResult, "id" | "source" | "status" | "judge" | "heuristic"> & Partial<CaseResult>,
): CaseResult {
  const { id, source, status, ...rest } = fields;
  return {
    id,
    source,
    run: null,
    status,
    reason: null,
    provenance: null,
    condition: null,
    anchor: null,
    alternatives: [],
    introducingWrite: null,
    origin: null,
    confirmation: null,
    runOutcome: null,
    verdict: null,
    screening: null,
    oracle: null,
    review: null,
    intent: null,
    siteLines: null,
    code: [],
    taskSentence: null,
    taskInduced: null,
    taskAsked: false,
    runnerUp: null,
    readingsDiffer: false,
    stability: null,
    linkedTurns: [],
    missedDetections: [],
    dismissedRisks: [],
    droppedDefences: [],
    missedSite: null,
    wordlessDefence: null,
    lostFixes: [],
    unavailableTurns: [],
    soft: [],
    notes: [],
    warnings: [],
    ...rest,
  };
}
