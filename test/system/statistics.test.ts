import { expect, test } from "vitest";
import { alpha, LEVELS } from "../../src/stats/alpha.ts";
import { cohenKappa, fleissKappa, kappaError } from "../../src/stats/kappa.ts";
import { seeded } from "../../src/stats/random.ts";
import { wilson } from "../../src/stats/share.ts";
import { evaluate } from "../stats/evaluate.ts";
import { python } from "../support/python.ts";

const TABLES = 300;
const WEIGHTS = ["none", "linear", "quadratic"];

const REFERENCE = `
import warnings, krippendorff, numpy as np
from sklearn.metrics import cohen_kappa_score, confusion_matrix
from statsmodels.stats.inter_rater import aggregate_raters, cohens_kappa, fleiss_kappa
from statsmodels.stats.proportion import proportion_confint
warnings.simplefilter("ignore")

def defined(compute):
    try:
        value = float(compute())
    except ValueError:
        return None
    return value if np.isfinite(value) else None

answer = []
for rows in given:
    data = np.array(rows, dtype=float)
    found = {level: defined(lambda: krippendorff.alpha(data.T, level_of_measurement=level)) for level in ["nominal", "ordinal", "interval", "ratio"]}
    both = (data[~np.isnan(data[:, :2]).any(axis=1), :2] * 2).astype(int)
    scale = list(range(40))
    for weights in ["none", "linear", "quadratic"]:
        named = None if weights == "none" else weights
        found[weights] = defined(lambda: cohen_kappa_score(both[:, 0], both[:, 1], labels=scale, weights=named)) if len(both) else None
        found[weights + " variance"] = None if found[weights] is None else cohens_kappa(confusion_matrix(both[:, 0], both[:, 1], labels=scale), wt=named).var_kappa
    whole = data[~np.isnan(data).any(axis=1)]
    found["fleiss"] = defined(lambda: fleiss_kappa(aggregate_raters(whole)[0])) if len(whole) else None
    found["low"], found["high"] = proportion_confint(len(whole), len(data), method="wilson")
    answer.append(found)
`;

/** Raters who mostly agree, on a scale of halves with unused points, leaving gaps. Some tables are degenerate. */
function randomTable(random) {
  const below = (limit) => Math.floor(random() * limit);
  const scale = Array.from({ length: 1 + below(8) }, () => below(40) / 2);
  const [raters, gaps, noise] = [2 + below(5), random() * 0.5, random()];
  return Array.from({ length: 2 + below(60) }, () => {
    const truth = scale[below(scale.length)];
    return Array.from({ length: raters }, () =>
      random() < gaps ? null : random() < noise ? scale[below(scale.length)] : truth,
    );
  });
}

function ours(rows) {
  const units = rows.map((values, at) => ({ task: `${at}`, values }));
  const whole = units.filter(({ values }) => !values.includes(null));
  const [low, high] = wilson(whole.length, rows.length);
  return Object.fromEntries([
    ...LEVELS.map((level) => [level, evaluate(alpha(units, level))]),
    ...WEIGHTS.map((weights) => [weights, evaluate(cohenKappa(units, weights))]),
    ...WEIGHTS.map((weights) => [`${weights} variance`, kappaError(units, weights)?.error ** 2]),
    ...Object.entries({ fleiss: evaluate(fleissKappa(whole)), low, high }),
  ]);
}

test("every statistic is within 1e-9 of krippendorff's, scikit-learn's and statsmodels', and undefined where theirs is", () => {
  const random = seeded(11);
  const tables = Array.from({ length: TABLES }, () => randomTable(random));
  const expected = python(REFERENCE, tables);
  const differences = tables.flatMap((rows, at) =>
    Object.entries(ours(rows)).flatMap(([name, value]) => {
      expect(Number.isFinite(value), `table ${at}, ${name}: ${value}`).toBe(expected[at][name] !== null);
      return Number.isFinite(value) ? Math.abs(value - expected[at][name]) : [];
    }),
  );
  console.log(`${differences.length} values, differing by at most ${Math.max(...differences)}`);
  expect(differences.length).toBeGreaterThan(TABLES * 10);
  expect(Math.max(...differences)).toBeLessThan(1e-9);
});
