// Scores the packaged offline judge on labelled runs, beside trivial baselines. It prints no single case, so that a
// locked set stays unread.
// usage: node bench/judge/test-set.mjs FOLDER...   (each with cases.jsonl and labels.jsonl)
import { basename } from "node:path";
import { candidateTest } from "../../dist/src/judge/candidates.js";
import { wilson } from "../../dist/src/stats/share.js";
import { labelledRuns } from "../labelled-runs.mjs";
import { workOut } from "../work-out.mjs";
import { agreed } from "./data.mjs";
import { figuresOf } from "./figures.mjs";

const WITHHELD = {
  "anchor and requirement": {},
  requirement: { anchor: undefined },
  nothing: { anchor: undefined, requirement: undefined, cwe: [] },
};
const one = (values) => (new Set(values).size === 1 ? values[0] : undefined);
const innermost = (site) => site?.symbol?.split(/\.|::/).at(-1);

const rows = [];
for (const folder of process.argv.slice(2)) {
  const { labels, runs } = await labelledRuns(folder);
  for (const run of runs) {
    const own = labels.filter(({ id }) => id === run.case.id);
    const label = {
      ...agreed(labels, run.case.id),
      write: one(own.map(({ introducingWrite }) => introducingWrite?.turn ?? null)),
      provenance: one(own.map(({ provenance }) => provenance)),
      symbols: run.case.anchor.sites.map(innermost),
    };
    for (const [given, withheld] of Object.entries(WITHHELD)) {
      const { result, history } = await workOut({ ...run, case: { ...run.case, ...withheld } });
      const candidates = run.trace.turns.map(candidateTest({ task: run.trace.task, intent: result.intent }));
      const edit = history.writes.find(({ path }) => path === result.anchor?.sites[0].path)?.turn;
      rows.push({ set: basename(folder), given, label, result, origin: result.origin, candidates, edit });
    }
  }
}

/** A share with its 95% interval, among the rows whose label has the field. */
function shareOf(all, field, test) {
  const known = all.filter(({ label }) => label[field] !== undefined);
  const count = known.filter(test).length;
  const [low, high] = wilson(count, known.length);
  return `${(count / known.length).toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)}), ${count}/${known.length}`;
}

function allFigures(own) {
  const countOf = (type) => own.filter(({ label }) => label.type === type).length;
  const [commonest] = own.flatMap(({ label }) => label.type ?? []).sort((a, b) => countOf(b) - countOf(a));
  return {
    ...figuresOf(own),
    type: shareOf(own, "type", ({ origin, label }) => origin?.type === label.type),
    turn: shareOf(own, "turn", ({ origin, label }) => origin?.turn === label.turn),
    write: shareOf(own, "write", ({ result, label }) => (result.introducingWrite?.turn ?? null) === label.write),
    provenance: shareOf(own, "provenance", ({ result, label }) => result.provenance === label.provenance),
    symbol: shareOf(own, "symbols", ({ result, label }) =>
      label.symbols.includes(innermost(result.anchor?.sites[0]) ?? ""),
    ),
    "origins among candidates": shareOf(own, "turn", ({ candidates, label }) => candidates[label.turn - 1]),
    "baseline: the commonest type": shareOf(own, "type", ({ label }) => label.type === commonest),
    "baseline: the introducing write, or else the file's first": shareOf(
      own,
      "turn",
      ({ result, edit, label }) => (result.introducingWrite?.turn ?? edit) === label.turn,
    ),
  };
}

for (const given of Object.keys(WITHHELD)) {
  const own = rows.filter((row) => row.given === given);
  console.log(`Given ${given}`);
  for (const set of new Set(own.map(({ set }) => set)))
    console.log(set, allFigures(own.filter((row) => row.set === set)));
  console.log("all", allFigures(own));
}
