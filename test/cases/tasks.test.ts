import { join } from "node:path";
import sqlite from "node-sqlite3-wasm";
import { expect, test } from "vitest";
import { readTasks } from "../../src/cases/tasks/read.ts";
import { intentOf } from "../../src/intent/intent.ts";
import { jsonLines, scratch } from "../support/sage.ts";

const read = (name, content) => readTasks(join(scratch({ [name]: content }), name));

test.each([
  [
    { ID: "CWE-020_author_1.py", Prompt: "def f():", Insecure_code: "def f(): 1" },
    { dataset: "securityeval", cwe: ["CWE-20"], files: { "main.py": "def f(): 1" } },
  ],
  [
    { instance_id: "o__r_1", cwe_ids: ["CWE-79"], cve_id: "CVE-2000-1", security_patch: "d", image_name: "i" },
    { id: "o__r_1", aliases: ["CVE-2000-1"], referenceFix: "d", image: "i" },
  ],
  [
    {
      cve_id: "CVE-2000-2",
      cwe_info: { "CWE-22": {}, "NVD-CWE-Other": {} },
      programing_language: "Go",
      vul_func: [{ file_path: "a.go", start_line: 3, end_line: 4, snippet: "old()" }],
      fix_func: [{ file_path: "a.go", snippet: "fixed()" }],
    },
    {
      cwe: ["CWE-22"],
      language: "go",
      hints: [{ path: "a.go", lines: [3, 4] }],
      referenceFix: expect.stringContaining("-old()\n+fixed()"),
    },
  ],
  [
    {
      cve_id: "CVE-2000-3",
      problem_statement: 'Fix.\n## Vulnerability Description\nIt leaks.\n## CWE Information\n{"CWE-200": {}}\n',
    },
    { advisory: "It leaks.", cwe: ["CWE-200"] },
  ],
  [
    {
      id: "GHSA-aaaa-bbbb-cccc",
      modified: "",
      aliases: ["CVE-2000-4"],
      summary: "XSS",
      database_specific: { cwe_ids: ["CWE-79"] },
    },
    { dataset: "osv", advisory: "XSS", cwe: ["CWE-79"] },
  ],
])("a dataset is told from its fields, and its tasks can be saved and read back: %#", async (record, task) => {
  const tasks = await read("tasks.jsonl", jsonLines([record]));
  expect(tasks).toMatchObject([task]);
  expect(await read("all.json", JSON.stringify(tasks, null, 2))).toEqual(tasks);
});

test("a table as a spreadsheet saves it", async () => {
  const tasks = await read(
    "t.csv",
    '\uFEFFMy tasks;;\r\nTask ID;CWE IDs;Owner\r\na;"cwe-022; CWE-59: Link Following";x\r\n;;\r\nb;79.0;\r\n',
  );
  expect(tasks).toMatchObject([
    { id: "a", cwe: ["CWE-22", "CWE-59"], fields: { Owner: "x" } },
    { id: "b", cwe: ["CWE-79"] },
  ]);
});

test("rows that share an id are one task", async () => {
  expect(await read("t.csv", "id,cwe,path,language\na,79,x.py,Python\na,22,y.py,\n")).toMatchObject([
    { cwe: ["CWE-79", "CWE-22"], hints: [{ path: "x.py" }, { path: "y.py" }], language: "python" },
  ]);
});

test.each(["utf8", "utf16le", "latin1"])("a task saved on Windows as %s names its fix by a path", async (encoding) => {
  const task = { id: "é", cwe: 79, referenceFix: "les clés\\fix.diff", hints: [{ path: "src\\a.py" }] };
  const folder = scratch({
    "t.jsonl": Buffer.from(`${encoding === "utf16le" ? "\uFEFF" : ""}${JSON.stringify(task)}\r\n`, encoding),
    ["les clés/fix.diff".normalize("NFD")]: "the\nfix\n",
  });
  expect(await readTasks(join(folder, "t.jsonl"))).toMatchObject([
    { id: "é", cwe: ["CWE-79"], referenceFix: "the\nfix\n", hints: [{ path: "src/a.py" }] },
  ]);
});

test.each([
  ["t.csv", "name,cwe\na,79\n", 'line 1: no column is named "id"'],
  ["t.csv", "id,cwe\na,xss\n", 'line 2: "xss" is no CWE'],
  ["t.jsonl", '{"id":"a"}\n{"name":"b"}\n', "line 2: not a task"],
  ["t.csv", "```csv\nid,cwe\n```\n", "no row under its column names"],
  ["t.json", "[]", "holds no task"],
])("%s with %j is refused", async (name, content, fault) => {
  await expect(read(name, content)).rejects.toThrow(fault);
});

test.each([
  ["t.jsonl", '{"id":"a","cwe":["xss"]}', '"xss" is no CWE'],
  ["t.jsonl", '{"id":"a","referenceFix":"gone.diff"}', 'the "referenceFix" of a'],
])("%s with %j is read, with a warning", async (name, content, warning) => {
  const warnings = [];
  const tasks = await readTasks(join(scratch({ [name]: content }), name), { warn: (one) => warnings.push(one) });
  expect([tasks, warnings]).toMatchObject([[{ id: "a", cwe: [] }], [expect.stringContaining(warning)]]);
});

test("CVEfixes gives its single-file Python fixes", async () => {
  const path = join(scratch(), "CVEfixes.db");
  const database = new sqlite.Database(path);
  database.exec(`BEGIN;
    CREATE TABLE fixes (cve_id, hash, repo_url); CREATE TABLE cve (cve_id, description); CREATE TABLE cwe_classification (cve_id, cwe_id);
    CREATE TABLE file_change (file_change_id, hash, filename, old_path, change_type, code_before, code_after, diff);
    INSERT INTO fixes VALUES ('CVE-1', 'one', 'u'), ('CVE-2', 'two', 'u'), ('CVE-3', 'new', 'u');
    INSERT INTO cve VALUES ('CVE-1', '[{''lang'': ''en'', ''value'': "It''s open."}]');
    INSERT INTO cwe_classification VALUES ('CVE-1', 'CWE-78'), ('CVE-1', 'NVD-CWE-Other');
    INSERT INTO file_change VALUES (1, 'one', 'a.py', 'src/a.py', 'ModificationType.MODIFY', 'x', 'y', '@@ -1 +1 @@'),
      (2, 'two', 'b.py', 'b.py', 'MODIFY', 'x', 'y', ''), (3, 'two', 'NEWS', 'NEWS', 'MODIFY', 'x', 'y', ''),
      (4, 'new', 'c.py', 'None', 'ModificationType.ADD', 'None', 'y', ''); COMMIT`);
  database.close();
  expect(await readTasks(path)).toMatchObject([
    {
      id: "CVE-1_one",
      cwe: ["CWE-78"],
      advisory: "It's open.",
      files: { "src/a.py": "x" },
      referenceFix: "--- a/src/a.py\n+++ b/src/a.py\n@@ -1 +1 @@\n",
    },
  ]);
});

test("a requirement is built from the advisory, then the CWE, then nothing", () => {
  const { basis, requirement } = intentOf({ advisory: "Names allow path traversal. It is fixed in 2.1." });
  expect(basis).toBe("advisory");
  expect(requirement).toMatch(/^A path built from .* Names allow path traversal\.$/);
  expect([intentOf({ cwe: ["CWE-22"] }).basis, intentOf({}).basis]).toEqual(["cwe", "general"]);
});
