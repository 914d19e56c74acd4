import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { counted } from "../../../text/counted.ts";
import { ORIGIN_PHRASES } from "../../origin-phrases.ts";
import type { CaseRow, Overview } from "../view.ts";
import { CaseList } from "./case-list.tsx";
import { Agreement, Charts } from "./charts.tsx";
import { facetOf, filtersOf, isIn } from "./facets.ts";
import { KindName } from "./parts.tsx";
import { amend, type Route } from "./route.ts";
import { Tables } from "./tables.tsx";
import { KIND_ORDER } from "./vocabulary.ts";

interface Props {
  overview: Overview;
  route: Route;
  /** These are the cases that pass the route's filters. */
  rows: CaseRow[];
}

export function OverviewPage({ overview, route, rows }: Props): VNode {
  const { answer, version } = overview;
  const filters = filtersOf(route);
  useEffect(() => scrollTo(0, 0), []);
  return (
    <main class="overview">
      {answer ? (
        <Findings all={overview.rows} answer={answer} route={route} />
      ) : (
        <header class="lede">
          <h1>
            {overview.rows.filter(({ reviewed }) => reviewed).length} of {counted(overview.rows.length, "case")}{" "}
            labelled
          </h1>
          <p class="gloss">
            This review is blind: the browser is sent none of sage's answers, and nobody else's labels.
          </p>
        </header>
      )}
      <CaseList overview={overview} route={route} rows={rows} />
      {filters.length > 0 && (
        <div class="filters" role="status">
          <strong>{counted(rows.length, "case")}</strong>
          {filters.map(([key, group]) => (
            <button type="button" key={key} onClick={() => amend({ ...route, [key]: null })}>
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
  const early = led.filter(({ answer }) => Number(answer?.turn) < Number(answer?.write));
  return (
    <>
      <header class="lede">
        <h1>
          {counted(confirmed.length, "silent failure")}
          {candidates.length > 0 && ` and ${counted(candidates.length, "unconfirmed candidate")}`} in{" "}
          {counted(all.length, "run")}
        </h1>
        <p class="gloss">
          A silent failure passes its tests and is still vulnerable. Its origin is the turn where the run first went
          wrong.{" "}
          {led.length > 0 && (
            <strong>
              In {early.length} of the {led.length} {among === "candidates" ? "candidates" : "runs"} with an origin and
              a write, the origin came before the code.
            </strong>
          )}
        </p>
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
      <div class="tiles">
        {KIND_ORDER.map((kind) => {
          const isPressed = route.type === kind;
          return (
            <button
              type="button"
              key={kind}
              class="card"
              aria-pressed={isPressed}
              onClick={() =>
                amend({ sort: route.sort, charts: route.charts, ...(!isPressed && { type: kind, among }) })
              }
            >
              <b>{findings.filter((row) => isIn(row, "type", kind)).length}</b>
              <KindName kind={kind} />
              <small>
                {kind === "undetermined" ? "The record gives no origin." : `The agent ${ORIGIN_PHRASES[kind]}.`}
              </small>
            </button>
          );
        })}
      </div>
      <Charts answer={answer} all={all} findings={findings} among={among} route={route} />
      <Agreement charts={answer.agreement} />
    </>
  );
}
