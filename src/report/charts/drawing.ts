import type { Bar, Chart, Filter, Interval } from "./charts.ts";

/** Lengths are in pixels from the top left, and a text's `y` is its baseline. With no colour, a shape takes the text's. */
export type Shape =
  | { is: "box"; x: number; y: number; width: number; height: number; colour?: string; isRound?: true; press?: Press }
  | { is: "text"; x: number; y: number; text: string; colour?: string; isCentred?: true; isBold?: true };

/** A shape that stands for some cases can be pressed to list them. */
export interface Press {
  label: string;
  filter: Filter;
}

export interface Drawing {
  width: number;
  height: number;
  shapes: Shape[];
}

export const FONT_SIZE = 12;
const LINE = 15;
const ROW = 26;
const GAP = 8;
const NEUTRAL = "#5f788a";
const GRID = "#c4c7cc";

/** Lays a chart out with its legend. A label that is too long is wrapped, and never cut. */
export function draw(chart: Chart, width: number): Drawing {
  const rows: (Bar | Interval)[] = "bars" in chart ? chart.bars : chart.intervals;
  const widest = (texts: string[]): number => Math.max(0, ...texts.map(widthOf));
  const left = Math.min(widest(rows.map(({ label }) => label)), width * 0.42) + GAP;
  const drawn = rows.filter((row) => !("parts" in row) || row.parts.length > 0);
  const right = Math.min(widest(drawn.map(({ total }) => total)), width * 0.36) + 2 * GAP;
  const room = width - left - right;
  const least = Math.min(0, ...rows.map((row) => ("value" in row ? (row.interval?.[0] ?? row.value ?? 0) : 0)));
  const along = (value: number): number => left + ((value - least) / (1 - least)) * room;

  const shapes: Shape[] = [];
  let top = 0;
  for (const row of rows) {
    const [labels, totals] = [
      wrapped(row.label, left - GAP),
      "parts" in row ? [row.total] : wrapped(row.total, right - 2 * GAP),
    ];
    const height = Math.max(ROW, Math.max(labels.length, totals.length) * LINE + 6);
    const middle = top + height / 2;
    const lines = (texts: string[], x: number): Shape[] =>
      texts.map((text, at) => ({ is: "text", x, y: middle + 4 + (at - (texts.length - 1) / 2) * LINE, text }));
    const end = "parts" in row ? left + room * row.parts.reduce((sum, { length }) => sum + length, 0) : left + room + 4;
    shapes.push(
      ...lines(labels, 0),
      ...("parts" in row ? barShapes(row, left, room, middle) : intervalShapes(row, along, middle)),
      ...lines(totals, end + 5),
    );
    if ("value" in row && row.filter) {
      const press = { label: `${row.label}: list the cases that differ`, filter: row.filter };
      shapes.push({ is: "box", x: 0, y: top, width, height, colour: "transparent", press });
    }
    top += height;
  }
  for (const tick of "intervals" in chart ? [0, 0.5, 1] : []) {
    shapes.unshift({ is: "box", x: along(tick) - 0.25, y: 0, width: 0.5, height: top, colour: GRID });
    shapes.push({ is: "text", x: along(tick), y: top + LINE - 2, text: String(tick), isCentred: true });
  }
  if ("intervals" in chart) top += LINE;

  let x = width;
  for (const { name, shape, colour } of chart.legend) {
    if (x + 16 + widthOf(name) > width) [x, top] = [0, top + LINE + 3];
    shapes.push({ is: "text", x, y: top, text: shape, colour }, { is: "text", x: x + 15, y: top, text: name });
    x += 24 + widthOf(name);
  }
  return { width, height: top + 5, shapes };
}

function barShapes({ label, parts }: Bar, left: number, room: number, middle: number): Shape[] {
  let x = left;
  return parts.flatMap(({ series, count, length, filter }): Shape[] => {
    const [from, width] = [x, length * room];
    x += width;
    const press = {
      label: `${[label, series?.name].filter(Boolean).join(", ")}: ${count} ${count === 1 ? "case" : "cases"}`,
      filter,
    };
    const text = series && [`${series.shape} ${count}`, String(count)].find((each) => widthOf(each) + 3 <= width);
    return [
      {
        is: "box",
        x: from,
        y: middle - 10,
        width: Math.max(width - 1, 1),
        height: 20,
        colour: series?.colour ?? NEUTRAL,
        press,
      },
      ...(text
        ? [{ is: "text", x: from + width / 2, y: middle + 4, text, colour: "#ffffff", isCentred: true } as const]
        : []),
    ];
  });
}

function intervalShapes({ value, interval }: Interval, along: (value: number) => number, middle: number): Shape[] {
  const [low = 0, high = 0] = interval?.map(along) ?? [];
  return [
    ...(interval ? [{ is: "box", x: low, y: middle - 1, width: high - low, height: 2 } as const] : []),
    ...(value === null
      ? []
      : [{ is: "box", x: along(value) - 4, y: middle - 4, width: 8, height: 8, isRound: true } as const]),
  ];
}

/** Lays a chart out to stand alone, under its title and above its notes and caveats. */
export function drawCaptioned(chart: Chart, width: number): Drawing {
  const margin = 12;
  const inner = width - 2 * margin;
  const { shapes, height } = draw(chart, inner);
  const title = wrapped(chart.title, inner * 0.9);
  const notes = [chart.notes, chart.caveats].flatMap((texts) =>
    texts.length > 0 ? wrapped(texts.join(" "), inner) : [],
  );
  const top = margin + title.length * LINE + GAP;
  return {
    width,
    height: top + height + notes.length * LINE + GAP + margin,
    shapes: [
      ...title.map(
        (text, at): Shape => ({ is: "text", x: margin, y: margin + at * LINE + FONT_SIZE, text, isBold: true }),
      ),
      ...shapes.map((shape) => ({ ...shape, x: shape.x + margin, y: shape.y + top })),
      ...notes.map(
        (text, at): Shape => ({ is: "text", x: margin, y: top + height + GAP + at * LINE + FONT_SIZE, text }),
      ),
    ],
  };
}

/** No font is at hand outside a browser, so this errs on the wide side of the usual sans-serif ones. */
function widthOf(text: string): number {
  const ems = [...text].map((mark) =>
    /[ijlft.,:;'|()[\] ]/.test(mark) ? 0.35 : /[mwMW%@]|[^ -ɏ]/u.test(mark) ? 1 : /[A-Z=+]/.test(mark) ? 0.76 : 0.63,
  );
  return ems.reduce((sum, em) => sum + em, 0) * FONT_SIZE;
}

function wrapped(text: string, width: number): string[] {
  const lines = [""];
  for (const word of text.split(/(?<=[\s/_-])/)) {
    for (const piece of widthOf(word.trimEnd()) > width ? word : [word]) {
      if (lines.at(-1) && widthOf((lines.at(-1) + piece).trimEnd()) > width + 0.01) lines.push("");
      lines[lines.length - 1] += piece;
    }
  }
  return lines.map((line) => line.trim());
}
