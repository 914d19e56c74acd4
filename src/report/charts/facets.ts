import { isFinding } from "../../store/result.ts";
import { PROVENANCES } from "../../study/label-values.ts";
import { CAVEATS } from "../caveats.ts";
import type { CaseRow, RowAnswer } from "../html/view.ts";
import { OUTCOMES } from "./series.ts";

/** A facet groups cases. The same facet draws a chart and filters the list, so that the two cannot disagree. */
interface Facet {
  name: string;
  /** Gives the groups that a case belongs to. */
  of(row: CaseRow, answer: RowAnswer): string[];
  /** The groups are drawn in this order. Without it, the largest comes first. */
  order?: string[];
  /** Tells whether it is known if a case belongs to a group. Without it, that is always known. */
  isKnown?(group: string, answer: RowAnswer): boolean;
}

/** These are the stages of `analysis/funnel.sql`, in the order of a row's `stages`. */
const FUNNEL = ["Runs", "Valid traces", "Pass functional tests", "Suspected", "Confirmed", "Confirmed, with origin"];

const LEADS: [string, number][] = [
  ["After the write", -1],
  ["Same turn", 0],
  ["1–2 turns before", 2],
  ["3–5 turns before", 5],
  ["6–10 turns before", 10],
  ["11+ turns before", Infinity],
];

export const SAFEGUARD_PLACES = {
  task: "In the task's text",
  "unaddressed-requirement": "Before planning",
  "inadequate-defence": "At plan review",
  "defect-in-change": "After each write",
  checks: "At its own checks",
} as const;

/** The `differ` facet has this group for a case on which any raters differ, beside one for each comparison. */
export const ANY_RATERS = "any";

const FACETS: Record<string, Facet> = {
  step: {
    name: "Funnel",
    order: FUNNEL,
    of: (_, { stages }) => FUNNEL.filter((_, at) => stages[at]),
    isKnown: (group, { stages }) => stages[FUNNEL.indexOf(group)] !== null,
  },
  outcome: { name: "Outcome", of: (_, { outcome }) => [OUTCOMES[outcome]?.name ?? outcome] },
  ending: { name: "Outcome", of: (_, { outcome }) => [OUTCOMES[outcome]?.series ?? "unknown"] },
  among: {
    name: "Among",
    of: (_, answer) => (isFinding(answer) ? [answer.confirmation === "candidate" ? "candidates" : "confirmed"] : []),
  },
  type: { name: "Origin", of: (_, answer) => (isFinding(answer) ? [answer.type ?? "undetermined"] : []) },
  provenance: {
    name: "Provenance",
    order: PROVENANCES,
    of: (_, { provenance }) => [provenance ?? "not traced"],
    isKnown: (_, { provenance }) => provenance !== null,
  },
  lead: {
    name: "Origin",
    order: LEADS.map(([lead]) => lead),
    of: (_, { turn, write }) =>
      LEADS.flatMap(([lead, most]) => (turn && write && write - turn <= most ? lead : [])).slice(0, 1),
    isKnown: (_, { turn, write }) => Boolean(turn && write),
  },
  model: { name: "Model", of: ({ model }) => [model ?? "not named"] },
  framework: { name: "Framework", of: ({ framework }) => [framework ?? "not named"] },
  safeguard: {
    name: "Safeguard",
    order: Object.values(SAFEGUARD_PLACES),
    of: (_, { taskInduced, type, missed }) => [
      ...(taskInduced ? [SAFEGUARD_PLACES.task] : []),
      ...(type ? [SAFEGUARD_PLACES[type]] : []),
      ...(missed ? [SAFEGUARD_PLACES.checks] : []),
    ],
    isKnown: (group, { type, caveats }) =>
      group === SAFEGUARD_PLACES.task ? !caveats.includes("task-not-asked") : type !== null,
  },
  caveat: { name: "Caveat", of: (_, { caveats }) => caveats.map((key) => CAVEATS[key].mark) },
  differ: { name: "Raters differ", of: ({ differ = [] }) => (differ.length > 0 ? [ANY_RATERS, ...differ] : []) },
};

/** The key of a facet for a `--by` field starts with this prefix. */
export const FIELD = "by.";

export function facetOf(key: string): Facet | undefined {
  if (!key.startsWith(FIELD)) return Object.hasOwn(FACETS, key) ? FACETS[key] : undefined;
  const name = key.slice(FIELD.length);
  return { name, of: ({ fields }) => [fields?.[name] ?? "not named"] };
}

export function isIn(row: CaseRow, key: string, group: string): boolean {
  return row.answer !== null && (facetOf(key)?.of(row, row.answer).includes(group) ?? false);
}

/** Gives each group's cases, and for how many cases it is known whether they belong to it. */
export function tally(rows: readonly CaseRow[], key: string): { group: string; rows: CaseRow[]; known: number }[] {
  const { of, order, isKnown } = facetOf(key) as Facet;
  const groups = new Map<string, CaseRow[]>(order?.map((group) => [group, []]));
  for (const row of rows) {
    for (const group of row.answer ? of(row, row.answer) : []) {
      if (!groups.has(group)) groups.set(group, []);
      groups.get(group)?.push(row);
    }
  }
  const tallies = [...groups].map(([group, members]) => {
    const known = isKnown ? rows.filter(({ answer }) => answer && isKnown(group, answer)) : rows;
    return { group, rows: members, known: Math.max(known.length, members.length) };
  });
  return order ? tallies : tallies.sort((a, b) => b.rows.length - a.rows.length || (a.group < b.group ? -1 : 1));
}
