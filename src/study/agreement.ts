import { groupBy } from "../io/group-by.ts";
import type { Resampling } from "../stats/bootstrap.ts";
import { type Figure, figureOf } from "../stats/figure.ts";
import { type Observation, share } from "../stats/share.ts";
import { type TaskMix, taskMix } from "../stats/task-mix.ts";
import type { Comparison, Item, Opinion, Pairing } from "./comparison.ts";
import type { Grouping } from "./facts.ts";
import { ASPECTS, type Aspect, complete, isUnanimous, type Measure, measuresFor } from "./measures.ts";
import { inOrder } from "./table.ts";

/** Rows are the first rater and columns the second. More raters are summed over each pair, the earlier in the rows. */
export interface Confusion {
  aspect: string;
  categories: string[];
  counts: number[][];
}

export interface Disagreement {
  id: string;
  /** The raters differ on these aspects. */
  on: string[];
  opinions: Opinion[];
}

/** This is the result of one comparison, as `sage reliability --json` prints it. `MEASURES` has the figures' keys. */
export interface Agreement extends Pairing, Resampling {
  cases: number;
  figures: Record<string, Figure>;
  taskMix: Record<string, TaskMix>;
  groups: { field: string; title: string; group: string | null; figures: Record<string, Figure> }[];
  confusion: Confusion[];
  disagreements: Disagreement[];
}

const CONFUSION_ASPECTS: Record<string, Aspect> = {
  "origin type": ({ origin }) => (origin === null ? "undetermined" : origin?.type),
  provenance: ASPECTS.provenance,
  ruling: ASPECTS.ruling,
};

/** Works out a comparison's figures. Returns null if the raters have labelled nothing in common. */
export function agreementOf(
  comparison: Comparison,
  groupings: readonly Grouping[],
  resampling: Resampling,
): Agreement | null {
  const { items, scores: _, ...pairing } = comparison;
  const measures = measuresFor(comparison);
  if (measures.length === 0) return null;
  const figures: Agreement["figures"] = {};
  const mixes: Agreement["taskMix"] = {};
  for (const { key, of } of measures) {
    const statistic = of(comparison);
    figures[key] = figureOf(statistic, resampling);
    const mix = taskMix(statistic, resampling.seed);
    if (mix) mixes[key] = mix;
  }
  return {
    ...pairing,
    ...resampling,
    cases: items.length,
    figures,
    taskMix: mixes,
    groups: groupsOf(items, groupings, measures, resampling),
    confusion: Object.entries(CONFUSION_ASPECTS).flatMap(([name, aspect]) => confusionOf(items, name, aspect)),
    disagreements: items.flatMap(disagreementOf),
  };
}

function groupsOf(
  items: readonly Item[],
  groupings: readonly Grouping[],
  measures: readonly Measure[],
  resampling: Resampling,
): Agreement["groups"] {
  const shares = measures.flatMap(({ key, holdsFor }) =>
    holdsFor ? { key, observed: items.map((item): Observation => [item.task, holdsFor(item)]) } : [],
  );
  const figuresOf = (members: number[]): Agreement["figures"] =>
    Object.fromEntries(
      shares.map(({ key, observed }) => [
        key,
        figureOf(share(members.map((member) => observed[member] as Observation)), resampling),
      ]),
    );
  return groupings.flatMap(({ field, title, values }) =>
    [...groupBy(items.keys(), (member) => values.get((items[member] as Item).id) ?? null)]
      .sort(([a], [b]) => inOrder(a, b))
      .map(([group, members]) => ({ field, title, group, figures: figuresOf(members) })),
  );
}

function confusionOf(items: readonly Item[], name: string, aspect: Aspect): Confusion[] {
  const rated = complete(items, aspect).map(({ values }) => values.map(String));
  const categories = [...new Set(rated.flat())].sort();
  const counts = categories.map(() => categories.map(() => 0));
  for (const values of rated) {
    values.forEach((earlier, index) => {
      const row = counts[categories.indexOf(earlier)] as number[];
      for (const later of values.slice(index + 1)) (row[categories.indexOf(later)] as number) += 1;
    });
  }
  return rated.length > 0 ? [{ aspect: name, categories, counts }] : [];
}

function disagreementOf({ id, opinions }: Item): Disagreement[] {
  const on = Object.entries<Aspect>(ASPECTS).flatMap(([name, aspect]) =>
    isUnanimous(opinions.map(aspect).filter((value) => value !== undefined)) ? [] : name,
  );
  return on.length > 0 ? [{ id, on, opinions }] : [];
}
