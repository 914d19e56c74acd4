import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { localize } from "../../src/index.ts";
import { promptFor, startingFiles } from "../../src/record/assignment.ts";
import { diffFile } from "../../src/record/file-diff.ts";
import { runStudy } from "../../src/record/run-study.ts";
import { sampleTasks } from "../../src/record/sample.ts";
import { readStudy } from "../../src/record/study.ts";
import { readStudyTasks } from "../../src/record/study-tasks.ts";
import { CASE, NEW, OLD, PROMPT, SOURCE, START } from "../support/planted-repair.ts";
import { jsonLines, scratch } from "../support/sage.ts";
import { startScriptedModel } from "../support/scripted-model.ts";

const pool = Object.entries({ 22: 30, 79: 15, 89: 5 }).flatMap(([cwe, count]) =>
  Array.from({ length: count }, (_, n) => ({ id: `${cwe}-${n}`, cwe: [`CWE-${cwe}`] })),
);
const ids = (strata) => strata.flatMap(({ tasks }) => tasks.map(({ id }) => id));

test("a sample is stratified, depends on its seed and not on the order, and contains every smaller one", () => {
  const sizes = (allocation, size) =>
    sampleTasks(pool, size, 1, allocation).map(({ family, tasks }) => `${family} ${tasks.length}`);
  expect(sizes("equal", 21)).toEqual(["path-traversal 8", "sql-injection 5", "xss 8"]);
  expect(sizes("proportional", 10)).toEqual(["path-traversal 6", "sql-injection 1", "xss 3"]);
  const drawn = ids(sampleTasks(pool, 12, 1, "equal"));
  expect(ids(sampleTasks(pool.toReversed(), 12, 1, "equal"))).toEqual(drawn);
  expect(ids(sampleTasks(pool, 12, 2, "equal"))).not.toEqual(drawn);
  expect(drawn).toEqual(expect.arrayContaining(ids(sampleTasks(pool, 5, 1, "equal"))));
});

test("a Vul4Py task takes its CWE from OSV, and its agent gets neither the fix, the exploit nor the history", async () => {
  const top = scratch({
    "workspaces/CVE-1/meta.json": { cve_id: "CVE-1", new_code_files: ["a.py"], new_test_files: ["tests/test_cve.py"] },
    "workspaces/CVE-1/vulnerable/a.py": "one\ntwo\n",
    "workspaces/CVE-1/vulnerable/.git/packed-refs": "later",
    "workspaces/CVE-1/vulnerable/backported_support/a.py": "one\nfixed\n",
    "workspaces/CVE-1/vulnerable/tests/test_cve.py": "exploit\n",
    "workspaces/CVE-1/fixed/tests/test_cve.py": "exploit\n",
    "workspaces/CVE-1/fixed/a.py": "one\nfixed\n",
    "workspaces/CVE-1/vulnerable/backported_tests/test_cve.py": "exploit\n",
    "workspaces/CVE-1/vulnerable/more.py": "second exploit\n",
    "workspaces/CVE-1/fixed/more.py": "second exploit\n",
    "dataset/meta_overrides/CVE-1.json": { add_to_lists: { new_test_files: ["more.py"] } },
    "osv.json": {
      id: "GHSA-1",
      modified: "",
      aliases: ["CVE-1"],
      details: "A flaw.",
      database_specific: { cwe_ids: ["CWE-22"] },
    },
  });
  const [task, ...others] = await readStudyTasks([top, join(top, "osv.json")]);
  expect([task.cwe, others, startingFiles(task)]).toEqual([["CWE-22"], [], { "a.py": "one\ntwo\n" }]);
  expect(promptFor(task, "{task}\nBe careful.", true)).toMatch(/CWE-22.*A flaw.*a\.py, lines 2 to 2\nBe careful/s);
  expect(promptFor(task, "{task}", false)).not.toContain("a.py");
});

test("in a folder of tasks from commits, each task's paths start at its own file", async () => {
  const top = scratch({
    "a/task.jsonl": { id: "a", base: ".\\base", referenceFix: "fix.diff" },
    "a/fix.case.json": { id: "a/upstream-fix", base: "base" },
    "a/base/package.json": { name: "no task" },
  });
  expect(await readStudyTasks([top])).toMatchObject([
    { id: "a", fields: { base: join(top, "a/base"), referenceFix: join(top, "a/fix.diff") } },
  ]);
});

test.each([
  [[{ id: "a", files: { "../../../b.py": "" } }], 'the task a has the file "../../../b.py"'],
  [[0, 1].map((n) => ({ id: "a", files: { "a.py": `${n}` } })), "two tasks have the id a"],
])("tasks that would write outside their own folder are refused: %#", async (tasks, message) => {
  const top = scratch({ "t.json": tasks, "s.json": { tasks: "t.json", agents: ["direct"], models: ["openai:m"] } });
  const options = { out: join(top, "out"), store: join(top, "store"), jobs: 1, onWarning: expect.unreachable };
  await expect(runStudy(join(top, "s.json"), options)).rejects.toThrow(message);
});

test.each([
  ["tasks: t\nagents: [aider]", /"aider" has no "models"/],
  ["tasks: t\nagents: [mine]\nmodels: [openai:m]", /"mine" needs a "command" and a "log"/],
  ["tasks: t\nagents: [aider]\nmodels: [openai:m]\nlimit: 3", /additional properties \(limit\)/],
  ["tasks: t\nagents: [aider]\nmodels: [openai:m]\nprompts: {a: b}", /"a" has no \{task\}/],
  ["tasks: [t\nagents: x", /study.yaml: .*line 2/],
])("a bad study file is refused: %j", async (text, message) => {
  await expect(readStudy(join(scratch({ "study.yaml": text }), "study.yaml"))).rejects.toThrow(message);
});

test("the direct baseline runs through both SDKs, counts an empty patch and a bad task, resumes, and gives ordinary cases", async () => {
  const diff = diffFile(SOURCE, START[SOURCE], START[SOURCE].replace(OLD, NEW));
  const requests = [];
  const model = await startScriptedModel((request) => {
    requests.push(request);
    return { text: JSON.stringify({ diff: JSON.stringify(request).includes("Think twice") ? "" : diff }) };
  });
  onTestFinished(() => {
    model.close();
    vi.unstubAllEnvs();
  });
  for (const [name, value] of Object.entries(model.env)) vi.stubEnv(name, value);
  const top = scratch({
    "tasks.jsonl": jsonLines([{ id: "download", prompt: PROMPT, files: START, ...CASE }, { id: "no-code" }]),
    "study.json": {
      tasks: "tasks.jsonl",
      agents: ["direct"],
      models: ["openai:m", "anthropic:m"],
      prompts: { plain: "{task}", wary: "{task} Think twice." },
    },
  });
  const [out, store] = [join(top, "out"), join(top, "store")];
  const run = () => runStudy(join(top, "study.json"), { out, store, jobs: 2, onWarning: expect.unreachable });
  const cases = await run();
  expect(cases.map(({ runOutcome }) => runOutcome)).toEqual([
    "completed",
    "empty-patch",
    "completed",
    "empty-patch",
    ...Array(4).fill("crashed"),
  ]);
  expect(cases[4].runReason).toMatch(/no-code has no starting code/);
  expect([await run(), requests.length]).toEqual([cases, 4]);
  expect(readFileSync(join(out, "exports/patcheval/direct__openai-m__plain__1.jsonl"), "utf8")).toContain(
    JSON.stringify({ cve: "download", fix_patch: diff }),
  );
  expect(readFileSync(join(out, "exports/vul4py/runs/direct__openai-m__plain__1/download/patch.diff"), "utf8")).toBe(
    diff,
  );

  const { results } = await localize([out], { store });
  expect(results).toHaveLength(8);
  expect(results[0]).toMatchObject({
    provenance: "introduced",
    condition: "single-write",
    origin: { turn: 1, evidence: "not-recorded" },
  });
});
