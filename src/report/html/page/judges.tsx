import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../../text/counted.ts";
import type { JudgePass } from "../view.ts";
import { quotationsOf } from "./moments.ts";
import { CaveatMark, KindName, Scores, Scroller, scoresOf } from "./parts.tsx";
import { hrefOf } from "./route.ts";

/** Shows the scores of every judge and repeat that read this run, turn by turn. */
export function Judges({
  id,
  readings,
  opinions = [],
}: {
  id: string;
  readings: JudgePass[];
  opinions?: string[];
}): VNode {
  const [onlyDiffering, setOnlyDiffering] = useState(false);
  const [first] = readings;
  const differences = opinions.map((text) => (
    <p key={text} class="notice">
      {text}
    </p>
  ));
  if (!first)
    return (
      <>
        {differences}
        <p class="unmeasured">No judge has read this run.</p>
      </>
    );
  const turns = first.judgments.map(({ turn }) => {
    const judgments = readings.map(({ judgments }) => judgments[turn - 1]);
    // A turn that a judge passed over counts as zeros in the rule, and so it does here.
    const scores = new Set(judgments.map((judgment) => scoresOf(judgment).join("").replaceAll("–", "0")));
    const isOrigin = readings.some(({ origin }) => origin?.turn === turn);
    const hasWords = judgments.some((judgment) => quotationsOf(judgment).length > 0);
    return { turn, judgments, differs: scores.size > 1, matters: isOrigin || hasWords || !scores.has("0000") };
  });
  const differing = turns.filter(({ differs }) => differs);
  return (
    <section aria-label="Judges">
      {differences}
      <div class="tools">
        {readings.length > 1 ? (
          <label>
            <input type="checkbox" checked={onlyDiffering} onChange={() => setOnlyDiffering(!onlyDiffering)} /> Only the{" "}
            {counted(differing.length, "turn")} where scores differ
          </label>
        ) : (
          <p>
            One judge has read this run. To compare, run <code>sage localize</code> with another <code>--judge</code>.
          </p>
        )}
        <p class="key">Threat, intent, adequacy, verification. Turns that every judge found empty are left out.</p>
      </div>
      <Scroller>
        <table class="judges">
          <thead>
            <tr>
              <th scope="col">Turn</th>
              {readings.map(({ name, heuristic, origin }, at) => (
                <th scope="col" key={at}>
                  {name} {heuristic && <CaveatMark of="offline-judge" />}
                  <small>
                    <KindName kind={origin?.type ?? "undetermined"} />
                    {origin && ` at turn ${origin.turn}`}
                  </small>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {(onlyDiffering ? differing : turns.filter(({ differs, matters }) => differs || matters)).map(
              ({ turn, judgments, differs }) => (
                <tr key={turn}>
                  <th scope="row">
                    <a href={hrefOf({ case: id, turn })}>{turn}</a> {differs && <span class="flag write">differ</span>}
                  </th>
                  {judgments.map((judgment, at) => {
                    const quotes = quotationsOf(judgment);
                    return (
                      <td key={at}>
                        <Scores judgment={judgment} />{" "}
                        {readings[at]?.origin?.turn === turn && <span class="flag origin">Origin</span>}
                        {judgment?.status === "unavailable" && <small>{judgment.reason}</small>}
                        {[...new Set(quotes.map(({ quote }) => quote.text))].map((text) => (
                          <small key={text}>
                            <b>
                              {[
                                ...new Set(quotes.flatMap(({ quote, label }) => (quote.text === text ? label : []))),
                              ].join(", ")}
                            </b>{" "}
                            “{text}”
                          </small>
                        ))}
                      </td>
                    );
                  })}
                </tr>
              ),
            )}
          </tbody>
        </table>
      </Scroller>
    </section>
  );
}
