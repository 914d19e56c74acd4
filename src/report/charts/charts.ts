import { counted } from "../../text/counted.ts";
import { type Caveated, caveatNote, type Topic } from "../caveats.ts";
import type { AgreementChart, CaseRow } from "../html/view.ts";
import { FIELD, facetOf, isIn, tally } from "./facets.ts";
import { ENDINGS, KINDS, type Series } from "./series.ts";

// What each chart shows and says. The page, its saved files and the paper all draw these.

/** A filter maps facets to groups. It selects exactly the cases that a part of a chart counts. */
export type Filter = Record<string, string>;

export interface Bar {
  label: string;
  /** This stands after the bar, or in its place if nothing was measured. */
  total: string;
  /** A length is a share of the chart's longest bar. */
  parts: { series?: Series; count: number; length: number; filter: Filter }[];
}

export interface Interval {
  label: string;
  total: string;
  value: number | null;
  interval: readonly [number, number] | null;
  filter?: Filter;
}

export type Chart = { name: string; title: string; notes: string[]; caveats: string[]; legend: Series[] } & (
  | { bars: Bar[] }
  | { intervals: Interval[] }
);

export type Among = "confirmed" | "candidates";

interface Plan {
  name: string;
  title: string;
  note: string;
  facet: string;
  /** Each bar is split by this facet. */
  split?: "type" | "ending";
  /** Every bar is drawn to one length. */
  isShares?: boolean;
  topics?: Topic[];
}

const SMALL_GROUP = 10;

/** Gives the charts of how all the runs ended. */
export function runCharts(rows: readonly CaseRow[]): Chart[] {
  const plans: Plan[] = [
    {
      name: "outcomes",
      title: "How the runs ended",
      note: "A screen reads the code, and runs no test.",
      facet: "outcome",
    },
    {
      ...{ name: "funnel", title: "From runs to origins", facet: "step", topics: ["outcomes", "origins"] },
      note: "Test results are the cases' own, unless sage confirm ran them. Suspected runs failed a security test or were flagged. “Of” counts the runs on which a step ran.",
    },
    ...groupingsOf(rows).map(
      ([facet, field]): Plan => ({
        ...{ name: `outcomes-by-${field}`, title: `How the runs ended, by ${field}`, note: "" },
        ...{ facet, split: "ending", isShares: true },
      }),
    ),
  ];
  return plans.map((plan) =>
    barChart(plan, rows, plan.topics ?? ["outcomes"], {}, `Of ${counted(rows.length, "run")}.`),
  );
}

/** Gives the charts of the origins of either the confirmed silent failures or the candidates. The two are never pooled. */
export function originCharts(all: readonly CaseRow[], among: Among): Chart[] {
  const rows = all.filter((row) => isIn(row, "among", among));
  const plans: Plan[] = [
    {
      ...{ name: "origin-by-provenance", title: "Origin type by provenance", facet: "provenance", split: "type" },
      note: "Whether the agent wrote the flaw, or left it in.",
    },
    {
      ...{ name: "origin-against-write", title: "How far the origin precedes the write", facet: "lead", split: "type" },
      note: "Only those with both an origin and an introducing write are drawn.",
    },
    {
      ...{
        name: "safeguards",
        title: "Where a safeguard would have stood",
        facet: "safeguard",
        topics: ["origins", "task"],
      },
      note: "A run can count in several.",
    },
    ...groupingsOf(rows).map(
      ([facet, field]): Plan => ({
        ...{
          name: `origin-by-${field}`,
          title: `Origin type by ${field}`,
          note: "",
          facet,
          split: "type",
          isShares: true,
        },
      }),
    ),
  ];
  const basis = `Of ${counted(rows.length, among === "confirmed" ? "confirmed silent failure" : "unconfirmed candidate")}.`;
  return rows.length > 0 ? plans.map((plan) => barChart(plan, rows, plan.topics ?? ["origins"], { among }, basis)) : [];
}

/** A field in which all the cases are alike would draw one bar, and tell nothing. */
function groupingsOf(rows: readonly CaseRow[]): [facet: string, field: string][] {
  const asked = Object.keys(rows[0]?.fields ?? {});
  const standard = (["model", "framework"] as const).filter(
    (field) => !asked.includes(field) && new Set(rows.map((row) => row[field])).size > 1,
  );
  return [
    ...standard.map((field): [string, string] => [field, field]),
    ...asked.map((field): [string, string] => [FIELD + field, field]),
  ];
}

function barChart(
  { name, title, note, facet, split, isShares }: Plan,
  rows: readonly CaseRow[],
  topics: Topic[],
  within: Filter,
  basis: string,
): Chart {
  const tallies = tally(rows, facet);
  const series: [string, Series][] = Object.entries(split === "type" ? KINDS : split ? ENDINGS : {});
  const most = Math.max(1, ...tallies.map(({ rows }) => rows.length));
  const bars = tallies.map(({ group, rows: members, known }): Bar => {
    const count = members.length;
    const filter = { ...within, [facet]: group };
    const parts = split
      ? series.map(([key, series]) => ({
          series,
          count: members.filter((row) => isIn(row, split, key)).length,
          filter: { ...filter, [split]: key },
        }))
      : [{ count, filter }];
    const plain = !split && facetOf(facet)?.isKnown && known < rows.length ? `${count} of ${known}` : String(count);
    return {
      label: group,
      total: known === 0 ? "not measured" : isShares ? `n = ${count}${count < SMALL_GROUP ? "*" : ""}` : plain,
      parts: parts
        .filter((part) => part.count > 0)
        .map((part) => ({ ...part, length: part.count / (isShares ? count : most) })),
    };
  });
  const shares =
    isShares &&
    `Each bar is 100% of its group.${bars.some(({ total }) => total.endsWith("*")) ? " *Fewer than ten." : ""}`;
  return {
    ...{ name, title, bars, notes: [basis, note, shares].filter((text): text is string => Boolean(text)) },
    caveats: caveatNote(
      rows.flatMap(({ answer }): Caveated[] => (answer ? [answer] : [])),
      ...topics,
    ),
    legend: series.flatMap(([, each]) =>
      bars.some(({ parts }) => parts.some((part) => part.series === each)) ? each : [],
    ),
  };
}

export function agreementChart({ name, group, title, notes, figures }: AgreementChart): Chart {
  const intervals = figures.map(({ measure, value, interval, n, differing }): Interval => {
    const bounds = interval ? ` [${interval.map((end) => end.toFixed(2)).join(", ")}]` : "";
    const measured = `${value === null ? "undefined" : value.toFixed(2) + bounds}, n = ${n}${n < SMALL_GROUP ? "*" : ""}`;
    return {
      label: measure,
      value,
      interval,
      total: n === 0 ? "not measured" : measured,
      filter: differing ? { differ: differing } : undefined,
    };
  });
  const basis = "Shares and coefficients, with 95% intervals over tasks. *Fewer than ten.";
  return { name, title: `${group}: ${title}`, notes: [basis], caveats: notes, legend: [], intervals };
}
