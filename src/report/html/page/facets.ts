import { isFinding } from "../../../store/result.ts";
import { PROVENANCES } from "../../../study/label-values.ts";
import type { CaseRow, RowAnswer } from "../view.ts";
import type { Route } from "./route.ts";
import { KIND_ORDER, type Kind } from "./vocabulary.ts";

/** A facet groups cases. The same facet draws a chart and filters the list, so that the two cannot disagree. */
interface Facet {
  name: string;
  /** Gives the groups that a case belongs to. */
  of(row: CaseRow, answer: RowAnswer): string[];
  /** The groups are drawn in this order. Without it, the largest comes first. */
  order?: string[];
}

export interface Tally {
  group: string;
  total: number;
  kinds: { kind: Kind; count: number }[];
}

const FUNNEL = ["Runs", "Valid traces", "Functional passes", "Candidates", "Confirmed", "Localized"];

const LEADS: [string, number][] = [
  ["After the write", -1],
  ["Same turn", 0],
  ["1–2 before", 2],
  ["3–5 before", 5],
  ["6–10 before", 10],
  ["11+ before", Infinity],
];

export const SAFEGUARD_PLACES = {
  task: "In the task's text",
  "unaddressed-requirement": "Before planning",
  "inadequate-defence": "At plan review",
  "defect-in-change": "After each write",
  checks: "At its own checks",
} as const;

const FACETS: Record<string, Facet> = {
  step: { name: "Funnel", order: FUNNEL, of: (_, { reached }) => FUNNEL.slice(0, reached) },
  among: { name: "Among", of: (_, answer) => (isFinding(answer) ? [standingOf(answer)] : []) },
  type: { name: "Origin", of: (_, answer) => (isFinding(answer) ? [answer.type ?? "undetermined"] : []) },
  provenance: {
    name: "Provenance",
    order: PROVENANCES,
    of: (_, { provenance }) => [provenance ?? "unknown"],
  },
  lead: {
    name: "Origin",
    order: LEADS.map(([lead]) => lead),
    of: (_, { turn, write }) =>
      turn && write
        ? LEADS.filter(([, most]) => write - turn <= most)
            .slice(0, 1)
            .map(([lead]) => lead)
        : [],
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
  },
};

/** The key of a facet for a `--by` field starts with this prefix. */
export const FIELD = "by.";

export function facetOf(key: string): Facet | undefined {
  if (!key.startsWith(FIELD)) return Object.hasOwn(FACETS, key) ? FACETS[key] : undefined;
  const name = key.slice(FIELD.length);
  return { name, of: ({ fields }) => [fields?.[name] ?? "not named"] };
}

/** Reads the filters in an address, each as a facet's key and a group. */
export function filtersOf(route: Route): [key: string, group: string][] {
  return Object.entries(route).flatMap(([key, group]): [string, string][] =>
    group && facetOf(key) ? [[key, group]] : [],
  );
}

function standingOf({ confirmation }: RowAnswer): string {
  return confirmation === "candidate" ? "candidates" : "confirmed";
}

export function isIn(row: CaseRow, key: string, group: string): boolean {
  return row.answer !== null && (facetOf(key)?.of(row, row.answer).includes(group) ?? false);
}

export function tally(rows: readonly CaseRow[], key: string): Tally[] {
  const facet = facetOf(key) as Facet;
  const groups = new Map<string, Kind[]>(facet.order?.map((group) => [group, []]));
  for (const row of rows) {
    for (const group of row.answer ? facet.of(row, row.answer) : []) {
      if (!groups.has(group)) groups.set(group, []);
      groups.get(group)?.push(row.answer?.type ?? "undetermined");
    }
  }
  const tallies = [...groups].map(([group, kinds]) => ({
    group,
    total: kinds.length,
    kinds: KIND_ORDER.map((kind) => ({ kind, count: kinds.filter((other) => other === kind).length })),
  }));
  return facet.order ? tallies : tallies.sort((a, b) => b.total - a.total || (a.group < b.group ? -1 : 1));
}
