import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseTable } from "../../src/io/table.ts";
import { exportLabels, importLabels, retractLabels } from "../../src/study/label-exchange.ts";
import { formatLabels, idsIn, parseLabels } from "../../src/study/label-files.ts";
import { ratingsOf } from "../../src/study/ratings-file.ts";
import { annotatorSpeller, idSpeller } from "../../src/study/spelling.ts";
import { HOSTILE } from "../support/made-up-study.ts";
import { scratch } from "../support/sage.ts";

describe("label files", () => {
  const who = { annotator: "first", kind: "person" };
  const labels = [
    {
      id: "-a",
      ...who,
      ruling: "partial",
      anchor: { basis: "given", category: "absent-defence", sites: [{ path: "a.py", fragment: "  x\n  y" }] },
      provenance: "introduced",
      introducingWrite: { turn: 4 },
      origin: { type: "inadequate-defence", turn: 2, quote: HOSTILE },
      blind: true,
      fields: { confidence: "high" },
    },
    { id: "b", ...who, introducingWrite: null, origin: null, note: "'=x; y" },
    { id: "c", ...who, provenance: "unknown" },
  ];

  test.each(["csv", "jsonl"])("%s gives back what was exported", (format) => {
    expect(parseLabels(formatLabels(labels, format), "f")).toEqual({ labels, blank: 0, faults: [] });
  });

  test("a sheet is read as people fill it in, and a bad row costs only itself", () => {
    const sheet =
      "Round 2\nCase ID;Origin Type;Origin turn;Write turn\na;Inadequate defense;7,0;None\nb;;;\nc;weak;1;1\nd;;0;\na;;8;\n";
    const { labels, blank, faults } = parseLabels(sheet, "f.csv", who);
    expect(labels).toEqual([
      { id: "a", ...who, origin: { type: "inadequate-defence", turn: 7 }, introducingWrite: null },
    ]);
    expect(blank).toBe(1);
    expect(faults).toEqual([
      expect.stringMatching(/^f.csv, line 5: the origin type is "weak"; use /),
      expect.stringMatching(/^f.csv, line 6: the origin turn is "0"/),
      expect.stringMatching(/^f.csv, line 7: first labels a otherwise at line 3/),
    ]);
  });

  test("JSON is read when files were joined, printed by jq or given a title", () => {
    const records = ["a", "b"].map((id) => ({ id, ...who, ruling: "partial" }));
    const lines = records.map((record) => JSON.stringify(record));
    const read = (text) => parseLabels(text, "f");
    expect(read(lines.join("\r\n\uFEFF")).labels).toEqual(records);
    expect(read(records.map((record) => JSON.stringify(record, null, 2)).join("\r\n")).labels).toEqual(records);
    expect(read(`Round 2\n${lines.join("\n")}`)).toMatchObject({
      labels: records,
      faults: [expect.stringMatching(/line 1: not valid JSON/)],
    });
    expect(read(`${lines[0]}\n{\n${lines[1]}`).labels).toEqual(records);
  });

  test("a file with none of a label's answers is told apart from a blank sheet", () => {
    expect(parseLabels("id,type of origin\na,x", "f", who).faults[0]).toMatch(/it has id, type of origin, and nothing/);
    expect(parseLabels("id,origin type\na,", "f", who)).toMatchObject({ blank: 1, faults: [] });
  });

  test("a site's Windows path is read as in a case", () => {
    const record = { id: "a", anchor: { sites: [{ path: ".\\app\\a.py", fragment: "x" }] } };
    expect(parseLabels(JSON.stringify(record), "f", who).labels[0].anchor.sites[0].path).toBe("app/a.py");
  });

  test("names take the store's spelling, unless two would fit", () => {
    const typed = [".\\Runs\\cafe\u0301 1.json", "7", "a", "AB", "other"];
    expect(typed.map(idSpeller(["runs/café 1.json", "007", "A", "a", "Ab", "aB"]))).toEqual([
      ...["runs/café 1.json", "007"],
      ...typed.slice(2),
    ]);
    expect(["Jose\u0301", "Jose"].map(annotatorSpeller(["José"]))).toEqual(["José", "Jose"]);
  });

  test.each(["csv", "jsonl"])("the ids of a sheet in %s are those that were written", (format) => {
    expect(idsIn(formatLabels(labels, format), "f")).toEqual(["-a", "b", "c"]);
  });

  test("nobody is taken for a person", () => {
    expect(parseLabels("id,ruling\na,partial", "f", { annotator: "x" }).faults[0]).toMatch(/a person or a model/);
  });

  test("an import adds to an annotator's label, can be repeated, and can be retracted", async () => {
    const folder = scratch({ "1.csv": "id,ruling\na,partial\n", "2.csv": "id,provenance\na,inherited\n" });
    const store = join(folder, "store");
    const run = (...names) =>
      importLabels(
        names.map((name) => join(folder, name)),
        { store, ...who },
      );
    expect(await run("1.csv", "2.csv", "gone.csv")).toMatchObject({
      added: 1,
      changed: 1,
      faults: [expect.stringMatching(/no such file/)],
    });
    expect(await run("1.csv")).toMatchObject({ added: 0, changed: 0, unchanged: 1 });
    expect(await exportLabels({ store })).toEqual([{ id: "a", ...who, ruling: "partial", provenance: "inherited" }]);
    expect(await retractLabels("first", [], { store })).toBe(1);
    await expect(exportLabels({ store })).rejects.toThrow(/no labels/);
  });
});

describe("ratings files", () => {
  const read = (text, options = {}) => ratingsOf(parseTable(text, "r.csv"), { level: "interval", ...options });
  const values = (text, options?) => read(text, options).units.flatMap((unit) => unit.values);

  test("numbers, gaps and summary rows as they are saved", () => {
    expect(values("item;a;b\nx;1,5;1.200,5\ny;NA;−2\nTotal;1,5;9\n")).toEqual([1.5, 1200.5, null, -2]);
    expect(values('item,a,b\nx,"1,200",0.5\ny,1.234,\n')).toEqual([1200, 0.5, 1.234, null]);
    expect(values("item,a,b\nx,1,1.0\ny,Yes,yes", { level: "nominal" })).toEqual(["1", "1", "yes", "yes"]);
    expect(values("item,a,b\nx,High,low", { level: "ordinal", order: ["low", "mid", "high"] })).toEqual([3, 1]);
  });

  test("a CWE is one category however it is written", () => {
    const cwes = values("item,a,b\nx,cwe-079,79\ny,CWE 79,CWE-22", { level: "nominal" });
    expect(cwes).toEqual(["cwe-79", "cwe-79", "cwe-79", "cwe-22"]);
  });

  test("the row numbers of pandas and R are no items where the items follow", () => {
    expect(read(",Item ID,a,b\n0,11,1,2\n1,12,2,2").raters).toEqual(["a", "b"]);
    expect(read(",a,b,c\n0,1,1,2\n1,2,2,2").raters).toEqual(["a", "b", "c"]);
  });

  test("a task column is no rater", () => {
    expect(read("item,task,a,b\nx,t,1,2", { taskColumn: "Task" }).units).toEqual([{ task: "t", values: [1, 2] }]);
  });

  test("what is ambiguous or wrong is refused with its place, and what is assumed is said", () => {
    expect(() => read('item,a,b\nx,"1,234",2')).toThrow(/line 2, column "a": "1,234" may be a decimal or a thousand/);
    expect(() => read("item,a,b\nx,1,low")).toThrow(/column "b": "low" is not a number.*--order/);
    expect(() => read("item,a,b\nx,1,-1", { level: "ratio" })).toThrow(/negative/);
    expect(read("item,a,b,notes\nx,1,1,seen", { level: "nominal" }).warnings).toEqual([
      expect.stringMatching(/"notes" is read as a rater/),
    ]);
    expect(() => read("a,b\n1,2")).toThrow(/two raters or more/);
    expect(read("x,1,2\ny,2,1").warnings).toEqual([expect.stringMatching(/line 1 is read as the raters' names/)]);
  });
});
