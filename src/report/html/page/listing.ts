import type { CaseRow } from "../view.ts";
import { filtersOf, isIn } from "./facets.ts";
import type { Route } from "./route.ts";

const SORT_KEYS: Record<string, (row: CaseRow) => string | number | null | undefined> = {
  case: ({ id }) => id,
  model: ({ model }) => model,
  turns: ({ turns }) => turns,
  origin: ({ answer }) => answer?.type ?? answer?.status,
  turn: ({ answer }) => answer?.turn,
  write: ({ answer }) => answer?.write,
  reviewed: ({ reviewed }) => Number(reviewed),
};

const collator = new Intl.Collator("en", { numeric: true });

/** Lists the cases that the overview's address asks for, in its order. A `sort` that starts with `-` descends. */
export function listed(rows: readonly CaseRow[], route: Route): CaseRow[] {
  const words = route.q?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  const filters = filtersOf(route);
  const kept = rows.filter(
    (row) => filters.every(([key, group]) => isIn(row, key, group)) && (words.length === 0 || hasWords(row, words)),
  );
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
