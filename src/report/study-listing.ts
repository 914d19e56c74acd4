import { isFigure } from "../stats/figure.ts";
import type { StudyTable } from "../study/table.ts";
import { cellText } from "./figures.ts";
import { oneLine, type Screen, table, wrap } from "./terminal.ts";

export function studyLines(screen: Screen, { title, notes, columns, rows }: StudyTable): string[] {
  const cells = rows.map((row) => row.map((cell) => (isFigure(cell) ? cellText(cell) : cell)));
  return [
    screen.paint("underline", oneLine(title)),
    ...noteLines(screen, notes).map((line) => screen.paint("yellow", line)),
    ...table(screen, columns, cells).map((line) => `  ${line}`),
    "",
  ];
}

export function noteLines(screen: Screen, notes: readonly string[]): string[] {
  return notes.flatMap((note) => wrap(note, screen.width));
}

/** Quotes a word for the shell, so that the user can paste the command that holds it. */
export function shellWord(text: string): string {
  return /^[\w./:@-]+$/.test(text) ? text : `'${oneLine(text).replaceAll("'", "'\\''")}'`;
}
