import { isFigure } from "../../stats/figure.ts";
import type { StudyCell, StudyTable } from "../../study/table.ts";
import { aboutRows } from "../about.ts";
import { cellText, figureParts, legend } from "../figures.ts";
import type { About, Study } from "../report.ts";
import { oneLine } from "../terminal.ts";

/** A float cannot cross a page, so a longer table is cut into several. */
const MAX_ROWS = 20;

const ESCAPES: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "`": "\\textasciigrave{}",
  "[": "{[}",
  "]": "{]}",
  "*": "{*}",
  "†": "\\dag{}",
  "‡": "\\ddag{}",
  "§": "\\S{}",
  "¶": "\\P{}",
};

/** Renders the tables as LaTeX that a paper can `\input`. */
export function toLatex({ about, caveats, notes, tables }: Study): string {
  const heading: StudyTable = {
    ...{
      name: "about",
      section: "",
      title: "How these tables were made",
      columns: ["about", "value"],
      rows: aboutRows(about),
    },
    notes: [...caveats.map(({ share, meaning }) => `In ${share}: ${meaning}.`), ...notes],
  };
  const floats = [heading, ...tables].flatMap((table) => tableFloats(table, about));
  return `% Written by sage. It needs \\usepackage{booktabs,graphicx}.\n\n${floats.join("\n\n")}\n`;
}

export function tableFloats(table: StudyTable, about: About): string[] {
  return Array.from({ length: Math.ceil(table.rows.length / MAX_ROWS) }, (_, part) => float(table, part, about));
}

function float(table: StudyTable, part: number, about: About): string {
  const { name, title, columns } = table;
  const rows = table.rows.slice(part * MAX_ROWS, (part + 1) * MAX_ROWS);
  const notes = [...table.notes, ...legend([{ ...table, rows }], about)];
  const isText = (column: number): boolean => rows.some((row) => typeof row[column] === "string");
  const isStacked = rows.some((row) => row.filter(isFigure).length > 1);
  return [
    "\\begin{table}[!htbp]",
    "\\centering\\small",
    `\\caption{${escaped(title)}${part > 0 ? " (continued)" : ""}}\\smallskip`,
    ...(part === 0 ? [`\\label{tab:sage-${name.replace(/[^a-z\d]+/gi, "-")}}`] : []),
    "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
    `\\begin{tabular}{${columns.map((_, column) => (isText(column) ? "l" : "r")).join("")}}`,
    "\\toprule",
    `${columns.map((column, at) => (isStacked && !isText(at) ? headingOf(column) : escaped(column))).join(" & ")} \\\\`,
    "\\midrule",
    ...rows.map(
      (row) =>
        `${row.map((cell) => cellOf(cell, isStacked)).join(" & ")} \\\\${isStacked ? "\\addlinespace[2pt]" : ""}`,
    ),
    "\\bottomrule",
    "\\end{tabular}}",
    ...(notes.length > 0
      ? [
          `\\par\\smallskip{\\footnotesize\\raggedright ${escaped(notes.join(" ")).replace(/(\\(?:d?dag|S|P)\{\}) /g, "$1~")}\\par}`,
        ]
      : []),
    "\\end{table}",
  ].join("\n");
}

/** A long heading over a narrow column would make the whole table be scaled down. */
function headingOf(text: string): string {
  const lines = text
    .replace(/(?<=^.{5,}?[ -])(?=\S{3})/, "\n")
    .split("\n", 2)
    .map(escaped);
  return text.length > 13 && lines.length > 1 && !text.includes("\n")
    ? `\\begin{tabular}[b]{@{}r@{}}${lines.join("\\\\")}\\end{tabular}`
    : escaped(text);
}

function cellOf(cell: StudyCell, isStacked: boolean): string {
  if (!isFigure(cell) || !isStacked) return escaped(cellText(cell));
  const [value, interval] = figureParts(cell).map(escaped);
  return `\\begin{tabular}[t]{@{}r@{}}${value}\\\\{\\scriptsize ${interval}}\\end{tabular}`;
}

/** Escapes text for TeX. A character that pdfLaTeX has no glyph for would stop it, so its code point is printed. */
export function escaped(text: string): string {
  return oneLine(text).replace(/[\\~^<>|`[\]*#$%&_{}]|-(?=-)|[^ -~À-ÏÑ-Ýß-ïñ-ýÿ‘’“”–—…]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    if (character === "-") return "-{}";
    return (
      ESCAPES[character] ??
      (code < 128 ? `\\${character}` : `{[}U+${code.toString(16).toUpperCase().padStart(4, "0")}{]}`)
    );
  });
}
