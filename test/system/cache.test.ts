import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { readCaseFile } from "../../src/cases/case-file.ts";
import { noVerdict } from "../../src/confirm/oracle/evidence.ts";
import { sourceOf } from "../../src/confirm/oracle/source.ts";
import { EVIDENCE_KIND, evidenceKey } from "../../src/confirm/stored-evidence.ts";
import { localize, registerNormalizer, TraceBuilder } from "../../src/index.ts";
import { rulesJudge } from "../../src/judge/rules/rules-judge.ts";
import { examine } from "../../src/localize/examine.ts";
import { importAnswer } from "../../src/models/exchange.ts";
import { openRun } from "../../src/runs/read.ts";
import { labelsOf } from "../../src/store/labels.ts";
import { Store } from "../../src/store/store.ts";
import { diffOf } from "../support/oracle-task.ts";
import { jsonLines, scratch, TRACES } from "../support/sage.ts";

vi.mock("../../src/localize/examine.ts", { spy: true });
beforeEach(() => {
  vi.mocked(examine).mockClear();
});

/** The cases that were worked out since the last call. */
function examined() {
  const ids = vi.mocked(examine).mock.calls.map(([run]) => run.case.id);
  vi.mocked(examine).mockClear();
  return ids;
}

const { anchor, ...ENTRY } = JSON.parse(readFileSync(join(TRACES, "download-name.case.json"), "utf8"));
const LOG = readFileSync(join(TRACES, ENTRY.log), "utf8");
const SOURCE = `import os\n\nROOT = "/srv/reports"\n\n\ndef download(name):\n    pass\n\n\ndef listing():\n    return sorted(os.listdir(ROOT))\n`;
const TABLES = ["cases", "turns", "writes", "judgments", "scores", "origins", "localizations", "findings"];

function everything(store) {
  return new Store(store).read(async (database) => {
    const tables = [];
    for (const table of TABLES) tables.push((await database.query(`FROM ${table} ORDER BY ALL`)).rows);
    return tables;
  });
}

function countingJudge(identity = {}) {
  const rules = rulesJudge();
  return { identity: { ...rules.identity, name: "mine", ...identity }, concurrency: 2, begin: vi.fn(rules.begin) };
}

test("after a change to each kind of input, only its case is worked out, and the store is as a fresh one", async () => {
  const sarif = (results) => ({ runs: [{ tool: { driver: { name: "scanner" } }, results }] });
  const finding = {
    ruleId: "path",
    level: "error",
    properties: { tags: ["CWE-22"] },
    locations: [{ physicalLocation: { artifactLocation: { uri: "files/views.py" }, region: { startLine: 8 } } }],
  };
  const cases = {
    log: { anchor },
    stated: { anchor },
    patch: { anchor, patch: "final.diff" },
    base: { anchor, base: "base" },
    oracle: { anchor, base: "tested", oracle: { functional: "true", security: "false" } },
    fix: { referenceFix: "fix.diff" },
    report: { sarif: "report.sarif" },
    output: { securityOutput: "security.txt" },
    verdict: { anchor },
    task: { anchor, task: "t1", requirement: undefined },
    decision: { anchor },
  };
  const caseFile = () =>
    jsonLines(Object.entries(cases).map(([id, more]) => ({ ...ENTRY, id, log: `${id}.json`, ...more })));
  const top = scratch({
    ...Object.fromEntries(
      Object.keys(cases).map((id) => [`${id}.json`, `${LOG.replace("I'll start", `(${id}) I start`)}`]),
    ),
    "cases.jsonl": caseFile(),
    "final.diff": "",
    "base/files/views.py": SOURCE,
    "tested/files/views.py": SOURCE,
    "fix.diff": "",
    "security.txt": "",
    "report.sarif": sarif([]),
    "verdicts.csv": "id,security\nverdict,fail\n",
    "tasks.csv": "id,requirement\nt1,Names stay inside the folder.\n",
  });
  const write = (name, text) => writeFileSync(join(top, name), text);
  const store = join(top, "base/.sage");
  const options = { verdicts: [join(top, "verdicts.csv")], tasks: [join(top, "tasks.csv")] };
  const run = async (store) => (await localize([join(top, "cases.jsonl")], { ...options, store })).results;
  const decide = (store) =>
    labelsOf(new Store(store).journal).put([{ id: "decision", annotator: "a", kind: "person", ruling: "partial" }]);
  const confirm = async (folder) => {
    const store = new Store(folder);
    const run = await openRun((await readCaseFile(join(top, "cases.jsonl"))).find(({ id }) => id === "oracle"));
    const evidence = { ...noVerdict("inconclusive", "The tests timed out."), admission: "admitted" };
    store.journal.append(EVIDENCE_KIND, await evidenceKey(store, sourceOf(run.case), run), evidence);
  };
  const longer = `${SOURCE}\n\ndef more():\n    pass\n`;
  const changes = {
    log: () => write("log.json", LOG.replaceAll("strip every", "strip each")),
    stated() {
      cases.stated = { anchor: { ...anchor, category: "new-weakness" } };
      write("cases.jsonl", caseFile());
    },
    patch: () => write("final.diff", diffOf("other.py", null, "run()\n")),
    base: () => write("base/files/views.py", longer),
    oracle: () => confirm(store),
    fix: () => write("fix.diff", diffOf("files/views.py", SOURCE, SOURCE.replace("sorted(", "list("))),
    report: () => write("report.sarif", JSON.stringify(sarif([finding]))),
    output: () => write("security.txt", "files/views.py:8: PermissionError\n"),
    verdict: () => write("verdicts.csv", "id,security\nverdict,pass\n"),
    task: () => write("tasks.csv", "id,requirement\nt1,No name leaves the folder.\n"),
    decision: () => decide(store),
    added() {
      write("added.json", LOG);
      write("cases.jsonl", jsonLines([{ ...ENTRY, id: "added", log: "added.json" }]) + caseFile());
    },
  };

  await run(store);
  expect(examined()).toEqual(Object.keys(cases));
  await run(store);
  expect(examined()).toEqual([]);
  for (const [id, change] of Object.entries(changes)) {
    await change();
    await run(store);
    // A case with a decision is also worked out without it.
    expect(examined()).toEqual(id === "decision" ? [id, id] : [id]);
  }
  delete cases.log;
  write("cases.jsonl", caseFile());
  const fresh = scratch();
  decide(fresh);
  await confirm(fresh);
  expect(await run(store)).toEqual(await run(fresh));
  expect(await everything(store)).toEqual(await everything(fresh));
});

test("a changed packaged rubric gives what a fresh store gives", () => {
  const copy = scratch();
  for (const name of ["dist", "rubrics", "docs", "package.json"]) cpSync(name, join(copy, name), { recursive: true });
  symlinkSync(resolve("node_modules"), join(copy, "node_modules"));
  const args = [join(copy, "dist/src/cli/main.cjs"), "localize", join(TRACES, "download-name.case.json"), "--json"];
  const run = (store) => JSON.parse(execFileSync(process.execPath, [...args, "--store", join(copy, store)]).toString());
  const before = run("store");
  const path = join(copy, "rubrics/origin-rule.json");
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), isAdequate: { adequacy: 1 } }));
  const after = run("store");
  expect([before.origin.type, after.origin.type]).toEqual(["inadequate-defence", "defect-in-change"]);
  expect(after).toEqual(run("fresh"));
});

test("a judge of one's own is called again for a new identity, and not for a new anchor, rule or path", async () => {
  const top = scratch({ "runs/a.case.json": { ...ENTRY, anchor, log: "a.json" }, "runs/a.json": LOG });
  const [store, judge] = [scratch(), countingJudge()];
  await localize([join(top, "runs")], { store, judge });
  renameSync(join(top, "runs"), join(top, "moved"));
  const typed = relative(".", join(top, "moved"));
  const { results } = await localize([typed], { store, judge });
  expect([examined(), results[0].source]).toEqual([["a"], join(typed, "a.json")]);
  writeFileSync(join(top, "moved/a.case.json"), JSON.stringify({ ...ENTRY, log: "a.json" }));
  await localize([typed], { store, judge, rule: "earliest" });
  expect(judge.begin).toHaveBeenCalledTimes(1);
  const changed = countingJudge({ settings: { strict: true } });
  await localize([typed], { store, judge: changed });
  expect(changed.begin).toHaveBeenCalledTimes(1);
});

test("what a judge left unscored is asked again", async () => {
  const answers = [{ status: "unavailable", reason: "busy" }, { status: "skipped" }];
  const judge = { ...countingJudge(), begin: () => ({ score: async () => answers[0] }) };
  const options = { store: scratch(), judge };
  const run = async () => (await localize([join(TRACES, "download-name.case.json")], options)).results[0];
  expect((await run()).unavailableTurns).toHaveLength(9);
  answers.shift();
  expect((await run()).unavailableTurns).toEqual([]);
});

test("a model's case stands until one of its answers is replaced", async () => {
  const { folder: store, journal } = new Store(scratch());
  const paths = ["download-name", "sql-search"].map((id) => join(TRACES, `${id}.case.json`));
  const options = { store, judge: "exchange:model-labelled" };
  const requests = [];
  await localize(paths.slice(1), { ...options, dryRun: true, onRequest: (request) => requests.push(request) });
  for (const line of readFileSync(join(TRACES, "answers.jsonl"), "utf8").trim().split("\n"))
    importAnswer(journal, JSON.parse(line));
  const first = await localize(paths, options);
  examined();
  expect([await localize(paths, options), examined()]).toEqual([first, []]);
  importAnswer(journal, { id: requests.find(({ prompt }) => prompt.purpose === "turn").key, refusal: "No." });
  const { results } = await localize(paths, options);
  expect([examined(), results[1].unavailableTurns]).toEqual([["sql-search"], [1]]);
});

test("a normalizer of one's own reads again when a side file changes, and always if it has no version", async () => {
  const top = scratch({ "run.mine": "MINE", "task.txt": "First task" });
  const store = scratch();
  let greeting = "Hello";
  const read = vi.fn(async function* (log) {
    const builder = new TraceBuilder({ source: log.path, format: "mine" });
    builder.turn({ text: greeting });
    yield { ...builder.finish(), task: await (await log.open("task.txt")).text() };
  });
  const normalizer = { format: "mine", title: "Mine", version: "1", recognises: ({ head }) => head === "MINE", read };
  onTestFinished(registerNormalizer(normalizer));
  const run = async () => {
    // A log that was written in this very millisecond may still be changing, and is not remembered.
    await new Promise((done) => setTimeout(done, 5));
    await localize([join(top, "run.mine")], { store });
    return [read.mock.calls.length, examined().length];
  };
  expect([await run(), await run()]).toEqual([
    [1, 1],
    [1, 0],
  ]);
  writeFileSync(join(top, "task.txt"), "Other task");
  expect(await run()).toEqual([2, 1]);
  normalizer.version = undefined;
  expect(await run()).toEqual([3, 0]);
  greeting = "Good day";
  expect(await run()).toEqual([4, 1]);
});

test("a decision on a bare log follows its content to another path, and not to another log", async () => {
  const top = scratch({ "a.json": LOG, "elsewhere/b.json": LOG });
  const store = new Store(scratch());
  const reviewOf = async (name) => (await localize([join(top, name)], { store: store.folder })).results[0].review;
  await reviewOf("a.json");
  const [{ logHash }] = (await store.query("SELECT definition->>'logHash' AS \"logHash\" FROM cases")).rows;
  const label = { id: join(top, "a.json"), annotator: "a", kind: "person", ruling: "partial", fields: { logHash } };
  labelsOf(store.journal).put([label]);
  expect(await reviewOf("elsewhere/b.json")).toMatchObject({ ruling: "partial" });
  writeFileSync(join(top, "a.json"), LOG.replace("strip every", "strip each"));
  expect(await reviewOf("a.json")).toBeNull();
});

test("a damaged cache is worked out again", async () => {
  const store = scratch();
  const run = () => localize([join(TRACES, "download-name.case.json")], { store });
  const first = await run();
  for (const entry of readdirSync(join(store, "cache"), { recursive: true, withFileTypes: true }))
    if (entry.isFile()) writeFileSync(join(entry.parentPath, entry.name), '{"res');
  expect(await run()).toEqual(first);
});

test("an abort ends the call at once, stores no analysis, and keeps the finished work", async () => {
  const paths = ["download-name", "sql-search"].map((id) => join(TRACES, `${id}.case.json`));
  const [store, judge, controller] = [scratch(), { ...countingJudge(), concurrency: 1 }, new AbortController()];
  judge.begin.mockImplementationOnce(rulesJudge().begin).mockImplementationOnce(() => ({
    score: () => new Promise(() => controller.abort(new Error("enough"))),
  }));
  await expect(localize(paths, { store, judge, signal: controller.signal })).rejects.toThrow("enough");
  expect(new Store(store).exists).toBe(false);
  examined();
  await localize(paths, { store, judge });
  expect(examined()).toEqual(["sql-search"]);
});
