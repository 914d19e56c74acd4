import { styleText } from "node:util";

export type Style = Parameters<typeof styleText>[0];

/** How text is set for one terminal or pipe. */
export interface Screen {
  width: number;
  paint(style: Style, text: string): string;
}

const DEFAULT_WIDTH = 110;
// Control characters, and the marks that reorder text on the screen.
const UNPRINTABLE = /(?![\t\n])\p{Cc}|[\u202a-\u202e\u2066-\u2069]/gu;

export function screenOf(stream: NodeJS.WriteStream): Screen {
  const { NO_COLOR, FORCE_COLOR } = process.env;
  const hasColour = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY && stream.hasColors());
  return {
    width: stream.columns || DEFAULT_WIDTH,
    paint: (style, text) => (hasColour ? styleText(style, text, { validateStream: false }) : text),
  };
}

/** Log text as it can safely be printed: escapes are shown, not obeyed. */
export function printable(text: string): string {
  return text
    .replace(/\r(?=\n|$)/g, "")
    .replace(UNPRINTABLE, (character) => {
      const code = character.charCodeAt(0);
      return code < 0x100 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16)}`;
    })
    .toWellFormed();
}

/** JSON with the same meaning, and with those marks escaped that `JSON.stringify` lets through. */
export function printableJson(value: unknown): string {
  const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, escaped);
}

export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, " ").trim());
}

export function shorten(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, Math.max(width - 1, 0)).toWellFormed()}…`;
}

export function wrap(text: string, width: number): string[] {
  const lines = [""];
  for (const word of oneLine(text).split(" ")) {
    const last = lines.pop() ?? "";
    lines.push(...(last && last.length + 1 + word.length > width ? [last, word] : [last ? `${last} ${word}` : word]));
  }
  return lines;
}

/** Sets rows in columns. Numbers go to the right. With `fit`, the last column is cut to the screen. */
export function table(
  screen: Screen,
  headings: readonly string[],
  rows: readonly (readonly unknown[])[],
  fit = false,
): string[] {
  const text = (cell: unknown): string =>
    oneLine(typeof cell === "object" && cell !== null ? JSON.stringify(cell) : String(cell ?? "-"));
  const cells = [headings, ...rows].map((row) => row.map(text));
  const widths = headings.map((_, column) => cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const isNumeric = headings.map((_, column) => rows.some((row) => typeof row[column] === "number"));
  const room = Math.max(screen.width - widths.slice(0, -1).reduce((sum, width) => sum + width + 2, 0), 30);
  return cells.map((row, position) => {
    const padded = row.map((cell, column) =>
      isNumeric[column] ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0),
    );
    const last = padded.pop()?.trimEnd() ?? "";
    const line = [...padded, fit ? shorten(last, room) : last].join("  ");
    return position === 0 ? screen.paint("bold", line) : line;
  });
}
