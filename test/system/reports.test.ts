import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { report } from "../../src/report/export.ts";
import { labelsOf } from "../../src/store/labels.ts";
import { Store } from "../../src/store/store.ts";
import { HOSTILE, saveSmallStudy } from "../support/made-up-study.ts";
import { python, required } from "../support/python.ts";
import { sage, TRACES } from "../support/sage.ts";

const FORMATS = ["md", "csv", "json", "parquet", "sarif", "latex"];
const folder = mkdtempSync(join(tmpdir(), "sage-reports-"));
const store = join(folder, "store");
const file = (name) => join(folder, name);
const run = (...args) => sage([...args, "--store", store]);

beforeAll(async () => {
  const made = new Store(store);
  await saveSmallStudy(made, labelsOf(made.journal));
  for (const format of FORMATS)
    expect(run("report", "--format", format, "--out", file(`report.${format}`))).toMatchObject({ status: 0 });
});
afterAll(() => rmSync(folder, { recursive: true }));

test.each(FORMATS)("the same store gives the same %s, with no secret in it", async (format) => {
  const written = readFileSync(file(`report.${format}`));
  expect(Buffer.from(await report({ store, format })).equals(written)).toBe(true);
  expect(written.toString()).not.toMatch(/a1a1a1|home\/ada/);
});

test("SARIF is valid against its schema, for hostile text and for the examples", () => {
  const examples = ["--store", file("examples")];
  expect(sage(["localize", TRACES, ...examples]).status).toBe(0);
  const logs = [
    JSON.parse(readFileSync(file("report.sarif"), "utf8")),
    ...sage(["report", "--format", "sarif", "--json", ...examples]).lines,
  ];
  const faults = python(
    `import jsonschema
validator = jsonschema.Draft7Validator(json.load(open(given["schema"])), format_checker=jsonschema.FormatChecker())
answer = [[error.message for error in validator.iter_errors(log)] for log in given["logs"]]`,
    { schema: required("SAGE_TEST_SARIF_SCHEMA"), logs: [...logs, { ...logs[0], version: "2" }] },
  );
  expect(faults.map(({ length }) => length)).toEqual([0, 0, 1]);
  expect(logs[1].runs[0].results.filter(({ codeFlows }) => codeFlows).length).toBeGreaterThan(3);
});

test("pdfLaTeX sets the tables", () => {
  writeFileSync(file("tables.tex"), readFileSync(file("report.latex")));
  writeFileSync(
    file("more.tex"),
    run("report", "--format", "latex", "--by", "prompt", "--table", "origin-by-fields.prompt").stdout,
  );
  const paper = String.raw`\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}\input{tables}\input{more}\end{document}`;
  writeFileSync(file("paper.tex"), paper);
  expect(readFileSync(file("more.tex"), "utf8")).toContain("script");
  const { status, stdout } = spawnSync("pdflatex", ["-halt-on-error", "-no-shell-escape", "paper"], {
    cwd: folder,
    encoding: "utf8",
  });
  expect(status, stdout).toBe(0);
  expect(existsSync(file("paper.pdf"))).toBe(true);
});

test("--paper writes the short set, which pdfLaTeX sets with nothing too wide, and replaces only its own files", () => {
  const paper = file("paper");
  expect(run("report", "--paper", paper, "--by", "prompt", "--resamples", "100").status).toBe(0);
  const { status, stdout } = spawnSync("pdflatex", ["-halt-on-error", "-no-shell-escape", "paper"], {
    cwd: paper,
    encoding: "utf8",
  });
  expect([status, /Overfull|too large/.test(stdout)], stdout).toEqual([0, false]);
  const parts = [
    "table-funnel-by-model",
    "figure-outcomes-by-model",
    "table-origin-by-provenance",
    "figure-origin-against-write",
    "figure-judges-1",
  ];
  for (const part of parts) expect(readFileSync(join(paper, `${part}.tex`), "utf8")).toContain("\\caption{");
  const svgs = readdirSync(paper).flatMap((name) =>
    name.endsWith(".svg") ? readFileSync(join(paper, name), "utf8") : [],
  );
  expect(
    python(
      "from xml.dom.minidom import parseString\nanswer = [parseString(svg).documentElement.tagName for svg in given]",
      svgs,
    ),
  ).toContain("svg");
  expect(svgs.join()).not.toMatch(/a1a1a1|home\/ada/);

  expect(run("report", "--paper", paper, "--resamples", "100").status).toBe(0);
  expect(readdirSync(paper).filter((name) => name.includes("prompt"))).toEqual([]);
  writeFileSync(join(paper, "paper.tex"), "Mine.");
  expect(run("report", "--paper", paper, "--resamples", "100").stderr).toContain("will not replace it");
});

test("a Markdown renderer shows log text as it was written", () => {
  const { kinds, texts } = python(
    `from markdown_it import MarkdownIt
inline = [token for token in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(given) if token.children]
answer = {"kinds": sorted({child.type for token in inline for child in token.children}), "texts": ["".join(child.content for child in token.children) for token in inline]}`,
    run("report", "--unmasked", "--by", "prompt").stdout,
  );
  expect(kinds).toEqual(["text"]);
  expect(texts).toContain(`"${HOSTILE.replace("\u001b", "\\x1b")}"`);
});

test("plain DuckDB runs every file of analysis/, and reads the Parquet file", () => {
  const files = readdirSync("analysis").map((name) => resolve("analysis", name));
  const { sizes, cases, about } = python(
    `import duckdb
connection = duckdb.connect(given["database"], read_only=True)
answer = {
    "sizes": [len(connection.execute(open(path).read()).fetchall()) for path in given["files"]],
    "cases": connection.execute("SELECT id, origin_turn, heuristic FROM read_parquet(?) LIMIT 2", [given["parquet"]]).fetchall(),
    "about": json.loads(connection.execute("SELECT value FROM parquet_kv_metadata(?)", [given["parquet"]]).fetchone()[0]),
}`,
    { database: join(store, "sage.duckdb"), files, parquet: file("report.parquet") },
  );
  // The made-up cases have no traces, and so no evidence.
  expect(files.filter((_, at) => sizes[at] === 0)).toEqual([resolve("analysis/evidence.sql")]);
  expect(cases.flat()).toEqual(["a", 3, false, "b", 4, false]);
  expect(about).toMatchObject({ analysis: "main", seed: 1, judge: { rubricHash: "abc123" } });
});

test("a second annotator's sheet goes out blind, comes back, and is compared", () => {
  const sheet = file("sheet.csv");
  expect(run("labels", "sample", "--size", "3", "--out", sheet).status).toBe(0);
  expect(readFileSync(sheet, "utf8")).not.toMatch(/unaddressed|inadequate|inherited|introduced/);
  writeFileSync(sheet, readFileSync(sheet, "utf8").replaceAll(",,,,,,true", ",inherited,,undetermined,,,true"));
  expect(run("labels", "import", sheet, "--annotator", "third", "--kind", "model", "--json").lines).toMatchObject([
    { added: 3 },
  ]);
  const agreement = run("reliability", "--json").lines.find(
    ({ title }) => title === "sage (main) against third (model)",
  );
  expect(agreement.figures).toMatchObject({ coverage: { count: 0, n: 3 }, provenance: { n: 3 } });
  expect(run("query", "SELECT count(*) AS n FROM labels WHERE blind", "--json").lines).toEqual([{ n: 3 }]);
});

test("--ratings prints one line with alpha, and compare pairs the values of a field", () => {
  writeFileSync(file("ratings.csv"), "item;a;b\n1;0;1\n2;1;1\n3;0;0\n4;0;0\n5;;1\n");
  const { lines } = run("reliability", "--ratings", file("ratings.csv"), "--level", "nominal", "--json");
  expect(lines).toMatchObject([{ alpha: expect.closeTo(8 / 15, 12), n: 4 }]);
  expect(run("compare", "--by", "model", "m1", "m2", "--json").lines).toMatchObject([
    { tasks: { paired: 3, onlyBefore: 1 } },
  ]);
});
