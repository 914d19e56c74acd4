import type { Filter } from "../../charts/charts.ts";
import { facetOf, isIn } from "../../charts/facets.ts";
import type { CaseRow } from "../view.ts";
import { go, type Route } from "./route.ts";

const SORT_KEYS: Record<string, (row: CaseRow) => string | number | null | undefined> = {
  case: ({ id }) => id,
  model: ({ model }) => model,
  turns: ({ turns }) => turns,
  origin: ({ answer }) => answer?.type ?? answer?.status,
  turn: ({ answer }) => answer?.turn,
  write: ({ answer }) => answer?.write,
  confidence: ({ answer }) => answer?.confidence?.toFixed(6),
  reviewed: ({ reviewed }) => Number(reviewed),
};

const collator = new Intl.Collator("en", { numeric: true });

/** Reads the filters in an address, each as a facet's key and a group. */
export function filtersOf(route: Route): [key: string, group: string][] {
  return Object.entries(route).flatMap(([key, group]): [string, string][] =>
    group && facetOf(key) ? [[key, group]] : [],
  );
}

export function isChosen(route: Route, filter: Filter): boolean {
  return (
    filtersOf(route).length === Object.keys(filter).length &&
    filtersOf(route).every(([key, group]) => filter[key] === group)
  );
}

/** Pressing a count must list exactly the cases that it counts, so it replaces any other filter. Pressing it again clears it. */
export function filterBy(route: Route, filter: Filter): void {
  go({ sort: route.sort, charts: route.charts, ...(!isChosen(route, filter) && filter) });
}

export function isToDo({ review, reviewed }: CaseRow): boolean {
  return Boolean(review?.isDue) && !reviewed;
}

/** Lists the cases that the overview's address asks for, in its order, and the `open` one whatever has become of it. A `sort` that starts with `-` descends. */
export function listed(rows: readonly CaseRow[], route: Route, open?: string): CaseRow[] {
  const words = route.q?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  const filters = filtersOf(route);
  const fits = (row: CaseRow): boolean =>
    filters.every(([key, group]) => isIn(row, key, group)) &&
    (!route.todo || isToDo(row)) &&
    (words.length === 0 || hasWords(row, words));
  const kept = rows.filter((row) => row.id === open || fits(row));
  const keyOf = Object.entries(SORT_KEYS).find(([name]) => name === route.sort?.replace(/^-/, ""))?.[1];
  if (!keyOf) return kept;
  const direction = route.sort?.startsWith("-") ? -1 : 1;
  return kept.sort((a, b) => {
    const [first, second] = [keyOf(a) ?? null, keyOf(b) ?? null];
    // Cases with no value come last in either direction.
    if (first === null || second === null) return Number(first === null) - Number(second === null);
    return direction * collator.compare(String(first), String(second));
  });
}

function hasWords({ id, task, model, framework, cwe, answer }: CaseRow, words: readonly string[]): boolean {
  const { type, status, provenance, confirmation, path, words: said } = answer ?? {};
  const text = [id, task, model, framework, cwe, type, status, provenance, confirmation, path, said]
    .join(" ")
    .toLowerCase();
  return words.every((word) => text.includes(word));
}
