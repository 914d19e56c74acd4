import { resolve } from "node:path";
import { SageError } from "../io/errors.ts";
import { contentKey } from "../io/hash.ts";
import type { Judge } from "../judge/judge.ts";
import type { Localized, LocalizeOptions } from "../localize/localize.ts";
import { DEFAULT_RESAMPLING, type Resampling } from "../stats/bootstrap.ts";
import { type Analysis, findAnalysis, listAnalyses } from "../store/analyses.ts";
import { Store } from "../store/store.ts";
import type { Agreement } from "./agreement.ts";
import { loadGroupings } from "./facts.ts";
import type { Reader } from "./judge-comparisons.ts";
import { copyLabelsToDatabase } from "./label-rows.ts";
import { labelsOf } from "./labels.ts";
import { agreementsOf, consistencyComparisons, labelledComparisons, namedReaders, peersOf } from "./reliability.ts";

export interface ReliabilityOptions extends Omit<LocalizeOptions, "judge" | "analysis">, Partial<Resampling> {
  /** Judges to run, as far as the store lacks their answers. `maxCost` is for all of them together. */
  judges?: readonly (string | Judge)[];
  /** Stored analyses to compare. The default is the latest, with the latest of each other judge on its cases. */
  analyses?: readonly string[];
  /** Case fields to group by. */
  by?: readonly string[];
  /** Called when a judge has run. */
  onLocalized?(localized: Localized): void;
}

/**
 * Measures agreement across repeats, judges and labels. With no paths, a judge that must run reads the inputs of the
 * first analysis named, or of the latest. A dry run gives no agreements.
 */
export async function reliability(
  paths: readonly string[] = [],
  options: ReliabilityOptions = {},
): Promise<Agreement[]> {
  const { seed = DEFAULT_RESAMPLING.seed, resamples = DEFAULT_RESAMPLING.resamples, by = [] } = options;
  const store = new Store(options.store);
  const names = [...(options.analyses ?? [])];
  const mustRun = paths.length > 0 || options.judges?.length || options.repeats || options.rule;
  if (mustRun) names.push(...(await runJudges(store, paths, options)));
  if (options.dryRun) return [];
  const labels = labelsOf(store.journal).all();
  if (!store.exists && labels.length > 0 && names.length + by.length === 0) {
    return agreementsOf(labelledComparisons([], labels), [], { seed, resamples });
  }
  await copyLabelsToDatabase(store);
  const { comparisons, groupings } = await store.read(async (database) => {
    const readers = await namedReaders(database, names.length > 0 ? names : [(await findAnalysis(database)).name]);
    const [first] = readers as [Reader];
    if (readers.length === 1 && !options.analyses?.length) readers.push(...(await peersOf(database, first)));
    return {
      groupings: await loadGroupings(database, first.analysis.name, by),
      comparisons: [...(await consistencyComparisons(database, readers)), ...labelledComparisons(readers, labels)],
    };
  });
  return agreementsOf(comparisons, groupings, { seed, resamples });
}

/** Gives the name of each judge's analysis. */
async function runJudges(store: Store, paths: readonly string[], options: ReliabilityOptions): Promise<string[]> {
  const base =
    paths.length > 0 ? undefined : await store.read((database) => findAnalysis(database, options.analyses?.[0]));
  const inputs = base?.inputs ?? paths.map((path) => resolve(path)).sort();
  const rule = options.rule ?? base?.rule ?? "precedence";
  const stored = store.exists ? await store.read(listAnalyses) : [];
  const names: string[] = [];
  let { maxCost } = options;
  for (const judge of new Set(options.judges?.length ? options.judges : [defaultJudge(base)])) {
    const name = typeof judge === "string" ? judge : judge.identity.name;
    const earlier = [...(base ? [base] : []), ...stored].find(
      (analysis) =>
        analysis.judge.name === name && analysis.rule === rule && contentKey(analysis.inputs) === contentKey(inputs),
    );
    const repeats = Math.max(options.repeats ?? 1, earlier?.repeats ?? 1);
    // Paths and other options may have changed the cases or the prompts, and only running can tell. Stored answers are free.
    const isUnchanged =
      base && !(options.rubric || options.format || options.tasks || options.verdicts || options.sarif);
    if (isUnchanged && earlier?.repeats === repeats && (await isComplete(store, earlier))) {
      names.push(earlier.name);
      continue;
    }
    const { localize } = await import("../localize/localize.ts");
    const localized = await localize(base ? inputs : paths, {
      ...base?.sources,
      ...options,
      judge,
      rule,
      repeats,
      maxCost,
    });
    if (maxCost !== undefined) maxCost = Math.max(0, maxCost - (localized.spending?.cost ?? 0));
    options.onLocalized?.(localized);
    names.push(localized.analysis);
  }
  return names;
}

/** Nothing is sent to a model unless the user names it. */
function defaultJudge(base: Analysis | undefined): string {
  if (!base || base.judge.name === "rules") return "rules";
  throw new SageError(`this may send logs to a model, so name it: add --judge ${base.judge.name}`);
}

async function isComplete(store: Store, { name }: Analysis): Promise<boolean> {
  const sql = "SELECT 1 FROM judgments WHERE analysis = $name AND status = 'unavailable' LIMIT 1";
  return (await store.read((database) => database.query(sql, { name }))).rows.length === 0;
}
