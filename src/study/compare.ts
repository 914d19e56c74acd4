import { SageError } from "../io/errors.ts";
import { currentStore } from "../localize/current.ts";
import { HEURISTIC_WARNING } from "../report/about.ts";
import { type Resampling, resamplingOf } from "../stats/bootstrap.ts";
import { type Analysis, findAnalysis } from "../store/analyses.ts";
import type { Database } from "../store/database.ts";
import { type Grouping, loadFacts, loadGroupings } from "./facts.ts";
import { type Arm, type SafeguardEffect, safeguardEffect } from "./safeguard.ts";

export interface CompareOptions extends Partial<Resampling> {
  store?: string;
  /** With this case field, `before` and `after` are two of its values in one analysis, and not two analyses. */
  by?: string;
  /** This names the analysis that `by` splits. The default is the latest. */
  analysis?: string;
}

type Side = Arm & { analysis: Analysis };

const MAX_LISTED = 12;

/** Compares two sets of runs, paired by task. */
export async function compare(
  before: string,
  after: string,
  options: CompareOptions = {},
): Promise<SafeguardEffect & { analyses: Analysis[] }> {
  if (before === after) throw new SageError(`both sets are "${before}"; name two different ones`);
  if (options.analysis && !options.by)
    throw new SageError("--analysis goes with --by; without that, the two names are analyses");
  const [first, second] = await (await currentStore(options.store)).read(
    async (database) => [await sideOf(database, before, options), await sideOf(database, after, options)] as const,
  );
  const effect = safeguardEffect(first, second, resamplingOf(options));
  const analyses = options.by ? [first.analysis] : [first.analysis, second.analysis];
  const methods = new Set(analyses.map(({ judge, rule, ruleVersion }) => JSON.stringify([judge, rule, ruleVersion])));
  if (methods.size > 1) {
    effect.notes.push(
      "The analyses differ in judge, rubric or rule, so a change in the origins need not come from the runs.",
    );
  }
  if (analyses.some(({ judge }) => judge.kind === "heuristic")) effect.notes.push(HEURISTIC_WARNING);
  return { ...effect, analyses };
}

async function sideOf(database: Database, name: string, options: CompareOptions): Promise<Side> {
  const analysis = await findAnalysis(database, options.by ? options.analysis : name);
  const all = [...(await loadFacts(database, analysis.name)).values()];
  if (!options.by) return { name, analysis, facts: all };
  const [{ values }] = (await loadGroupings(database, analysis.name, [options.by])) as [Grouping];
  const facts = all.filter(({ id }) => values.get(id) === name);
  if (facts.length > 0) return { name, analysis, facts };
  const listed = [...new Set(values.values())].sort().slice(0, MAX_LISTED).join(", ");
  throw new SageError(
    `no case of ${analysis.name} has ${options.by} "${name}"; ${listed ? `its values include ${listed}` : "none has that field"}`,
  );
}
