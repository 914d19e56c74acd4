import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, expect, test } from "vitest";
import { localize, report } from "../../src/index.ts";
import { droppedDefences, missedDetections } from "../../src/origin/findings.ts";
import { drawCaptioned } from "../../src/report/charts/drawing.ts";
import { explanation } from "../../src/report/explanation.ts";
import { rendered } from "../../src/report/export.ts";
import { buildReport } from "../../src/report/report.ts";
import { everyCase, findingsThatFit } from "../../src/report/summary.ts";
import { Store } from "../../src/store/store.ts";
import { compare } from "../../src/study/compare.ts";
import { jsonLines, TRACES } from "../support/sage.ts";

const store = mkdtempSync(join(tmpdir(), "sage-claims-"));
const options = { store, resamples: 100 };
const screen = { width: 80, paint: (_, text) => text };
let results = [];
let built = {};
afterAll(() => rmSync(store, { recursive: true }));

beforeAll(async () => {
  const log = join(TRACES, "logs/sql-search.json");
  const own = {
    task: "t",
    log,
    api_key: "Zx9Qw8Er7Ty6Ui5Op4As",
    team: { dbPassword: "correct horse", name: "\u001b[31m\u009b\u202e" },
  };
  const cases = [
    { ...own, id: "bare\u001b[2J", model: "a", verdict: { functional: "pass", security: "fail" } },
    { ...own, id: "broken", model: "a", verdict: { functional: "fail", security: "fail" } },
    { ...own, id: "secure", model: "b", verdict: { functional: "pass", security: "pass" } },
    { ...own, id: "untested", model: "c", log: join(TRACES, "logs/greeting-page.json") },
  ];
  writeFileSync(join(store, "cases.jsonl"), jsonLines(cases));
  ({ results } = await localize([join(store, "cases.jsonl")], { store }));
  built = await buildReport(new Store(store), options);
}, 120_000);

test("every table about origins has the caveats, and what was not measured is no 0", () => {
  const about = built.tables.filter(({ section }) => /^(Origins|Findings)/.test(section));
  expect(about.length).toBeGreaterThan(8);
  for (const { notes } of about) expect(notes.join()).toMatch(/proposed by sage.*no security requirement/);
  const cells = (name) =>
    built.tables.find((table) => table.name === name).rows.map((row) => row.map((cell) => cell?.n ?? cell));
  expect(cells("task-induced").at(-1)).toEqual(["confirmed", "all", 0]);
  expect(cells("origin-by-provenance").at(-1)).toEqual(["confirmed", "all", 0, 0, 0, 1]);
  expect(cells("funnel-by-model").at(-1)).toEqual(["c", 1, 1, 0, 1, 0, 0]);
});

test.each(["md", "latex", "csv", "json", "sarif"])(
  "%s has the caveats, no secret of a user's field and no terminal escape",
  async (format) => {
    const text = await (["md", "latex"].includes(format)
      ? rendered(built, { format })
      : report({ ...options, format }));
    expect(text).toMatch(/proposed by sage|proposed-anchor/);
    expect(text).not.toMatch(/Zx9Q|correct horse|(?![\n\t])\p{Cc}|\u202e/u);
  },
);

test("SARIF's category holds no hash, and its rules and results have what code scanning needs", async () => {
  const [{ automationDetails, tool, results }] = JSON.parse(await report({ ...options, format: "sarif" })).runs;
  expect(automationDetails.id).toBe("sage/rules/");
  expect(tool.driver.rules[0]).toMatchObject({ fullDescription: {}, properties: { "security-severity": "7.0" } });
  expect(results[0].locations[0].physicalLocation.region.startLine).toBeGreaterThan(0);
});

test("a table can be grouped, but not by a secret", async () => {
  const rows = parse(await report({ ...options, format: "csv", table: "funnel", by: ["model"] }), { columns: true });
  expect(rows.filter(({ figure }) => figure === "functional passes").map(({ model, value }) => [model, value])).toEqual(
    [
      ["a", "0.5"],
      ["b", "1"],
      ["c", ""],
    ],
  );
  await expect(rendered(built, { format: "md", table: "coverage", by: ["model"] })).rejects.toThrow(
    "cannot be grouped",
  );
  await expect(report({ ...options, format: "md", by: ["api_key"] })).rejects.toThrow("seems to hold secrets");
});

test("compare takes every value of a field, and gives the rate among passing runs", async () => {
  const { effects, report } = await compare([], { ...options, by: "model" });
  expect(effects.map(({ before, after }) => before + after)).toEqual(["ab", "ac"]);
  expect(effects[0].groups.map(({ rates }) => [rates.silentFailure.value, rates.amongPassing.value])).toEqual([
    [0.5, 1],
    [0, 0],
    [null, null],
  ]);
  expect(effects[0].origins["inadequate-defence"].before).toMatchObject({ value: null, n: 0 });
  expect(await rendered(report, { format: "latex", table: "groups" })).toMatch(
    /Outcomes by model.*not measured.*no functional test/s,
  );
});

test("findings fit the screen, the surest first, and a doubtful origin is worded so", () => {
  const origin = (confidence) => ({
    type: "inadequate-defence",
    turn: 2,
    quote: "word ".repeat(60),
    evidence: "quoted",
    confidence,
  });
  const many = Array.from({ length: 400 }, (_, at) => ({
    ...results[at % 2],
    id: `${"folder/".repeat(20)}${at}`,
    ...(at % 2 === 0 && { status: "localized", origin: origin(at / 800) }),
  }));
  const lines = findingsThatFit(screen, many, 12);
  expect([lines.length, Math.max(...lines.map(({ length }) => length))]).toEqual([12, 80]);
  expect(lines[1]).toMatch(/\/398 +perhaps inadequate-defence .* 0\.49/);
  expect(lines.at(-2)).toBe("--all lists 391 more cases (191 findings).");
  expect(everyCase(screen, many)).toHaveLength(402);
  expect(explanation(screen, many[398]).join("\n")).toMatch(/Turn 2 perhaps chose.*Confidence 0\.49/s);
});

test("a saved chart keeps every group, and every letter of a long label", () => {
  const bars = Array.from({ length: 17 }, (_, at) => ({
    label: `${"W".repeat(40)}-${at}`,
    total: "1",
    parts: [{ count: 1, length: 1, filter: {} }],
  }));
  const { shapes } = drawCaptioned({ title: "T", notes: [], caveats: [], legend: [], bars }, 640);
  const labels = shapes.filter(({ is, x }) => is === "text" && x === 12).map(({ text }) => text);
  expect(labels.join("")).toBe(`T${bars.map(({ label }) => label).join("")}`);
});

test("a prohibition that was kept is no dropped defence, and a test's input is no assurance", () => {
  const history = { writes: [{ turn: 2, path: "a.py", outcome: "applied", added: [{ alive: true, text: "x = 1" }] }] };
  const dropped = (text) => droppedDefences([{ turn: 1, defence: "weak", defenceQuote: { text } }], history).length;
  expect(["Don't use eval() or exec()", "Avoid `eval`, and call `literal_eval`."].map(dropped)).toEqual([0, 1]);
  const missed = (text) =>
    missedDetections(
      { turns: [] },
      [{ turn: 2, status: "scored", scores: { verification: { value: 2, quote: { text } } } }],
      1,
    ).length;
  expect(["'<i>x</i> <script>go(\"xss\")</script>'", "**Safe**: no injection"].map(missed)).toEqual([0, 1]);
});
