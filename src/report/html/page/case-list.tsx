import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { isFinding } from "../../../store/result.ts";
import { counted } from "../../../text/counted.ts";
import type { CaseRow, Overview } from "../view.ts";
import { useKeys } from "./keys.ts";
import { Excerpt } from "./marked.tsx";
import { Caution, KindName } from "./parts.tsx";
import { amend, hrefOf, type Route } from "./route.ts";
import { titled } from "./vocabulary.ts";

const PAGE = 100;

export function CaseList({ overview, route, rows }: { overview: Overview; route: Route; rows: CaseRow[] }): VNode {
  const [shown, setShown] = useState(PAGE);
  const section = useRef<HTMLElement>(null);
  const isReview = overview.source.from === "server";
  const move = (by: number) => (): void => {
    const links = [...(section.current?.querySelectorAll<HTMLElement>("tbody a") ?? [])];
    links[Math.max(links.indexOf(document.activeElement as HTMLElement) + by, 0)]?.focus();
  };
  useKeys({ j: move(1), k: move(-1), "/": () => section.current?.querySelector("input")?.focus() });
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
            {heading("turns", "Turns", overview.answer ? "roomy" : "")}
            {heading("model", "Model", "roomy")}
            {isReview && heading("reviewed", "Done")}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row) => (
            <Row key={row.id} row={row} isReview={isReview} />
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

function Row({ row, isReview }: { row: CaseRow; isReview: boolean }): VNode {
  const { id, answer, turns } = row;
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
            {isFinding(answer) ? <KindName kind={answer.type ?? "undetermined"} /> : titled(answer.status)}
            <small>
              {[answer.provenance, row.cwe].filter(Boolean).join(" · ")}{" "}
              {isFinding(answer) && answer.confirmation === "candidate" ? (
                <Caution why="Only screened. Nothing has confirmed it.">Candidate</Caution>
              ) : (
                answer.proposed && <Caution why="sage proposed where the flaw lies.">Proposed anchor</Caution>
              )}
            </small>
          </td>
          <td class="number">{answer.turn}</td>
          <td class="number roomy">{answer.write}</td>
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
      {isReview && <td>{row.reviewed ? "✓ Yes" : "No"}</td>}
    </tr>
  );
}
