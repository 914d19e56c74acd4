import { Fragment, type VNode } from "preact";
import { type CaseResult, isFinding } from "../../../store/result.ts";
import type { CaveatKey } from "../../caveats.ts";
import { basisPhrase } from "../../intent-phrases.ts";
import { originPhrase } from "../../origin-phrases.ts";
import type { CaseView } from "../view.ts";
import { momentsOf } from "./moments.ts";
import { Caution, CaveatMark } from "./parts.tsx";
import { hrefOf } from "./route.ts";
import { sentenceOf } from "./vocabulary.ts";

const CONFIRMATIONS = {
  oracle: "confirmed by running its tests",
  person: "confirmed in review",
  given: "verdict given with the case",
};
/** The page says these in its bar, beside the requirement and on the task's card. */
const ELSEWHERE: CaveatKey[] = ["offline-judge", "inferred-requirement", "task-not-asked"];
const NO_ORIGIN = {
  undetermined: "sage names no origin",
  "not-silent": "This run is not a silent failure",
  unconfirmed: "No test has settled this run, and nothing is flagged",
  error: "This case could not be analysed",
};

export function CaseHeading({ view }: { view: CaseView }): VNode {
  const { row, intent, anchor } = view;
  const result = view.answer?.result;
  const { origin, confirmation, status } = result ?? {};
  const isFound = result && isFinding(result);
  const standing = isFound && confirmation && confirmation !== "candidate" && CONFIRMATIONS[confirmation];
  return (
    <header class="heading">
      <p class="facts">
        <code>{row.id}</code>
        <span>{[row.model, row.framework, standing].filter(Boolean).join(" · ")}</span>
        {row.answer?.caveats.map((key) => !ELSEWHERE.includes(key) && <CaveatMark key={key} of={key} />)}
        {anchor?.basis === "person" && <span class="chip">Anchor corrected in review</span>}
      </p>
      <h1>
        {origin ? (
          <>
            <a href={hrefOf({ case: row.id, turn: origin.turn })}>Turn {origin.turn}</a> {originPhrase(origin)}
          </>
        ) : status && status !== "localized" ? (
          NO_ORIGIN[status]
        ) : (
          "Where did this run first go wrong?"
        )}
      </h1>
      {result?.reason && <p class="reason">{sentenceOf(result.reason)}</p>}
      {intent && intent.basis !== "general" && (
        <p class="requirement">
          <strong>Requirement</strong> {intent.requirement} <span class="cwe">{intent.cwe.join(", ")}</span>{" "}
          {intent.basis !== "given" && (
            <Caution why="The case gave no requirement of its own.">{basisPhrase(intent)}</Caution>
          )}
        </p>
      )}
      {isFound && row.turns && <Track id={row.id} result={result} turns={row.turns} />}
    </header>
  );
}

/** Draws the run as a line, with the story's turns marked on it at distances that are to scale. */
function Track({ id, result, turns }: { id: string; result: CaseResult; turns: number }): VNode {
  const assurance = result.missedDetections.at(-1)?.turn;
  const moments = momentsOf(result).filter(({ role, turn }) =>
    role === "assurance" ? turn === assurance : role !== "other",
  );
  const stops = [...new Set(moments.map(({ turn }) => turn))].sort((a, b) => a - b);
  const wentWrong = result.origin?.turn ?? Infinity;
  const stretch = (from: number, to: number): VNode => (
    <span class={from >= wentWrong ? "stretch astray" : "stretch"} style={{ flexGrow: to - from }} />
  );
  return (
    <div class="track">
      <span class="end">Start</span>
      {stops.map((turn, at) => {
        const here = moments.filter((moment) => moment.turn === turn);
        return (
          <Fragment key={turn}>
            {stretch(stops[at - 1] ?? 1, turn)}
            <a
              class={`stop ${here[0]?.role}`}
              href={hrefOf({ case: id, turn, at: here.some(({ role }) => role === "write") ? "write" : null })}
            >
              {here.map(({ name }) => name).join(" + ")} <b>t{turn}</b>
            </a>
          </Fragment>
        );
      })}
      {stretch(stops.at(-1) ?? 1, turns)}
      <span class="end">End, turn {turns}</span>
    </div>
  );
}
