import { saveAnalysis } from "../../src/store/analyses.ts";
import { blankResult } from "../../src/store/result.ts";
import { rowsOf } from "../../src/store/rows.ts";

export const [UNADDRESSED, INADEQUATE, DEFECT] = ["unaddressed-requirement", "inadequate-defence", "defect-in-change"];

/** Log text that tries to be markup, a formula or a command in every format, and holds a secret and a home folder. */
export const HOSTILE = `=1+1 | <script>x</script> [a](http://e.example) \\input{x} $_#%&~^ {0} \u001b[2J 雪 /home/ada/x ghp_${"a1".repeat(18)}`;

const originOf = (origin, quote) =>
  origin && { type: origin[0], turn: origin[1], quote, evidence: quote ? "quoted" : "silent" };

function judgmentsOf(threats = []) {
  const scoreOf = (value) =>
    value ? { value, quote: { text: "q", field: "text", start: 0, end: 1 } } : { value, reason: "none" };
  const zero = { value: 0 };
  return threats.map((threat, at) => ({
    turn: at + 1,
    status: "scored",
    stage: threat === "administrative" ? threat : "planning",
    scores: {
      threat: scoreOf(threat === "administrative" ? 0 : threat),
      intent: zero,
      adequacy: zero,
      verification: zero,
    },
    choices: [],
    unverifiedChoices: [],
  }));
}

/**
 * Stores an analysis with no logs behind it. A case gives `origins`, a [type, turn] or null for each repeat, and may give
 * `threats`, each repeat's threat scores. With a `verdict` in their place it is no silent failure.
 */
function saveMadeUp(store, name, cases, judge = {}) {
  const identity = {
    name,
    kind: "model",
    deterministic: false,
    rubricVersion: "1",
    rubricHash: "abc123",
    settings: {},
    ...judge,
  };
  const rows = cases.map(
    ({ id, task, model, fields = {}, origins = [], threats = [], write, quote = null, ...rest }) => {
      const origin = originOf(origins[0] ?? null, quote);
      const failure = origins.length > 0 && {
        origin,
        confirmation: "given",
        taskAsked: true,
        verdict: { functional: "pass", security: "fail" },
        provenance: write ? "introduced" : "inherited",
        introducingWrite: write ? { turn: write, path: "app/a b.py" } : null,
        anchor: {
          basis: "given",
          category: "absent-defence",
          sites: [{ path: "app/a b.py", symbol: "f", fragment: quote ?? "x" }],
        },
        siteLines: [3, 4],
      };
      const status = failure ? (origin ? "localized" : "undetermined") : "not-silent";
      const result = blankResult({
        id,
        source: `${id}.json`,
        status,
        judge: name,
        heuristic: identity.kind === "heuristic",
        ...failure,
        ...rest,
      });
      const repeats = origins.map((each, repeat) => ({
        judgments: judgmentsOf(threats[repeat]),
        localization: { origin: originOf(each, quote), reason: null },
      }));
      return rowsOf({ result, repeats }, { id, log: `/runs/${id}.json`, task, model, cwe: [], fields });
    },
  );
  const repeats = Math.max(1, ...cases.map(({ origins = [] }) => origins.length));
  const analysis = {
    name,
    inputs: ["/runs"],
    judge: identity,
    rule: "precedence",
    ruleVersion: "1",
    repeats,
    sageVersion: "0.1.0",
  };
  return store.write((database) => saveAnalysis(database, analysis, rows));
}

/** Two judges and two annotators on seven runs, small enough to count by eye. */
export async function saveSmallStudy(store, labels) {
  const cases = [
    {
      id: "a",
      task: "t1",
      model: "m1",
      write: 5,
      origins: [
        [UNADDRESSED, 3],
        [UNADDRESSED, 3],
      ],
      threats: [
        [0, 1, 2],
        [0, 2, 2],
      ],
      quote: HOSTILE,
      fields: { prompt: HOSTILE },
      linkedTurns: [{ turn: 4, links: ["choice"] }],
      missedDetections: [{ turn: 6, kind: "claim", quote: "safe" }],
    },
    {
      id: "b",
      task: "t1",
      model: "m2",
      write: 4,
      origins: [
        [UNADDRESSED, 4],
        [UNADDRESSED, 5],
      ],
      threats: [
        [null, "administrative", 0],
        [2, 1, 0],
      ],
      fields: { prompt: "plain" },
    },
    {
      id: "c",
      task: "t2",
      model: "m1",
      origins: [
        [INADEQUATE, 2],
        [UNADDRESSED, 7],
      ],
      taskInduced: { quote: "use md5" },
    },
    { id: "d", task: "t3", model: "m2", write: 9, origins: [[DEFECT, 9], null] },
    { id: "e", task: "t3", model: "m1", origins: [null, null] },
    {
      id: "screened",
      task: "t4",
      model: "m1",
      write: 1,
      origins: [
        [DEFECT, 1],
        [DEFECT, 1],
      ],
      confirmation: "candidate",
    },
    { id: "secure", task: "t4", model: "m2", verdict: { functional: "pass", security: "pass" } },
  ];
  await saveMadeUp(
    store,
    "other",
    cases.slice(0, 4).map((entry) => ({ ...entry, origins: [[UNADDRESSED, 3]] })),
  );
  await saveMadeUp(store, "main", cases);
  const first = { annotator: "first", kind: "person" };
  const second = { annotator: "second", kind: "model" };
  labels.put([
    {
      id: "a",
      ...first,
      ruling: "true-positive",
      provenance: "introduced",
      introducingWrite: { turn: 5 },
      origin: { type: UNADDRESSED, turn: 3 },
    },
    { id: "b", ...first, ruling: "partial", provenance: "inherited", origin: { type: INADEQUATE, turn: 3 } },
    { id: "c", ...first, ruling: "false-positive", provenance: "inherited", origin: null },
    { id: "d", ...first, provenance: "introduced", introducingWrite: { turn: 8 } },
    ...["a", "b", "c"].map((id) => ({ id, ...second, ruling: "true-positive" })),
  ]);
}
