import type { ComponentChildren, VNode } from "preact";
import { counted } from "../../../text/counted.ts";
import type { AgreementChart, CaseRow, Overview } from "../view.ts";
import { FIELD, SAFEGUARD_PLACES, tally } from "./facets.ts";
import { Figure } from "./figure.tsx";
import { Fold } from "./parts.tsx";
import { type Bars, barPlot, intervalPlot, type Segment } from "./plots.ts";
import { amend, type Route } from "./route.ts";
import { KIND_ORDER, KINDS } from "./vocabulary.ts";

interface Props {
  answer: NonNullable<Overview["answer"]>;
  all: CaseRow[];
  /** These are either the confirmed silent failures or the candidates. The two are never pooled. */
  findings: CaseRow[];
  among: string;
  route: Route;
}

const MAX_GROUPS = 12;
const SHARES = "Shares of each origin type. * Fewer than ten.";

export function Charts({ answer, all, findings, among, route }: Props): VNode {
  const bars = (facet: string, style: Bars["style"], title: string, note: string, more?: ComponentChildren): VNode => {
    // Only a model is asked whether the task ordered the flaw, so under a heuristic a count of 0 would be no finding.
    const every = tally(facet === "step" ? all : findings, facet).filter(
      ({ group }) => !(answer.heuristic && group === SAFEGUARD_PLACES.task),
    );
    const tallies = every.slice(0, MAX_GROUPS);
    const isChosen = ({ group, kind }: Segment): boolean => route[facet] === group && (!kind || route.type === kind);
    const isDimmed = ({ group, kind }: Segment): boolean =>
      (route[facet] ?? group) !== group || (kind !== null && (route.type ?? kind) !== kind);
    // Pressing a bar must list exactly the cases that it counts, so it replaces any other filter.
    const choose = (segment: Segment): void =>
      amend({
        sort: route.sort,
        charts: route.charts,
        ...(!isChosen(segment) && {
          [facet]: segment.group,
          type: segment.kind,
          among: facet !== "step" ? among : null,
        }),
      });
    const draw = (width: number, medium: string): Element => {
      const { svg, segments } = barPlot(
        { tallies, style, isDimmed: medium === "page" ? isDimmed : () => false },
        width,
      );
      if (medium === "page") {
        for (const [at, rectangle] of svg.querySelectorAll<SVGElement>(".segments > *").entries()) {
          const segment = segments[at] as Segment;
          makeButton(rectangle, segment, isChosen(segment), () => choose(segment));
        }
      }
      return svg;
    };
    const legend = KIND_ORDER.filter((kind) => findings.some((row) => (row.answer?.type ?? "undetermined") === kind));
    const cut = every.length > tallies.length ? ` The ${MAX_GROUPS} largest of ${every.length}.` : "";
    return (
      <Figure title={title} note={note + cut} draw={draw} legend={style === "totals" ? [] : legend}>
        {more}
      </Figure>
    );
  };
  const remedies = (
    <Fold label="What each safeguard is">
      {() => (
        <dl class="remedies">
          <dt>{SAFEGUARD_PLACES.task}</dt>
          <dd>The task ordered the flaw, so the remedy is to reword it. Only a model judge is asked.</dd>
          {Object.entries(answer.safeguards).flatMap(([type, remedy]) => [
            <dt key={type}>{SAFEGUARD_PLACES[type as keyof typeof answer.safeguards]}</dt>,
            <dd key={remedy}>{remedy}</dd>,
          ])}
          <dt>{SAFEGUARD_PLACES.checks}</dt>
          <dd>The agent tested, reviewed or vouched for the code, and let the flaw pass.</dd>
        </dl>
      )}
    </Fold>
  );
  return (
    <div class="charts">
      {bars("step", "totals", "From runs to origins", "Each step keeps part of the one above.")}
      {findings.length > 0 && (
        <>
          {bars("lead", "kinds", "How far the origin precedes the write", "In turns, for flaws that the agent wrote.")}
          {bars("safeguard", "totals", "Where a safeguard would have stood", "A run can count in several.", remedies)}
          {bars("provenance", "kinds", "Origin type by provenance", "Whether the agent wrote the flaw, or left it in.")}
          {bars("model", "shares", "By model", SHARES)}
          {bars("framework", "shares", "By framework", SHARES)}
          {Object.keys(all[0]?.fields ?? {}).map((name) => bars(FIELD + name, "shares", `By ${name}`, SHARES))}
        </>
      )}
    </div>
  );
}

function makeButton(shape: SVGElement, { group, kind, count }: Segment, isPressed: boolean, press: () => void): void {
  const label = `${[group, kind && KINDS[kind].name].filter(Boolean).join(", ")}: ${counted(count, "case")}`;
  const attributes = { role: "button", tabindex: "0", "aria-label": label, "aria-pressed": String(isPressed) };
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.appendChild(document.createElementNS(shape.namespaceURI, "title")).textContent = label;
  shape.addEventListener("click", press);
  shape.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    press();
  });
}

export function Agreement({ charts }: { charts: AgreementChart[] }): VNode {
  if (charts.length === 0) {
    return (
      <p class="unmeasured">
        <strong>Agreement is not measured yet.</strong> It needs a second judge, repeats of a model judge, or labels
        from <code>sage review --blind</code>.
      </p>
    );
  }
  return (
    <div class="charts wide">
      {charts.map(({ group, title, notes, figures }) => (
        <Figure
          key={title}
          title={`${group}: ${title}`}
          note={["With 95% intervals over tasks. * Fewer than ten.", ...notes].join(" ")}
          draw={(width) => intervalPlot(figures, width)}
        />
      ))}
    </div>
  );
}
