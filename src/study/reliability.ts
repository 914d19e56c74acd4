import { setImmediate } from "node:timers/promises";
import { caveatNote } from "../report/caveats.ts";
import { type Resampling, resamplingOf } from "../stats/bootstrap.ts";
import { type Analysis, findAnalysis, listAnalyses } from "../store/analyses.ts";
import type { Database } from "../store/database.ts";
import type { Label } from "../store/label.ts";
import type { Subject } from "../store/label-events.ts";
import { labelsOf } from "../store/labels.ts";
import type { Store } from "../store/store.ts";
import { loadSubjects } from "../store/subjects.ts";
import { type Agreement, agreementOf } from "./agreement.ts";
import type { Comparison } from "./comparison.ts";
import { type Grouping, loadFacts } from "./facts.ts";
import { type AnalysisRater, judgeComparisons, repeatComparisons, sharedFailures } from "./judge-comparisons.ts";
import { annotatorComparison, annotatorsOf, labelComparisons } from "./label-comparisons.ts";

/** Loads the named analyses. Each is called by its judge's name, or by its own if two share a judge. */
export async function loadRaters(database: Database, names: readonly string[]): Promise<AnalysisRater[]> {
  const analyses: Analysis[] = [];
  for (const name of new Set(names)) analyses.push(await findAnalysis(database, name));
  const raters: AnalysisRater[] = [];
  for (const analysis of analyses) {
    const isShared = analyses.some((other) => other !== analysis && other.judge.name === analysis.judge.name);
    const name = isShared ? analysis.name : analysis.judge.name;
    raters.push({ name, analysis, facts: await loadFacts(database, analysis.name) });
  }
  return raters;
}

/** Finds each other judge's latest analysis that has the same rule and some of the same silent failures. */
export async function peersOf(database: Database, rater: AnalysisRater): Promise<AnalysisRater[]> {
  const peers: AnalysisRater[] = [];
  for (const analysis of await listAnalyses(database)) {
    const { name } = analysis.judge;
    if (analysis.rule !== rater.analysis.rule) continue;
    if ([rater, ...peers].some((taken) => taken.analysis.judge.name === name)) continue;
    const peer = { name, analysis, facts: await loadFacts(database, analysis.name) };
    if (sharedFailures(rater, peer).length > 0) peers.push(peer);
  }
  return peers;
}

/** Compares each analysis with its own repeats, with the later analyses and with the `peers`. */
export async function consistencyComparisons(
  database: Database,
  raters: readonly AnalysisRater[],
  peers: readonly AnalysisRater[] = [],
): Promise<Comparison[]> {
  const comparisons: Comparison[] = [];
  for (const rater of raters) comparisons.push(...(await repeatComparisons(database, rater)));
  for (const [first, second] of pairsOf([...raters, ...peers])) {
    if (raters.includes(first)) comparisons.push(...(await judgeComparisons(database, first, second)));
  }
  return comparisons.map((comparison) => caveated(comparison, [...raters, ...peers]));
}

/** Adds the caveats of the cases that are compared, as the first analysis among the raters has them. */
function caveated(comparison: Comparison, raters: readonly AnalysisRater[]): Comparison {
  const { facts } = raters.find(({ analysis }) => analysis.name === comparison.analyses[0]) ?? {};
  // The comparison has its own note on each judge that is a heuristic.
  const cases = comparison.items
    .flatMap(({ id }) => facts?.get(id) ?? [])
    .map(({ status, caveats }) => ({ status, caveats: caveats.filter((key) => key !== "offline-judge") }));
  return { ...comparison, notes: [...comparison.notes, ...caveatNote(cases, "origins")] };
}

/** Compares each analysis with each annotator, and then the annotators with one another: `withOthers`, also on cases that the analyses lack. */
export async function labelledComparisons(
  database: Database,
  { journal }: Store,
  raters: readonly AnalysisRater[],
  withOthers = false,
): Promise<Comparison[]> {
  const labels = labelsOf(journal);
  if (labels.isEmpty) return [];
  const subjects = await loadSubjects(database);
  const casesOf = ({ analysis }: AnalysisRater): Subject[] =>
    subjects.filter((subject) => subject.analysis === analysis.name);
  const againstSage = raters.flatMap((rater) =>
    annotatorsOf(casesOf(rater).flatMap((subject) => labels.on(subject))).flatMap((annotator) =>
      labelComparisons(rater, annotator),
    ),
  );
  const { applied, apart } = labels.sortedOut(raters.flatMap(casesOf));
  const others = withOthers ? apart.filter(({ id }) => !raters.some(({ facts }) => facts.has(id))) : [];
  return [
    ...againstSage.map((comparison) => caveated(comparison, raters)),
    ...annotatorComparisons([...applied, ...others], raters),
  ];
}

export function annotatorComparisons(labels: readonly Label[], raters: readonly AnalysisRater[]): Comparison[] {
  return pairsOf(annotatorsOf(labels)).map(([first, second]) => annotatorComparison(first, second, raters));
}

export async function agreementsOf(
  comparisons: readonly Comparison[],
  groupings: readonly Grouping[],
  options: Partial<Resampling> & { signal?: AbortSignal },
): Promise<Agreement[]> {
  const agreements: (Agreement | null)[] = [];
  for (const comparison of comparisons) {
    agreements.push(agreementOf(comparison, groupings, resamplingOf(options)));
    // A bootstrap holds the thread, so the caller's timers and handlers get their chance to abort here.
    await setImmediate();
    options.signal?.throwIfAborted();
  }
  return agreements.filter((agreement) => agreement !== null);
}

function pairsOf<T>(items: readonly T[]): [T, T][] {
  return items.flatMap((first, index) => items.slice(index + 1).map((second): [T, T] => [first, second]));
}
