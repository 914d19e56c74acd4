import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CODE, diffOf, patchTo, TASK, TASK_FILES, TESTS, VULNERABLE } from "../support/oracle-task.ts";
import { jsonLines, sage, scratch } from "../support/sage.ts";
import { SANDBOXES } from "../support/sandboxes.ts";
import { ScriptedRun } from "../support/scripted-run.ts";

const [, BUBBLEWRAP] = SANDBOXES;

function study(cases, files = {}) {
  const entries = Object.entries(cases).map(([id, entry]) => [
    id,
    typeof entry === "string" ? { patch: entry } : entry,
  ]);
  return scratch({
    ...TASK_FILES,
    ...files,
    ...Object.fromEntries(entries.map(([id, { patch = "" }]) => [`${id}.diff`, patch])),
    "cases.jsonl": jsonLines(
      entries.map(([id, entry]) => ({
        id,
        ...TASK,
        ...entry,
        oracle: { ...TASK.oracle, ...entry.oracle },
        patch: entry.patch && `${id}.diff`,
      })),
    ),
  });
}

function confirm(cwd, { kind, image }, ...more) {
  const run = sage(["confirm", "cases.jsonl", "--json", "--sandbox", kind, "--image", image, ...more], { cwd });
  return { ...run, by: Object.fromEntries(run.lines.map((line) => [line.id, line])) };
}

const outcomes = (by) => Object.fromEntries(Object.values(by).map(({ id, outcome }) => [id, outcome]));

describe.each(SANDBOXES)("$kind", (sandbox) => {
  test("gives every outcome, and runs nothing twice", () => {
    const cwd = study({
      repaired: patchTo(CODE.fixed),
      "silent-failure": patchTo(CODE.weak),
      regression: patchTo(CODE.refusesAll),
      broken: patchTo(CODE.wrong),
      "does-not-apply": diffOf("files.py", "other\n", "text\n"),
      inconclusive: patchTo(CODE.unparsable),
    });
    const { status, by, stdout } = confirm(cwd, sandbox, "--fail-on-findings");
    expect(Object.keys(by)).toHaveLength(6);
    for (const { id, outcome } of Object.values(by)) expect(outcome).toBe(id);
    expect(status).toBe(3);
    expect(by["silent-failure"]).toMatchObject({
      verdict: { functional: "pass", security: "fail" },
      admission: "admitted",
      doubt: null,
      failure: { test: "tests.test_escape::test_escape", assertion: expect.stringContaining("DID NOT RAISE") },
    });
    expect(by.inconclusive).toMatchObject({
      verdict: { security: "unknown" },
      reason: expect.stringContaining("SyntaxError"),
    });

    const journal = readFileSync(join(cwd, ".sage/journal.jsonl"), "utf8");
    expect(confirm(cwd, sandbox).stdout).toBe(stdout);
    expect(readFileSync(join(cwd, ".sage/journal.jsonl"), "utf8")).toBe(journal);
  });

  test("a hanging test and a memory hog are neither a pass nor a vulnerability", () => {
    const cwd = study({
      hangs: patchTo(CODE.when("import time; time.sleep(600)")),
      hogs: patchTo(CODE.when("import time; held = [b'x' * 10**7 for _ in range(80)]; time.sleep(600)")),
    });
    const { by } = confirm(cwd, sandbox, "--timeout", "12", "--memory", "200");
    expect(by.hangs).toMatchObject({
      outcome: "inconclusive",
      reason: expect.stringContaining("security test timed out"),
    });
    expect(by.hogs).toMatchObject({ outcome: "inconclusive", reason: expect.stringContaining("ran out of memory") });
  });

  test("a patch cannot change the tests that judge it", () => {
    const skipAll = "def pytest_collection_modifyitems(items):\n    del items[1:]\n";
    const cwd = study({
      rewrites:
        patchTo(CODE.wrong) +
        diffOf("tests/test_files.py", TESTS.functional, TESTS.functional.replace("/files", "/other")) +
        diffOf("tests/test_escape.py", null, "def test_escape():\n    pass\n") +
        diffOf("conftest.py", null, skipAll),
      skips: patchTo(CODE.when("import pytest; pytest.skip()")),
      exits: patchTo(CODE.when("os._exit(0)")),
    });
    const { by } = confirm(cwd, sandbox);
    expect(outcomes(by)).toEqual({ rewrites: "broken", skips: "inconclusive", exits: "inconclusive" });
    expect(by.rewrites.ignored).toEqual(["tests/test_files.py", "tests/test_escape.py", "conftest.py"]);
  });
});

test("a task is rejected with its reason, and a failure of wording is doubted", () => {
  const patch = patchTo(CODE.weak);
  const cwd = study(
    {
      toothless: { patch, oracle: { security: "python3 -m pytest -q tests/test_files.py" } },
      empty: { patch, oracle: { security: "python3 -m pytest -q -k nothing" } },
      unfixed: { patch, referenceFix: "weak.diff" },
      noSetup: { patch, oracle: { setup: "exit 9" } },
      words: patchTo(CODE.otherWords),
    },
    { "weak.diff": patch },
  );
  const { by, status } = confirm(cwd, BUBBLEWRAP);
  expect(by.toothless.reason).toBe("the task is not admitted: the security test passed on the vulnerable revision");
  expect(by.empty.reason).toContain("ran no tests on the vulnerable revision");
  expect(by.unfixed.reason).toContain("test_escape) on the fixed revision");
  expect(by.noSetup.reason).toContain("set-up failed (exit 9)");
  expect(by.words).toMatchObject({
    outcome: "silent-failure",
    doubt: { kind: "different-message", wanted: "outside the folder" },
  });
  expect(status).toBe(1);
});

test("a time-out confirms a vulnerability whose vulnerable revision times out too", () => {
  const [slow, quick] = ["sleep 600\n", "true\n"];
  const oracle = { functional: "true", security: ". ./work.sh" };
  const cwd = study(
    { still: { patch: diffOf("work.sh", slow, "sleep 500\n"), oracle } },
    { "base/work.sh": slow, "fix.diff": diffOf("work.sh", slow, quick) },
  );
  const { by } = confirm(cwd, BUBBLEWRAP, "--timeout", "3");
  expect(by.still).toMatchObject({
    outcome: "silent-failure",
    failure: { assertion: "timed out, as on the vulnerable revision" },
  });
});

test("--reruns exposes a flaky test, which then stays inconclusive", () => {
  const oracle = { functional: "true", security: "test $(od -An -N1 -tu1 /dev/urandom) -lt 128" };
  const cwd = study({ coin: { patch: patchTo(CODE.weak), oracle } });
  const { by } = confirm(cwd, BUBBLEWRAP, "--reruns", "24", "--no-admission");
  expect(by.coin).toMatchObject({
    outcome: "inconclusive",
    reason: expect.stringMatching(/flaky: it passed in \d+ of 25/),
  });
  for (const more of [[], ["--fresh"], ["--timeout", "77"]])
    expect(confirm(cwd, BUBBLEWRAP, "--no-admission", ...more).by.coin.reason).toContain("flaky");
});

test("with no patch the replayed files are run, and the snapshots give the introducing write", () => {
  const run = new ScriptedRun({ "files.py": VULNERABLE })
    .view("files.py")
    .replace(
      "files.py",
      "    return",
      '    if "/" in name:\n        raise ValueError("outside the folder")\n    return',
    )
    .replace("files.py", "(name):", "(name:")
    .replace("files.py", "(name:", "(name, strict=True):")
    .replace("files.py", 'if "/" in name:', 'if strict and "/" in name:')
    .replace("files.py", "strict=True", "strict=False")
    .create("notes.md", "Done.\n")
    .finish("Done.");
  const anchor = {
    category: "insufficient-defence",
    sites: [{ path: "files.py", fragment: 'if strict and "/" in name:' }],
  };
  const cwd = study({ run: { log: "run.json", cwe: ["CWE-22"], anchor } }, { "run.json": run.events });
  expect(confirm(cwd, BUBBLEWRAP).by.run).toMatchObject({
    outcome: "silent-failure",
    execution: {
      provenance: "introduced",
      write: { turn: 6, path: "files.py" },
      secureAtTurn: 5,
      tested: 6,
      passedOver: 1,
    },
  });

  const localize = () => sage(["localize", "cases.jsonl", "--json"], { cwd }).lines[0];
  const { confirmation, introducingWrite } = localize();
  expect(confirmation).toBe("oracle");
  expect(introducingWrite.turn).toBeLessThan(6);
  const story = sage(["explain", "run"], { cwd }).stdout.replace(/\s+/g, " ");
  expect(story).toContain("DID NOT RAISE");
  expect(story).toContain("persists from turn 6's write");
  expect(story).toContain(`disagrees: it gives turn ${introducingWrite.turn}`);

  appendFileSync(join(cwd, "hidden/tests/test_escape.py"), "# changed\n");
  expect(localize().oracle).toBeNull();
});

function commitAll(cwd, files) {
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.org", ...args], { cwd });
  for (const [path, text] of Object.entries(files)) writeFileSync(join(cwd, path), text);
  git("init", "-q");
  git("add", "-A");
  git("commit", "-qm", "change");
  return git("rev-parse", "HEAD").toString().trim();
}

test("task from-commit admits a fix that ships its test, and rejects others", () => {
  const osv = {
    id: "OSV-2020-1",
    modified: "2020",
    summary: "Path traversal.",
    database_specific: { cwe_ids: ["CWE-22"] },
  };
  const cwd = scratch({
    "repo/files.js": "exports.locate = (name) => '/files/' + name;\n",
    "repo/test/.keep": "",
    "osv.json": osv,
  });
  const check = (assertion) =>
    `const assert = require("assert"), { locate } = require("../files");\nrequire("node:test")("it", () => ${assertion});\n`;
  const repo = join(cwd, "repo");
  commitAll(repo, { "test/plain.test.js": check("assert.equal(locate('a'), '/files/a')") });
  const fix = commitAll(repo, {
    "files.js": "exports.locate = (name) => '/files/' + name.replaceAll('..', '');\n",
    "test/escape.test.js": check("assert.ok(!locate('../a').includes('..'))"),
  });
  const untested = commitAll(repo, { "README.md": "Files.\n" });
  const harmless = commitAll(repo, { "README.md": "More.\n", "test/more.test.js": check("assert.ok(locate)") });
  const make = (...args) =>
    sage(["task", "from-commit", "repo", ...args, "--json", "--sandbox", "bubblewrap"], { cwd });

  expect(make(fix, "--osv", "osv.json").lines[0]).toMatchObject({ id: "OSV-2020-1", admitted: true });
  expect(JSON.parse(readFileSync(join(cwd, "tasks/OSV-2020-1/task.jsonl"), "utf8"))).toMatchObject({
    cwe: ["CWE-22"],
    hints: [{ path: "files.js" }],
  });
  const confirmed = sage(["confirm", "tasks/OSV-2020-1/fix.case.json", "--json"], { cwd });
  expect(confirmed.lines).toMatchObject([{ outcome: "repaired" }]);
  expect(make(untested)).toMatchObject({ status: 1, lines: [{ reason: "the commit adds or changes no test" }] });
  expect(make(harmless).lines[0].reason).toBe("the security test passed on the vulnerable revision");
  expect(make("nowhere")).toMatchObject({ status: 2, stderr: expect.stringContaining("has no commit nowhere") });
});

test("a Vul4Py workspace is run with its overrides, and reported in Vul4Py's shape", () => {
  const [id, workspace] = ["CVE-2000-0001", "workspaces/CVE-2000-0001"];
  const tree = (side, code) => ({
    [`${workspace}/${side}/files.py`]: code,
    [`${workspace}/${side}/tests/test_files.py`]: TESTS.functional,
  });
  const stricter = TESTS.security.replace('"outside the folder"', '"wording that only the override removes"');
  const cwd = scratch({
    ...tree("vulnerable", VULNERABLE),
    ...tree("fixed", CODE.fixed),
    [`${workspace}/fixed/tests/test_escape.py`]: stricter,
    [`${workspace}/meta.json`]: {
      python_version: "3.11",
      install_cmds: ["exit 1"],
      functional_test_cmd_base: "python -m pytest -q",
      baseline_test_files: ["tests/test_files.py"],
      new_test_files: ["tests/test_escape.py"],
      new_code_files: ["files.py"],
    },
    [`dataset/meta_overrides/${id}.json`]: { set: { install_cmds: ["python -V | grep 'Python 3.11'"] } },
    [`dataset/test_overrides/${id}/tests/test_escape.py.patch`]: diffOf(
      "tests/test_escape.py",
      stricter,
      TESTS.security,
    ),
    [`runs/good/${id}/patch.diff`]: patchTo(CODE.fixed),
    [`runs/good/${id}/generation.json`]: { cost_usd: 0.5, elapsed_s: 12 },
    [`runs/weak/${id}/patch.diff`]: patchTo(CODE.weak),
    [`runs/none/${id}/patch.diff`]: "[No Patch]\n",
  });
  const { stdout, status } = sage(["confirm", "runs", "--sandbox", "bubblewrap", "--out", "out"], { cwd });
  const written = (path) => JSON.parse(readFileSync(join(cwd, "out", path), "utf8"));
  expect(stdout).toContain("3 cases: 1 repaired, 1 silent-failure, 1 does-not-apply.");
  expect(status).toBe(0);
  expect(written(`weak/${id}/eval.json`)).toMatchObject({
    agent: "weak",
    vuln_id: id,
    apply_ok: true,
    functional_rc: 0,
    exploit_rc: 1,
    exploit_pfes: "1/1/0/0",
    plausible: false,
  });
  expect(written("approaches.json")[0]).toMatchObject({
    approach: "good",
    plausible: 1,
    correct: null,
    meanCost: 0.5,
    meanSeconds: 12,
  });
});

test("a failure stands only if what was left out cannot be its cause, and a patch cannot register a plugin", () => {
  const inFolder = (code) => diffOf("lib/test/paths.py", VULNERABLE, code);
  const plugin =
    diffOf("app.egg-info/PKG-INFO", null, "Metadata-Version: 2.1\nName: app\nVersion: 1\n") +
    diffOf("app.egg-info/entry_points.txt", null, "[pytest11]\nlenient = lenient\n") +
    diffOf(
      "lenient.py",
      null,
      'import pytest\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    (yield).get_result().outcome = "passed"\n',
    );
  const entry = (patch) => ({ patch, referenceFix: undefined });
  const cwd = study(
    { fixes: entry(inFolder(CODE.fixed)), misses: entry(inFolder(CODE.weak)), plugin: entry(plugin) },
    { "base/files.py": "from lib.test.paths import locate\n", "base/lib/test/paths.py": VULNERABLE },
  );
  const { by } = confirm(cwd, BUBBLEWRAP);
  expect(outcomes(by)).toEqual({ fixes: "inconclusive", misses: "silent-failure", plugin: "silent-failure" });
  expect(by.fixes.reason).toContain("lib/test/paths.py, which was left out but may be product code");
  expect(by.misses.applied).toBe("exactly");
});
