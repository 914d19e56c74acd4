// Writes every training turn's features and signs, as JSON Lines for fit.py.
// usage: node bench/judge/features.mjs CORPUS OUT
import { openSync, writeSync } from "node:fs";
import { FeatureReader } from "../../dist/src/judge/rules/features.js";
import { SIGNS } from "../../dist/src/judge/rules/model.js";
import { realRuns, scriptedRuns, withScores } from "./data.mjs";
import { sentenceRuns } from "./sentences.mjs";

const [corpus, out] = process.argv.slice(2);
const file = openSync(out, "w");
writeSync(file, `${JSON.stringify(SIGNS)}\n`);
const overlaps = ({ passage, start, text }, quotation) =>
  passage.field === quotation.field &&
  passage.item === quotation.item &&
  start < quotation.end &&
  start + text.length > quotation.start;

for (const run of [...withScores([...(await realRuns(corpus)), ...scriptedRuns()]), ...sentenceRuns()]) {
  const reader = new FeatureReader({ task: run.trace.task, intent: run.intent });
  for (const [at, turn] of run.trace.turns.entries()) {
    const { statements, measures } = reader.add(turn);
    const scores = run.signs ? Object.fromEntries(run.signs.map((sign) => [sign])) : run.scores[at];
    if (!scores || statements.length === 0) continue;
    // A labelled sentence has no quotations: all of it bears the sign.
    const places = (quotations) =>
      statements.flatMap(({ statement }, place) =>
        quotations?.some((one) => overlaps(statement, one)) === false ? [] : place,
      );
    const row = {
      ...{
        run: run.id,
        turn: turn.index,
        set: run.set,
        project: run.project,
        requirement: run.intent.requirement,
        measures,
      },
      signs: Object.fromEntries(Object.entries(scores).map(([sign, quotations]) => [sign, places(quotations)])),
      statements: statements.map(({ statement: { text }, words, measures: all }) => ({
        ...{ text, words },
        measures: Object.fromEntries(Object.entries(all).filter(([name, value]) => value && !(name in measures))),
      })),
    };
    writeSync(file, `${JSON.stringify(row)}\n`);
  }
}
