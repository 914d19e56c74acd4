import { resolve } from "node:path";
import { SageError } from "../io/errors.ts";
import { contentKey } from "../io/hash.ts";
import type { Judge } from "../judge/judge.ts";
import { followJournal } from "../localize/current.ts";
import type { Localized, LocalizeOptions } from "../localize/localize.ts";
import type { Resampling } from "../stats/bootstrap.ts";
import { type Analysis, findAnalysis, listAnalyses } from "../store/analyses.ts";
import { labelsOf } from "../store/labels.ts";
import { Store } from "../store/store.ts";
import type { Agreement } from "./agreement.ts";
import { loadGroupings } from "./facts.ts";
import type { AnalysisRater } from "./judge-comparisons.ts";
import { copyLabelsToDatabase } from "./label-rows.ts";
import {
  agreementsOf,
  annotatorComparisons,
  consistencyComparisons,
  labelledComparisons,
  loadRaters,
  peersOf,
} from "./reliability.ts";

export interface ReliabilityOptions extends Omit<LocalizeOptions, "judge" | "analysis">, Partial<Resampling> {
  /** These judges are run where the store lacks their answers. `maxCost` caps all of them together. */
  judges?: readonly (string | Judge)[];
  /** These stored analyses are compared. The default is the latest one, with each other judge's latest on its cases. */
  analyses?: readonly string[];
  /** The agreement is also given for each value of these case fields. */
  by?: readonly string[];
  /** This is called when a judge has finished. */
  onLocalized?(localized: Localized): void;
  /** Aborting it stops the call, which rejects with its reason. */
  signal?: AbortSignal;
}

/**
 * Measures agreement across repeats, judges and labels. With no paths, a judge that must run reads the inputs of the
 * first analysis named, or of the latest. A dry run gives no agreements.
 */
export async function reliability(
  paths: readonly string[] = [],
  options: ReliabilityOptions = {},
): Promise<Agreement[]> {
  const { by = [], signal } = options;
  signal?.throwIfAborted();
  const store = new Store(options.store);
  const names = [...(options.analyses ?? [])];
  const mustRun = paths.length > 0 || options.judges?.length || options.repeats || options.rule;
  if (mustRun) names.push(...(await runJudges(store, paths, options)));
  if (options.dryRun) return [];
  const labels = labelsOf(store.journal).all();
  if (!store.exists && labels.length > 0 && names.length + by.length === 0) {
    return agreementsOf(annotatorComparisons(labels, []), [], options);
  }
  await followJournal(store);
  await copyLabelsToDatabase(store);
  const { comparisons, groupings } = await store.read(async (database) => {
    const raters = await loadRaters(database, names.length > 0 ? names : [(await findAnalysis(database)).name]);
    const [first] = raters as [AnalysisRater];
    if (raters.length === 1 && !options.analyses?.length) raters.push(...(await peersOf(database, first)));
    return {
      groupings: await loadGroupings(database, first.analysis.name, by),
      comparisons: [
        ...(await consistencyComparisons(database, raters)),
        ...(await labelledComparisons(database, store, raters, true)),
      ],
    };
  });
  return agreementsOf(comparisons, groupings, options);
}

/** Runs each judge whose stored analysis is missing or incomplete, and returns the analyses' names. */
async function runJudges(store: Store, paths: readonly string[], options: ReliabilityOptions): Promise<string[]> {
  const base =
    paths.length > 0 ? undefined : await store.read((database) => findAnalysis(database, options.analyses?.[0]));
  const inputs = base?.inputs ?? paths.map((path) => resolve(path)).sort();
  const rule = options.rule ?? base?.rule ?? "precedence";
  const stored = store.exists ? await store.read(listAnalyses) : [];
  const names: string[] = [];
  let { maxCost } = options;
  for (const judge of new Set(options.judges?.length ? options.judges : [defaultJudge(base)])) {
    options.signal?.throwIfAborted();
    const name = typeof judge === "string" ? judge : judge.identity.name;
    const earlier = [...(base ? [base] : []), ...stored].find(
      (analysis) =>
        analysis.judge.name === name && analysis.rule === rule && contentKey(analysis.inputs) === contentKey(inputs),
    );
    const repeats = Math.max(options.repeats ?? 1, earlier?.repeats ?? 1);
    // Paths and other options may have changed the cases or the prompts, and only running can tell. Stored answers are free.
    const { rubric, format, tasks, verdicts, sarif, cwe, requirement } = options;
    const isUnchanged = base && !(rubric || format || tasks || verdicts || sarif || cwe || requirement);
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
