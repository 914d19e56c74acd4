import { escaped } from "../formats/latex.ts";
import type { Chart } from "./charts.ts";
import { draw, FONT_SIZE, type Shape } from "./drawing.ts";

const WIDTH = 560;
const SYMBOLS: Record<string, string> = {
  "●": "$\\bullet$",
  "▲": "$\\triangle$",
  "■": "\\rule{1ex}{1ex}",
  "○": "$\\circ$",
  "×": "$\\times$",
};
/** A float cannot cross a page, so a longer chart is cut into several. */
const MAX_BARS = 20;

/** Writes a chart as LaTeX figures. They are drawn with LaTeX's own `picture`, so they are vectors in the paper's fonts. */
export function figureFloats(chart: Chart): string[] {
  const count = "bars" in chart ? Math.ceil(chart.bars.length / MAX_BARS) : 1;
  return Array.from({ length: count }, (_, part) => {
    const shown =
      "bars" in chart ? { ...chart, bars: chart.bars.slice(part * MAX_BARS, (part + 1) * MAX_BARS) } : chart;
    const { width, height, shapes } = draw(shown, WIDTH);
    const caption = [`${chart.title}${part > 0 ? " (continued)" : ""}.`, ...chart.notes, ...chart.caveats].join(" ");
    return [
      "\\begin{figure}[!htbp]",
      "\\centering",
      `\\resizebox{\\linewidth}{!}{\\setlength{\\unitlength}{1pt}\\sffamily\\fontsize{${FONT_SIZE}}{${FONT_SIZE}}\\selectfont`,
      `\\begin{picture}(${width},${height})`,
      ...shapes.filter(({ colour }) => colour !== "transparent").map((shape) => put(shape, height)),
      "\\end{picture}}",
      `\\caption{${escaped(caption)}}`,
      ...(part === 0 ? [`\\label{fig:sage-${chart.name.replace(/[^a-z\d]+/gi, "-")}}`] : []),
      "\\end{figure}",
    ].join("\n");
  });
}

function put(shape: Shape, height: number): string {
  const at = (x: number, y: number, content: string): string =>
    `\\put(${x.toFixed(1)},${(height - y).toFixed(1)}){${shape.colour ? `\\color[HTML]{${shape.colour.slice(1).toUpperCase()}}` : ""}${content}}`;
  if (shape.is === "text") {
    const text =
      SYMBOLS[shape.text.charAt(0)]?.concat(shape.text.length > 1 ? `~${escaped(shape.text.slice(1))}` : "") ??
      escaped(shape.text);
    return at(shape.x, shape.y, `\\makebox[0pt][${shape.isCentred ? "c" : "l"}]{${text}}`);
  }
  if (shape.isRound) return at(shape.x + shape.width / 2, shape.y + shape.height / 2, `\\circle*{${shape.width}}`);
  return at(shape.x, shape.y + shape.height, `\\rule{${shape.width.toFixed(1)}pt}{${shape.height.toFixed(1)}pt}`);
}
