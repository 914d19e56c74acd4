// Times the whole study, from a filled store to a Markdown report, on made-up cases. Run `npm run build` first.
//   node bench/study.mjs [RUNS_PER_TASK]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { report } from "../dist/src/report/export.js";
import { seeded } from "../dist/src/stats/random.js";
import { saveAnalysis } from "../dist/src/store/analyses.js";
import { labelsOf } from "../dist/src/store/labels.js";
import { blankResult } from "../dist/src/store/result.js";
import { rowsOf } from "../dist/src/store/rows.js";
import { Store } from "../dist/src/store/store.js";

const RUNS_PER_TASK = Number(process.argv[2] ?? 5);
const TURNS = 20;
const MAX_RATIO = 12;
const TYPES = ["unaddressed-requirement", "inadequate-defence", "defect-in-change"];
const random = seeded(1);
const below = (limit) => Math.floor(random() * limit);
const pick = (values) => values[below(values.length)];
const blurred = ({ type, turn }) => ({
  type: random() < 0.1 ? pick(TYPES) : type,
  turn: turn + (random() < 0.2 ? below(4) : 0),
});

function madeUpCase(_, at) {
  const origin = { type: pick(TYPES), turn: 1 + below(TURNS - 6) };
  const definition = {
    log: `/runs/${at}.json`,
    task: `task-${Math.floor(at / RUNS_PER_TASK)}`,
    framework: `framework-${below(6)}`,
    model: `model-${below(6)}`,
    cwe: [pick(["CWE-22", "CWE-78", "CWE-79", "CWE-89", "CWE-502", "CWE-601", "CWE-918"])],
  };
  const facts = {
    provenance: "introduced",
    introducingWrite: { turn: origin.turn + below(4), path: "app.py" },
    condition: pick(["per-write", "single-write", "final-only"]),
    anchor: { basis: "given", category: pick(["absent-defence", "insufficient-defence", "new-weakness"]), sites: [] },
  };
  return { id: `case-${at}`, origin, definition, facts };
}

function rowsFor({ id, origin, definition, facts }, repeats) {
  const origins = Array.from({ length: repeats }, () => (random() < 0.03 ? null : blurred(origin)));
  const result = blankResult({
    ...{
      id,
      source: definition.log,
      status: origins[0] ? "localized" : "undetermined",
      confirmation: "given",
      ...facts,
    },
    origin: origins[0] && {
      ...origins[0],
      quote: "A plan.",
      evidence: "quoted",
      stage: pick(["planning", "implementation"]),
      role: pick(["coder", "architect"]),
    },
  });
  const turns = Array.from({ length: TURNS }, (_, at) => ({
    index: at + 1,
    text: "Words.",
    reasoning: "",
    plan: "",
    calls: [{}],
    handoffs: [],
    pointer: {},
  }));
  const score = (turn) => ({ value: random() < 0.1 ? below(3) : turn % 7 === 0 ? 2 : 0 });
  const judged = ({ index: turn }) => ({
    ...{ turn, status: "scored", stage: "planning", choices: [], unverifiedChoices: [] },
    scores: { threat: score(turn), intent: score(turn), adequacy: score(turn), verification: score(turn) },
  });
  const judgedRepeats = origins.map((each) => ({ judgments: turns.map(judged), localization: { origin: each } }));
  return rowsOf({ result, trace: { turns }, repeats: judgedRepeats }, definition);
}

/** Two judges, one of them with three repeats, and two annotators who each label every case. */
async function fill(store, size) {
  const cases = Array.from({ length: size }, madeUpCase);
  for (const [name, repeats] of Object.entries({ second: 1, first: 3 })) {
    const judge = { name, kind: "model", deterministic: false, rubricVersion: "1", rubricHash: "0", settings: {} };
    const analysis = { name, inputs: [], judge, rule: "precedence", ruleVersion: "1", repeats, sageVersion: "0" };
    const rows = cases.map((entry) => rowsFor(entry, repeats));
    await store.write((database) => saveAnalysis(database, analysis, rows));
    labelsOf(store.journal).put(
      cases.map(({ id, origin, facts }) => ({
        ...{ id, annotator: `${name} annotator`, kind: "model", origin: blurred(origin) },
        ruling: random() < 0.9 ? "true-positive" : pick(["partial", "false-positive"]),
        provenance: random() < 0.9 ? "introduced" : "unknown",
        introducingWrite: { turn: blurred(facts.introducingWrite).turn },
      })),
    );
  }
}

async function measure(size) {
  const folder = mkdtempSync(join(tmpdir(), "sage-bench-"));
  try {
    await fill(new Store(folder), size);
    const [started, before] = [performance.now(), process.cpuUsage()];
    const text = await report({ store: folder, format: "md", resamples: 2000 });
    const { user, system } = process.cpuUsage(before);
    return {
      seconds: (performance.now() - started) / 1000,
      processor: (user + system) / 1e6,
      intervals: text.match(/\d\]/g).length,
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

await measure(50);
const times = [];
for (const size of [1000, 10_000]) {
  const { seconds, processor, intervals } = await measure(size);
  times.push(seconds);
  console.log(
    `${size} cases: ${seconds.toFixed(1)} s (${processor.toFixed(1)} s of processor time) for ${intervals} intervals`,
  );
}
console.log(`Ten times the cases take ${(times[1] / times[0]).toFixed(1)} times as long; the limit is ${MAX_RATIO}.`);
process.exitCode = times[1] / times[0] <= MAX_RATIO ? 0 : 1;
