import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { KINDS, type Kind } from "./vocabulary.ts";

interface Props {
  title: string;
  note?: ComponentChildren;
  /** Draws the chart at a width. For `paper` nothing is dimmed, and nothing can be pressed. */
  draw(width: number, medium: "page" | "paper"): Element;
  /** These origin types go in a saved chart's legend. */
  legend?: Kind[];
  children?: ComponentChildren;
}

const SVG = "http://www.w3.org/2000/svg";
const PAPER_WIDTH = 640;
const LEGEND_HEIGHT = 28;

export function Figure({ title, note, draw, legend = [], children }: Props): VNode {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = holder.current as HTMLDivElement;
    setWidth(element.clientWidth);
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    const element = holder.current;
    if (!element || width === 0) return;
    const buttons = (): SVGElement[] => [...element.querySelectorAll<SVGElement>("[role=button]")];
    const focused = buttons().indexOf(document.activeElement as SVGElement);
    const svg = draw(width, "page");
    // Plot names its groups for screen readers, which ARIA forbids on an element with no role.
    for (const group of svg.querySelectorAll("g[aria-label]")) group.removeAttribute("aria-label");
    svg.setAttribute("role", "group");
    svg.setAttribute("aria-label", title);
    element.replaceChildren(svg);
    buttons()[focused]?.focus();
  }, [width, draw]);
  return (
    <figure class="card">
      <figcaption>
        <h2>{title}</h2>
        <button
          type="button"
          class="quiet"
          aria-label={`Save SVG: ${title}`}
          onClick={() => save(title, draw(PAPER_WIDTH, "paper"), legend)}
        >
          Save SVG
        </button>
        {note && <p>{note}</p>}
      </figcaption>
      <div class="plot" ref={holder} />
      {children}
    </figure>
  );
}

/** Saves a chart as a self-contained SVG file, in black on white and with its legend. */
function save(title: string, svg: Element, legend: readonly Kind[]): void {
  const add = (parent: Element, name: string, attributes: Record<string, string | number>, text: string): Element => {
    const element = parent.appendChild(document.createElementNS(SVG, name));
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
    element.textContent = text;
    return element;
  };
  const height = Number(svg.getAttribute("height")) + (legend.length > 0 ? LEGEND_HEIGHT : 0);
  const line = add(svg, "text", { x: 8, y: height - 8, "text-anchor": "start" }, "");
  for (const [position, kind] of legend.entries()) {
    add(line, "tspan", { fill: KINDS[kind].colour, dx: position > 0 ? 14 : 0 }, KINDS[kind].shape);
    add(line, "tspan", { dx: 4 }, KINDS[kind].name);
  }
  svg.prepend(add(svg, "title", {}, title));
  const attributes = { height, viewBox: `0 0 ${PAPER_WIDTH} ${height}`, color: "black", "font-size": 12 };
  for (const [key, value] of Object.entries(attributes)) svg.setAttribute(key, String(value));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
  link.download = `${title.toLowerCase().replace(/\W+/g, "-")}.svg`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
