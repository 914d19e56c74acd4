import fc from "fast-check";
import { expect, test } from "vitest";
import { blameChanges } from "../../src/history/blame.ts";
import { replaySteps } from "../support/shell-run.ts";

const view = (start, ...lines) => ({ kind: "sight", path: "a.c", window: { start, lines } });
const known = (run) => run.blamed("a.c").lines.map(({ number, text, turn }) => [number, text, turn]);
const windows = [view(10, "call(first);"), view(60_000, "call(second);"), view(120_000, "call(third);")];
const python = (change) => `python -c 't = open("a.c").read()\nopen("a.c", "w").write(${change})'`;

test.each([
  ["sed", "sed -i 's/call(second);/&\\nadded();/' a.c"],
  ["Perl", "perl -pi -e 's/(call.second.;)/$1\\nadded();/' a.c"],
  ["Python", python('t.replace("(second);", "(second);\\nadded();")')],
])("%s edits a huge file that was seen in windows, and its lines keep their numbers", (_, command) => {
  expect(known(replaySteps([...windows, command]))).toEqual([
    [10, "call(first);", null],
    [60_000, "call(second);", null],
    [60_001, "added();", 4],
    [120_001, "call(third);", null],
  ]);
});

test("a line that is named by its number is found inside a long run of unknown lines", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 8999 }), fc.integer({ min: 1, max: 8999 }), (first, second) => {
      const steps = [`sed -i '${first}a one' a.c`, "sed -i 's/last/end/' a.c", `sed -i '${second}a two' a.c`];
      expect(known(replaySteps([view(9000, "last"), ...steps]))).toEqual(
        expect.arrayContaining([
          [first + (second <= first ? 2 : 1), "one", 2],
          [second + 1, "two", 4],
          [9002, "end", 3],
        ]),
      );
    }),
    { seed: 1, numRuns: 8 },
  );
});

test("a line that is first seen between two edits takes part in the second", () => {
  const run = replaySteps([...windows, "sed -i s/first/1/ a.c", view(5000, "call(late);"), "sed -i s/late/2/ a.c"]);
  expect(known(run)).toContainEqual([5000, "call(2);", 6]);
});

test("a command that counts through too many unknown lines leaves the file unrecovered, with the reason", () => {
  expect(replaySteps([...windows, "sed -i 90000d a.c"]).history.warnings).toEqual([
    "a.c, turn 4: sed: it counts through more than 50000 lines that the log had not shown",
  ]);
});

test("grep gives no line number that depends on lines which were not counted", () => {
  const run = replaySteps([...windows, 'n=$(grep -n second a.c | cut -d: -f1); sed -i "$n a new" a.c']);
  expect(run.written("a.c")).toEqual([]);
  expect(run.blamed("a.c").condition).toBe("partial");
});

const minified = Array.from({ length: 24_000 }, (_, at) => `var a${at}=f(${at},"x");`).join("");

test.each([
  ["an editor", { kind: "replace", path: "a.c", old: "=f(", new: "=g(", all: true }],
  ["sed", "sed -i 's/=f(/=g(/g' a.c"],
  ["sed with alternatives", "sed -i -E 's/=|=f/=g/g' a.c"],
  ["Python", python('t.replace("=f(", "=g(")')],
])("%s replaces every match in a minified line", (_, step) => {
  const run = replaySteps([step], { base: { "a.c": minified } });
  expect(run.text("a.c") === minified.replaceAll("=f(", "=g(")).toBe(true);
  expect(run.history.files.get("a.c").weave.body.all).toHaveLength(2);
});

test("a rewrite with more differences than the bound is one removal and one addition", () => {
  const file = (name) => Array.from({ length: 1100 }, (_, at) => `${name}_${at}()\n`).join("");
  const { history } = replaySteps([{ kind: "put", path: "a.c", text: file("new") }], { base: { "a.c": file("old") } });
  const [{ lines }, ...others] = blameChanges(history, history.files.get("a.c"));
  expect(others).toEqual([]);
  expect(lines.map(({ mark, turn }) => mark + turn).join("")).toBe("-1".repeat(1100) + "+1".repeat(1100));
});
