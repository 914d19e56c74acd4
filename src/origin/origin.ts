import type { History } from "../history/history.ts";
import type { Intent } from "../intent/intent.ts";
import type { Stage } from "../judge/judge.ts";
import type { Judgment } from "../judge/judgment.ts";
import { ownWords } from "../judge/own-words.ts";
import type { Quotation } from "../judge/quotation.ts";
import type { Trace, Turn } from "../trace/trace.ts";
import { confidenceOf, groundsOf } from "./confidence.ts";
import type { Deficiency } from "./deficiency.ts";
import { dismissedRisks, droppedDefences, type Finding, type MissedDetection, missedDetections } from "./findings.ts";
import { type Link, linkTurns, type TurnLinks } from "./links.ts";
import { decide, isSame, type Pick, type Rule } from "./rule.ts";
import { type RunnerUp, runnerUp } from "./runner-up.ts";

export interface Origin extends Pick {
  quote: string | null;
  /** `silent`: the agent spoke, but not of this. `not-recorded`: the log holds no words for the turn. */
  evidence: "quoted" | "silent" | "not-recorded";
  /** Where the quotation stands in the turn. */
  quotation: Quotation | null;
  stage: Stage | null;
  agent: string;
  role: string | null;
  /** Whether the deficiency is a new weakness, and not the requirement's harm. */
  offRequirement: boolean;
  /** The estimated chance that both the type and the turn are right. It is null if the judge gives no chances. */
  confidence: number | null;
}

/** What the origin rule concludes from one judge's scores for one run. */
export interface Localization {
  origin: Origin | null;
  /** Why there is no origin. */
  reason: string | null;
  runnerUp: RunnerUp | null;
  /** Whether the other choice of `--rule` gives another origin. */
  readingsDiffer: boolean;
  linkedTurns: { turn: number; links: Link[] }[];
  missedDetections: MissedDetection[];
  dismissedRisks: Finding[];
  droppedDefences: Finding[];
  /** Caveats for the reader, where the rule's answer for this case is open to doubt. */
  soft: string[];
}

/** Applies the origin rule. No model is involved, so a corrected anchor gives a new origin at no cost. */
export function findOrigin(
  trace: Trace,
  history: History,
  deficiency: Deficiency,
  judgments: readonly Judgment[],
  rule: Rule,
  intent: Intent,
): Localization {
  const all = linkTurns(deficiency, history, judgments);
  const writeTurn = deficiency.sites[0].write?.turn ?? null;
  const decision = decide(all, writeTurn, rule);
  const origin = decision.type && describe(decision, trace, deficiency, all, judgments);
  const grounds = origin && groundsOf(origin, judgments, { deficiency, history, intent, rule });
  const linked = all.filter(({ links }) => links.length > 0);
  return {
    origin: origin && grounds ? { ...origin, confidence: confidenceOf(grounds) } : origin,
    reason: decision.type === null ? decision.reason : null,
    runnerUp: runnerUp(decision, all, judgments, writeTurn, rule),
    readingsDiffer: !isSame(decision, decide(all, writeTurn, rule === "earliest" ? "precedence" : "earliest")),
    linkedTurns: linked.map(({ turn, links }) => ({ turn, links })),
    // Nothing can be missed before it is written.
    missedDetections: origin ? missedDetections(trace, judgments, Math.max(origin.turn, writeTurn ?? 0)) : [],
    dismissedRisks: dismissedRisks(judgments),
    droppedDefences: droppedDefences(linked, history),
    soft: origin ? caveats(origin, deficiency, linked) : [],
  };
}

function describe(
  { type, turn }: Pick,
  trace: Trace,
  { anchor }: Deficiency,
  all: TurnLinks[],
  judgments: readonly Judgment[],
): Origin {
  const turnLinks = all.find((other) => other.turn === turn);
  const quotation =
    (type === "unaddressed-requirement"
      ? turnLinks?.choiceQuote
      : (turnLinks?.defenceQuote ?? turnLinks?.choiceQuote)) ?? null;
  const spoken = trace.turns[turn - 1] as Turn;
  const judgment = judgments[turn - 1];
  return {
    type,
    turn,
    quote: quotation?.text ?? null,
    evidence: quotation ? "quoted" : ownWords(spoken).length > 0 ? "silent" : "not-recorded",
    quotation,
    stage: judgment?.status === "scored" ? judgment.stage : null,
    agent: spoken.agent,
    role: spoken.role,
    offRequirement: anchor.category === "new-weakness",
    confidence: null,
  };
}

function caveats(origin: Origin, { anchor, sites }: Deficiency, linked: TurnLinks[]): string[] {
  const [primary, ...others] = sites;
  const links = linked.find(({ turn }) => turn === origin.turn)?.links ?? [];
  const isAt = ({ turn }: { turn: number }): boolean => turn === origin.turn;
  const places: [boolean, string][] = [
    [
      origin.type === "unaddressed-requirement" && anchor.category === "insufficient-defence",
      "The code holds a defence that no turn put into words, and such a defence scores 0.",
    ],
    [
      !links.includes("write") &&
        linked.some(
          (later) => later.turn > origin.turn && (later.choiceQuote || later.defence) && !later.links.includes("write"),
        ),
      "A later turn also plans this code; the rule takes the earlier one, though it may be only a draft.",
    ],
    [
      links.includes("attempt"),
      "The origin's own write did not last: the code was refused or taken out, and written again.",
    ],
    [
      !primary.writes.some(isAt) && others.some(({ writes }) => writes.some(isAt)),
      "The origin comes from a site other than the primary one.",
    ],
  ];
  return places.flatMap(([applies, place]) => (applies ? [place] : []));
}
