import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localize, query } from "../../src/index.ts";
import { Spool } from "../../src/io/spool.ts";
import { areCurrent, notingReads } from "../../src/io/stamps.ts";
import { rulesJudge } from "../../src/judge/rules/rules-judge.ts";
import { MIN_THREADED } from "../../src/localize/threads.ts";
import { unread } from "../../src/runs/read.ts";
import { jsonLines, scratch, TRACES } from "../support/sage.ts";

const entry = JSON.parse(readFileSync(join(TRACES, "download-name.case.json"), "utf8"));
const log = readFileSync(join(TRACES, entry.log), "utf8");

test("threads give the same as one, and an unchanged analysis is read back until a log or a table changes", async () => {
  const cases = Array.from({ length: MIN_THREADED }, (_, n) => ({ ...entry, id: `run-${n % 99}`, log: `${n}.json` }));
  const top = scratch({
    "cases.jsonl": jsonLines(cases),
    "verdicts.csv": "id,security\nrun-3,pass\nrun-90,pass\nnobody,pass\n",
    "tasks.csv": "id,cwe\nanother-task,CWE-79\n",
    ...Object.fromEntries(cases.map((one) => [one.log, log])),
  });
  const store = join(top, "store");
  const run = async (options) => {
    const warnings = [];
    const { results } = await localize([join(top, "cases.jsonl")], {
      store,
      verdicts: [join(top, "verdicts.csv")],
      tasks: [join(top, "tasks.csv")],
      onWarning: (warning) => warnings.push(warning),
      ...options,
    });
    return { results, warnings };
  };
  const secure = ({ results }) => results.filter(({ status }) => status === "not-silent").map(({ id }) => id);

  const threaded = await run();
  expect(threaded).toEqual(await run({ judge: rulesJudge(), store: scratch() }));
  expect(secure(threaded)).toEqual(["run-3", "run-90"]);
  expect(threaded.warnings).toEqual([expect.stringMatching(/"nobody"; see/), expect.stringMatching(/for 100 runs/)]);
  const last = "SELECT case_id, result->>'id' AS id FROM cases JOIN localizations USING (case_id) WHERE position = 100";
  expect(await query(last, { store })).toEqual([{ case_id: "run-0~2", id: "run-0~2" }]);

  const written = () => statSync(join(store, "sage.duckdb")).mtimeMs;
  const before = written();
  expect([await run(), written()]).toEqual([threaded, before]);
  writeFileSync(join(top, "7.json"), log.replaceAll("strip every", "strip each "));
  expect((await run()).results.findIndex(({ origin }) => origin?.quote.includes("each"))).toBe(7);
  writeFileSync(join(top, "verdicts.csv"), "id,security\nrun-4,pass\n");
  expect(secure(await run())).toEqual(["run-4"]);
});

test("a damaged or missing log does not make the others be read again, until it is mended", async () => {
  const cases = ["good", "cut", "gone"].map((id) => ({ ...entry, id, log: `${id}.json` }));
  const top = scratch({ "cases.jsonl": jsonLines(cases), "good.json": log, "cut.json": log.slice(0, -20) });
  const store = scratch();
  const run = async () => (await localize([join(top, "cases.jsonl")], { store })).results.map(({ status }) => status);
  const written = () => statSync(join(store, "sage.duckdb")).mtimeMs;
  const first = [await run(), written()];
  expect(first[0]).toEqual(["localized", "error", "error"]);
  expect([await run(), written()]).toEqual(first);
  writeFileSync(join(top, "gone.json"), log);
  expect(await run()).toEqual(["localized", "error", "localized"]);
});

test("a fault that is not the input's is never taken as standing", async () => {
  const stamps = {};
  await notingReads(stamps, async () => unread(entry, Object.assign(new Error("busy"), { code: "EMFILE" })));
  expect(areCurrent(stamps)).toBe(false);
});

test("a new report in a folder of SARIF files is a change", async () => {
  const top = scratch({ "a.case.json": JSON.stringify(entry), [entry.log]: log, "scans/first.sarif": '{"runs": []}' });
  const options = { store: scratch(), sarif: [join(top, "scans")] };
  await localize([join(top, "a.case.json")], options);
  writeFileSync(join(top, "scans/second.sarif"), "{");
  await expect(localize([join(top, "a.case.json")], options)).rejects.toThrow(/second\.sarif/);
});

test("rows that outgrow memory come back whole and in order, and leave no file", () => {
  const folder = scratch();
  const spool = new Spool(folder, 10);
  const texts = ["", "é\n😀", "x".repeat(70_000), "short", "✓".repeat(11), "last"];
  for (const text of texts) spool.add(text);
  expect(readdirSync(folder)).toEqual([]);
  expect([...spool]).toEqual(texts);
  spool.close();
});
