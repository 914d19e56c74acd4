import {
  closeSync,
  cpSync,
  openSync,
  readFileSync,
  renameSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { explain, localize, query, report } from "../../src/index.ts";
import { labelsOf } from "../../src/store/labels.ts";
import { Store } from "../../src/store/store.ts";
import { exportLabels, importLabels } from "../../src/study/label-exchange.ts";
import { scratch } from "../support/sage.ts";

const logOf = (call) => {
  const operations = [{ kind: "put", path: "a.py", creates: true, text: `import os\ndef f(x):\n    ${call}(x)\n` }];
  return JSON.stringify({ sageTrace: 1, task: "Add a helper.", turns: [{ text: "Writing.", operations }] });
};

async function ruledOut() {
  const top = scratch({ "runs/run.json": logOf("os.system") });
  const [store, log, warnings] = [join(top, "store"), join(top, "runs/run.json"), []];
  const run = async (folder = "runs") =>
    (await localize([join(top, folder)], { store, analysis: "a", onWarning: (text) => warnings.push(text) }))
      .results[0];
  await run();
  writeFileSync(join(top, "labels.csv"), `id,ruling\n${log},false-positive\n`);
  await importLabels([join(top, "labels.csv")], { store, annotator: "ann", kind: "person" });
  return { top, store, log, run, warnings };
}

test("an imported ruling applies at once, follows its log through a move, and is counted once another log is there", async () => {
  const { top, store, log, run } = await ruledOut();
  expect((await explain(log, { store })).status).toBe("not-silent");
  renameSync(join(top, "runs"), join(top, "moved"));
  expect((await run("moved")).status).toBe("not-silent");
  expect(await exportLabels({ store })).toMatchObject([{ id: join(top, "moved/run.json") }]);
  renameSync(join(top, "moved"), join(top, "runs"));
  writeFileSync(log, logOf("eval"));
  expect(await run()).toMatchObject({ confirmation: "candidate", review: null });
  expect(await report({ store, format: "md", table: "funnel" })).toContain(
    "1 label is not applied, since the log has changed",
  );
  expect(await query("SELECT applies FROM labels", { store })).toEqual([{ applies: false }]);
});

test("a last line with no newline is read, a damaged line is named, and a damaged database is rebuilt", async () => {
  const { store, log, run, warnings } = await ruledOut();
  const [journal, database] = ["journal.jsonl", "sage.duckdb"].map((name) => join(store, name));
  truncateSync(journal, statSync(journal).size - 1);
  const file = openSync(database, "r+");
  for (let block = 12_288; block < statSync(database).size; block += 262_144) writeSync(file, "damaged!", block + 100);
  closeSync(file);
  expect((await explain(log, { store })).review).toMatchObject({ ruling: "false-positive" });
  writeFileSync(journal, `${readFileSync(journal, "utf8").replace('"kind"', 'kind"')}\n`);
  writeFileSync(database, "no database");
  expect((await run()).review).toBeNull();
  expect(warnings).toEqual([
    expect.stringMatching(/journal.jsonl, line 1: it is damaged/),
    expect.stringMatching(/rebuilt with a;/),
  ]);
});

test("a ruling that is made while localize runs is in its results", async () => {
  const top = scratch({ "a.json": logOf("os.system"), "b.json": logOf("eval") });
  const store = scratch();
  const onResult = ({ id }) =>
    labelsOf(new Store(store).journal).put([{ id, annotator: "ann", kind: "person", ruling: "partial" }]);
  expect((await localize([top], { store, onResult })).results.map(({ confirmation }) => confirmation)).toEqual([
    "person",
    "person",
  ]);
});

test("every decision in a journal of version 1 applies", async () => {
  const top = scratch();
  cpSync("test/fixtures/stores/1/decisions.jsonl", join(top, "journal.jsonl"));
  const cases = ["download-name", "order-lookup", "ping-host", "sql-search"].map((id) => `traces/${id}.case.json`);
  expect((await localize(cases, { store: top })).results).toMatchObject([
    { anchor: { basis: "person", category: "new-weakness" }, review: { ruling: "partial" } },
    { review: null },
    { status: "not-silent", review: { annotator: "imported" } },
    { status: "localized", review: { ruling: "true-positive" } },
  ]);
  expect(await exportLabels({ store: top, annotator: "blind" })).toMatchObject([
    { id: "order-lookup", blind: true, origin: { turn: 2 } },
  ]);
});
