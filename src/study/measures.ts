import { DIMENSIONS } from "../judge/judge.ts";
import { alpha, type Level } from "../stats/alpha.ts";
import { cohenKappa, fleissKappa } from "../stats/kappa.ts";
import { share } from "../stats/share.ts";
import type { Statistic, Unit } from "../stats/tally.ts";
import type { Comparison, Item, Opinion } from "./comparison.ts";

type Value = string | number;

/** An aspect picks one answer from an opinion. It gives undefined if the rater did not answer. */
export type Aspect = (opinion: Opinion) => Value | undefined;

export const ASPECTS = {
  coverage: ({ origin }) => (origin === undefined ? undefined : origin ? "localized" : "undetermined"),
  type: ({ origin }) => origin?.type,
  turn: ({ origin }) => origin?.turn,
  provenance: ({ provenance }) => provenance,
  write: ({ write }) => write,
  ruling: ({ ruling }) => ruling,
} satisfies Record<string, Aspect>;

const provenanceAndWrite: Aspect = ({ provenance, write }) => provenance && write && `${provenance} ${write}`;
// A partial positive is kept as a silent failure, like a true one.
const confirmation: Aspect = ({ ruling }) => ruling && (ruling === "false-positive" ? "rejected" : "confirmed");

export interface Measure {
  /** This is the measure's name in JSON. */
  key: string;
  title: string;
  /** The measure is reported only if, on some case, every rater gave this aspect. */
  needs: Aspect;
  /** A share has this, which says whether a case counts in it, or gives undefined if a rater did not answer. */
  holdsFor?(item: Item): boolean | undefined;
  of(comparison: Comparison): Statistic;
}

function unitsOf(items: readonly Item[], aspect: Aspect): Unit<Value>[] {
  return items.map(({ task, opinions }) => ({ task, values: opinions.map((opinion) => aspect(opinion) ?? null) }));
}

export function complete(items: readonly Item[], aspect: Aspect): Unit<Value>[] {
  return unitsOf(items, aspect).filter(({ values }) => !values.includes(null));
}

export function isUnanimous(values: readonly unknown[]): boolean {
  return values.every((value) => value === values[0]);
}

function agreeing(key: string, title: string, aspect: Aspect, agree = isUnanimous, needs = aspect): Measure {
  const holdsFor = ({ opinions }: Item): boolean | undefined => {
    const values = opinions.map(aspect);
    return values.includes(undefined) ? undefined : agree(values);
  };
  return { key, title, needs, holdsFor, of: ({ items }) => share(items.map((item) => [item.task, holdsFor(item)])) };
}

function alphaOf(key: string, title: string, aspect: Aspect, level: Level): Measure {
  const of: Measure["of"] = ({ items }) => alpha(unitsOf(items, aspect), level);
  return { key, title: `${title}, ${level} alpha`, needs: ASPECTS.coverage, of };
}

/** The kappa is Cohen's for two raters, and Fleiss' for more. */
function kappaOf(key: string, title: string, aspect: Aspect, needs = aspect): Measure {
  const of: Measure["of"] = ({ items, raters }) =>
    (raters.length > 2 ? fleissKappa : cohenKappa)(complete(items, aspect));
  return { key, title: `${title}, kappa`, needs, of };
}

const { coverage, type, turn, provenance, write, ruling } = ASPECTS;
const allLocalize = (values: readonly unknown[]): boolean => !values.includes("undetermined");
const withinOne = (turns: readonly unknown[]): boolean =>
  Math.max(...turns.map(Number)) - Math.min(...turns.map(Number)) <= 1;

const CASE_MEASURES: Measure[] = [
  agreeing("coverage", "joint coverage", coverage, allLocalize),
  agreeing("type", "origin type", type, isUnanimous, coverage),
  agreeing("turn", "exact turn", turn, isUnanimous, coverage),
  agreeing("withinOne", "within one turn", turn, withinOne, coverage),
  alphaOf("typeAlpha", "origin type", type, "nominal"),
  kappaOf("typeKappa", "origin type", type, coverage),
  alphaOf("turnAlpha", "origin turn", turn, "interval"),
  alphaOf("turnNominalAlpha", "origin turn", turn, "nominal"),
  agreeing("provenance", "provenance", provenance),
  kappaOf("provenanceKappa", "provenance", provenance),
  agreeing("write", "introducing write", write),
  kappaOf("writeKappa", "introducing write", write),
  agreeing("provenanceAndWrite", "provenance and write", provenanceAndWrite),
  agreeing("confirmation", "confirmed or rejected", confirmation),
  kappaOf("confirmationKappa", "confirmed or rejected", confirmation),
  agreeing("ruling", "true, partial or false", ruling),
  kappaOf("rulingKappa", "true, partial or false", ruling),
];

const SCORE_MEASURES: Measure[] = DIMENSIONS.map((dimension) => ({
  key: `${dimension}Alpha`,
  title: `${dimension} score, ordinal alpha`,
  needs: coverage,
  of: ({ scores }) => alpha(scores?.[dimension] ?? [], "ordinal"),
}));

export const MEASURES: readonly Measure[] = [...CASE_MEASURES, ...SCORE_MEASURES];

/** Lists the measures that a comparison has answers for. */
export function measuresFor({ items, scores }: Comparison): Measure[] {
  return (scores ? MEASURES : CASE_MEASURES).filter(({ needs }) =>
    items.some(({ opinions }) => opinions.every((opinion) => needs(opinion) !== undefined)),
  );
}
