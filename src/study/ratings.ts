import { alpha, type Level } from "../stats/alpha.ts";
import type { Resampling } from "../stats/bootstrap.ts";
import { type Figure, figureOf } from "../stats/figure.ts";
import { cohenKappa, fleissKappa, kappaError, type Weights } from "../stats/kappa.ts";
import { share } from "../stats/share.ts";
import type { Statistic } from "../stats/tally.ts";
import { type TaskMix, taskMix } from "../stats/task-mix.ts";
import { isUnanimous } from "./measures.ts";
import type { Ratings } from "./ratings-file.ts";
import type { StudyTable } from "./table.ts";

/** This is the line that `sage reliability --ratings` prints with `--json`. */
export interface RatingsAgreement extends Resampling, Pick<Figure, "n" | "interval" | "reason"> {
  /** This is null where it is undefined, and `reason` then says why. */
  alpha: number | null;
  level: Level;
  items: number;
  raters: string[];
  /** A Cohen's kappa also has its large-sample error and interval. */
  figures: Record<string, Figure & { asymptotic?: ReturnType<typeof kappaError> }>;
  /** This shows how much alpha depends on the choice of tasks. */
  taskMix: TaskMix | null;
  warnings: string[];
}

const KAPPAS: Record<string, Weights> = { kappa: "none", linearKappa: "linear", quadraticKappa: "quadratic" };

const TITLES: Record<string, string> = {
  alpha: "Krippendorff's alpha",
  agreement: "all ratings agree",
  kappa: "Cohen's kappa",
  linearKappa: "Cohen's kappa, linear weights",
  quadraticKappa: "Cohen's kappa, quadratic weights",
  fleissKappa: "Fleiss' kappa",
};

export function ratingsAgreement(
  { raters, units, warnings }: Ratings,
  level: Level,
  resampling: Resampling,
): RatingsAgreement {
  const figure = (statistic: Statistic): Figure => figureOf(statistic, resampling);
  const main = alpha(units, level);
  const agreement = share(
    units.flatMap(({ task, values }): [string, boolean][] => {
      const given = values.filter((value) => value !== null);
      return given.length > 1 ? [[task, isUnanimous(given)]] : [];
    }),
  );
  const figures: RatingsAgreement["figures"] = { alpha: figure(main), agreement: figure(agreement) };
  for (const [key, weights] of Object.entries(KAPPAS)) {
    if (raters.length > 2 || (level === "nominal" && weights !== "none")) continue;
    figures[key] = { ...figure(cohenKappa(units, weights)), asymptotic: kappaError(units, weights) };
  }
  if (raters.length > 2) figures.fleissKappa = figure(fleissKappa(units));
  const { value, n, interval, reason } = figures.alpha as Figure;
  return {
    ...{ alpha: value, level, n, interval, reason, items: units.length, raters, ...resampling },
    ...{ figures, taskMix: taskMix(main, resampling.seed), warnings },
  };
}

export function ratingsTable({ level, items, raters, figures }: RatingsAgreement): StudyTable {
  return {
    name: "ratings",
    section: "Ratings",
    title: `${items} items and ${raters.length} raters, at the ${level} level`,
    notes: [],
    columns: ["measure", "agreement"],
    rows: Object.entries(figures).map(([key, figure]) => [TITLES[key] ?? key, figure]),
  };
}
