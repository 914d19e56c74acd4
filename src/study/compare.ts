import { SageError } from "../io/errors.ts";
import { currentStore } from "../localize/current.ts";
import { caveatNote, countCaveats } from "../report/caveats.ts";
import { maskDeep } from "../report/masking.ts";
import { aboutOf, type Report, type StudyOptions } from "../report/report.ts";
import { type Analysis, findAnalysis } from "../store/analyses.ts";
import type { Database } from "../store/database.ts";
import { type Grouping, loadFacts, loadGroupings, refuseSecrets } from "./facts.ts";
import { type Arm, haveCommonTask, type SafeguardEffect, safeguardEffect } from "./safeguard.ts";
import { groupRates, groupTable, safeguardTables, safeguardVerdict } from "./safeguard-tables.ts";

export interface CompareOptions extends Omit<StudyOptions, "by"> {
  store?: string;
  /** With this case field, the names are its values in one analysis, and not analyses. With no names, all its values are compared. */
  by?: string;
}

export interface Compared {
  /** Each later group is set against the first. Each of these is a line of `sage compare --json`. */
  effects: (SafeguardEffect & { analyses: Analysis[]; groups: ReturnType<typeof groupRates>[] })[];
  report: Report;
}

type Side = Arm & { analysis: Analysis };

const MAX_LISTED = 12;

/** Compares some sets of runs: each by itself, and each against the first, paired by task. */
export async function compare(names: readonly string[], options: CompareOptions = {}): Promise<Compared> {
  const twice = names.find((name, at) => names.indexOf(name) < at);
  if (twice !== undefined) throw new SageError(`two sets are "${twice}"; name different ones`);
  if (options.analysis && !options.by)
    throw new SageError("--analysis goes with --by; without that, the names are analyses");
  const { sides, about } = await (await currentStore(options.store)).read(async (database) => {
    const sides = options.by ? await groupsOf(database, options.by, names, options) : await analysesOf(database, names);
    return { sides, about: await aboutOf(database, { ...options, by: [], analysis: sides[0]?.analysis.name }) };
  });
  const [first, ...others] = sides;
  if (!first || others.length === 0)
    throw new SageError(
      "there is nothing to compare; name two or more analyses, or give --by a field that has two or more values",
    );
  const resampling = { seed: about.seed, resamples: about.resamples };
  const groups = sides.map((side) => groupRates(side, resampling));
  const paired = others.filter((other) => names.length === 2 || haveCommonTask(first, other));
  const effects = paired.map((other) => {
    const effect = safeguardEffect(first, other, resampling);
    const analyses = options.by ? [first.analysis] : [first.analysis, other.analysis];
    const methods = new Set(analyses.map(({ judge, rule, ruleVersion }) => JSON.stringify([judge, rule, ruleVersion])));
    if (methods.size > 1)
      effect.notes.push(
        "The analyses differ in judge, rubric or rule, so a change in the origins need not come from the runs.",
      );
    effect.notes.push(...caveatNote([...first.facts, ...other.facts], "outcomes", "origins"));
    return { ...effect, analyses, groups };
  });
  const facts = sides.flatMap((side) => side.facts);
  const report = {
    about: {
      ...about,
      comparedWith: options.by ? [] : others.map(({ analysis: { name, judge } }) => ({ analysis: name, judge })),
    },
    caveats: countCaveats(facts, "outcomes", "origins"),
    notes: [
      ...effects.map(safeguardVerdict),
      ...others.flatMap((other) =>
        paired.includes(other)
          ? []
          : `${other.name} has no task in common with ${first.name}, so the two are not paired.`,
      ),
    ],
    tables: [
      groupTable(groups, options.by ?? "analysis", caveatNote(facts, "outcomes")),
      ...effects.flatMap((effect, at) => safeguardTables(effect, at > 0 ? `-${at + 1}` : "")),
    ],
    agreements: [],
    cases: [],
  };
  return { effects, report: about.masked ? maskDeep(report) : report };
}

async function analysesOf(database: Database, names: readonly string[]): Promise<Side[]> {
  const sides: Side[] = [];
  for (const name of names)
    sides.push({
      name,
      analysis: await findAnalysis(database, name),
      facts: [...(await loadFacts(database, name)).values()],
    });
  return sides;
}

async function groupsOf(
  database: Database,
  by: string,
  names: readonly string[],
  options: CompareOptions,
): Promise<Side[]> {
  const analysis = await findAnalysis(database, options.analysis);
  const all = [...(await loadFacts(database, analysis.name)).values()];
  const [grouping] = (await loadGroupings(database, analysis.name, [by])) as [Grouping];
  if (!options.unmasked) refuseSecrets([grouping]);
  const values = [...new Set(grouping.values.values())].sort();
  return (names.length > 0 ? names : values).map((name) => {
    if (values.includes(name))
      return { name, analysis, facts: all.filter(({ id }) => grouping.values.get(id) === name) };
    const listed = values.slice(0, MAX_LISTED).join(", ");
    throw new SageError(
      `no case of ${analysis.name} has ${by} "${name}"; ${listed ? `its values include ${listed}` : "none has that field"}`,
    );
  });
}
