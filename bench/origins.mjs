// Cross-validates the rules judge's thresholds by project, on a folder with cases.jsonl and labels.jsonl.
// usage: node bench/origins.mjs FOLDER
import { THRESHOLDS } from "../dist/src/judge/rules/signals.js";
import { labelledRuns } from "./labelled-runs.mjs";
import { workOut } from "./work-out.mjs";

const { labels, runs } = await labelledRuns(process.argv[2]);

/** The labelled value of a field, where every labelling gives the same. */
function agreed(id, field) {
  const values = new Set(labels.filter((label) => label.id === id).map(({ origin }) => origin[field]));
  return values.size === 1 ? [...values][0] : undefined;
}

async function outcomes(thresholds) {
  Object.assign(THRESHOLDS, thresholds);
  const rows = [];
  for (const run of runs) {
    const { result } = await workOut(run);
    const pair = (field) => [agreed(result.id, field), result.origin?.[field]];
    rows.push({ project: run.case.task.replace(/_[0-9a-f]{7,}$/, ""), type: pair("type"), turn: pair("turn") });
  }
  return rows;
}

function figures(rows) {
  const [types, turns] = ["type", "turn"].map((field) =>
    rows.map((row) => row[field]).filter(([wanted]) => wanted !== undefined),
  );
  const share = (pairs, test) => pairs.filter(test).length / pairs.length;
  const [type, turn] = [types, turns].map((pairs) => share(pairs, ([wanted, found]) => wanted === found));
  const chance = [...new Set(types.flat())].reduce(
    (sum, value) => sum + share(types, ([a]) => a === value) * share(types, ([, b]) => b === value),
    0,
  );
  return { type, kappa: (type - chance) / (1 - chance), turn };
}

const shipped = await outcomes({});
const grid = [];
for (const echo of [0.6, 0.75, 0.9]) {
  for (const governedTerms of [1, 2, 3])
    for (const designSteps of [2, 3, 5]) grid.push(await outcomes({ echo, governedTerms, designSteps }));
}
const projects = [...new Set(shipped.map(({ project }) => project))];
const heldOut = projects.flatMap((project) => {
  const merit = (rows) => {
    const { type, turn } = figures(rows.filter((row) => row.project !== project));
    return type + turn;
  };
  return grid
    .reduce((best, rows) => (merit(rows) > merit(best) ? rows : best))
    .filter((row) => row.project === project);
});
const worst = grid.map(figures).reduce((a, b) => (b.type + b.turn < a.type + a.turn ? b : a));
console.log(`${runs.length} cases, ${projects.length} projects`);
console.table({ "as shipped": figures(shipped), "leave one project out": figures(heldOut), "worst setting": worst });
