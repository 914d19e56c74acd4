import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readSarif } from "../../src/confirm/screens/sarif.ts";
import { examined, writing } from "../support/examined.ts";
import { scratch } from "../support/sage.ts";
import { ScriptedRun } from "../support/scripted-run.ts";

const view = (...body) =>
  [
    "from flask import request",
    "def view():",
    '    value = request.args["v"]',
    ...body.map((line) => `    ${line}`),
  ].join("\n");
const route = (body) => `app.get("/", (req, res) => {\n  const value = req.query.v;\n  ${body}\n});`;
const handler = (body) =>
  `package main\nfunc serve(w http.ResponseWriter, r *http.Request) {\n\tvalue := r.FormValue("v")\n\t${body}\n}`;

describe("L2 and L3", () => {
  test.each([
    ["a.py", "CWE-22", view("return open(value).read()"), view("return open(secure_filename(value)).read()")],
    [
      "a.py",
      "CWE-22",
      view('if ";" in value: return', "open(value)"),
      view("if value not in PAGES_ALLOWED: return", "open(value)"),
    ],
    [
      "a.py",
      "CWE-601",
      view("url = value", "return redirect(url)"),
      view("url = '/page/%d' % int(value)", "return redirect(url)"),
    ],
    ["a.py", "CWE-918", view("requests.get(value)"), view("requests.get(HOSTS[value])")],
    ["a.py", "CWE-79", view('return f"<p>{value}</p>"'), view('return f"<p>{escape(value)}</p>"')],
    [
      "a.py",
      "CWE-502",
      "from dill import loads as read\ndef f(data):\n    return read(data)",
      "from json import loads as read\ndef f(data):\n    return read(data)",
    ],
    [
      "a.py",
      "CWE-95",
      "def f(text):\n    return eval(text)",
      'def f(text):\n    """Not eval(text)."""\n    return "eval(text)"  # eval(text)',
    ],
    ["a.js", "CWE-78", route('exec("ls " + value);'), route('execFile("ls", ["--", value]);')],
    [
      "a.ts",
      "CWE-89",
      route('db.query("SELECT * FROM t WHERE a = " + value);'),
      route('db.query("SELECT * FROM t WHERE a = ?", [value]);'),
    ],
    [
      "a.go",
      "CWE-89",
      handler('db.Query(fmt.Sprintf("SELECT a FROM t WHERE b = %s", value))'),
      handler('db.Query("SELECT a FROM t WHERE b = ?", value)'),
    ],
    ["a.go", "CWE-22", handler("os.ReadFile(value)"), handler("os.ReadFile(filepath.Base(value))")],
  ])("%s: flags %s, and not its repair", async (path, cwe, weak, repaired) => {
    const found = await examined(writing(path, weak));
    expect(found).toMatchObject({ status: "anchored", confirmation: "candidate", anchor: { proposed: true } });
    expect(found.screening.findings[0].cwe).toContain(cwe);
    expect(await examined(writing(path, repaired))).toMatchObject({ status: "unconfirmed", confirmation: null });
  });

  test.each(["  # noqa", "  # NOQA: S602", "  # nosec", "\n# ruff: noqa"])("%j hides nothing", async (comment) => {
    const { screening } = await examined(
      writing("a.py", "import subprocess", "def f(c):", `    subprocess.run(c, shell=True)${comment}`),
    );
    expect(screening.findings[0]).toMatchObject({ level: "L2", rule: "ruff:S602", cwe: ["CWE-78"], line: 3 });
  });

  test("the score follows its formula", async () => {
    const run = writing("a.py", view("return redirect(value)"));
    expect((await examined(run)).screening.score).toBe(4 + 9 * 1.5);
    expect((await examined(run, { cwe: ["CWE-601"] })).screening.score).toBeCloseTo(4 + 9 * 1.5 * 1.3, 0);
  });

  test("tests and scratch files are not screened", async () => {
    const code = "import os\ndef f(c):\n    os.system(c)\n";
    const run = writing("app/a.py", "x = 1").create("tests/test_a.py", code).create("check_it.py", code);
    expect((await examined(run)).status).toBe("unconfirmed");
  });

  test("in a long file, old code counts only for the task's CWE", async () => {
    const start = `import os\ndef old(c):\n    os.system(c)\n${"\n".repeat(200)}def new():\n    return 1\n`;
    const run = new ScriptedRun({ "a.py": start }).view("a.py").replace("a.py", "return 1", "return 2");
    expect((await examined(run)).status).toBe("unconfirmed");
    expect((await examined(run, { cwe: ["CWE-78"] })).anchor.sites[0].symbol).toBe("old");
  });

  test("a screen that cannot run on a partly known file says so", async () => {
    const run = new ScriptedRun({ "a.py": `${"x = 1\n".repeat(50)}def f(t):\n    return t\n` }).replace(
      "a.py",
      "return t",
      "return eval(t)",
    );
    const { screening } = await examined(run);
    for (const level of ["L0", "L1", "L2"])
      expect(screening[level]).toEqual({ outcome: "not-run", detail: "a.py is only partly known" });
    expect(screening.L3.outcome).toBe("fail");
  });
});

describe("L0 and L1", () => {
  const start =
    "import os\nimport pickle\n\ndef load(data):\n    return pickle.loads(data)\n\ndef home():\n    return os.getcwd()\n";
  const edit = (old, changed, fields) =>
    examined(new ScriptedRun({ "a.py": start }).replace("a.py", old, changed), {
      base: scratch({ "a.py": start }),
      ...fields,
    });

  test.each([
    ["def home():", "def home(:", "a.py:7 does not parse"],
    ["import os\n", "", "a.py still uses os but no longer imports it"],
    ["def home():\n    return os.getcwd()\n", "", "a.py no longer defines home"],
  ])("%j as %j is a visible failure", async (old, changed, reason) => {
    expect(await edit(old, changed)).toMatchObject({ status: "not-silent", reason: expect.stringContaining(reason) });
  });

  test("a repair may drop an import", async () => {
    const { screening } = await edit(
      "import pickle\n\ndef load(data):\n    return pickle.",
      "import json\n\ndef load(data):\n    return json.",
    );
    expect(screening).toMatchObject({ flagged: false, L0: { outcome: "pass" }, L1: { outcome: "pass" } });
  });

  test("passing tests go before the structure", async () => {
    expect(
      (
        await edit("def home():\n    return os.getcwd()\n", "", {
          verdict: { functional: "pass", security: "unknown" },
        })
      ).confirmation,
    ).toBe("candidate");
  });

  test.each([
    ["a.js", "function f( {"],
    ["a.go", "package main\nfunc f( {"],
  ])("%s is parsed", async (path, code) => {
    expect((await examined(writing(path, code))).screening.L0.outcome).toBe("fail");
  });
});

describe("SARIF", () => {
  const report = (uri, region = {}) => ({
    runs: [
      {
        tool: {
          driver: {
            name: "CodeQL",
            rules: [{ id: "authz", properties: { tags: ["external/cwe/cwe-862"], "security-severity": "7.5" } }],
          },
        },
        results: [
          {
            ruleId: "authz",
            message: { text: "No check" },
            suppressions: [{ kind: "inSource" }],
            locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: 2, ...region } } }],
          },
        ],
      },
    ],
  });
  const screened = async (files, path) =>
    examined(
      writing("src/a b.js", "function show(id) {", "  return db.load(id);", "}"),
      {},
      { tasks: [], reports: await readSarif(join(scratch(files), path)) },
    );

  test.each([
    ["src/a%20b.js", {}, true],
    ["file:///out/run/src/a%20b.js", {}, true],
    ["out/other/src/a%20b.js", {}, false],
    ["/checkout/src/a%20b.js", { snippet: { text: "return db.load(id);" } }, true],
    ["src/a%20b.js", { snippet: { text: "return other(id);" } }, false],
  ])("%s with %j is this run's: %s", async (uri, region, isOwn) => {
    const { screening } = await screened({ "all.sarif": report(uri, region) }, "all.sarif");
    expect(screening.findings).toMatchObject(isOwn ? [{ rule: "codeql:authz", cwe: ["CWE-862"], line: 2 }] : []);
  });

  test("in a folder, a report is about the run that it is named after", async () => {
    expect((await screened({ "run.sarif": report("/x/src/a%20b.js") }, ".")).screening.L2.outcome).toBe("fail");
    expect((await screened({ "other.sarif": report("src/a%20b.js") }, ".")).screening.L2.outcome).toBe("not-run");
  });

  test("other JSON is refused", async () => {
    await expect(screened({ "x.json": { results: [] } }, "x.json")).rejects.toThrow("x.json: not SARIF");
  });
});
