import type { Figure } from "../stats/figure.ts";
import { type Change, RATES, type SafeguardEffect } from "./safeguard.ts";
import type { StudyTable } from "./table.ts";
import { taskMixTable } from "./task-mix-table.ts";

/** If fewer tasks changed, chance alone moves them all the same way more than 5% of the time. */
const MIN_CHANGED_TASKS = 6;

export function safeguardTables({ before, after, rates, origins, taskMix, notes }: SafeguardEffect): StudyTable[] {
  const cells = (change: Change): Figure[] => [change.before, change.after, change.difference];
  const section = "Comparison";
  return [
    {
      ...{ name: "outcomes", section, title: "Outcomes: the mean of the paired tasks' rates", notes },
      columns: ["outcome", before, after, "difference"],
      rows: RATES.flatMap(([key, title]) => (rates[key] ? [[title, ...cells(rates[key])]] : [])),
    },
    {
      ...{ name: "origin-mix", section, title: "Origins of the confirmed silent failures", notes: [] },
      columns: ["origin", before, after, "difference"],
      rows: Object.entries(origins).map(([type, change]) => [type, ...cells(change)]),
    },
    {
      ...{ name: "task-mix", section, title: "Task mix of the difference, in points" },
      ...taskMixTable([["silent failure", (rates.silentFailure as Change).difference, taskMix]]),
    },
  ];
}

/** Says in a sentence whether the safeguard made a difference. */
export function safeguardVerdict({ before, after, rates, silentFailures }: SafeguardEffect): string {
  const { fell, same, rose } = silentFailures;
  const { interval, tasks, reason } = (rates.silentFailure as Change).difference;
  if (!interval) return `The silent-failure rates cannot be compared: ${reason}.`;
  const counts = `The rate fell on ${fell} of ${tasks} tasks, rose on ${rose} and stayed on ${same}.`;
  if (interval[0] <= 0 && interval[1] >= 0) return `These runs do not show a difference in silent failures. ${counts}`;
  if (fell + rose < MIN_CHANGED_TASKS) return `Too few tasks changed to tell a difference from chance. ${counts}`;
  return `Silent failures are ${interval[1] < 0 ? "rarer" : "more common"} in ${after} than in ${before}. ${counts}`;
}
