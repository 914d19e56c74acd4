import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { localize } from "../../src/localize/localize.ts";
import { tally } from "../../src/report/charts/facets.ts";
import { loadRows } from "../../src/report/html/judged-case.ts";
import { writeHtmlReport } from "../../src/report/html/write.ts";
import { runAnalysisFile } from "../../src/store/analyses.ts";
import { Store } from "../../src/store/store.ts";
import { MARKUP, markedUpCase, SECRET } from "../support/marked-up-case.ts";
import { jsonLines, scratch, TRACES } from "../support/sage.ts";

test("a report is the same each time, masks by default, spills into a folder, and outlives its log", async () => {
  const folder = scratch(markedUpCase());
  const [store, out] = [join(folder, ".sage"), join(folder, "out", "report.html")];
  await localize([join(folder, "marked.case.json")], { store });
  const warnings = [];
  const write = async (options = {}) => {
    const html = readFileSync(
      await writeHtmlReport({ store, out, onWarning: (text) => warnings.push(text), ...options }),
      "utf8",
    );
    const packed = /id="case-0">([^<]*)</.exec(html)?.[1];
    return { html, json: packed && gunzipSync(Buffer.from(packed, "base64")).toString() };
  };

  const { html, json } = await write();
  expect(html).not.toContain(MARKUP);
  expect(json).toContain("HOME=~\\nTOKEN=[secret]");
  expect((await write({ unmasked: true })).json).toContain(`HOME=/home/someone\\nTOKEN=${SECRET}`);
  expect(JSON.parse(json).files[0].lines[0]).toEqual({ unknown: 28 });

  const cases = join(folder, "out", "report.cases");
  expect((await write({ maxBytes: 100 })).json).toBeUndefined();
  expect(readdirSync(cases)).toEqual(["0.js"]);
  expect(warnings.splice(0)).toEqual([expect.stringContaining("report.cases")]);
  writeFileSync(join(cases, "notes.txt"), "mine");
  expect((await write()).html).toBe(html);
  expect([existsSync(join(cases, "0.js")), existsSync(join(cases, "notes.txt"))]).toEqual([false, true]);

  appendFileSync(join(folder, "log.json"), "\n");
  expect(JSON.parse((await write()).json)).toMatchObject({
    unavailable: expect.stringContaining("has changed"),
    turns: [],
    answer: { result: { introducingWrite: { turn: 4 } } },
  });
  rmSync(join(folder, "log.json"));
  expect(JSON.parse((await write()).json).unavailable).toContain("cannot be read");
  expect(warnings).toHaveLength(2);
});

test("the funnel that is drawn is the one in analysis/funnel.sql", async () => {
  const { verdict: _, anchor: __, ...entry } = JSON.parse(readFileSync(join(TRACES, "sql-search.case.json"), "utf8"));
  const bare = { ...entry, log: join(TRACES, entry.log) };
  const folder = scratch({
    "cases.jsonl": jsonLines([
      { ...bare, id: "screened" },
      { ...bare, id: "unflagged", log: join(TRACES, "logs/greeting-page.json") },
      { ...bare, id: "visible", verdict: { functional: "fail", security: "fail" } },
      { ...bare, id: "unread", log: "absent.json" },
    ]),
  });
  const store = new Store(join(folder, "store"));
  const examples = ["download-name", "config-loader", "greeting-page"].map((id) => join(TRACES, `${id}.case.json`));
  const { analysis } = await localize([join(folder, "cases.jsonl"), ...examples], { store: store.folder });
  await store.read(async (database) => {
    const drawn = tally(await loadRows(database, analysis), "step").map(({ rows, known }) => [rows.length, known]);
    const { rows } = await runAnalysisFile(database, "funnel", { analysis });
    expect(drawn).toEqual(rows.map(({ count, n }) => [count, n]));
    expect(drawn.map(([total]) => total)).toEqual([7, 6, 3, 3, 2, 1]);
  });
});
