import { type ComponentChildren, h, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Chart, Filter } from "../../charts/charts.ts";
import { draw, FONT_SIZE, type Press, type Shape } from "../../charts/drawing.ts";
import { elementOf, toSvg } from "../../charts/svg.ts";
import { filterBy, isChosen } from "./listing.ts";
import type { Route } from "./route.ts";

/** A saved chart has them all. */
const FIRST_BARS = 11;

export function Figure({
  chart,
  route,
  children,
}: {
  chart: Chart;
  route: Route;
  children?: ComponentChildren;
}): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [isWhole, setWhole] = useState(false);
  useLayoutEffect(() => {
    const element = holder.current as HTMLDivElement;
    setWidth(element.clientWidth);
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const { title, notes, caveats } = chart;
  const isCut = "bars" in chart && chart.bars.length > FIRST_BARS && !isWhole;
  const drawing = width > 0 && draw(isCut ? { ...chart, bars: chart.bars.slice(0, FIRST_BARS) } : chart, width);
  const isDimmed = (filter: Filter): boolean =>
    Object.entries(filter).some(([key, group]) => (route[key] ?? group) !== group);
  const button = ({ label, filter }: Press): object => ({
    ...{ role: "button", tabindex: 0, "aria-label": label, "aria-pressed": isChosen(route, filter) },
    "fill-opacity": isDimmed(filter) ? 0.3 : 1,
    onClick: () => filterBy(route, filter),
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      filterBy(route, filter);
    },
  });
  const element = (shape: Shape): VNode => {
    const [name, attributes] = elementOf(shape);
    if (shape.is === "text") return h(name, attributes, shape.text) as VNode;
    return h(
      name,
      { ...attributes, ...(shape.press && button(shape.press)) },
      shape.press && <title>{shape.press.label}</title>,
    ) as VNode;
  };
  return (
    <figure class="card">
      <figcaption>
        <h2>{title}</h2>
        <button type="button" class="quiet" aria-label={`Save SVG: ${title}`} onClick={() => save(chart)}>
          Save SVG
        </button>
        <p>{notes.join(" ")}</p>
      </figcaption>
      <div class="plot" ref={holder}>
        {drawing && (
          // biome-ignore lint/a11y/useSemanticElements: a drawing cannot be a fieldset
          <svg role="group" aria-label={title} width={width} height={drawing.height} font-size={FONT_SIZE}>
            {drawing.shapes.map(element)}
          </svg>
        )}
      </div>
      {isCut && (
        <button type="button" onClick={() => setWhole(true)}>
          Show all {chart.bars.length}
        </button>
      )}
      {caveats.length > 0 && <p class="care">{caveats.join(" ")}</p>}
      {children}
    </figure>
  );
}

function save(chart: Chart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([toSvg(chart)], { type: "image/svg+xml" }));
  link.download = `${chart.title.toLowerCase().replace(/\W+/g, "-")}.svg`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
