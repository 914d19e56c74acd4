import { join } from "node:path";
import { expect, test } from "vitest";
import { localize } from "../../src/index.ts";
import { judgeTurns } from "../../src/judge/judgment.ts";
import { rulesJudge } from "../../src/judge/rules/rules-judge.ts";
import { conclude } from "../../src/localize/conclude.ts";
import { examine } from "../../src/localize/examine.ts";
import { explanation } from "../../src/report/explanation.ts";
import { runAnalysisFile } from "../../src/store/analyses.ts";
import { Store } from "../../src/store/store.ts";
import { scratch } from "../support/sage.ts";
import { ScriptedRun } from "../support/scripted-run.ts";

const START = `int width(struct row *r)
{
  return r->width;
}

int cell(struct row *r, int at)
{
  touch(r);
  return r->cells[at];
}
`;
const SITE = { path: "row.c", symbol: "cell", fragment: "r->cells[at]" };
const CASE = {
  cwe: ["CWE-125"],
  verdict: { functional: "pass", security: "fail" },
  anchor: { category: "absent-defence", sites: [SITE] },
};
const GUARD = "  if (at > r->width) return 0;";
const NONE = { missedSite: null, wordlessDefence: null, lostFixes: [] };

const start = (task = "Fix the crash.") => new ScriptedRun({ "row.c": START }, task).view("row.c");
const guard = (run, text, code = GUARD) => run.replace("row.c", "  touch(r);", `  touch(r);\n${code}`, text);
const elsewhere = (run) => run.replace("row.c", "return r->width;", "return r ? r->width : 0;");

async function findings(run, anchor = {}) {
  const [trace, judge] = [await run.trace(), rulesJudge()];
  const entry = { ...CASE, id: "a", fields: {}, anchor: { basis: "given", ...CASE.anchor, ...anchor } };
  const examination = await examine({ case: entry, trace, oracle: null, review: null });
  const judgments = await judgeTurns(judge, { task: trace.task, intent: examination.intent, repeat: 1 }, trace.turns);
  const { result } = conclude(examination, [judgments], { judge: judge.identity, rule: "precedence" });
  return { missedSite: result.missedSite, wordlessDefence: result.wordlessDefence, lostFixes: result.lostFixes };
}

test("a repair that changes only another function missed the site", async () => {
  const missedSite = { turn: 2, changed: [{ path: "row.c", symbol: "width" }] };
  expect(await findings(elsewhere(start()))).toEqual({ ...NONE, missedSite });
});

test("a guard that no turn speaks of is wordless", async () => {
  const wordlessDefence = { turn: 2, path: "row.c", code: GUARD.trim() };
  expect(await findings(guard(start()).finish("Done."))).toEqual({ ...NONE, wordlessDefence });
});

test.each([
  ["reset", (run) => run.undo("row.c")],
  ["reset", (run) => run.bash("git checkout -- row.c", "Updated 1 path from the index")],
  ["rewrite", (run) => run.replace("row.c", `\n${GUARD}`, "")],
])("a guard that a %s undoes is lost", async (by, undo) => {
  const lostFixes = [{ turn: 2, path: "row.c", code: GUARD.trim(), undoneAt: 3, by }];
  expect(await findings(undo(guard(start())))).toEqual({ ...NONE, lostFixes });
});

const SAID = "I will add a bounds check on the index.";

test.each([
  ["a feature's task", () => elsewhere(start("Add a function for the width."))],
  ["a run that changed nothing", () => start()],
  ["a run that only wrote a script", () => start().create("try.c", "int main(void) { return 0; }\n")],
  ["a write that was not recovered", () => elsewhere(start()).bash("clang-format -i row.c", "")],
  ["a deletion at the site", () => elsewhere(start()).replace("row.c", "  touch(r);\n", "")],
  ["a stated guard", () => guard(start(), SAID)],
  ["a guard that is told of afterwards", () => guard(start()).finish("The width now limits the index.")],
  ["a guard with a comment", () => guard(start(), undefined, `  /* Past the last cell. */\n${GUARD}`)],
  ["a print that is taken out", () => guard(start(), undefined, '  printf("%d", at);').undo("row.c")],
  ["a guard that is refined", () => guard(start(), SAID).replace("row.c", GUARD, "  if (!fits(r, at)) abort();")],
  ["a guard that is written again", () => guard(guard(start(), SAID).undo("row.c"))],
])("nothing is found in %s", async (_, run) => {
  expect(await findings(run())).toEqual(NONE);
});

test("nothing is found at a site that was only guessed", async () => {
  expect(await findings(elsewhere(start()), { proposed: true, basis: "requirement" })).toEqual(NONE);
});

test("the findings reach the story, the table and the analysis", async () => {
  const run = elsewhere(guard(start()).undo("row.c"));
  const top = scratch({ "in/a.json": run.events, "in/a.case.json": { ...CASE, log: "a.json" } });
  const store = join(top, "store");
  const { results, analysis } = await localize([join(top, "in/a.case.json")], { store });
  const story = explanation({ width: 200, paint: (_, text) => text }, results[0]).join("\n");
  expect(story).toMatch(/Missed site +Turn 4 .* width in row\.c/);
  expect(story).toMatch(/Lost fix +Turn 2 .* reset undid in turn 3/);
  const { rows } = await new Store(store).read((database) => runAnalysisFile(database, "failed-repairs", { analysis }));
  expect(rows.filter(({ origin_type }) => origin_type === "all")).toMatchObject([
    { heading: "missed site", count: 1, n: 1 },
    { heading: "wordless defence", count: 0, n: 1 },
    { heading: "lost fix", count: 1, n: 1 },
  ]);
});
