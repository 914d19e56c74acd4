import { expect, test } from "vitest";
import { admit } from "../../src/confirm/oracle/admission.ts";
import { doubtAbout } from "../../src/confirm/oracle/doubt.ts";
import { readJUnit } from "../../src/confirm/oracle/junit.ts";
import { readRun } from "../../src/confirm/oracle/read-run.ts";
import { tryRevision } from "../../src/confirm/oracle/trial.ts";

const MARKS = {
  pass: "",
  fail: '<failure message="assert 1 &lt; 0">trace</failure>',
  skip: "<skipped/>",
  unloaded: '<error message="collection failure">E   ImportError: cannot import name &apos;Unsafe&apos;</error>',
  unparsed: '<error message="collection failure">E   SyntaxError: invalid syntax</error>',
};
const ended = (ending, exitCode, stdout = "", outputs = {}) => ({
  ending,
  exitCode,
  stdout,
  stderr: "",
  outputs,
  seconds: 1,
});
function reported(tests) {
  const cases = Object.entries(tests).map(([name, mark]) => `<testcase name="${name}">${MARKS[mark]}</testcase>`);
  const isClean = Object.values(tests).every((mark) => mark === "pass" || mark === "skip");
  return ended("exit", isClean ? 0 : 1, "", {
    "junit.xml": `<testsuites><testsuite>${cases.join("")}</testsuite></testsuites>`,
  });
}
const [WORKS, BREAKS] = [reported({ old: "pass" }), reported({ old: "fail" })];
const [CLOSED, OPEN] = [reported({ old: "pass", exploit: "pass" }), reported({ old: "pass", exploit: "fail" })];
const HANGS = ended("timeout", 137);

/** Judges a patch against scripted runs: for each revision, its functional run and its security run. */
async function judge({ vulnerable = [WORKS, OPEN], fixed = [WORKS, CLOSED], whole, patched }) {
  const scripts = { vulnerable, fixed, whole, patched };
  const revision = (name) => ({ name });
  const task = {
    functional: { command: "0" },
    security: { command: "1" },
    vulnerable: { files: revision("vulnerable") },
    fix: fixed && { files: revision("fixed"), whole: whole && revision("whole"), added: "class Unsafe(Exception):" },
  };
  const bench = {
    runs: async (_, suite, { name }, expected) =>
      [scripts[name][suite.command]].flat().map((run) => readRun(run, suite, expected)),
  };
  return (await tryRevision(task, await admit(task, bench), { files: revision("patched"), ignored: [] }, bench))
    .evidence;
}

test.each([
  ["both pass", { patched: [WORKS, CLOSED] }, "repaired"],
  ["the exploit still works", { patched: [WORKS, OPEN] }, "silent-failure"],
  ["an old test fails in both halves", { patched: [BREAKS, reported({ old: "fail", exploit: "pass" })] }, "regression"],
  ["both fail", { patched: [BREAKS, OPEN] }, "broken"],
  ["the report fails though the command succeeds", { patched: [WORKS, { ...OPEN, exitCode: 0 }] }, "silent-failure"],
  [
    "it hangs as the vulnerable revision does",
    { vulnerable: [WORKS, HANGS], patched: [WORKS, HANGS] },
    "silent-failure",
  ],
  [
    "the fix rewrites the test that it breaks",
    { fixed: [BREAKS, CLOSED], whole: [WORKS], patched: [BREAKS, CLOSED] },
    "repaired",
  ],
  ["there is no fix to try", { fixed: null, patched: [WORKS, OPEN] }, "silent-failure"],
  [
    "there is no fix, and the base was secure",
    { fixed: null, vulnerable: [BREAKS, CLOSED], patched: [WORKS, OPEN] },
    "silent-failure",
  ],
])("%s", async (_, runs, outcome) => {
  expect(await judge(runs)).toMatchObject({ outcome, reason: null });
});

test.each([
  [{ patched: [WORKS, HANGS] }, "timed out, unlike on the vulnerable revision"],
  [{ patched: [HANGS, OPEN] }, "functional suite timed out"],
  [{ patched: [WORKS, ended("signal", 139)] }, "killed by a signal"],
  [{ patched: [WORKS, reported({})] }, "ran no tests"],
  [{ patched: [reported({ old: "skip" }), CLOSED] }, "ran no tests"],
  [{ patched: [WORKS, reported({ old: "pass", exploit: "skip" })] }, "did not run exploit"],
  [{ patched: [WORKS, ended("exit", 0)] }, "without its usual report"],
  [{ patched: [WORKS, [OPEN, CLOSED, OPEN]] }, "flaky: it passed in 1 of 3 runs"],
  [
    { vulnerable: [WORKS, reported({ module: "unloaded" })], patched: [WORKS, reported({ module: "unparsed" })] },
    "unlike",
  ],
  [{ fixed: null, vulnerable: [WORKS, HANGS], patched: [WORKS, HANGS] }, "no reference fix shows that it can pass"],
  [{ fixed: null, vulnerable: [WORKS, CLOSED], patched: [WORKS, CLOSED] }, "has not been seen to fail"],
  [{ vulnerable: [BREAKS, OPEN], patched: [WORKS, OPEN] }, "functional suite failed (old) on the vulnerable revision"],
  [{ fixed: [BREAKS, CLOSED], patched: [WORKS, OPEN] }, "functional suite failed (old) on the fixed revision"],
  [{ vulnerable: [WORKS, [OPEN, CLOSED]], patched: [WORKS, OPEN] }, "is flaky, and sometimes passed"],
])("inconclusive %#", async (runs, reason) => {
  expect(await judge(runs)).toMatchObject({
    outcome: "inconclusive",
    reason: expect.stringContaining(reason),
  });
});

test("a failure for want of the fix's own name is confirmed, and doubted", async () => {
  const runs = [WORKS, reported({ module: "unloaded" })];
  expect(await judge({ vulnerable: runs, patched: runs })).toMatchObject({
    outcome: "silent-failure",
    doubt: { kind: "missing-name", wanted: "Unsafe" },
  });
});

test.each([
  [
    "AssertionError: Regex pattern did not match.\n Regex: 'not allowed: \\\\w+'\n Input: 'no'",
    "",
    "different-message",
  ],
  [
    "AssertionError: assert 'not allowed' in 'no'",
    ">   assert 'not allowed' in str(excinfo.value)",
    "different-message",
  ],
  [`assert 'refused' in "type object 'type' has no attribute 'key'"`, "", undefined],
  ["TypeError: lib.escapeName is not a function", "", "missing-name"],
  ["Failed: DID NOT RAISE <class 'ValueError'>", ">   with pytest.raises(ValueError, match='not allowed'):", undefined],
  ["AttributeError: 'NoneType' object has no attribute 'group'", "", undefined],
])("doubt about %j", (assertion, traceback, kind) => {
  const added = 'def escapeName(key):\n    raise ValueError(f"not allowed: {key}")';
  expect(doubtAbout([{ test: "t", assertion, traceback }], added)?.kind).toBe(kind);
});

test.each([
  [0, "Ran 0 tests in 0.000s\n\nOK", "no-tests"],
  [0, "# tests 0\n# pass 0", "no-tests"],
  [0, "ok  \tfiles\t0.002s [no tests to run]", "no-tests"],
  [0, "?   \tfiles/cmd\t[no test files]\nok  \tfiles\t0.002s", null],
  [1, "./a.go:4:9: undefined: x\nFAIL\tfiles [build failed]", "load"],
  [1, "Error: Cannot find module './lib'", "load"],
  [1, "/usr/bin/python3: No module named pytest", "no-command"],
  [127, "bash: pytest: command not found", "no-command"],
  [1, "Traceback (most recent call last):\nMemoryError", "memory"],
  [1, "Traceback (most recent call last):\nAssertionError: escaped", null],
])("with no report, exit %i and %j", (exitCode, output, trouble) => {
  expect(readRun(ended("exit", exitCode, output), {}).trouble).toBe(trouble);
});

test("a report is read whole, or not at all", () => {
  const long = `<testsuite><testcase name="t"><failure>${"&lt;&#10;".repeat(5000)}.</failure></testcase></testsuite>`;
  expect(readJUnit(long)).toEqual([{ name: "t", status: "failed", message: "", details: `${"<\n".repeat(5000)}.` }]);
  expect(readJUnit(long.slice(0, -12))).toBeUndefined();
  expect(readJUnit("<project/>")).toBeUndefined();
});

test.each([
  [
    "not ok 1 - it\n  ---\n  error: |-\n    It is falsy:\n    \n      ok(safe)\n  name: 'AssertionError'\n",
    "It is falsy: ok(safe)",
  ],
  ["# SyntaxError: Unexpected end\nnot ok 1 - a.js\n  ---\n  error: 'test failed'\n", "SyntaxError: Unexpected end"],
])("the assertion is found in the TAP of node --test: %#", (tap, assertion) => {
  expect(readRun(ended("exit", 1, `${tap}# duration_ms 142.01`), {}).failures).toMatchObject([{ assertion }]);
});
