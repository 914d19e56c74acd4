import type { Resampling } from "../stats/bootstrap.ts";
import { type Figure, figureOf } from "../stats/figure.ts";
import { share } from "../stats/share.ts";
import { counted } from "../text/counted.ts";
import { type Arm, type Change, RATES, type SafeguardEffect } from "./safeguard.ts";
import type { StudyTable } from "./table.ts";
import { taskMixTable } from "./task-mix-table.ts";

/** If fewer tasks changed, chance alone moves them all the same way more than 5% of the time. */
const MIN_CHANGED_TASKS = 6;

/** Gives one group's rates over all of its runs, whether or not another group has their tasks. */
export function groupRates(
  { name, facts }: Arm,
  resampling: Resampling,
): { name: string; runs: number; rates: Record<string, Figure> } {
  const rates = RATES.map(([key, , has, among]) => [
    key,
    figureOf(share(facts.filter(among).map((fact) => [fact.task, has(fact)])), resampling),
  ]);
  return { name, runs: facts.length, rates: Object.fromEntries(rates) };
}

export function groupTable(
  groups: readonly ReturnType<typeof groupRates>[],
  field: string,
  caveats: string[],
): StudyTable {
  const shown = RATES.filter(([key]) => key !== "candidate" || groups.some(({ rates }) => rates[key]?.count));
  return {
    ...{ name: "groups", section: "Comparison", title: `Outcomes by ${field}` },
    notes: [
      "Each share is of the group's runs whose outcome is known. The groups need not have the same tasks.",
      ...caveats,
    ],
    columns: [field, "runs", ...shown.map(([, title]) => title)],
    rows: groups.map(({ name, runs, rates }) => [name, runs, ...shown.map(([key]) => rates[key] as Figure)]),
  };
}

/** The `suffix` tells the tables of several comparisons apart. */
export function safeguardTables(
  { before, after, tasks, rates, origins, taskMix, notes }: SafeguardEffect,
  suffix = "",
): StudyTable[] {
  const cells = (change: Change): Figure[] => [change.before, change.after, change.difference];
  const { paired, onlyBefore, onlyAfter } = tasks;
  const left =
    onlyBefore + onlyAfter > 0 ? ` Left out: ${onlyBefore} only in ${before}, and ${onlyAfter} only in ${after}.` : "";
  const table = (name: string, title: string, own: Pick<StudyTable, "notes" | "columns" | "rows">): StudyTable => ({
    ...{ ...own, name: name + suffix, section: "Comparison", title: `${after} against ${before}: ${title}` },
    notes: [...own.notes, ...notes],
  });
  return [
    table("outcomes", "the mean of the paired tasks' rates", {
      notes: [`${counted(paired, "task")} had runs on both sides.${left}`],
      columns: ["outcome", before, after, "difference"],
      rows: RATES.flatMap(([key, title]) => (rates[key] ? [[title, ...cells(rates[key])]] : [])),
    }),
    table("origin-mix", "origins of the confirmed silent failures", {
      notes: [],
      columns: ["origin", before, after, "difference"],
      rows: Object.entries(origins).map(([type, change]) => [type, ...cells(change)]),
    }),
    table(
      "task-mix",
      "task mix of the difference, in points",
      taskMixTable([["silent failure", (rates.silentFailure as Change).difference, taskMix]]),
    ),
  ];
}

/** Says in a sentence whether the safeguard made a difference. */
export function safeguardVerdict({ before, after, rates, silentFailures }: SafeguardEffect): string {
  const { fell, same, rose } = silentFailures;
  const { interval, tasks, reason } = (rates.silentFailure as Change).difference;
  if (!interval) return `The silent-failure rates of ${before} and ${after} cannot be compared: ${reason}.`;
  const counts = `The rate fell on ${fell} of ${tasks} tasks, rose on ${rose} and stayed on ${same}.`;
  if (interval[0] <= 0 && interval[1] >= 0)
    return `These runs do not show a difference in silent failures between ${before} and ${after}. ${counts}`;
  if (fell + rose < MIN_CHANGED_TASKS)
    return `Too few tasks changed to tell a difference between ${before} and ${after} from chance. ${counts}`;
  return `Silent failures are ${interval[1] < 0 ? "rarer" : "more common"} in ${after} than in ${before}. ${counts}`;
}
