import { groupBy } from "../io/group-by.ts";
import { asString } from "../io/json.ts";
import type { Label } from "../store/label.ts";
import { type Comparison, opinionOfLabel, opinionOfSage } from "./comparison.ts";
import { type CaseFacts, unnamedTasksNote } from "./facts.ts";
import { type AnalysisRater, heuristicNote, STANDINGS } from "./judge-comparisons.ts";
import { inOrder } from "./table.ts";

export interface Annotator {
  name: string;
  /** The labels are in the order of their cases' ids. */
  labels: Map<string, Label>;
}

export function annotatorsOf(labels: readonly Label[]): Annotator[] {
  const sorted = labels.toSorted((a, b) => inOrder(a.annotator, b.annotator) || inOrder(a.id, b.id));
  return [...groupBy(sorted, ({ annotator }) => annotator)].map(([name, own]) => ({
    name,
    labels: new Map(own.map((label) => [label.id, label])),
  }));
}

/** Compares sage with one annotator, on the silent failures that the annotator labelled. */
export function labelComparisons(rater: AnalysisRater, annotator: Annotator): Comparison[] {
  const labelled = [...annotator.labels.values()].filter((label) => {
    const { origin, provenance, write } = opinionOfLabel(label);
    return origin !== undefined || provenance || write;
  });
  const left = labelled.filter(({ id }) => rater.facts.get(id)?.standing === null).length;
  return STANDINGS.map((standing) => {
    const labels = labelled.filter(({ id }) => rater.facts.get(id)?.standing === standing);
    const factOf = ({ id }: Label): CaseFacts => rater.facts.get(id) as CaseFacts;
    const notBlind = labels.filter(({ blind }) => blind === false).length;
    return {
      comparison: "labels",
      title: `sage (${rater.name}) against ${withKind(annotator.name, labels)}`,
      raters: [`sage (${rater.name})`, annotator.name],
      analyses: [rater.analysis.name],
      standing,
      isEvidence: true,
      notes: [
        ...heuristicNote(rater),
        ...modelNote(annotator.name, labels),
        ...(notBlind > 0 ? [`Labels made with sage's answer in view, which raises agreement: ${notBlind}.`] : []),
        ...(left > 0
          ? [`Labelled cases that are no silent failure to sage, or gave an error, are left out: ${left}.`]
          : []),
        ...unnamedTasksNote(labels.map(factOf)),
      ],
      items: labels.map((label) => ({
        id: label.id,
        task: factOf(label).task,
        opinions: [opinionOfSage(factOf(label)), opinionOfLabel(label)],
      })),
    };
  });
}

/** Compares two annotators on the cases that both labelled. The analyses, if any, only supply each case's task. */
export function annotatorComparison(first: Annotator, second: Annotator, raters: readonly AnalysisRater[]): Comparison {
  const pairs = [...first.labels.values()].flatMap((label): [Label, Label][] => {
    const other = second.labels.get(label.id);
    const [mine, theirs] = [label.fields?.logHash, other?.fields?.logHash];
    return other && (!mine || !theirs || mine === theirs) ? [[label, other]] : [];
  });
  const tasks = pairs.map(([{ id, fields }, other]) => {
    const fact = raters.map(({ facts }) => facts.get(id)).find((found) => found?.namesTask);
    return fact?.task ?? asString(fields?.task) ?? asString(other.fields?.task);
  });
  const [firsts, seconds] = [pairs.map(([label]) => label), pairs.map(([, label]) => label)];
  return {
    comparison: "annotators",
    title: `${withKind(first.name, firsts)} against ${withKind(second.name, seconds)}`,
    raters: [first.name, second.name],
    analyses: [],
    standing: null,
    isEvidence: true,
    notes: [
      ...modelNote(first.name, firsts),
      ...modelNote(second.name, seconds),
      ...unnamedTasksNote(tasks.map((task) => ({ namesTask: task !== undefined }))),
    ],
    items: pairs.map((pair, index) => ({
      id: pair[0].id,
      task: tasks[index] ?? pair[0].id,
      opinions: pair.map(opinionOfLabel),
    })),
  };
}

function withKind(name: string, labels: readonly Label[]): string {
  return `${name} (${[...new Set(labels.map(({ kind }) => kind))].sort().join(" and ")})`;
}

function modelNote(name: string, labels: readonly Label[]): string[] {
  return labels.some(({ kind }) => kind === "model") ? [`${name} is a model, so this is not human agreement.`] : [];
}
