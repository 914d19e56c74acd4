import { VERSION } from "../io/package.ts";
import type { JudgeIdentity } from "../judge/judge.ts";
import { ORIGIN_TYPES } from "../origin/rule.ts";
import { type Resampling, resamplingOf } from "../stats/bootstrap.ts";
import { figureOf } from "../stats/figure.ts";
import { share } from "../stats/share.ts";
import { taskMix } from "../stats/task-mix.ts";
import { type Analysis, findAnalysis } from "../store/analyses.ts";
import type { Database } from "../store/database.ts";
import type { CaseResult } from "../store/result.ts";
import type { Store } from "../store/store.ts";
import { lapsedNotes, loadLapsed } from "../store/subjects.ts";
import type { Agreement } from "../study/agreement.ts";
import { agreementTables } from "../study/agreement-tables.ts";
import { analysisTables } from "../study/analysis-tables.ts";
import { type CaseFacts, loadGroupings, refuseSecrets, STANDARD_FIELDS, unnamedTasksNote } from "../study/facts.ts";
import type { AnalysisRater } from "../study/judge-comparisons.ts";
import {
  agreementsOf,
  consistencyComparisons,
  labelledComparisons,
  loadRaters,
  peersOf,
} from "../study/reliability.ts";
import type { StudyTable } from "../study/table.ts";
import { taskMixTable } from "../study/task-mix-table.ts";
import { type CaveatCount, type CaveatKey, caveatNote, countCaveats, isOriginSought, withCaveats } from "./caveats.ts";
import { maskDeep } from "./masking.ts";

export interface StudyOptions extends Partial<Resampling> {
  /** The default is the latest. */
  analysis?: string;
  /** Results are grouped by these case fields, as well as by the standard ones. */
  by?: readonly string[];
  /** Show secrets and home folders as the logs have them. */
  unmasked?: boolean;
  /** Aborting it stops the call, which rejects with its reason. */
  signal?: AbortSignal;
}

/** This says how to reproduce a report. It holds no date, so that the same store gives the same bytes. */
export interface About extends Resampling {
  analysis: string;
  inputs: string[];
  sources: Analysis["sources"];
  /** This version of sage made the analysis. */
  sageVersion: string;
  /** This version of sage made the report. */
  reportedBy: string;
  judge: JudgeIdentity;
  heuristic: boolean;
  rule: string;
  ruleVersion: string;
  repeats: number;
  /** These other judges appear in the agreement tables. */
  comparedWith: { analysis: string; judge: JudgeIdentity }[];
  masked: boolean;
}

export interface Study {
  about: About;
  /** These are the caveats of the whole analysis, each with how many cases it bears on. */
  caveats: CaveatCount[];
  notes: string[];
  tables: StudyTable[];
  agreements: Agreement[];
}

export interface ReportedCase extends CaseResult {
  task: string | null;
  framework: string | null;
  model: string | null;
  cweFamily: string | null;
  turns: number | null;
  /** This says how the run ended, in the words of the `case_outcomes` view. */
  outcome: string;
  caveats: CaveatKey[];
  fields: Record<string, unknown>;
}

export interface CaseList {
  about: About;
  cases: ReportedCase[];
}

export type Report = Study & CaseList;

/** Builds every table of one analysis. */
export async function buildStudy(store: Store, options: StudyOptions = {}): Promise<Study> {
  const { about, facts, tables, groupings, comparisons } = await store.read(async (database) => {
    const about = await aboutOf(database, options);
    const raters = await loadRaters(database, [about.analysis]);
    const [rater] = raters as [AnalysisRater];
    const peers = await peersOf(database, rater);
    const asked = await loadGroupings(database, about.analysis, options.by ?? []);
    if (about.masked) refuseSecrets(asked);
    const standard = (await loadGroupings(database, about.analysis, STANDARD_FIELDS)).filter(
      ({ field, values }) => values.size > 0 && !asked.some((other) => other.field === field),
    );
    const groupings = [...asked, ...standard];
    const facts = [...rater.facts.values()];
    const outcomes = [...asked, ...standard.filter(({ field }) => field === "model" || field === "framework")];
    return {
      about: { ...about, comparedWith: peers.map(({ analysis: { name, judge } }) => ({ analysis: name, judge })) },
      facts,
      groupings,
      tables: await analysisTables(
        database,
        about.analysis,
        facts,
        { outcomes, origins: groupings },
        about,
        options.signal,
      ),
      comparisons: [
        ...(await consistencyComparisons(database, raters, peers)),
        ...(await labelledComparisons(database, store, raters)),
      ],
    };
  });
  const agreements = await agreementsOf(comparisons, groupings, options);
  tables.splice(tables.findLastIndex(({ section }) => section === "Origins") + 1, 0, originMix(facts, about));
  agreementTables(agreements).forEach(({ figures, confusion, taskMix, groups, disagreements }, index) => {
    const details = agreements[index]?.isEvidence ? [...confusion, taskMix, ...groups, disagreements] : [];
    // In a report each table may be taken out by itself, so each repeats what its figures rest on.
    tables.push(figures, ...details.map((table) => ({ ...table, notes: [...table.notes, ...figures.notes] })));
  });
  const notes = [
    ...unnamedTasksNote(facts.filter(({ standing }) => standing)),
    ...lapsedNotes(await loadLapsed(store, about.analysis)),
    ...store.journal.damagedLines.map(
      (line) => `Line ${line} of the journal is damaged, and what it held is not applied.`,
    ),
  ];
  const study = { about, caveats: countCaveats(facts), notes, tables, agreements };
  return about.masked ? maskDeep(study) : study;
}

/** Lists every case of one analysis, in the order of its inputs. */
export async function listCases(store: Store, options: StudyOptions = {}): Promise<CaseList> {
  const listing = await store.read(async (database) => {
    const about = await aboutOf(database, options);
    const { rows } = await database.query(
      `SELECT result, task, framework, model, cwe_family AS "cweFamily", turns, outcome, fields
       FROM localizations JOIN cases USING (analysis, case_id) JOIN case_outcomes USING (analysis, case_id)
       WHERE analysis = $analysis ORDER BY position`,
      { analysis: about.analysis },
    );
    const cases = rows.map(
      ({ result, fields, ...rest }): ReportedCase => ({
        ...withCaveats(JSON.parse(String(result))),
        ...rest,
        fields: JSON.parse(String(fields)),
      }),
    );
    return { about, cases };
  });
  options.signal?.throwIfAborted();
  return listing.about.masked ? maskDeep(listing) : listing;
}

export async function buildReport(store: Store, options: StudyOptions = {}): Promise<Report> {
  const { name } = await store.read((database) => findAnalysis(database, options.analysis));
  const named = { ...options, analysis: name };
  return { ...(await buildStudy(store, named)), cases: (await listCases(store, named)).cases };
}

export async function aboutOf(database: Database, options: StudyOptions): Promise<About> {
  options.signal?.throwIfAborted();
  const found = await findAnalysis(database, options.analysis);
  const { name: analysis, inputs, sources, sageVersion, judge, rule, ruleVersion, repeats } = found;
  return {
    ...{ analysis, inputs, sources, sageVersion, reportedBy: VERSION, judge, heuristic: judge.kind === "heuristic" },
    ...{ rule, ruleVersion, repeats, comparedWith: [], ...resamplingOf(options), masked: !options.unmasked },
  };
}

function originMix(facts: readonly CaseFacts[], resampling: Resampling): StudyTable {
  const confirmed = facts.filter(({ standing }) => standing === "confirmed");
  const table = taskMixTable(
    [...(isOriginSought(confirmed) ? ORIGIN_TYPES : []), "undetermined"].map((type) => {
      const statistic = share(confirmed.map(({ task, originType }) => [task, originType === type]));
      return [type, figureOf(statistic, resampling), taskMix(statistic, resampling.seed)];
    }),
  );
  return {
    name: "origin-task-mix",
    section: "Origins",
    title: "Origin type of confirmed cases: task mix",
    ...table,
    notes: [...table.notes, ...caveatNote(confirmed, "origins")],
  };
}
