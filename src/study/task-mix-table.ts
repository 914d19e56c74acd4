import { type Figure, formatValue } from "../stats/figure.ts";
import type { TaskMix } from "../stats/task-mix.ts";
import type { StudyTable } from "./table.ts";

/** Builds a table of how far some figures move with the choice of tasks. */
export function taskMixTable(
  entries: readonly [title: string, Figure, TaskMix | null][],
): Pick<StudyTable, "notes" | "columns" | "rows"> {
  return {
    notes: [
      "Each figure on up to five subsets that share no task, with each subset's n; and its range when one task is left out.",
    ],
    columns: ["measure", "all tasks", "task-disjoint subsets", "one task left out", "task that moves it most"],
    rows: entries.flatMap(([title, { kind, value }, mix]) => {
      if (!mix || value === null) return [];
      const { subsets, leaveOneOut: left } = mix;
      const show = (number: number | null): string => (number === null ? "undefined" : formatValue(number, kind));
      const listed = subsets.map((subset) => `${show(subset.value)} (${subset.n})`).join(", ");
      return [[title, show(value), listed, left && `${show(left.low)} to ${show(left.high)}`, left?.task ?? null]];
    }),
  };
}
