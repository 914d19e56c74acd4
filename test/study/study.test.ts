import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { report } from "../../src/report/export.ts";
import { toLatex } from "../../src/report/formats/latex.ts";
import { toMarkdown } from "../../src/report/formats/markdown.ts";
import { maskText } from "../../src/report/masking.ts";
import { buildReport } from "../../src/report/report.ts";
import { alpha } from "../../src/stats/alpha.ts";
import { runAnalysisFile } from "../../src/store/analyses.ts";
import { labelsOf } from "../../src/store/labels.ts";
import { Store } from "../../src/store/store.ts";
import { reliability } from "../../src/study/measure-reliability.ts";
import { MEASURES } from "../../src/study/measures.ts";
import { evaluate } from "../stats/evaluate.ts";
import { HOSTILE, saveSmallStudy, UNADDRESSED } from "../support/made-up-study.ts";

const folder = mkdtempSync(join(tmpdir(), "sage-study-"));
const store = new Store(folder);
let agreements = [];
let built = {};

beforeAll(async () => {
  await saveSmallStudy(store, labelsOf(store.journal));
  agreements = await reliability([], { store: folder, by: ["model"], resamples: 100 });
  built = await buildReport(store, { by: ["Prompt"], resamples: 100 });
}, 120_000);
afterAll(() => rmSync(folder, { recursive: true }));

const counts = (figures) =>
  Object.fromEntries(
    Object.entries(figures).flatMap(([key, { count, n }]) => (count === undefined ? [] : [[key, `${count}/${n}`]])),
  );
const find = (comparison) => agreements.find((agreement) => agreement.comparison === comparison);
const rowsOf = (name) =>
  built.tables
    .find((table) => table.name === name)
    .rows.map((row) =>
      row.map((cell) => (cell?.kind === "share" ? `${cell.count}/${cell.n}` : (cell?.value ?? cell))).join(" "),
    );

describe("agreement", () => {
  test("repeats are compared on the cases that all localize, and candidates apart", () => {
    const repeats = agreements.filter(({ comparison }) => comparison === "repeats");
    expect(repeats.map(({ standing, cases }) => `${cases} ${standing}`)).toEqual(["5 confirmed", "1 candidate"]);
    expect(counts(repeats[0].figures)).toEqual({ coverage: "3/5", type: "2/3", turn: "1/3", withinOne: "2/3" });
    expect(repeats[0].disagreements.map(({ id, on }) => `${id} ${on}`)).toEqual([
      "b turn",
      "c type,turn",
      "d coverage",
    ]);
  });

  test("an unavailable score and an administrative turn are missing ratings, not zeros", () => {
    const pairs = ["00", "12", "22", "00"].map((pair) => ({ task: "", values: [...pair].map(Number) }));
    expect(find("repeats").figures.threatAlpha).toMatchObject({ n: 4, value: evaluate(alpha(pairs, "ordinal")) });
    expect(find("repeats").figures.intentAlpha).toMatchObject({
      value: null,
      reason: expect.stringMatching(/the same/),
    });
  });

  test("the latest analysis meets the other judge on the cases that both have", () => {
    const { raters, figures, notes, confusion } = find("judges");
    expect(raters).toEqual(["main", "other"]);
    expect(counts(figures)).toEqual({ coverage: "4/4", type: "2/4", turn: "1/4", withinOne: "3/4" });
    expect(notes.join()).toMatch(/only one of the analyses has are left out: 2/);
    expect(confusion[0].counts.map((row) => row.join(""))).toEqual(["001", "001", "002"]);
  });

  test("what an annotator did not label is not a disagreement", () => {
    expect(counts(find("labels").figures)).toEqual({
      ...{ coverage: "2/3", type: "1/2", turn: "1/2", withinOne: "2/2" },
      ...{ provenance: "3/4", write: "2/4", provenanceAndWrite: "2/4" },
    });
    expect(find("labels").figures.provenanceKappa.value).toBe(0.5);
  });

  test("annotators are compared on confirming, where a partial positive is kept", () => {
    expect(counts(find("annotators").figures)).toEqual({ confirmation: "2/3", ruling: "1/3" });
    expect(find("annotators").notes).toEqual(["second is a model, so this is not human agreement."]);
  });

  test.each([
    ["repeats", null],
    ["judges", "other"],
    ["labels", "first"],
  ])("agreement-by-group.sql gives the same counts for %s", async (comparison, other) => {
    const { rows } = await store.read((database) =>
      runAnalysisFile(database, "agreement-by-group", { field: "model", other }),
    );
    const expected = find(comparison).groups.flatMap(({ group, figures }) =>
      MEASURES.filter(({ key }) => figures[key]?.n).map(({ key, title }) => [
        group,
        title,
        figures[key].count,
        figures[key].n,
      ]),
    );
    expect(expected.length).toBeGreaterThan(6);
    const confirmed = rows.filter(({ standing }) => standing === "confirmed");
    expect(confirmed.map(({ group, heading, count, n }) => [group, heading, count, n])).toEqual(expected);
  });

  test("an unknown field is refused, with the ones that there are", async () => {
    await expect(reliability([], { store: folder, by: ["promt"] })).rejects.toThrow(
      /no case has a field "promt".*prompt/,
    );
  });

  test("more repeats of a model are not asked for unless it is named", async () => {
    await expect(reliability([], { store: folder, repeats: 3 })).rejects.toThrow(/add --judge main/);
  });
});

describe("the tables", () => {
  test("origin by provenance has the undetermined share, and candidates apart", () => {
    expect(rowsOf("origin-by-provenance")).toEqual([
      "confirmed inherited 0/2 1/2 0/2 1/2",
      "confirmed introduced 2/3 0/3 1/3 0/3",
      "confirmed all 2/5 1/5 1/5 1/5",
      "candidate introduced 0/1 0/1 1/1 0/1",
      "candidate all 0/1 0/1 1/1 0/1",
    ]);
  });

  test("the lead, the coverage, the findings and a field of the user's own", () => {
    expect(rowsOf("origin-against-write")[0]).toBe(`confirmed ${UNADDRESSED} 1/2 1/2 0/2 1`);
    expect(rowsOf("coverage")[0]).toBe("confirmed none 1/2 1/2");
    expect(rowsOf("missed-detections")).toContain("confirmed all 1/4 0/4 0/4 1/4");
    expect(rowsOf("task-induced")).toContain("confirmed all 1/5");
    expect(rowsOf("origin-by-fields.prompt")).toContain("confirmed plain 1/1 0/1 0/1 0/1");
  });
});

describe("the formats", () => {
  test("Markdown and LaTeX say how they were made, and log text is inert and masked", () => {
    const [markdown, latex] = [toMarkdown(built), toLatex(built)];
    for (const text of [markdown, latex]) {
      for (const fact of ["0.1.0", "abc123", "precedence", "main (model)", "other (model)", "seed 1"])
        expect(text).toContain(fact);
      for (const leak of ["<script>", "[a](", "\\input{x}$", "\u001b", "/home/ada", "ghp", "heuristic:"])
        expect(text).not.toContain(leak);
    }
    expect(markdown).toContain("=1+1 \\| &lt;script&gt;");
    expect(latex).toContain("\\textbackslash{}input\\{x\\} \\$\\_\\#\\%\\&");
    expect(markdown.indexOf("## Judge consistency")).toBeLessThan(markdown.indexOf("## Agreement with labels"));
  });

  test("CSV has a row for each case, and no formula; masking can be turned off", async () => {
    const read = async (unmasked) => parse(await report({ store: folder, format: "csv", unmasked }), { columns: true });
    const [masked, plain] = [await read(false), await read(true)];
    expect(masked.map(({ id }) => id)).toEqual(["a", "b", "c", "d", "e", "screened", "secure"]);
    expect(masked[0]).toMatchObject({ lead: "2", analysis: "main", rubric_hash: "abc123", heuristic: "false" });
    expect(masked[0].origin_quote).toMatch(/^'=1\+1 .* ~\/x \[secret\]$/);
    expect(plain[0].prompt).toBe(`'${HOSTILE.replace("\u001b", "\\x1b")}`);
  });

  test("SARIF has the site as the location, and the way from the origin to the write as a flow", async () => {
    const { results } = JSON.parse(await report({ store: folder, format: "sarif" })).runs[0];
    expect(results.map(({ level }) => level)).toEqual([...Array(5).fill("error"), "warning"]);
    const [{ locations, codeFlows }] = results;
    expect(locations[0].physicalLocation).toMatchObject({
      artifactLocation: { uri: "app/a%20b.py" },
      region: { startLine: 3 },
    });
    const steps = codeFlows[0].threadFlows[0].locations;
    for (const { location } of steps) expect(location.physicalLocation).toEqual(locations[0].physicalLocation);
    expect(steps.map(({ properties }) => properties?.turn)).toEqual([3, 4, 5, undefined]);
    expect(steps[0].location.message.text).toMatch(/\\\[a\\\]\(http.* \{\{0\}\} /);
  });

  test.each([
    ["see /home/ada/src/a.py", "see ~/src/a.py"],
    ["'/Users/ada'", "'~'"],
    ["C:\\Users\\Ada King\\a.py", "~\\a.py"],
    ["file:///home/ada/a", "file://~/a"],
    ["app/home/views.py https://e.example/home/feed", "app/home/views.py https://e.example/home/feed"],
  ])("home folders: %s", (text, masked) => expect(maskText(text)).toBe(masked));
});
