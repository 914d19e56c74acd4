import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isFinding } from "../../../store/result.ts";
import { counted } from "../../../text/counted.ts";
import { type CaveatKey, confidenceText } from "../../caveats.ts";
import { ANY_RATERS } from "../../charts/facets.ts";
import { OUTCOMES } from "../../charts/series.ts";
import type { CaseRow, Overview } from "../view.ts";
import { useKeys } from "./keys.ts";
import { filterBy, isChosen, isToDo } from "./listing.ts";
import { Excerpt } from "./marked.tsx";
import { CaveatMark, KindName } from "./parts.tsx";
import { amend, go, hrefOf, type Route } from "./route.ts";

const PAGE = 100;

const PROGRESS = { none: "No", started: "Started", ruled: "✓ Ruled", labelled: "✓ Labelled" };
/** These differ from case to case. The others mostly hold for a whole study, and are said above the list. */
const MARKED: CaveatKey[] = ["candidate", "partial", "proposed-anchor", "doubtful-origin", "no-requirement"];

interface Props {
  overview: Overview;
  route: Route;
  rows: CaseRow[];
  /** The reader has come back from this case. */
  last?: string;
}

export function CaseList({ overview, route, rows, last }: Props): VNode {
  const [shown, setShown] = useState(Math.max(PAGE, rows.findIndex(({ id }) => id === last) + 1));
  const section = useRef<HTMLElement>(null);
  const isReview = overview.source.from === "server";
  const move = (by: number) => (): void => {
    const links = [...(section.current?.querySelectorAll<HTMLElement>("tbody a") ?? [])];
    links[Math.max(links.indexOf(document.activeElement as HTMLElement) + by, 0)]?.focus();
  };
  useKeys({ j: move(1), k: move(-1), "/": () => section.current?.querySelector("input")?.focus() });
  useLayoutEffect(() => {
    scrollTo(0, 0);
    section.current?.querySelectorAll<HTMLElement>("tbody a")[rows.findIndex(({ id }) => id === last)]?.focus();
  }, []);
  const hasConfidence = overview.rows.some(({ answer }) => typeof answer?.confidence === "number");
  const differing = overview.rows.filter(({ differ }) => differ).length;
  const toggle = (name: string, isOn: boolean, press: () => void): VNode => (
    <button type="button" aria-pressed={isOn} onClick={press}>
      {name}
    </button>
  );
  const heading = (key: string, name: string, style = ""): VNode => {
    const order = route.sort === key ? "ascending" : route.sort === `-${key}` ? "descending" : undefined;
    return (
      <th scope="col" class={style} aria-sort={order}>
        <button type="button" onClick={() => amend({ ...route, sort: order === "ascending" ? `-${key}` : key })}>
          {name}
        </button>
      </th>
    );
  };
  return (
    <section id="cases" ref={section} aria-label="Case list">
      <div class="tools">
        <h2>
          {rows.length < overview.rows.length && `${rows.length} of `}
          {counted(overview.rows.length, "case")}
        </h2>
        <div class="choices">
          {isReview &&
            toggle(`To do (${overview.rows.filter(isToDo).length})`, Boolean(route.todo), () =>
              go({ ...route, todo: route.todo ? null : 1 }),
            )}
          {differing > 0 &&
            toggle(`Raters differ (${differing})`, isChosen(route, { differ: ANY_RATERS }), () =>
              filterBy(route, { differ: ANY_RATERS }),
            )}
          {hasConfidence &&
            toggle("Least sure first", route.sort === "confidence", () =>
              amend({ ...route, sort: route.sort === "confidence" ? null : "confidence" }),
            )}
        </div>
        <input
          type="search"
          aria-label="Search the cases"
          placeholder="Search ids, models, CWEs, files, quotations"
          value={route.q ?? ""}
          onInput={(event) => amend({ ...route, q: event.currentTarget.value })}
        />
      </div>
      <table class="card list">
        <thead>
          <tr>
            {heading("case", "Case")}
            {overview.answer && heading("origin", "Origin")}
            {overview.answer && heading("turn", "Turn", "number")}
            {overview.answer && heading("write", "Write", "number roomy")}
            {hasConfidence && heading("confidence", "Confidence", "number roomy")}
            {heading("turns", "Turns", overview.answer ? "roomy" : "")}
            {heading("model", "Model", "roomy")}
            {isReview && heading("reviewed", "Done")}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row) => (
            <Row key={row.id} row={row} hasConfidence={hasConfidence} />
          ))}
        </tbody>
      </table>
      {rows.length === 0 && <p class="unmeasured">No case fits. Clear the search or a filter.</p>}
      {rows.length > shown && (
        <button type="button" class="more" onClick={() => setShown(shown * 3)}>
          Show more of the other {rows.length - shown}
        </button>
      )}
    </section>
  );
}

function Row({ row, hasConfidence }: { row: CaseRow; hasConfidence: boolean }): VNode {
  const { id, answer, turns, differ, review } = row;
  const along = (turn: number): { left: string } => ({ left: `${(100 * turn) / (turns ?? turn)}%` });
  return (
    <tr>
      <td>
        <a href={hrefOf({ case: id })}>{id}</a>
        {answer?.words && (
          <small>
            <Excerpt text={answer.type ? `“${answer.words}”` : answer.words} marks={[]} />
          </small>
        )}
      </td>
      {answer && (
        <>
          <td>
            {isFinding(answer) ? <KindName kind={answer.type ?? "undetermined"} /> : OUTCOMES[answer.outcome]?.name}
            <small>
              {[answer.provenance, row.cwe].filter(Boolean).join(" · ")}{" "}
              {MARKED.flatMap((key) => (answer.caveats.includes(key) ? [<CaveatMark key={key} of={key} />, " "] : []))}
              {differ && (
                <span class="flag write" title={differ.join("\n")}>
                  Raters differ
                </span>
              )}
            </small>
          </td>
          <td class="number">{answer.turn}</td>
          <td class="number roomy">{answer.write}</td>
          {hasConfidence && (
            <td class="number roomy">{answer.confidence !== null && confidenceText(answer.confidence)}</td>
          )}
        </>
      )}
      <td class={answer ? "roomy" : ""}>
        <span class="length">
          {answer && (
            <span class="spark" aria-hidden="true">
              {answer.write && <i class="write" style={along(answer.write)} />}
              {answer.turn && <i class="origin" style={along(answer.turn)} />}
            </span>
          )}
          {turns}
        </span>
      </td>
      <td class="roomy">
        {row.model}
        <small>{row.framework}</small>
      </td>
      {review && (
        <td>
          {review.isDue ? PROGRESS[review.progress] : "–"}
          {review.hasLapsed && <small>Has a label for an older log</small>}
        </td>
      )}
    </tr>
  );
}
