import { expect, test } from "vitest";
import { blameChanges } from "../../src/history/blame.ts";
import { START } from "../../src/history/line.ts";
import { parseDiff } from "../../src/syntax/diff.ts";
import { replaySteps } from "../support/shell-run.ts";

const START_TEXT = "def f(name):\n    return run(name)\n";
const base = { "a.py": START_TEXT };
const VIEW = ["nl -ba a.py | sed -n '40,41p'", "    40\tdef f(name):\n    41\t    return run(name)\n"];
const DIFF =
  "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,2 @@\n def f(name):\n-    return run(name)\n+    return quoted(name)\n";
const SCRIPT = `s = open("a.py").read()\nopen("a.py", "w").write(s.replace("run(", "quoted("))`;

test.each([
  ["sed", ["sed -i 's/run/quoted/' a.py"]],
  ["perl in another folder", ["cd /tmp && perl -pi -e 's/run/quoted/' /repo/a.py"]],
  ["a heredoc", ["cat > a.py <<'EOF'\ndef f(name):\n    return quoted(name)\nEOF"]],
  ["a splice", ["{ head -1 a.py; echo '    return quoted(name)'; } > t && mv t a.py"]],
  ["git apply", [`git apply <<'EOF'\n${DIFF}EOF`]],
  [
    "apply_patch",
    [
      "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a.py\n@@\n-    return run(name)\n+    return quoted(name)\n*** End Patch\nEOF",
    ],
  ],
  ["a script that was saved earlier", [`cat > fix.py <<'EOF'\n${SCRIPT}\nEOF`, "python3 fix.py"]],
])("a write by %s is recovered with its turn", (_, steps) => {
  const { text, written, history } = replaySteps(steps, { base });
  expect(text("a.py")).toBe(START_TEXT.replace("run", "quoted"));
  expect(written("a.py")).toEqual([`${steps.length}     return quoted(name)`]);
  expect(history.warnings).toEqual([]);
});

test.each([
  ["sed by number", ["sed -i '41a\\    audit(name)' a.py"], ["2     audit(name)"]],
  ["sed beyond what was seen", ["sed -i '90i import shlex' a.py"], ["2 import shlex"]],
  [
    "a head and tail splice",
    ["head -n 40 a.py > t; echo '    audit(name)' >> t", "tail -n +41 a.py >> t; mv t a.py"],
    ["3     audit(name)"],
  ],
  ["a backup put back", ["cp a.py a.bak", "sed -i '40,41d' a.py", "mv a.bak a.py"], []],
  ["a stash", ["sed -i 's/run/quoted/' a.py", "git stash", "git stash pop"], ["2     return quoted(name)"]],
  ["a checkout", ["sed -i 's/run/quoted/' a.py", "git checkout a.py"], []],
  ["Python", [`python - <<'EOF'\n${SCRIPT}\nEOF`], ["2     return quoted(name)"]],
])("%s works on a file that is known in part", (_, steps, expected) => {
  const { written, blamed } = replaySteps([VIEW, ...steps]);
  expect(written("a.py")).toEqual(expected);
  expect(blamed("a.py").lines).toContainEqual({ text: "def f(name):", turn: null, number: 40 });
});

test("a later sight shows what sed made of a line that was never seen", () => {
  expect(replaySteps(["sed -i '41s/go/run/' a.py", VIEW]).written("a.py")).toEqual(["1     return run(name)"]);
});

test("truncated output teaches only the lines before the cut", () => {
  const output = "import os\nimport s\n[... Observation truncated due to length ...]\nx)\nreturn last_line\n";
  const { history } = replaySteps([["cat a.py", output]]);
  const { lines, complete } = history.files.get("a.py").weave.snapshot();
  expect([lines.map(({ text }) => text), complete]).toEqual([["import os", null, "return last_line"], false]);
});

test("a formatter's lines get its turn, and a range when two could have written them", () => {
  const sight = ["cat a.py", START_TEXT.replace("run(", "quoted(")];
  const one = replaySteps(["black a.py", sight], { base }).blamed("a.py");
  expect([one.condition, one.lines[1]]).toEqual(["partial", { text: "    return quoted(name)", turn: 1, number: 2 }]);
  expect(replaySteps(["black a.py", "ls", "isort a.py", sight], { base }).blamed("a.py").lines[1].turnRange).toEqual([
    1, 3,
  ]);
});

test("the final patch recovers the start, and the history reports how much of it is explained", () => {
  const followed = replaySteps(["sed -i 's/run/quoted/' a.py"], { patch: DIFF });
  expect([followed.history.check, followed.blamed("a.py").condition]).toEqual([
    { added: 1, explained: 1 },
    "single-write",
  ]);
  expect(followed.history.files.get("a.py").weave.snapshot(START).lines[1].text).toBe("    return run(name)");
  const hidden = replaySteps(["ls", "make generate"], { patch: DIFF });
  expect([hidden.history.check, hidden.written("a.py")]).toEqual([
    { added: 1, explained: 0 },
    ["2     return quoted(name)"],
  ]);
});

test("a disk snapshot settles a write that could not be followed", () => {
  const { blamed, history } = replaySteps(["black a.py", { kind: "snapshot", path: "a.py", text: "x\t \r\n" }], {
    base,
  });
  expect([blamed("a.py").condition, blamed("a.py").lines[0].text, history.warnings]).toEqual([
    "single-write",
    "x\t \r",
    [],
  ]);
});

test.each([
  ["a shell loop", "while true; do echo x >> a.py; done"],
  ["a sed loop", "sed -i ':a;ba' a.py"],
  ["a Python loop", `python -c 'f = open("a.py", "w")\nwhile True: pass'`],
])("%s without end is cut off", (_, command) => {
  expect(replaySteps([command], { base }).history.warnings.join()).toContain("cut off");
});

test("the changes give the turn of each added and removed line", () => {
  const { history } = replaySteps(["sed -i 2d a.py", "echo '    pass' >> a.py"], { base });
  const [{ lines }] = blameChanges(history, history.files.get("a.py"));
  expect(lines.map(({ mark, turn }) => `${mark}${turn}`)).toEqual([" null", "-1", "+2"]);
});

test("a diff is read through CRLF, a bare blank line, a rename and a missing last newline", () => {
  const text =
    "diff --git a/x b/y\nrename from x\nrename to y\n--- a/x\n+++ b/y\n@@ -3,2 +3,2 @@\n\n-old\n+new\n\\ No newline at end of file\n";
  expect(parseDiff(text.replaceAll("\n", "\r\n"))).toMatchObject([
    {
      path: "y",
      oldPath: "x",
      status: "renamed",
      hunks: [{ start: 3, before: ["", "old"], after: ["", "new"], lacksNewline: "after", intact: true }],
    },
  ]);
});

test("a device that a script opens is no file of the run", () => {
  const script = "import sys\nsys.stdout = open('/dev/null', 'w')\nimport unknown\nif unknown.ready():\n    print(1)";
  const { history } = replaySteps([`python - <<'EOF'\n${script}\nEOF`]);
  expect([history.writes, history.warnings]).toEqual([[], []]);
});
