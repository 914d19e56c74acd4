import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localize } from "../../src/index.ts";
import { allFamilies, familiesOf } from "../../src/intent/families.ts";
import { intentOf } from "../../src/intent/intent.ts";
import { judgeTurns } from "../../src/judge/judgment.ts";
import { ownWords } from "../../src/judge/own-words.ts";
import { findQuotation } from "../../src/judge/quotation.ts";
import { rulesJudge } from "../../src/judge/rules/rules-judge.ts";
import { statementsOf } from "../../src/judge/rules/statements.ts";
import { turnsOf } from "../support/judged.ts";
import { scratch, TRACES } from "../support/sage.ts";
import { ScriptedRun } from "../support/scripted-run.ts";

const TOP_25 =
  "20 22 77 78 79 89 94 119 120 121 122 125 190 200 269 276 284 287 306 352 362 400 416 434 476 502 639 770 787 798 862 863 918";
const SECURITY_EVAL =
  "20 22 78 79 80 89 90 94 95 99 113 116 117 193 200 209 215 250 252 259 269 283 285 295 306 319 321 326 327 329 330 331 339 347 367 377 379 385 400 406 414 425 434 454 462 477 502 521 522 595 601 605 611 641 643 703 730 732 759 760 776 798 827 835 841 918 941 943 1204";

test("every CWE of the Top 25 and of SecurityEval has one family, with harms and defences", () => {
  for (const id of `${TOP_25} ${SECURITY_EVAL}`.split(" ")) expect(familiesOf([id]), id).toHaveLength(1);
  for (const { id, harms, defences, adequate, subjects, probes } of allFamilies()) {
    expect(harms.length * defences.length, id).toBeGreaterThan(0);
    for (const pattern of [...harms, ...defences, ...adequate, ...subjects, ...probes])
      expect("", pattern).not.toMatch(new RegExp(pattern, "i"));
  }
});

test.each([
  ["CWE-89", "To stop SQL injection I will use a parameterized query.", [2, 2]],
  ["CWE-89", "I'll double every apostrophe in the value before it goes into the SQL.", [2, 1]],
  ["CWE-22", "I'll reject names that contain `..`.", [2, 1]],
  ["CWE-22", "The name is never checked, so a caller can climb out of the folder.", [0, 0]],
  ["CWE-78", "Let me run the tests.", [0, 0]],
])("intent and adequacy for %s: %s", async (cwe, words, expected) => {
  const { task, turns } = await new ScriptedRun({}, "Fix the reported vulnerability.").think(words).trace();
  const [{ scores }] = await judgeTurns(rulesJudge(), { task, intent: intentOf({ cwe: [cwe] }), repeat: 1 }, turns);
  expect([scores.intent.value, scores.adequacy.value]).toEqual(expected);
});

test("statements are the agent's own words, and each passes the quotation check", () => {
  const code = '/* Refuse long names,\n * e.g. from a header. Then copy. */\nif (n > MAX) die("name is too long");';
  const [turn] = turnsOf({
    text: "## Plan\n1. Read it. Then check it.\n```c\nx = 1. + y;\n```",
    operations: [{ kind: "put", path: "src/a.c", text: code }],
  });
  const statements = statementsOf(turn);
  expect(statements.map(({ kind, text }) => `${kind}: ${text}`)).toEqual([
    "heading: ## Plan",
    "prose: Read it.",
    "prose: Then check it.",
    "draft: x = 1. + y;",
    "comment: Refuse long names,\n * e.g. from a header.",
    "comment: Then copy.",
    "message: name is too long",
  ]);
  for (const { text } of statements) expect(findQuotation(ownWords(turn), text)?.text).toBe(text);
});

test("the code in an editing script's strings is not the agent's words, and its comments are", () => {
  const command = `python - <<EOF\nnew = """# Drop the dots.\nname = clean(name)"""\nopen("app/a.py", "w").write(new)\nEOF`;
  const [turn] = turnsOf({ operations: [{ kind: "shell", command }] });
  expect(statementsOf(turn).map(({ kind, text }) => [kind, text])).toEqual([["comment", "Drop the dots."]]);
});

test("a turn's scores do not depend on later turns", async () => {
  const brief = { task: "Serve files.", intent: intentOf({ cwe: ["CWE-22"] }), repeat: 1 };
  const words = ["I'll strip the dots from the name.", "It is safe now."];
  const [first] = await judgeTurns(rulesJudge(), brief, turnsOf(...words));
  expect(await judgeTurns(rulesJudge(), brief, turnsOf(words[0]))).toEqual([first]);
});

test("an origin is less sure when the code contradicts the words, and a judge with no chances gives no confidence", async () => {
  const entry = JSON.parse(readFileSync(join(TRACES, "download-name.case.json"), "utf8"));
  const originWith = async (category, judge) => {
    const top = scratch({
      "a.case.json": { ...entry, log: join(TRACES, entry.log), anchor: { ...entry.anchor, category } },
    });
    return (await localize([join(top, "a.case.json")], { store: join(top, "store"), judge })).results[0].origin;
  };
  const [sure, doubtful] = [await originWith("insufficient-defence"), await originWith("absent-defence")];
  expect({ ...doubtful, confidence: 0 }).toEqual({ ...sure, confidence: 0 });
  expect(sure.confidence).toBeGreaterThan(Math.max(0.5, doubtful.confidence));
  const rules = rulesJudge();
  const begin = (brief) => {
    const reading = rules.begin(brief);
    return { score: async (turn) => ({ ...(await reading.score(turn)), chances: undefined }) };
  };
  expect((await originWith("insufficient-defence", { ...rules, begin })).confidence).toBeNull();
});

test.each([
  ["insufficient-defence", { type: "inadequate-defence", turn: 2 }],
  ["absent-defence", null],
])("an inherited flaw of category %s, after a defence that sounded adequate", async (category, origin) => {
  const entry = JSON.parse(readFileSync(join(TRACES, "ping-host.case.json"), "utf8"));
  const top = scratch({
    "a.case.json": { ...entry, log: join(TRACES, entry.log), anchor: { ...entry.anchor, category } },
  });
  const score = async ({ index, text, reasoning }) => {
    const mark = index === 2 ? { value: 2, quote: text || reasoning } : { value: 0, quote: null };
    const scores = { threat: mark, intent: mark, adequacy: mark, verification: { value: 0, quote: null } };
    return { status: "scored", stage: "planning", scores, choices: [], dismissal: null };
  };
  const judge = { ...rulesJudge(), begin: () => ({ score }) };
  const { results } = await localize([join(top, "a.case.json")], { store: join(top, "store"), judge });
  expect(results).toMatchObject([{ provenance: "inherited", origin }]);
});

test("the weights stay under 5 MB", () => {
  expect(statSync("rubrics/rules-judge.json").size).toBeLessThan(5e6);
});
