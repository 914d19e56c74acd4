import type { VNode } from "preact";
import { agreementChart, type Chart } from "../../charts/charts.ts";
import { SAFEGUARD_PLACES } from "../../charts/facets.ts";
import type { AgreementChart, Overview } from "../view.ts";
import { Figure } from "./figure.tsx";
import { Fold } from "./parts.tsx";
import type { Route } from "./route.ts";

type Safeguards = NonNullable<Overview["answer"]>["safeguards"];

export function Charts({
  charts,
  safeguards,
  route,
}: {
  charts: Chart[];
  safeguards: Safeguards;
  route: Route;
}): VNode {
  return (
    <div class="charts">
      {charts.map((chart) => (
        <Figure key={chart.name} chart={chart} route={route}>
          {chart.name === "safeguards" && <Remedies safeguards={safeguards} />}
        </Figure>
      ))}
    </div>
  );
}

function Remedies({ safeguards }: { safeguards: Safeguards }): VNode {
  return (
    <Fold label="What each safeguard is">
      {() => (
        <dl class="remedies">
          <dt>{SAFEGUARD_PLACES.task}</dt>
          <dd>The task ordered the flaw, so the remedy is to reword it. Only a model judge is asked.</dd>
          {Object.entries(safeguards).flatMap(([type, remedy]) => [
            <dt key={type}>{SAFEGUARD_PLACES[type as keyof Safeguards]}</dt>,
            <dd key={remedy}>{remedy}</dd>,
          ])}
          <dt>{SAFEGUARD_PLACES.checks}</dt>
          <dd>The agent tested, reviewed or vouched for the code, and let the flaw pass.</dd>
        </dl>
      )}
    </Fold>
  );
}

export function Agreement({ charts, route }: { charts: AgreementChart[]; route: Route }): VNode {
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
      {charts.map((chart) => (
        <Figure key={chart.name} chart={agreementChart(chart)} route={route}>
          <p class="key">
            {chart.figures.some(({ differing }) => differing)
              ? "Press a row to list the cases on which they differ."
              : "They differ on none of these."}
          </p>
        </Figure>
      ))}
    </div>
  );
}
