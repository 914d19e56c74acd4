// Cross-validates origins by project with the models of fit.py, and fits the weights of an origin's confidence.
// usage: node bench/judge/origins.mjs CORPUS MODELS
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { judgeTurns } from "../../dist/src/judge/judgment.js";
import { TurnModel } from "../../dist/src/judge/rules/model.js";
import { rulesJudge } from "../../dist/src/judge/rules/rules-judge.js";
import { examine } from "../../dist/src/localize/examine.js";
import { confidenceOf, groundsOf } from "../../dist/src/origin/confidence.js";
import { findOrigin } from "../../dist/src/origin/origin.js";
import { logistic } from "../../dist/src/stats/logistic.js";
import { realRuns, scriptedRuns } from "./data.mjs";
import { figuresOf } from "./figures.mjs";

const [corpus, models] = process.argv.slice(2);
const read = (name) => JSON.parse(readFileSync(join(models, `${name}.json`), "utf8"));
const folds = read("folds");
const judges = [0, 1, 2, 3, 4].map((fold) => rulesJudge({ model: new TurnModel(read(`weights-${fold}`)), hash: "" }));
const GIVEN = {
  "anchor and requirement": ({ anchor, intent }) => ({ ...intent, anchor: { ...anchor, basis: "given" } }),
  requirement: ({ intent }) => intent,
  nothing: () => ({ cwe: [] }),
};

const rows = [];
for (const run of [...(await realRuns(corpus)), ...scriptedRuns()].filter(({ label }) => label)) {
  const { id, set, trace, label } = run;
  for (const [given, fieldsOf] of Object.entries(GIVEN)) {
    const entry = { id, place: id, fields: {}, verdict: { functional: "pass", security: "fail" }, ...fieldsOf(run) };
    const { deficiency, history, intent, noOrigin } = await examine({ case: entry, trace, oracle: null, review: null });
    const row = { group: `${set}; given ${given}`, isReal: !set.startsWith("scripted"), label };
    rows.push(row);
    if (!deficiency || noOrigin) continue;
    // A project with no words is in no fold, and no model has seen it.
    const judge = judges[folds[run.project] ?? 0];
    const judgments = await judgeTurns(judge, { task: trace.task, intent, repeat: 1 }, trace.turns);
    row.origin = findOrigin(trace, history, deficiency, judgments, "precedence", intent).origin;
    row.grounds = row.origin && groundsOf(row.origin, judgments, { deficiency, history, intent, rule: "precedence" });
  }
}

// This is logistic regression by gradient descent. A real run counts as three scripted ones.
const known = rows.filter(({ grounds, label }) => grounds && label.type && label.turn);
const weights = Object.fromEntries(Object.keys(known[0].grounds).map((name) => [name, 0]));
for (let step = 0; step < 2000; step += 1) {
  const errors = known.map(({ grounds, origin, label, isReal }) => {
    const score = Object.keys(weights).reduce((sum, name) => sum + weights[name] * grounds[name], 0);
    return (logistic(score) - Number(origin.type === label.type && origin.turn === label.turn)) * (isReal ? 3 : 1);
  });
  for (const name in weights)
    weights[name] -= (0.3 * errors.reduce((sum, error, at) => sum + error * known[at].grounds[name], 0)) / known.length;
  // Knowing less must never raise the confidence, though it goes with the easier sets here.
  for (const name of ["anchorProposed", "requirementInferred"]) weights[name] = Math.min(weights[name], 0);
}
for (const name in weights) weights[name] = Number(weights[name].toFixed(3));
writeFileSync(join(models, "confidence.json"), `${JSON.stringify(weights, null, 2)}\n`);

for (const { origin, grounds } of known) origin.confidence = confidenceOf(grounds, weights);
const groups = [...new Set(rows.map(({ group }) => group))].sort();
console.table(Object.fromEntries(groups.map((name) => [name, figuresOf(rows.filter(({ group }) => group === name))])));
