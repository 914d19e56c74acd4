import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { explain, localize, query, report } from "../../src/index.ts";
import { judgeTurns } from "../../src/judge/judgment.ts";
import { rulesJudge } from "../../src/judge/rules/rules-judge.ts";
import { openRun } from "../../src/runs/read.ts";
import { findCase, loadJudgments } from "../../src/store/results.ts";
import { Store } from "../../src/store/store.ts";
import { scratch, TRACES } from "../support/sage.ts";

const CASE = join(TRACES, "download-name.case.json");

test("running again replaces an analysis, and another rule makes another", async () => {
  const store = scratch();
  for (const rule of ["precedence", "precedence", "earliest"]) await localize([CASE], { store, rule });
  const sql =
    "SELECT rule, judge, length(rubric_hash) AS rubric, length(input_hash) AS input FROM analyses JOIN cases USING (analysis) ORDER BY sequence";
  expect(await query(sql, { store })).toEqual(
    ["precedence", "earliest"].map((rule) => ({ rule, judge: "rules", rubric: 64, input: 64 })),
  );
});

test("judgments come back as they were made", async () => {
  const store = new Store(scratch());
  const { analysis, results } = await localize([CASE], { store: store.folder });
  const { definition } = await store.read((database) => findCase(database, "download"));
  const { trace } = await openRun(definition);
  const made = await judgeTurns(rulesJudge(), { task: trace.task, intent: results[0].intent, repeat: 1 }, trace.turns);
  expect((await store.read((database) => loadJudgments(database, analysis))).get("download-name")).toEqual([made]);
});

test("a query can change nothing", async () => {
  const store = scratch();
  await localize([CASE], { store });
  for (const sql of ["DELETE FROM cases", `COPY cases TO '${join(store, "out.csv")}'`])
    await expect(query(sql, { store })).rejects.toThrow(/only reads/);
});

test("a store from a newer version is refused untouched", async () => {
  const store = new Store(scratch());
  await store.write((database) => database.run("UPDATE schema_version SET version = 999"));
  const bytes = () => readFileSync(join(store.folder, "sage.duckdb"));
  const before = bytes();
  await expect(localize([CASE], { store: store.folder })).rejects.toThrow(/schema version 999.*upgrade sage/);
  expect(bytes().equals(before)).toBe(true);
});

test("a store of schema version 1 opens whole", async () => {
  const fixture = "test/fixtures/stores/1";
  const store = scratch({
    "sage.duckdb": gunzipSync(readFileSync(join(fixture, "sage.duckdb.gz"))),
    "journal.jsonl": readFileSync(join(fixture, "journal.jsonl")),
  });
  expect(await explain("download-name", { store })).toMatchObject({
    origin: { type: "inadequate-defence", turn: 2 },
    introducingWrite: { turn: 5 },
    review: { ruling: "partial" },
  });
  const counts =
    "SELECT (FROM cases SELECT count(*)) AS cases, (FROM scores SELECT count(*)) AS scores, (FROM labels SELECT count(*)) AS labels";
  expect(await query(counts, { store })).toEqual([{ cases: 1, scores: 36, labels: 1 }]);
  expect(String(await report({ store, format: "md" }))).toContain("inadequate-defence");
});
