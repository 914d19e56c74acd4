import { groupBy } from "../io/group-by.ts";
import { DIMENSIONS } from "../judge/judge.ts";
import type { Analysis } from "../store/analyses.ts";
import type { Database } from "../store/database.ts";
import { type Comparison, type Item, originOf } from "./comparison.ts";
import { type CaseFacts, type Standing, unnamedTasksNote } from "./facts.ts";

/** An analysis takes part in a comparison as one of the raters. */
export interface AnalysisRater {
  name: string;
  analysis: Analysis;
  facts: Map<string, CaseFacts>;
}

/** For each dimension, this counts a case's turns by how many zeros, ones and twos the raters gave them. */
type Scores = Map<string, [id: string, zeros: number, ones: number, twos: number, turns: number][]>;

export const STANDINGS: Standing[] = ["confirmed", "candidate"];

const NOT_EVIDENCE =
  "This judge is deterministic: its repeats agree by construction, and are not evidence of reliability.";

export function heuristicNote({ name, analysis }: AnalysisRater): string[] {
  return analysis.judge.kind === "heuristic" ? [`${name} is a heuristic: no model read the runs.`] : [];
}

/** Compares one judge's repeats with each other. */
export async function repeatComparisons(database: Database, rater: AnalysisRater): Promise<Comparison[]> {
  const { name, repeats, judge } = rater.analysis;
  if (repeats < 2) return [];
  const { rows } = await database.query(
    `SELECT case_id AS id, repeat, origin_type AS "originType", origin_turn AS "originTurn" FROM origins WHERE analysis = $name`,
    { name },
  );
  const origins = groupBy(rows as unknown as (CaseFacts & { repeat: number })[], ({ id }) => id);
  const scores = await loadScores(database, [name, name], repeats);
  const numbers = Array.from({ length: repeats }, (_, index) => index + 1);
  return STANDINGS.map((standing) => {
    const facts = [...rater.facts.values()].filter((fact) => fact.standing === standing);
    const items = facts.map(({ id, task }) => ({
      id,
      task,
      opinions: numbers.map((number) => {
        const found = origins.get(id)?.find(({ repeat }) => repeat === number);
        return found ? originOf(found) : { origin: null };
      }),
    }));
    return {
      comparison: "repeats",
      title: `${repeats} repeats of ${rater.name}`,
      raters: numbers.map((number) => `repeat ${number}`),
      analyses: [name],
      standing,
      isEvidence: !judge.deterministic,
      notes: [
        ...(judge.deterministic ? [NOT_EVIDENCE] : []),
        ...heuristicNote(rater),
        ...(repeats > 2 ? ["A case agrees when all of its repeats do."] : []),
        ...unnamedTasksNote(facts),
      ],
      items,
      scores: scoreUnits(items, scores),
    };
  });
}

/** Pairs the cases that are a silent failure in both analyses. The log must match too, since ids can be reused. */
export function sharedFailures(first: AnalysisRater, second: AnalysisRater): [CaseFacts, CaseFacts][] {
  return [...first.facts.values()].flatMap((fact): [CaseFacts, CaseFacts][] => {
    const other = second.facts.get(fact.id);
    const isSameRun = other && (other.log === fact.log || other.inputHash === fact.inputHash);
    return isSameRun && fact.standing && other.standing ? [[fact, other]] : [];
  });
}

/** Compares two judges on their majority origins, and on the scores of their first repeats. */
export async function judgeComparisons(
  database: Database,
  first: AnalysisRater,
  second: AnalysisRater,
): Promise<Comparison[]> {
  const shared = sharedFailures(first, second);
  if (shared.length === 0) return [];
  const analyses = [first.analysis.name, second.analysis.name];
  const scores = await loadScores(database, analyses, 1);
  const failures = ({ facts }: AnalysisRater): number => [...facts.values()].filter(({ standing }) => standing).length;
  const unshared = failures(first) + failures(second) - 2 * shared.length;
  const [firstRule, secondRule] = [first, second].map(({ analysis }) => `${analysis.rule} ${analysis.ruleVersion}`);
  return STANDINGS.map((standing) => {
    const pairs = shared.filter(([a, b]) => (a.standing === b.standing ? a.standing : "candidate") === standing);
    const items = pairs.map((pair) => ({ id: pair[0].id, task: pair[0].task, opinions: pair.map(originOf) }));
    const changed = pairs.filter(([a, b]) => a.inputHash !== b.inputHash).length;
    return {
      comparison: "judges",
      title: `${first.name} against ${second.name}`,
      raters: [first.name, second.name],
      analyses,
      standing,
      isEvidence: true,
      notes: [
        ...[first, second].flatMap(heuristicNote),
        ...(unshared > 0 ? [`Silent failures that only one of the analyses has are left out: ${unshared}.`] : []),
        ...(changed > 0
          ? [`Cases whose log, intent, verdict or anchor differs between the analyses: ${changed}.`]
          : []),
        ...(firstRule === secondRule ? [] : [`The origin rules differ too: ${firstRule} and ${secondRule}.`]),
        ...unnamedTasksNote(pairs.map(([fact]) => fact)),
      ],
      items,
      scores: scoreUnits(items, scores),
    };
  });
}

/** An unavailable score, a skipped turn and an administrative one are missing ratings, never zeros. */
async function loadScores(database: Database, [first = "", second = ""]: string[], repeats: number): Promise<Scores> {
  // The counts come back as JSON, which is many times faster to read than the same number of rows.
  const { rows } = await database.query(
    `WITH turns AS (
       SELECT case_id, dimension, turn, count_if(score = 0) AS zeros, count_if(score = 1) AS ones, count_if(score = 2) AS twos
       FROM scores ANTI JOIN (FROM judgments WHERE stage = 'administrative') USING (analysis, case_id, repeat, turn)
       WHERE analysis IN ($first, $second) AND repeat <= $repeats
       GROUP BY ALL HAVING count(score) > 1
     ), alike AS (
       SELECT case_id, dimension, zeros, ones, twos, count(*) AS turns FROM turns GROUP BY ALL
     )
     SELECT dimension, to_json(list(json_array(case_id, zeros, ones, twos, turns) ORDER BY case_id, zeros, ones, twos)) AS counts
     FROM alike GROUP BY dimension`,
    { first, second, repeats },
  );
  return new Map(rows.map(({ dimension, counts }) => [String(dimension), JSON.parse(String(counts))]));
}

function scoreUnits(items: Item[], scores: Scores): Comparison["scores"] {
  const tasks = new Map(items.map(({ id, task }) => [id, task]));
  const units = DIMENSIONS.map((dimension) => [
    dimension,
    (scores.get(dimension) ?? [])
      .filter(([id]) => tasks.has(id))
      .map(([id, zeros, ones, twos, turns]) => ({
        task: tasks.get(id),
        values: [...Array(zeros).fill(0), ...Array(ones).fill(1), ...Array(twos).fill(2)],
        weight: turns,
      })),
  ]);
  return Object.fromEntries(units);
}
