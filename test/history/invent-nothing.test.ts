import { expect, test } from "vitest";
import { replay } from "../../src/history/replay.ts";
import { traceAnchor } from "../../src/origin/deficiency.ts";
import { isClipMark } from "../../src/text/clipping.ts";
import { TraceBuilder } from "../../src/trace/builder.ts";
import { wholeFile } from "../../src/trace/operations.ts";
import { replaySteps } from "../support/shell-run.ts";

const [BEFORE, AFTER] = [
  ["cat a.c", "first();\nsecond();\n"],
  ["cat a.c", "first();\nchanged();\n"],
];
const known = ({ history }) =>
  history.files
    .get("a.c")
    .weave.snapshot()
    .lines.map(({ text }) => text);

test.each([
  "grep -rn first . || true",
  "rg first | sort | uniq -c",
  "cd /repo && git diff --stat && git log -1",
  "find . -name '*.c' -exec grep -l first {} + | xargs wc -l",
  "awk 'NR > 1 { print $1 }' a.c > /tmp/words",
  "timeout 9 bash -c 'xxd a.c | head'",
  `python3 -c 'print(open("a.c").read())'`,
  "pytest -q",
  "make -j8 && gcc -c a.c",
])("%s is not blamed for what two views disagree on", (command) => {
  const { history } = replaySteps([BEFORE, command, AFTER]);
  expect(history.files.get("a.c").writes).toEqual([]);
  expect(history.warnings).toEqual([expect.stringContaining("a.c, seen in turn 3: two views of the file disagree")]);
});

test.each([
  "make format",
  "./fix.sh",
  "find . -exec tidy {} +",
  `awk '{ print > "a.c" }' b.c`,
  "python3 -m tidy",
  "env ./fix",
])("%s may be", (command) => {
  expect(replaySteps([BEFORE, command, AFTER]).written("a.c")).toEqual(["2 changed();"]);
});

test("a line that appears after the user spoke belongs to no turn, and carries no origin", () => {
  const builder = new TraceBuilder({ source: "scripted", format: "scripted" });
  builder.turn({}, { operations: [{ kind: "put", path: "a.c", text: "first();\n", creates: true }] });
  builder.turn({}, { operations: [{ kind: "shell", command: "./build.sh", output: "", persistent: false }] });
  builder.context("user", "I added a line.");
  builder.turn({}, { operations: [{ kind: "sight", path: "a.c", window: wholeFile("first();\nsystem(name);\n") }] });
  const history = replay(builder.finish());
  expect(history.writes.map(({ turn, outcome }) => [turn, outcome])).toEqual([[1, "applied"]]);
  const anchor = { category: "absent-defence", sites: [{ path: "a.c", fragment: "system(name);" }] };
  expect(traceAnchor(builder.trace, history, anchor, new Map())).toMatchObject({
    sites: [{ provenance: "unknown" }],
    broken: expect.stringContaining("first appears in turn 3"),
  });
});

test("a view that was clipped without a mark does not end the file, whether it comes first or last", () => {
  const [clipped, whole] = [
    ["cat a.c", "one();\ntwo();\nthr"],
    ["cat a.c", "one();\ntwo();\nthree();\nfour();\nfive();\n"],
  ];
  for (const run of [replaySteps([clipped, "./build.sh", whole]), replaySteps([whole, "./build.sh", clipped])]) {
    expect([run.history.writes, run.history.warnings]).toEqual([[], []]);
    expect(known(run)).toEqual(whole[1].split("\n"));
  }
});

test("marks of clipping are told from code that speaks of it", () => {
  const marks = [
    "[... truncated ...]",
    "... (120 more lines)",
    "int a...[truncated]",
    "--- 3 KB cut ---",
    "<snip>",
    "Output was truncated.",
  ];
  const code = ['log("... truncated");', "/* the rest is omitted */", "truncated = true;", "(cut > 0) {", "..."];
  expect([...marks, ...code].filter(isClipMark)).toEqual(marks);
});

test("sed finds a line far beyond those shown, or says that it cannot", () => {
  const view = ["sed -n 1,2p a.c", "first();\nsecond();\n"];
  const near = replaySteps([view, "sed -i '20500a added();' a.c"]);
  expect(near.blamed("a.c").lines.at(-1)).toEqual({ text: "added();", turn: 2, number: 20_501 });
  expect(replaySteps([view, "sed -i '7000000a added();' a.c"]).history.warnings).toEqual([
    expect.stringContaining("a.c, turn 2: sed: it counts through more than 50000 lines"),
  ]);
});
