import { resolve } from "node:path";
import { hasRegistered } from "../../normalizers/registry.ts";
import { SageError } from "../io/errors.ts";
import { contentKey } from "../io/hash.ts";
import { VERSION } from "../io/package.ts";
import { notingReads, type Stamps } from "../io/stamps.ts";
import type { Judge } from "../judge/judge.ts";
import { type JudgeOptions, openJudge } from "../judge/registry.ts";
import type { Spending } from "../models/cost.ts";
import { type Estimate, Estimator } from "../models/estimate.ts";
import type { ModelSettings } from "../models/settings.ts";
import type { KeyedPrompt } from "../models/vendor.ts";
import { RULES, type Rule } from "../origin/rule.ts";
import { THRESHOLDS } from "../origin/thresholds.ts";
import { type CaseData, type CaseDataOptions, openCaseData } from "../runs/case-data.ts";
import { type DiscoverOptions, discover, type Found } from "../runs/discover.ts";
import { type Analysis, saveAnalysis } from "../store/analyses.ts";
import type { CaseResult } from "../store/result.ts";
import type { CaseRows } from "../store/rows.ts";
import { Store } from "../store/store.ts";
import { Collected } from "./collected.ts";
import type { Method } from "./localize-run.ts";
import { outcomes } from "./outcomes.ts";
import { localizeOnThreads, MIN_THREADED } from "./threads.ts";
import { isStream, Unchanged } from "./unchanged.ts";

export interface LocalizeOptions extends DiscoverOptions, CaseDataOptions, JudgeOptions {
  /** The store's folder. The default is `.sage`. */
  store?: string;
  /** A judge's name, or a judge of your own. The default is `rules`. */
  judge?: string | Judge;
  rule?: Rule;
  repeats?: number;
  /** The analysis's name. The default is made from the inputs, the judge and the rule. */
  analysis?: string;
  /** Called for each case, in order. `expected` counts a log of several runs as one. */
  onResult?(result: CaseResult, progress: { done: number; expected: number }): void;
  /** In a dry run: called for each request that would be sent. */
  onRequest?(request: KeyedPrompt): void;
}

export interface Localized {
  /** The name under which the results are stored. */
  analysis: string;
  results: CaseResult[];
  /** How many files in the folders were neither logs nor cases. */
  passedOver: number;
  /** What a model judge was asked, and what it cost. */
  spending?: Spending;
  /** Only from a dry run, which has no results. */
  estimate?: Estimate;
}

/** Finds the origin of every silent failure among some folders, logs and case files, and stores the results. */
export async function localize(paths: readonly string[], options: LocalizeOptions = {}): Promise<Localized> {
  const { judge: named = "rules", rule = "precedence", repeats = 1 } = options;
  if (!RULES.includes(rule)) throw new SageError(`there is no rule "${rule}"; use ${RULES.join(" or ")}`);
  if (!Number.isInteger(repeats) || repeats < 1)
    throw new SageError(`repeats must be a whole number from 1, not ${repeats}`);
  const store = new Store(options.store);
  const estimator = new Estimator();
  const divert = (request: KeyedPrompt, settings: ModelSettings): void => {
    estimator.add(request.prompt, settings);
    options.onRequest?.(request);
  };
  if (options.dryRun && typeof named !== "string") throw new SageError("a dry run needs a judge's name");
  const { judge, model } =
    typeof named === "string"
      ? await openJudge(named, { ...options, journal: store.journal, divert: options.dryRun ? divert : undefined })
      : { judge: named, model: undefined };
  const method: Method = { judge, rule, repeats, store };
  const found = await discover(paths, options);
  const expected = found.cases.length + found.logs.length;
  if (expected === 0)
    throw new SageError(
      `${paths.join(", ")}: no log or case file there (${found.passedOver} other files); see docs/logs.md`,
    );

  const analysis = describeAnalysis(paths, method, options);
  const done = { analysis: analysis.name, passedOver: found.passedOver };
  const announce = (result: CaseResult, count: number): void =>
    options.onResult?.(result, { done: count, expected: Math.max(expected, count) });
  // Functions cannot be sent to a thread or compared with last time's.
  const isSelfContained = named === "rules" && !options.dryRun && !hasRegistered() && !hasStream(found, options);
  const unchanged = isSelfContained ? Unchanged.of(store, analysis, found) : undefined;
  const stored = await unchanged?.results();
  if (stored) {
    for (const [at, result] of stored.results.entries()) announce(result, at + 1);
    for (const warning of stored.warnings) options.onWarning?.(warning);
    return { ...done, results: stored.results };
  }

  const stamps: Stamps = {};
  const warnings: string[] = [];
  const onWarning = (warning: string): void => {
    warnings.push(warning);
    options.onWarning?.(warning);
  };
  const collected = new Collected(options.dryRun ? undefined : store.folder);
  try {
    await notingReads(stamps, async () => {
      const caseData = await openCaseData({ ...options, onWarning });
      if (model && options.batch && !options.dryRun) {
        // Each round queues what has no answer. A later round asks again for failed quotations, and for what the cap held back.
        do for await (const _ of outcomes(found, caseData, method));
        while (await model.settle());
        caseData.takeMatched();
      }
      const isThreaded = isSelfContained && expected >= MIN_THREADED;
      const all = isThreaded
        ? fromThreads(found, caseData, method, options, stamps)
        : outcomes(found, caseData, method);
      for await (const rows of all) announce(collected.add(rows), collected.results.length);
      caseData.finish();
    });
    if (options.dryRun)
      return { ...done, results: [], estimate: estimator.total(model?.settings, options.batch === true) };
    await store.write((database) => saveAnalysis(database, analysis, collected.rows()));
  } finally {
    collected.close();
  }
  const { results, hashes } = collected;
  unchanged?.remember(stamps, hashes, warnings);
  return { ...done, results, spending: model?.spending() };
}

function hasStream({ logs }: Found, { tasks = [], verdicts = [], sarif = [] }: LocalizeOptions): boolean {
  return [logs, tasks, verdicts, sarif].some((paths) => paths.some(isStream));
}

async function* fromThreads(
  found: Found,
  caseData: CaseData,
  { store, rule, repeats }: Method,
  { tasks, verdicts, sarif }: LocalizeOptions,
  stamps: Stamps,
): AsyncGenerator<CaseRows> {
  const sources = { tasks, verdicts, sarif };
  for await (const batch of localizeOnThreads({ found, sources, store: store.folder, rule, repeats })) {
    Object.assign(stamps, batch.stamps);
    caseData.addMatched(batch.matched);
    yield* batch.cases;
  }
}

function describeAnalysis(
  paths: readonly string[],
  { judge, rule, repeats }: Method,
  { analysis: name, format, tasks, verdicts, sarif }: LocalizeOptions,
): Analysis {
  const absolute = (files?: readonly string[]): string[] | undefined => files?.map((file) => resolve(file));
  const inputs = paths.map((path) => resolve(path)).sort();
  const made = `${judge.identity.name.replace(/[^\w.-]+/g, "-")}-${contentKey([inputs, judge.identity, rule]).slice(0, 6)}`;
  return {
    name: name ?? made,
    inputs,
    sources: { format, tasks: absolute(tasks), verdicts: absolute(verdicts), sarif: absolute(sarif) },
    judge: judge.identity,
    rule,
    ruleVersion: THRESHOLDS.version,
    repeats,
    sageVersion: VERSION,
  };
}
