import type { Figure } from "../stats/figure.ts";

export type StudyCell = string | number | boolean | null | Figure;

/** A study table is plain data, which each report format renders in its own way. */
export interface StudyTable {
  /** The name is unique within a report. */
  name: string;
  /** The table belongs to this section of the report. */
  section: string;
  title: string;
  notes: string[];
  columns: string[];
  /** Each row has one cell for each column. */
  rows: StudyCell[][];
}

/** Compares two strings in the same way in every locale. Null comes last. */
export function inOrder(a: string | null, b: string | null): number {
  if (a === b) return 0;
  return b === null || (a !== null && a < b) ? -1 : 1;
}
