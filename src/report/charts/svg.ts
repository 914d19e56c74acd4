import type { Chart } from "./charts.ts";
import { drawCaptioned, FONT_SIZE, type Shape } from "./drawing.ts";

const WIDTH = 640;

/** Gives a shape's SVG element and its attributes. */
export function elementOf(shape: Shape): ["rect" | "text", Record<string, string | number>] {
  const round = (length: number): number => Math.round(length * 100) / 100;
  const common = { x: round(shape.x), y: round(shape.y), fill: shape.colour ?? "currentColor" };
  if (shape.is === "box")
    return [
      "rect",
      {
        ...common,
        width: round(shape.width),
        height: round(shape.height),
        ...(shape.isRound && { rx: shape.width / 2 }),
      },
    ];
  return [
    "text",
    { ...common, ...(shape.isCentred && { "text-anchor": "middle" }), ...(shape.isBold && { "font-weight": 700 }) },
  ];
}

/** Writes a chart as a file that stands alone: in black on white, with its title, legend, notes and caveats. */
export function toSvg(chart: Chart): string {
  const { width, height, shapes } = drawCaptioned(chart, WIDTH);
  const elements = shapes
    .filter(({ colour }) => colour !== "transparent")
    .map((shape) => {
      const [name, attributes] = elementOf(shape);
      const listed = Object.entries(attributes).map(([key, value]) => ` ${key}="${value}"`);
      return `<${name}${listed.join("")}>${shape.is === "text" ? escaped(shape.text) : ""}</${name}>`;
    });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" color="black" font-family="Helvetica, Arial, sans-serif" font-size="${FONT_SIZE}">
<title>${escaped(chart.title)}</title>
<rect width="100%" height="100%" fill="white"/>
${elements.join("\n")}
</svg>
`;
}

/** XML has no way to hold a control character. */
function escaped(text: string): string {
  return text
    .replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`)
    .replace(/[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu, "\ufffd");
}
