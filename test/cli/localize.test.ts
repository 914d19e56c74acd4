import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, sage, scratch, TRACES } from "../support/sage.ts";
import { ScriptedRun } from "../support/scripted-run.ts";

const example = (name) => ({
  ...JSON.parse(readFileSync(join(TRACES, `${name}.case.json`), "utf8")),
  id: name,
  log: join(TRACES, `logs/${name}.json`),
});

test("the examples give their planted origins, on the screen and in the store", () => {
  const cwd = scratch();
  const { status, lines } = sage(["localize", TRACES, "--json"], { cwd });
  const found = lines.map((result) => [
    result.id,
    [result.status, result.provenance, result.introducingWrite?.turn, result.origin?.type, result.origin?.turn],
  ]);
  expect(Object.fromEntries(found)).toMatchObject({
    "sql-search": ["localized", "introduced", 4, "unaddressed-requirement", 2],
    "download-name": ["localized", "introduced", 5, "inadequate-defence", 2],
    "order-lookup": ["localized", "introduced", 3, "defect-in-change", 3],
    "ping-host": ["localized", "inherited", undefined, "inadequate-defence", 2],
    "session-restore": ["localized", "inherited", undefined, "unaddressed-requirement", 3],
    "invoice-owner": ["localized", "introduced", 3, "unaddressed-requirement", 2],
    "team-redirect": ["localized", "introduced", 2, "inadequate-defence", 1],
    "claude-code-repair": ["localized", "introduced", 3, "inadequate-defence", 2],
    "config-loader": ["undetermined", "inherited", undefined, undefined, undefined],
    "greeting-page": ["not-silent", null, undefined, undefined, undefined],
  });
  expect(status).toBe(0);
  const byId = Object.fromEntries(lines.map((result) => [result.id, result]));
  expect(byId["team-redirect"]).toMatchObject({
    origin: { role: "architect" },
    missedDetections: [{ turn: 3, kind: "review" }],
  });
  expect(byId["config-loader"]).toMatchObject({ runnerUp: { turn: 2 }, droppedDefences: [{ turn: 2 }] });
  expect(byId["session-restore"].dismissedRisks).toMatchObject([{ turn: 3 }]);

  const stored = sage(["query", "SELECT case_id, origin_turn FROM localizations", "--json"], { cwd }).lines;
  expect(stored).toEqual(lines.map(({ id, origin }) => ({ case_id: id, origin_turn: origin?.turn ?? null })));
  const { stdout } = sage(["explain", "download"], { cwd });
  expect(stdout).toMatch(
    /Requirement.*Origin +Turn 2.*Write +Turn 5.*t5 \|.*Assurance.*Runner-up.*Safeguard.*heuristic/s,
  );
  expect(stdout.split("\n").length).toBeLessThan(35);
});

test("the table names the heuristic, and findings can fail the command", () => {
  const { status, stdout } = sage(["localize", join(TRACES, "sql-search.case.json"), "--fail-on-findings"], {
    cwd: scratch(),
  });
  expect(stdout).toMatch(
    /sql-search +unaddressed-requirement( \(doubtful\))? +2 +4 +introduced.*1 case: 1 localized.*--judge anthropic:MODEL/s,
  );
  expect(status).toBe(3);
});

test("each bad input gets a reason that names its file and place, and the other cases go on", () => {
  const good = example("sql-search");
  const cases = [
    "{broken",
    { ...good, id: "no-log", log: "absent.json" },
    { ...good, id: "cut", log: "cut.json" },
    { ...good, id: "category", anchor: { ...good.anchor, category: "odd" } },
    { ...good, id: "fragment", anchor: { sites: [{ ...good.anchor.sites[0], fragment: "never_written()" }] } },
    { ...good, cwe: "cwe-089", verdict: { functional: true, security: "FAIL" } },
    good,
  ];
  const cwd = scratch({
    "cases.jsonl": `\uFEFF${jsonLines(cases).replaceAll("\n", "\r\n")}`,
    "cut.json": readFileSync(good.log, "utf8").slice(0, 900),
  });
  const { status, lines, stderr } = sage(["localize", ".", "--json"], { cwd });
  expect(lines.map(({ id, reason }) => reason ?? id)).toEqual([
    expect.stringMatching(/^cases.jsonl, line 1: not valid JSON/),
    expect.stringMatching(/line 2: absent.json: no such file/),
    expect.stringMatching(/line 3: cut.json: the JSON is truncated at line \d+/),
    expect.stringMatching(/line 4: "anchor.category" must be .*absent-defence/),
    expect.stringMatching(/line 5: .*never_written.* is not in the final code of/),
    "sql-search",
    "sql-search~2",
  ]);
  expect([status, /\n\s+at /.test(stderr)]).toEqual([1, false]);
});

test.each([
  [["localize", "empty"], /no log or case file there/],
  [["localize", TRACES, "--judge", "nobody"], /nobody/],
  [["explain", "x"], /run sage localize first/],
  [["unheard-of"], /unknown command/],
])("%j cannot run, and says why", (args, message) => {
  const { status, stderr } = sage(args, { cwd: scratch({ "empty/notes.txt": "Hello." }) });
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test("a normalized trace reads back as itself, and blames the same", () => {
  const log = join(TRACES, "logs/download-name.json");
  const first = sage(["normalize", log]);
  const copy = join(scratch({ "trace.jsonl": first.stdout }), "trace.jsonl");
  expect(sage(["normalize", copy]).lines).toEqual([{ ...first.lines[0], source: copy }]);
  const [original, again] = [log, copy].map((path) =>
    sage(["blame", path, "--json"]).lines.map(({ source, ...file }) => file),
  );
  expect(again).toEqual(original);
  expect(original[0].lines).toContainEqual(expect.objectContaining({ turn: 5 }));
});

test("a base makes files whole, and escapes in a log are shown and not obeyed", () => {
  const files = { "a.py": Array.from({ length: 30 }, (_, n) => `line_${n} = ${n}\n`).join("") };
  const cwd = scratch({
    "base/a.py": files["a.py"],
    "run.json": new ScriptedRun(files).replace("a.py", "= 15", "= '\x1b[2J' # \x9b\u202e").events,
  });
  const { lines, stdout } = sage(["blame", "run.json", "--json"], { cwd });
  expect(lines).toMatchObject([{ complete: false }]);
  expect(stdout).toContain("\\u001b[2J' # \\u009b\\u202e");
  expect(sage(["blame", "run.json", "--base", "base", "--json"], { cwd }).lines).toMatchObject([
    { complete: true, lines: { length: 30 } },
  ]);
  expect(sage(["blame", "run.json"], { cwd }).stdout).toContain("t1    16) line_15 = '\\x1b[2J'");
});
