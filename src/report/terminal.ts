import { styleText } from "node:util";
import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";

export type Style = Parameters<typeof styleText>[0];

/** A screen holds the width and the colour support of one terminal or pipe. */
export interface Screen {
  width: number;
  /** Only a terminal has one. */
  height?: number;
  paint(style: Style, text: string): string;
}

const DEFAULT_WIDTH = 110;
const DEFAULT_HEIGHT = 24;
/** Longer text fits on no line, and Node 20 takes time in the square of a text's length to measure its width. */
const MAX_MEASURED = 1000;
// This matches control characters, and the Unicode marks that reverse the direction of text.
const UNPRINTABLE = /(?![\t\n])\p{Cc}|[\u202a-\u202e\u2066-\u2069]/gu;

export function screenOf(stream: NodeJS.WriteStream): Screen {
  const { NO_COLOR, FORCE_COLOR } = process.env;
  const hasColour = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY && stream.hasColors());
  return {
    width: stream.columns || DEFAULT_WIDTH,
    height: stream.isTTY ? stream.rows || DEFAULT_HEIGHT : undefined,
    paint: (style, text) => (hasColour ? styleText(style, text, { validateStream: false }) : text),
  };
}

/** Makes log text safe to print, by spelling out the characters that a terminal would act on. */
export function printable(text: string): string {
  return text
    .replace(/\r(?=\n|$)/g, "")
    .replace(UNPRINTABLE, (character) => {
      const code = character.charCodeAt(0);
      return code < 0x100 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16)}`;
    })
    .toWellFormed();
}

/** A CSV file is often printed, and has no escapes of its own. */
export function printableRows<Cell>(rows: readonly (readonly Cell[])[]): (Cell | string)[][] {
  return rows.map((row) => row.map((cell) => (typeof cell === "string" ? printable(cell) : cell)));
}

/** Writes JSON, and also escapes the control and direction characters that `JSON.stringify` leaves as they are. */
export function printableJson(value: unknown, indent?: number): string {
  return withEscapes(JSON.stringify(value, null, indent));
}

export function withEscapes(json: string): string {
  const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return json.replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, escaped);
}

export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, " ").trim());
}

function widthOf(text = ""): number {
  return text.length > MAX_MEASURED ? text.length : stringWidth(text);
}

export function shorten(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  const [first] = wrapAnsi(text.slice(0, MAX_MEASURED), width - 1, { wordWrap: false, trim: false }).split("\n", 1);
  return `${first}…`;
}

export function wrap(text: string, width: number): string[] {
  return wrapAnsi(oneLine(text), width).split("\n");
}

/** Aligns rows in columns, with numbers to the right. With `fit`, the last column is cut to the screen's width. */
export function table(
  screen: Screen,
  headings: readonly string[],
  rows: readonly (readonly unknown[])[],
  fit = false,
): string[] {
  const text = (cell: unknown): string =>
    oneLine(typeof cell === "object" && cell !== null ? JSON.stringify(cell) : String(cell ?? "-"));
  const cells = [headings, ...rows].map((row) => row.map(text));
  const widths = headings.map((_, column) => cells.reduce((most, row) => Math.max(most, widthOf(row[column])), 0));
  const isNumeric = headings.map((_, column) => rows.some((row) => typeof row[column] === "number"));
  const room = Math.max(screen.width - widths.slice(0, -1).reduce((sum, width) => sum + width + 2, 0), 30);
  return cells.map((row, position) => {
    const padded = row.map((cell, column) => {
      const padding = " ".repeat(Math.max((widths[column] ?? 0) - widthOf(cell), 0));
      return isNumeric[column] ? padding + cell : cell + padding;
    });
    const last = padded.pop()?.trimEnd() ?? "";
    const line = [...padded, fit ? shorten(last, room) : last].join("  ");
    return position === 0 ? screen.paint("bold", line) : line;
  });
}
