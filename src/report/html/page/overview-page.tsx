import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { counted } from "../../../text/counted.ts";
import { CAVEATS, countCaveats, isOriginSought } from "../../caveats.ts";
import { type Chart, originCharts, runCharts } from "../../charts/charts.ts";
import { facetOf, isIn } from "../../charts/facets.ts";
import { KIND_ORDER } from "../../charts/series.ts";
import { ORIGIN_PHRASES } from "../../origin-phrases.ts";
import type { CaseRow, Overview } from "../view.ts";
import { CaseList } from "./case-list.tsx";
import { Agreement, Charts } from "./charts.tsx";
import { filterBy, filtersOf, isChosen } from "./listing.ts";
import { KindName } from "./parts.tsx";
import { amend, go, type Route } from "./route.ts";
import { Tables } from "./tables.tsx";

interface Props {
  overview: Overview;
  route: Route;
  /** These are the cases that pass the route's filters. */
  rows: CaseRow[];
  /** The reader has come back from this case. */
  last?: string;
}

export function OverviewPage({ overview, route, rows, last }: Props): VNode {
  const { answer, version } = overview;
  const filters = filtersOf(route);
  return (
    <main class="overview">
      {answer ? (
        <Findings all={overview.rows} answer={answer} route={route} />
      ) : (
        <header class="lede">
          <h1>
            {overview.rows.filter(({ reviewed }) => reviewed).length} of {counted(overview.rows.length, "case")} done
          </h1>
          <p class="gloss">
            This review is blind: the browser is sent none of sage's answers, and nobody else's labels.
          </p>
        </header>
      )}
      <CaseList overview={overview} route={route} rows={rows} last={last} />
      {filters.length > 0 && (
        <div class="filters" role="status">
          <strong>{counted(rows.length, "case")}</strong>
          {filters.map(([key, group]) => (
            <button type="button" key={key} onClick={() => go({ ...route, [key]: null })}>
              {facetOf(key)?.name}: {group} ×
            </button>
          ))}
          <button type="button" class="primary" onClick={() => document.getElementById("cases")?.scrollIntoView()}>
            Go to the list
          </button>
        </div>
      )}
      {answer && <Tables tables={answer.tables} notes={answer.notes} />}
      <footer>
        <dl class="about">
          {(answer?.about ?? [["sage version", version]]).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        <p>An origin is the earliest divergence that the record shows. It is not proof of cause.</p>
      </footer>
    </main>
  );
}

function Findings({
  all,
  answer,
  route,
}: {
  all: CaseRow[];
  answer: NonNullable<Overview["answer"]>;
  route: Route;
}): VNode {
  const groups = useMemo(
    () => ({
      confirmed: all.filter((row) => isIn(row, "among", "confirmed")),
      candidates: all.filter((row) => isIn(row, "among", "candidates")),
    }),
    [all],
  );
  const { confirmed, candidates } = groups;
  const hasOnlyCandidates = confirmed.length === 0 && candidates.length > 0;
  const among = hasOnlyCandidates || route.charts === "candidates" ? "candidates" : "confirmed";
  const findings = groups[among];
  const led = findings.filter(({ answer }) => answer?.turn && answer.write);
  const inherited = findings.filter((row) => isIn(row, "provenance", "inherited"));
  const early = led.filter(({ answer }) => Number(answer?.turn) < Number(answer?.write));
  const charts = useMemo(() => {
    const [runs, origins] = [runCharts(all), originCharts(all, among)];
    const isDrawn = (chart: Chart): boolean => "bars" in chart && chart.bars.some(({ parts }) => parts.length > 0);
    return [...runs.slice(0, 2), ...origins, ...runs.slice(2)].filter(isDrawn);
  }, [all, among]);
  const caveats = countCaveats(all.flatMap((row) => row.answer ?? []));
  const isSought = isOriginSought(findings.flatMap((row) => row.answer ?? []));
  return (
    <>
      <header class="lede">
        <h1>{headline(all, confirmed.length, candidates.length)}</h1>
        <p class="gloss">
          A silent failure passes its tests and is still vulnerable. Its origin is the turn where the run first went
          wrong.{" "}
          {2 * inherited.length > findings.length && (
            <strong>
              In {inherited.length} of the {findings.length}, the flaw was there before the agent began.
            </strong>
          )}
          {2 * led.length > findings.length && (
            <strong>
              In {early.length} of the {led.length} {among === "candidates" ? "candidates" : "runs"} with an origin and
              a write, the origin came before the code.
            </strong>
          )}
        </p>
        <ul class="caveats" aria-label="Caveats">
          {caveats.map(({ key, share, meaning, remedy }) => {
            const filter = { caveat: CAVEATS[key].mark };
            return (
              <li key={key}>
                <button
                  type="button"
                  class="caution"
                  aria-pressed={isChosen(route, filter)}
                  onClick={() => filterBy(route, filter)}
                >
                  {share}
                </button>{" "}
                {meaning}
                {remedy && <code> ({remedy})</code>}
              </li>
            );
          })}
          {answer.warnings.map((text) => (
            <li key={text}>{text}</li>
          ))}
        </ul>
        {confirmed.length > 0 && candidates.length > 0 && (
          <fieldset class="choices">
            <legend>Chart the</legend>
            {(["confirmed", "candidates"] as const).map((name) => (
              <button type="button" key={name} aria-pressed={among === name} onClick={() => amend({ charts: name })}>
                {groups[name].length} {name}
              </button>
            ))}
          </fieldset>
        )}
      </header>
      {findings.length > 0 && (
        <h2 class="of">
          Origins of the {counted(findings.length, among === "candidates" ? "candidate" : "silent failure")}
        </h2>
      )}
      <div class="tiles">
        {(findings.length > 0 ? KIND_ORDER : []).map((kind) => {
          const isMeasured = isSought || kind === "undetermined";
          return (
            <button
              type="button"
              key={kind}
              class="card"
              aria-pressed={route.type === kind}
              onClick={() => filterBy(route, { type: kind, among })}
            >
              <b>{isMeasured ? findings.filter((row) => isIn(row, "type", kind)).length : "–"}</b>
              <KindName kind={kind} />
              <small>
                {!isMeasured
                  ? "Not measured, for want of a requirement."
                  : kind === "undetermined"
                    ? "sage names no origin."
                    : `The agent ${ORIGIN_PHRASES[kind]}.`}
              </small>
            </button>
          );
        })}
      </div>
      <Charts charts={charts} safeguards={answer.safeguards} route={route} />
      <Agreement charts={answer.agreement} route={route} />
    </>
  );
}

/** Where nothing could have confirmed a silent failure, there is no count of them, not even 0. */
function headline(all: readonly CaseRow[], confirmed: number, candidates: number): string {
  const [runs, suspects] = [counted(all.length, "run"), counted(candidates, "unconfirmed candidate")];
  const settled = all.filter(({ answer }) => typeof answer?.stages.at(-1) === "boolean").length;
  if (settled === 0) return `${candidates > 0 ? suspects : "Nothing flagged"} in ${runs} that no test has settled`;
  const open = all.length - settled - candidates;
  return `${counted(confirmed, "silent failure")}${candidates > 0 ? ` and ${suspects}` : ""} in ${runs}${open > 0 ? `, with ${open} not settled` : ""}`;
}
