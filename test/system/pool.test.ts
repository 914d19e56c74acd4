import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localize, query } from "../../src/index.ts";
import { rulesJudge } from "../../src/judge/rules/rules-judge.ts";
import { MIN_POOLED } from "../../src/localize/pool.ts";
import { jsonLines, scratch, TRACES } from "../support/sage.ts";

const entry = JSON.parse(readFileSync(join(TRACES, "download-name.case.json"), "utf8"));
const log = readFileSync(join(TRACES, entry.log), "utf8");

test("a pool of threads gives the same results and warnings as one thread, and as the cache that it filled", async () => {
  const cases = Array.from({ length: MIN_POOLED }, (_, n) => ({ ...entry, id: `run-${n % 99}`, log: `${n}.json` }));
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

  expect(await run()).toEqual(threaded);
});

test("a damaged or missing log is an error until it is mended", async () => {
  const cases = ["good", "cut", "gone"].map((id) => ({ ...entry, id, log: `${id}.json` }));
  const top = scratch({ "cases.jsonl": jsonLines(cases), "good.json": log, "cut.json": log.slice(0, -20) });
  const store = scratch();
  const run = async () => (await localize([join(top, "cases.jsonl")], { store })).results.map(({ status }) => status);
  expect(await run()).toEqual(["localized", "error", "error"]);
  writeFileSync(join(top, "gone.json"), log);
  expect(await run()).toEqual(["localized", "error", "localized"]);
});

test("a new report in a folder of SARIF files is a change", async () => {
  const top = scratch({ "a.case.json": JSON.stringify(entry), [entry.log]: log, "scans/first.sarif": '{"runs": []}' });
  const options = { store: scratch(), sarif: [join(top, "scans")] };
  await localize([join(top, "a.case.json")], options);
  writeFileSync(join(top, "scans/second.sarif"), "{");
  await expect(localize([join(top, "a.case.json")], options)).rejects.toThrow(/second\.sarif/);
});
