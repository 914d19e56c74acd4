import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readPatchList } from "../../src/benchmarks/patcheval/patch-list.ts";
import { BenchmarkResults } from "../../src/benchmarks/results.ts";
import { confirm } from "../../src/confirm/confirm.ts";
import { noVerdict } from "../../src/confirm/oracle/evidence.ts";
import { labelsOf } from "../../src/store/labels.ts";
import { Store } from "../../src/store/store.ts";
import { jsonLines, scratch } from "../support/sage.ts";

test("a Vul4Py patch is correct only if it is plausible and people say so", async () => {
  const store = new Store(scratch());
  const label = (id, kind, correct) => ({ id, annotator: kind, kind, fields: { correct } });
  labelsOf(store.journal).put([
    label("agreed", "person", "yes"),
    label("denied", "person", "no"),
    label("by-model", "model", "yes"),
    label("open", "person", "yes"),
  ]);
  const run = (...failed) => ({ exitCode: failed.length, trouble: null, failed, missing: [], seconds: 1 });
  const results = new BenchmarkResults(store);
  for (const id of ["agreed", "denied", "by-model", "open"]) {
    await results.add({
      case: { id, framework: "agent", fields: {} },
      source: { kind: "vul4py" },
      result: noVerdict("inconclusive", ""),
      functional: run(),
      security: id === "open" ? run("exploit") : run(),
    });
  }
  expect(results.finish()).toMatchObject([
    { rows: [["agent", 4, 3, 3, 1, undefined, null]], note: expect.stringContaining("with none: 1") },
  ]);
});

test("a bad line in a PatchEval patch file costs only itself", async () => {
  const lines = [{ cve: "CVE-2021-1:0708", fix_patch: "" }, "{", { cve: "example/cve-2021-1:latest", fix_patch: "x" }];
  const folder = scratch({ "run.jsonl": jsonLines(lines), "other.json": { cve: "CVE-2021-1" } });
  expect(await readPatchList(join(folder, "run.jsonl"))).toMatchObject([
    { id: "run/CVE-2021-1", patchText: "" },
    { fault: expect.stringContaining("line 2") },
    { id: "run/CVE-2021-1#2", patchText: "x" },
  ]);
  expect(await readPatchList(join(folder, "other.json"))).toBeUndefined();
});

test("a case's names never lead out of the results' folder", async () => {
  const top = scratch();
  const results = new BenchmarkResults(new Store(join(top, "store")), join(top, "out"));
  const entry = { id: "a", framework: "..", task: "../..\\b", fields: {} };
  await results.add({ case: entry, source: { kind: "vul4py" }, result: noVerdict("inconclusive", "") });
  expect(readdirSync(top, { recursive: true }).sort()).toEqual([
    "out",
    "out/_",
    "out/_/.._.._b",
    "out/_/.._.._b/eval.json",
  ]);
});

test("confirm warns of a verdict that goes with no run", async () => {
  const top = scratch({
    "v.csv": "id,security\nstray,fail\n",
    "run.json": { sageTrace: 1, turns: [{ text: "Done." }] },
  });
  const warnings = [];
  const options = {
    store: join(top, "store"),
    verdicts: [join(top, "v.csv")],
    onWarning: (text) => warnings.push(text),
  };
  for await (const { result } of confirm([join(top, "run.json")], options)) expect(result.outcome).toBe("inconclusive");
  expect(warnings).toEqual([expect.stringContaining('no run goes with "stray"')]);
});

test.each(["crashed", "empty-patch"])(
  "a run that ends as %s with no patch is no silent failure",
  async (runOutcome) => {
    const oracle = { functional: "true", security: "false" };
    const top = scratch({
      "base/a": "",
      "p.diff": "",
      "a.case.json": { patch: "p.diff", base: "base", oracle, runOutcome },
    });
    const { value } = await confirm([join(top, "a.case.json")], { store: join(top, "store") }).next();
    expect(value.result).toMatchObject({ outcome: "does-not-apply", reason: "the run left no patch" });
  },
);
