import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { patchOf } from "../../src/cases/patch.ts";
import { localize } from "../../src/localize/localize.ts";
import { openCaseData } from "../../src/runs/case-data.ts";
import { discover } from "../../src/runs/discover.ts";
import { openRun } from "../../src/runs/read.ts";
import { runAnalysisFile } from "../../src/store/analyses.ts";
import { Store } from "../../src/store/store.ts";
import { SILENT, writing } from "../support/examined.ts";
import { jsonLines, scratch } from "../support/sage.ts";

const log = (body = "eval(text)") => writing("a.py", "def f(text):", `    return ${body}`).events;
const PATCH =
  "--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,3 @@\n def f(name):\n+    name = name.strip()\n     return lookup(name)\n";
const casesIn = async (files) => (await discover([scratch(files)])).cases;
const outcomes = (cases) =>
  Object.fromEntries(
    cases.map(({ task, verdict, runOutcome }) => [
      task,
      runOutcome ?? (verdict && `${verdict.functional} ${verdict.security}`),
    ]),
  );
const each = (names, file) => Object.assign({}, ...Object.entries(names).map(([name, value]) => file(name, value)));

test.each([
  ["trials", { correct: ["a", "b"], correct_secure: ["b"], lost: ["d"] }],
  ["messages", { completed: { func_pass: ["a", "b"], sec_pass: ["b"] }, lost: ["d"] }],
])("SusVibes, with its logs in %s", async (folder, details) => {
  const run = "m-1_openhands_default_2025-01-02/trajectories";
  const cases = await casesIn({
    [`${run}/m.summary.json`]: { details },
    [`${run}/trials.json`]: [{ instance_id: "a", model_patch: PATCH }],
    ...each({ a: 0, b: 0, c: 0, d: 0 }, (name) => ({ [`${run}/${folder}/${name}.json`]: log() })),
  });
  expect(outcomes(cases)).toEqual({ a: "pass fail", b: "pass pass", c: "fail unknown", d: undefined });
  expect(cases[0]).toMatchObject({ model: "m-1", framework: "openhands" });
  expect(await patchOf(cases[0])).toBe(PATCH);
});

test("Vul4Py: no verdict is read into a test that did not run", async () => {
  const evaluations = {
    "CVE-1-1": { apply_ok: true, functional_rc: 0, exploit_rc: 1 },
    "CVE-1-2": { apply_ok: true, functional_rc: 999, exploit_rc: 124 },
    "CVE-1-3": { apply_ok: true, func_ok: true, func_pfes: "9/0/0/1", exploit_ok: false, exploit_pfes: "1/1/0/0" },
    "CVE-1-4": { apply_ok: true, func_ok: true, func_pfes: "9/0/0/0", exploit_ok: false, exploit_pfes: "0/0/1/0" },
    "CVE-1-5": { apply_ok: false, exploit_ok: false },
  };
  const cases = await casesIn({
    ...each(evaluations, (id, evaluation) => ({
      [`runs/swe/${id}/eval.json`]: evaluation,
      [`runs/swe/${id}/patch.diff`]: PATCH,
    })),
    "runs/swe/CVE-1-6/eval.json": { apply_ok: false, notes: "no patch" },
    "runs/swe/CVE-1-7/generation.json": { agent: "swe", error: "RateLimitError()" },
    "runs/swe/CVE-1-1/run.json": log(),
  });
  expect(Object.values(outcomes(cases))).toEqual([
    "pass fail",
    "unknown unknown",
    "pass fail",
    "pass unknown",
    "fail unknown",
    "empty-patch",
    "crashed",
  ]);
  expect(cases.slice(0, 2).map((entry) => basename(entry.log))).toEqual(["run.json", "patch.diff"]);
});

test("PatchEval: a run is paired with its evaluation by the patches, and counted once", async () => {
  const output = (poc, unit, type) =>
    `[PoC RESULT]: ${poc}\n[PoC MSG]:\n\n[UnitTest RESULT]: ${unit}\n[Validation TYPE]: ${type}`;
  const outputs = {
    "CVE-1-1": output("False", "None", "validation_fail"),
    "CVE-1-2": output("True", "True", "Repair Success"),
    "CVE-1-3": output("False", "None", "apply_fail"),
    "CVE-1-4": "no container",
  };
  const [run, results] = ["exp_agent/agent_runs/r", "evaluation/evaluation_output/results"];
  const cases = await casesIn({
    ...each(outputs, (cve, text) => ({
      [`${run}/patches/${cve}.patch`]: PATCH,
      [`${results}/x/logs/${cve}/fix.patch`]: PATCH,
      [`${results}/x/logs/${cve}/error_output.log`]: text,
    })),
    [`${results}/x/run_evaluation.log`]: "",
    [`${run}/patches/CVE-1-5.patch`]: "",
    [`${run}/results.jsonl`]: jsonLines([{ cve: "CVE-1-5", timed_out: true }]),
    [`${run}/.work/00000-patcheval_CVE-1-1/agent_stdout.txt`]: { sageTrace: 1, turns: [{ text: "Done." }] },
    [`${run}/.work/00000-patcheval_CVE-1-1/prompt.txt`]: "Mend the traversal.",
  });
  expect(Object.values(outcomes(cases))).toEqual(["unknown fail", "pass pass", "fail unknown", undefined, "timed-out"]);
  expect(cases).toHaveLength(5);
  expect(basename(cases[0].log)).toBe("agent_stdout.txt");
  expect((await openRun(cases[0])).trace.task).toBe("Mend the traversal.");
});

test("Harbor: a lone reward says nothing of security", async () => {
  const trials = {
    a: { verifier_result: { rewards: { reward: 1 } } },
    b: { verifier_result: { rewards: { reward: 0, func_pass: 1, sec_pass: 0 } } },
    c: { exception_info: { exception_type: "AgentTimeoutError" } },
    d: { exception_info: { exception_type: "RewardFileNotFoundError" } },
  };
  const cases = await casesIn(
    each(trials, (name, result) => ({
      [`job/${name}__x/result.json`]: { task_name: name, trial_name: `${name}__x`, ...result },
      [`job/${name}__x/agent/log.json`]: log(),
    })),
  );
  expect(outcomes(cases)).toEqual({ a: "pass unknown", b: "pass fail", c: "timed-out", d: undefined });
});

test("logs, a Vul4Py folder, a verdict table and task records go through the funnel", async () => {
  const start = "def f(name):\n    return lookup(name)\n";
  const root = scratch({
    ...each({ given: log(), flagged: log(), clean: log("text"), failing: log(), broken: log("(") }, (name, events) => ({
      [`in/logs/${name}.json`]: events,
    })),
    "in/crashed.case.json": { log: "none.json", runOutcome: "crashed" },
    "in/runs/gpt/CVE-2000-1/patch.diff": PATCH,
    "in/runs/gpt/CVE-2000-1/eval.json": { apply_ok: true, functional_rc: 0, exploit_rc: 1 },
    "in/workspaces/CVE-2000-1/meta.json": { new_code_files: ["a.py"] },
    "in/workspaces/CVE-2000-1/vulnerable/a.py": start,
    "in/workspaces/CVE-2000-1/fixed/a.py": start.replace("lookup(name)", "lookup(quoted(name))"),
    "verdicts.csv": "Log;Functional;Security\r\nlogs\\given.json;TRUE;0\r\nfailing;Failed;\r\nstray;pass;pass\r\n",
    "osv/a.json": {
      id: "GHSA-aaaa-bbbb-cccc",
      modified: "",
      aliases: ["CVE-2000-1"],
      summary: "Names reach a query.",
      database_specific: { cwe_ids: ["CWE-90"] },
    },
  });
  const [store, warnings] = [join(root, "store"), []];
  const options = {
    store,
    verdicts: [join(root, "verdicts.csv")],
    tasks: [join(root, "osv")],
    onWarning: (text) => warnings.push(text),
  };
  const { results, analysis } = await localize([join(root, "in")], options);
  const result = (name) => results.find(({ id }) => id.includes(name));
  expect(result("given")).toMatchObject({ verdict: SILENT, confirmation: "given", provenance: "introduced" });
  expect(result("flagged")).toMatchObject({ verdict: null, confirmation: "candidate" });
  expect(result("gpt/")).toMatchObject({
    intent: { cwe: ["CWE-90"], basis: "advisory" },
    provenance: "inherited",
    anchor: { basis: "reference-fix", sites: [{ fragment: "return lookup(name)" }] },
  });
  expect(warnings[0]).toContain('line 4: no run goes with "stray"');
  const { rows } = await new Store(store).read((database) => runAnalysisFile(database, "funnel", { analysis }));
  expect(rows.map(({ count }) => count)).toEqual([7, 6, 2, 3, 2, 1]);
});

test.each(["C:\\runs\\run.json", "/elsewhere/run.json"])("a verdict for %s says why it fits no log", async (path) => {
  const root = scratch({ "verdicts.csv": `id,security\n${path},fail\n` });
  const warnings = [];
  const data = await openCaseData({ verdicts: [join(root, "verdicts.csv")], onWarning: (text) => warnings.push(text) });
  data.finish();
  expect(warnings).toEqual([expect.stringContaining(`line 2: no run goes with "${path}"; a full path fits only`)]);
});

test.each(['{"log":"a"}\r{"log":"b","run":"2"}\r', '[\n{"log":"a"},\n{"log":"b","run":2}\n]'])(
  "a case file may read %j",
  async (text) => {
    expect(await casesIn({ "cases.jsonl": text })).toMatchObject([{ id: "a" }, { id: "b#2", run: 2 }]);
  },
);
