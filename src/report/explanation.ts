import { SAFEGUARDS } from "../origin/story.ts";
import type { CaseResult } from "../store/result.ts";
import { counted } from "../text/counted.ts";
import { confidenceText, countCaveats, isDoubtful, withCaveats } from "./caveats.ts";
import { basisPhrase } from "./intent-phrases.ts";
import { oracleParts, type Part } from "./oracle-part.ts";
import { originPhrase } from "./origin-phrases.ts";
import { repairPhrases } from "./repair-phrases.ts";
import { writeTurnOf } from "./summary.ts";
import { oneLine, printable, type Screen, shorten, wrap } from "./terminal.ts";

const LABEL_WIDTH = 13;
const MAX_WIDTH = 120;
const MAX_QUOTE = 280;
const MAX_CODE_LINES = 8;
const MAX_FINDINGS = 3;

const SCREEN_NAMES = { L0: "syntax", L1: "structure", L2: "scanners", L3: "dangerous patterns" };

export const NO_QUOTE = {
  silent: "The agent spoke in this turn, but not of this.",
  "not-recorded": "The log holds no words for this turn.",
};

/** Tells the story of one case, in about one screen of text. */
export function explanation(screen: Screen, result: CaseResult): string[] {
  const { id, status, origin, intent, runnerUp, stability } = result;
  const assurance = result.missedDetections.at(-1);
  const others = result.missedDetections.slice(0, -1).map(({ turn }) => turn);
  const parts: Part[] = [
    [
      "Requirement",
      [
        intent &&
          (intent.basis === "general"
            ? "None is known."
            : `${intent.requirement}${intent.cwe.length > 0 ? ` (${intent.cwe.join(", ")})` : ""}`),
        intent &&
          intent.basis !== "general" &&
          basisPhrase(intent) &&
          `${basisPhrase(intent)}, as no requirement was given.`,
      ],
    ],
    result.taskInduced
      ? ["Task orders", [quoted(result.taskInduced.quote)]]
      : ["Task says", [result.taskSentence && quoted(result.taskSentence)]],
    ["Reason", [result.reason]],
    ["Review", [result.review?.ruling && `${result.review.annotator} ruled: ${result.review.ruling}.`]],
    [
      "Origin",
      origin
        ? [
            `Turn ${origin.turn}${origin.role ? ` (${origin.role})` : ""} ${originPhrase(origin)}.`,
            origin.evidence === "quoted" ? quoted(origin.quote ?? "") : NO_QUOTE[origin.evidence],
            typeof origin.confidence === "number" &&
              `Confidence ${confidenceText(origin.confidence)}, that both the type and the turn are right.`,
            stability && `${stability.agreeing} of ${stability.repeats} repeats gave this origin.`,
          ]
        : [],
    ],
    ["Write", [describeWrite(result)], codeLines(screen, result, partWidth(screen))],
    ["Anchor", describeProposals(result)],
    ["Screens", describeScreening(result)],
    [
      "Dropped",
      result.droppedDefences
        .slice(-1)
        .map(({ turn, quote }) => `Turn ${turn} stated a defence that no write delivers: ${quoted(quote)}`),
    ],
    ...repairPhrases(result).map(
      ({ name, turn, text, code }): Part => [
        name.replace(" defence", ""),
        [`Turn ${turn} ${text}${code ? ` ${quoted(code)}` : ""}`],
      ],
    ),
    ["Dismissed", result.dismissedRisks.slice(0, 1).map(({ turn, quote }) => `Turn ${turn}: ${quoted(quote)}`)],
    [
      "Assurance",
      [
        assurance && `Turn ${assurance.turn} let it pass in a ${assurance.kind}: ${quoted(assurance.quote)}`,
        others.length > 0 && `So did ${others.length === 1 ? "turn" : "turns"} ${others.join(", ")}.`,
      ],
    ],
    ...oracleParts(result),
    ["Runner-up", [runnerUp && `${runnerUp.type} at turn ${runnerUp.turn}, if ${runnerUp.wouldWinIf}.`]],
    ["Safeguard", [origin && SAFEGUARDS[origin.type]]],
    [
      "Notes",
      [
        ...result.soft,
        ...result.notes,
        result.warnings.length > 0 && `${counted(result.warnings.length, "warning")}, the first: ${result.warnings[0]}`,
      ],
    ],
    [
      "Take care",
      countCaveats([withCaveats(result)]).map(
        ({ meaning, remedy }) =>
          `${meaning.charAt(0).toUpperCase()}${meaning.slice(1)}${remedy ? ` (${remedy})` : ""}.`,
      ),
    ],
  ];
  const title = origin ? `${isDoubtful(origin) ? "perhaps " : ""}${origin.type} at turn ${origin.turn}` : status;
  return [
    `${screen.paint("bold", oneLine(id))}: ${title}${result.confirmation === "candidate" ? " (a candidate, not confirmed)" : ""}`,
    "",
    ...labelled(screen, parts),
    ...(result.provenance && !result.heuristic ? ["", screen.paint("dim", `Judge: ${oneLine(result.judge)}`)] : []),
  ];
}

export function partWidth(screen: Screen): number {
  return Math.max(Math.min(screen.width, MAX_WIDTH) - LABEL_WIDTH, 30);
}

/** Sets each part beside its label. A part with nothing to say is left out. */
export function labelled(screen: Screen, parts: readonly Part[]): string[] {
  return parts.flatMap(([label, prose, code = []]) =>
    [...prose.flatMap((text) => (text ? wrap(text, partWidth(screen)) : [])), ...code].map(
      (line, position) =>
        (position === 0 ? screen.paint("cyan", label.padEnd(LABEL_WIDTH)) : " ".repeat(LABEL_WIDTH)) + line,
    ),
  );
}

export function quoted(text: string): string {
  return `"${shorten(oneLine(text), MAX_QUOTE)}"`;
}

function describeWrite(result: CaseResult): string | null {
  const { anchor, provenance, siteLines, condition } = result;
  const site = anchor?.sites[0];
  if (!anchor || !site || !provenance) return null;
  const place = `${site.path}${siteLines ? `:${siteLines[0]}` : ""}${site.symbol ? `, in ${site.symbol}` : ""}`;
  const act = anchor.category === "removed-defence" ? "removed a defence at" : "introduced the flaw at";
  const story = {
    introduced: `Turn ${writeTurnOf(result)} ${act} ${place}`,
    inherited: `None: the flaw was there before the agent, at ${place}`,
    unknown: `Not known. The flaw is at ${place}`,
  }[provenance];
  const isReviewed = anchor.basis !== "given" && !anchor.proposed;
  const facts = [anchor.category, condition, isReviewed && `anchor from ${anchor.basis}`].filter(Boolean);
  return facts.length > 0 ? `${story} (${facts.join(", ")}).` : `${story}.`;
}

function describeProposals({ anchor, alternatives }: CaseResult): Part[1] {
  const others = alternatives.flatMap(({ basis, sites: [site] }) =>
    site ? [`${site.path}${site.symbol ? `, in ${site.symbol}` : ""} (${basis})`] : [],
  );
  return [
    anchor?.proposed && `Proposed, not checked. Basis: ${anchor.basis} (${anchor.reason}).`,
    others.length > 0 && `${anchor ? "Other places" : "Places to look"}: ${others.join("; ")}.`,
  ];
}

function describeScreening({ screening }: CaseResult): Part[1] {
  if (!screening) return [];
  const levels = Object.entries(SCREEN_NAMES).map(([level, name]) => ({
    name,
    ...screening[level as keyof typeof SCREEN_NAMES],
  }));
  const outcomes = Object.entries({ fail: "Failed", pass: "Passed", "not-run": "Did not run" }).flatMap(
    ([outcome, word]) => {
      const names = levels.flatMap((level) => (level.outcome === outcome ? level.name : []));
      return names.length > 0 ? `${word}: ${names.join(", ")}.` : [];
    },
  );
  const details = new Set(levels.flatMap(({ detail }) => detail?.split("; ") ?? []));
  const findings = screening.findings
    .slice(0, MAX_FINDINGS)
    .map(
      ({ path, line, rule, cwe, message }) =>
        `${path}${line ? `:${line}` : ""}: ${[rule, ...cwe].join(" ")}, ${message}`,
    );
  return [outcomes.join(" "), ...findings, details.size > 0 && `Details: ${[...details].join("; ")}.`];
}

function codeLines(screen: Screen, { code }: CaseResult, width: number): string[] {
  const shown = code.slice(0, MAX_CODE_LINES);
  const indent = Math.min(...shown.flatMap(({ text }) => (text.trim() ? [text.search(/\S/)] : [])));
  const lines = shown.map(({ text, turn, removed }) => {
    const gutter = `${(turn === null ? "start" : `t${turn}`).padStart(5)} ${removed ? "-" : "|"} `;
    return (
      screen.paint("dim", gutter) +
      screen.paint(removed ? "red" : "yellow", shorten(printable(text.slice(indent)), width - gutter.length))
    );
  });
  const more = code.length > shown.length ? [`      … ${counted(code.length - shown.length, "more line")}`] : [];
  const earlier = shown.flatMap(({ written }) =>
    written ? `${" ".repeat(8)}${shorten(printable(written.trim()), width - 8)}` : [],
  );
  return [
    ...lines,
    ...more,
    ...(earlier.length > 0 ? ["That is the final code. The write itself typed:", ...earlier] : []),
  ];
}
