import type { Figure } from "../stats/figure.ts";

export type StudyCell = string | number | boolean | null | Figure;

/** A table of a study, as plain data that any format can set. */
export interface StudyTable {
  /** Unique in a report. */
  name: string;
  /** The part of a report that it belongs to. */
  section: string;
  title: string;
  notes: string[];
  columns: string[];
  /** One cell for each column. */
  rows: StudyCell[][];
}

/** An order that is the same in every locale. Null comes last. */
export function inOrder(a: string | null, b: string | null): number {
  if (a === b) return 0;
  return b === null || (a !== null && a < b) ? -1 : 1;
}
