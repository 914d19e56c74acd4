import * as Plot from "@observablehq/plot";
import type { AgreementRow } from "../view.ts";
import type { Tally } from "./facets.ts";
import { KINDS, type Kind } from "./vocabulary.ts";

/** A segment is a part of a bar, and stands for some cases. */
export interface Segment {
  group: string;
  kind: Kind | null;
  count: number;
  from: number;
  to: number;
}

export interface Bars {
  tallies: Tally[];
  /** `kinds` splits each bar by origin type, and `shares` also draws every bar to one length. */
  style: "totals" | "kinds" | "shares";
  isDimmed(segment: Segment): boolean;
}

const FONT_SIZE = 12;
const CHARACTER_WIDTH = 6.6;
const ROW_HEIGHT = 28;
const SMALL_GROUP = 10;
const NEUTRAL = "#5f788a";
const STYLE = { fontSize: `${FONT_SIZE}px`, fontFamily: "Inter, system-ui, Helvetica, Arial, sans-serif" };

/** Draws horizontal bars. The segments are returned in the order of the `.segments` rectangles. */
export function barPlot({ tallies, style, isDimmed }: Bars, width: number): { svg: Element; segments: Segment[] } {
  const segments = tallies.flatMap(({ group, total, kinds }): Segment[] => {
    const unit = style === "shares" ? total : 1;
    let sum = 0;
    return (style === "totals" ? [{ kind: null, count: total }] : kinds)
      .filter(({ count }) => count > 0)
      .map(({ kind, count }) => {
        sum += count;
        return { group, kind, count, from: (sum - count) / unit, to: sum / unit };
      });
  });
  const most = Math.max(style === "shares" ? 1 : Math.max(...tallies.map(({ total }) => total)), 1);
  const totalOf = ({ total }: Tally): string =>
    style === "shares" ? `n = ${total}${total < SMALL_GROUP ? "*" : ""}` : String(total);
  const marginLeft = Math.min(widthOf(tallies.map(({ group }) => group)) + 10, width * 0.42);
  const marginRight = widthOf(tallies.map(totalOf)) + 12;
  const labelOf = ({ kind, count, from, to }: Segment): string => {
    const room = ((to - from) / most) * (width - marginLeft - marginRight);
    const shape = kind ? KINDS[kind].shape : "";
    return (kind && [`${shape} ${count}`, shape].find((label) => widthOf([label]) + 6 <= room)) || "";
  };
  const svg = Plot.plot({
    width,
    height: tallies.length * ROW_HEIGHT + (style === "shares" ? 22 : 0),
    marginLeft,
    marginRight,
    marginTop: 0,
    marginBottom: style === "shares" ? 22 : 0,
    style: STYLE,
    x: {
      domain: [0, most],
      axis: style === "shares" ? "bottom" : null,
      ticks: [0, 0.5, 1],
      tickFormat: "%",
      label: null,
    },
    y: { domain: tallies.map(({ group }) => group), padding: 0.22, label: null },
    color: { type: "identity" },
    marks: [
      Plot.axisY({ tickSize: 0, lineWidth: (marginLeft - 4) / FONT_SIZE, textOverflow: "ellipsis-middle" }),
      Plot.barX(segments, {
        y: "group",
        x1: "from",
        x2: "to",
        fill: ({ kind }: Segment) => (kind ? KINDS[kind].colour : NEUTRAL),
        fillOpacity: { value: (segment: Segment) => (isDimmed(segment) ? 0.3 : 1), scale: null },
        insetRight: 1,
        r: 2,
        className: "segments",
      }),
      Plot.text(segments, {
        y: "group",
        x: ({ from, to }: Segment) => (from + to) / 2,
        text: labelOf,
        fill: "white",
        pointerEvents: "none",
      }),
      Plot.text(tallies, {
        y: "group",
        x: ({ total }: Tally) => (style === "shares" ? 1 : total),
        text: totalOf,
        dx: 5,
        textAnchor: "start",
        fontWeight: 600,
      }),
    ],
  });
  return { svg, segments };
}

/** Draws each figure as a dot on its interval. */
export function intervalPlot(rows: readonly AgreementRow[], width: number): Element {
  const figureOf = ({ value, interval, n }: AgreementRow): string =>
    value === null
      ? `undefined, n = ${n}`
      : `${value.toFixed(2)}${interval && width > 420 ? ` [${interval.map((end) => end.toFixed(2)).join(", ")}]` : ""}, n = ${n}${n < SMALL_GROUP ? "*" : ""}`;
  const least = Math.min(0, ...rows.map(({ value, interval }) => interval?.[0] ?? value ?? 0));
  return Plot.plot({
    width,
    height: rows.length * 24 + 22,
    marginLeft: Math.min(widthOf(rows.map(({ measure }) => measure)) + 14, width * 0.42),
    marginRight: widthOf(rows.map(figureOf)) + 14,
    marginTop: 0,
    marginBottom: 22,
    style: STYLE,
    x: { domain: [least, 1], ticks: 2, grid: true, label: null },
    y: { domain: rows.map(({ measure }) => measure), tickSize: 0, tickPadding: 10, label: null },
    marks: [
      Plot.ruleY(
        rows.filter(({ interval }) => interval),
        { y: "measure", x1: (row) => row.interval[0], x2: (row) => row.interval[1], strokeWidth: 2 },
      ),
      Plot.dot(rows, { y: "measure", x: "value", r: 4, fill: "currentColor" }),
      Plot.text(rows, { y: "measure", x: 1, text: figureOf, dx: 10, textAnchor: "start" }),
    ],
  });
}

function widthOf(labels: readonly string[]): number {
  return Math.max(0, ...labels.map(({ length }) => length)) * CHARACTER_WIDTH;
}
