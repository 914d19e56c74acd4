import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readCaseFile } from "../../src/cases/case-file.ts";
import { readTable } from "../../src/io/table.ts";
import { discover } from "../../src/runs/discover.ts";
import { openRun } from "../../src/runs/read.ts";
import { ratingsOf } from "../../src/study/ratings-file.ts";
import { scratch } from "../support/sage.ts";

const RUN = readFileSync("test/fixtures/formats/kiro/session.jsonl");

test("files that are no runs are passed over, and a case file is known by its content", async () => {
  const strays = {
    "settings.json": '{"log": "app.log", "port": 1}',
    "app.log": '{"log": "Ready\\n", "stream": "stderr"}',
    "test_cases.jsonl": '{"input": 1, "expected": 2}',
    "backup.tar.gz": Buffer.from([0x1f, 0x8b, 8, 0, 0]),
  };
  const study = JSON.stringify([{ log: "run.jsonl", team: "red" }], null, 1);
  const found = await discover([scratch({ ...strays, "run.jsonl": RUN, "study.json": study })]);
  expect(found).toMatchObject({ cases: [{ fields: { team: "red" } }], logs: [], passedOver: 4 });
});

async function caseWith(fields) {
  const folder = scratch({ "run.jsonl": RUN, "cases.jsonl": JSON.stringify({ log: "run.jsonl", ...fields }) });
  return (await readCaseFile(join(folder, "cases.jsonl")))[0];
}

test.each([
  [{ verdict: { func_pass: true, securty: "pass" } }, { verdict: { functional: "pass", security: "pass" } }],
  [{ run_outcome: "crashed" }, { runOutcome: "crashed" }],
  [{ Anchor: { sites: [{ path: "f", fragment: "x" }] } }, { anchor: { sites: [{ path: "f" }] } }],
])("the misspelt %j is read", async (fields, read) => {
  expect(await caseWith(fields)).toMatchObject(read);
});

test.each([
  [{ verdict: { functional: "pass", exploit: "fail" } }, '"exploit" in the verdict'],
  [{ Anchor: "f:3" }, '"Anchor" is not read'],
])("%j draws a warning", async (fields, warning) => {
  expect((await openRun(await caseWith(fields))).trace.warnings).toEqual([expect.stringContaining(warning)]);
});

async function ratings(text, level = "nominal") {
  const { units } = ratingsOf(await readTable(join(scratch({ "r.csv": text }), "r.csv")), { level });
  return units.map(({ values }) => values);
}

test("ratings in long form are pivoted, or the form is named", async () => {
  expect(await ratings("coder,item,label\na,1,x\nb,1,y\nb,2,x")).toEqual([
    ["x", "y"],
    [null, "x"],
  ]);
  await expect(ratings("item,who,label\n1,a,x\n1,b,y\n2,a,x\n2,b,x")).rejects.toThrow("long form");
});

test.each(["None", "-99", "\\N", "#DIV/0!"])("%s among small numbers is a missing rating", async (placeholder) => {
  expect(await ratings(`item,a,b\ni,1,${placeholder}\nj,2,3`, "interval")).toEqual([
    [1, null],
    [2, 3],
  ]);
});
