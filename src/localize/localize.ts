import { relative, resolve } from "node:path";
import { registered } from "../../normalizers/registry.ts";
import { untilAborted } from "../io/abort.ts";
import { SageError } from "../io/errors.ts";
import { contentKey } from "../io/hash.ts";
import { VERSION } from "../io/package.ts";
import type { Judge } from "../judge/judge.ts";
import { isOffline, type JudgeOptions, openJudge } from "../judge/registry.ts";
import type { Spending } from "../models/cost.ts";
import { type Estimate, Estimator } from "../models/estimate.ts";
import type { ModelSettings } from "../models/settings.ts";
import type { KeyedPrompt } from "../models/vendor.ts";
import { RULES, type Rule } from "../origin/rule.ts";
import { THRESHOLDS } from "../origin/thresholds.ts";
import { type CaseDataOptions, openCaseData } from "../runs/case-data.ts";
import { type DiscoverOptions, discover } from "../runs/discover.ts";
import { isStream } from "../runs/read.ts";
import { type Analysis, saveAnalysis } from "../store/analyses.ts";
import { saveBackup } from "../store/backup.ts";
import type { CaseResult } from "../store/result.ts";
import { loadCases } from "../store/results.ts";
import { Store } from "../store/store.ts";
import { bindLabels } from "../store/subjects.ts";
import { Cache } from "./cache.ts";
import { followJournal } from "./current.ts";
import type { Method } from "./method.ts";
import { type Outcome, rowsIn } from "./outcome.ts";
import { type Job, plan } from "./plan.ts";
import { MIN_POOLED, runInPool } from "./pool.ts";
import { Localizer } from "./run.ts";

export interface LocalizeOptions extends DiscoverOptions, CaseDataOptions, JudgeOptions {
  /** The store's folder. The default is `.sage`. */
  store?: string;
  /** A judge's name, or a judge of your own. The default is `rules`. */
  judge?: string | Judge;
  rule?: Rule;
  repeats?: number;
  /** The analysis's name. The default is made from the inputs, the judge and the rule. */
  analysis?: string;
  /** Ends the call with the signal's reason. The stored analysis stays as it was, and finished work is kept. */
  signal?: AbortSignal;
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
export function localize(paths: readonly string[], options: LocalizeOptions = {}): Promise<Localized> {
  return untilAborted(options.signal, () => localizeAll(paths, options));
}

async function localizeAll(paths: readonly string[], options: LocalizeOptions): Promise<Localized> {
  const { judge: named = "rules", rule = "precedence", repeats = 1, dryRun, signal } = options;
  if (!RULES.includes(rule)) throw new SageError(`there is no rule "${rule}"; use ${RULES.join(" or ")}`);
  if (!Number.isInteger(repeats) || repeats < 1)
    throw new SageError(`repeats must be a whole number from 1, not ${repeats}`);
  const store = new Store(options.store, options.onWarning);
  const estimator = new Estimator();
  const divert = (request: KeyedPrompt, settings: ModelSettings): void => {
    estimator.add(request.prompt, settings);
    options.onRequest?.(request);
  };
  if (dryRun && typeof named !== "string") throw new SageError("a dry run needs a judge's name");
  const opened =
    typeof named === "string"
      ? await openJudge(named, { ...options, journal: store.journal, divert: dryRun ? divert : undefined })
      : { judge: named };
  const method: Method = { ...opened, rule, repeats, store, signal, isEstimate: dryRun && !options.onRequest };
  const found = await discover(paths, options);
  const expected = found.cases.length + found.logs.length;
  if (expected === 0)
    throw new SageError(
      `${paths.join(", ")}: no log or case file there (${found.passedOver} other files); see docs/logs.md`,
    );

  const caseData = await openCaseData({ ...options, hasSeveralRuns: expected > 1 });
  if (!dryRun) store.create();
  if (!dryRun) await bindLabels(store);
  const cache = new Cache(store.folder, dryRun);
  async function* pass(): AsyncGenerator<Outcome> {
    const localizer = new Localizer(method, caseData, cache);
    const jobs = await plan(found, cache, (run) => localizer.stored(run));
    const { tasks, verdicts, sarif, cwe, requirement } = options;
    const sources = { tasks, verdicts, sarif, cwe, requirement };
    yield* typeof named === "string" && isWorthPool(named, jobs, options)
      ? runInPool(jobs, { judge: named, store: store.folder, rule, repeats, ...sources }, caseData, signal)
      : localizer.run(jobs);
  }
  const { model } = method;
  // Each of these passes queues what has no answer yet: at first every turn, and later the second askings.
  if (model && options.batch && !dryRun)
    do for await (const _ of pass());
    while (await model.settle());

  const cases = new Map<string, Outcome>();
  for await (const outcome of pass()) {
    signal?.throwIfAborted();
    const result = withUniqueId(outcome.result, cases);
    const undecided = outcome.undecided && withUniqueId(outcome.undecided, cases);
    cases.set(result.id, { ...outcome, result, undecided });
    options.onResult?.(result, { done: cases.size, expected: Math.max(expected, cases.size) });
  }
  caseData.finish();

  const analysis = describeAnalysis(paths, method, { ...options, tools: found.tools });
  const done = { analysis: analysis.name, passedOver: found.passedOver };
  if (dryRun) return { ...done, results: [], estimate: estimator.total(model?.settings, options.batch === true) };
  const outcomes = [...cases.values()];
  // The backup goes first, so that a disk that fills up leaves the stored analysis as it was.
  const fileOf = (outcome: Outcome): string | undefined =>
    "key" in outcome ? relative(store.folder, cache.pathOf(outcome.key)) : undefined;
  saveBackup(store.folder, { analysis, cases: outcomes.map((outcome) => ({ ...outcome, file: fileOf(outcome) })) });
  await store.write(async (database) => {
    await saveAnalysis(
      database,
      analysis,
      outcomes.map((outcome) => rowsIn(cache, outcome)),
    );
    signal?.throwIfAborted();
  });
  cache.prune();
  await bindLabels(store);
  // Someone may have decided on a case while the later ones were worked out.
  const current = (await followJournal(store))
    ? await store.read((database) => loadCases(database, analysis.name))
    : outcomes;
  return { ...done, results: current.map(({ result }) => result), spending: model?.spending() };
}

/** A thread cannot be sent a user's functions or a model's budget, and cannot read a stream again. */
function isWorthPool(judge: string, jobs: readonly Job[], options: LocalizeOptions): boolean {
  const { tasks = [], verdicts = [], sarif = [], dryRun } = options;
  const open = jobs.filter(({ stored }) => !stored);
  if (open.length < MIN_POOLED || dryRun || !isOffline(judge) || registered().length > 0) return false;
  return ![...open.flatMap(({ entry }) => entry.log ?? []), ...tasks, ...verdicts, ...sarif].some(isStream);
}

/** Two cases with one id would be one in every table, so the later is renamed, and says so. */
function withUniqueId(result: CaseResult, earlier: ReadonlyMap<string, unknown>): CaseResult {
  if (!earlier.has(result.id)) return result;
  let copy = 2;
  while (earlier.has(`${result.id}~${copy}`)) copy += 1;
  const warnings = [...result.warnings, `an earlier case also has the id "${result.id}"`];
  return { ...result, id: `${result.id}~${copy}`, warnings };
}

function describeAnalysis(
  paths: readonly string[],
  { judge, rule, repeats }: Method,
  { analysis: name, format, tools, tasks, verdicts, sarif, cwe, requirement }: LocalizeOptions,
): Analysis {
  const absolute = (files?: readonly string[]): string[] | undefined => files?.map((file) => resolve(file));
  const inputs = paths.map((path) => resolve(path)).sort();
  const made = `${judge.identity.name.replace(/[^\w.-]+/g, "-")}-${contentKey([inputs, judge.identity, rule]).slice(0, 6)}`;
  return {
    name: name ?? made,
    inputs,
    sources: {
      format,
      tools,
      tasks: absolute(tasks),
      verdicts: absolute(verdicts),
      sarif: absolute(sarif),
      cwe,
      requirement,
    },
    judge: judge.identity,
    rule,
    ruleVersion: THRESHOLDS.version,
    repeats,
    sageVersion: VERSION,
  };
}
