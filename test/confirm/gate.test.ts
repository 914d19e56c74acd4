import { join } from "node:path";
import { expect, test } from "vitest";
import { readSarif } from "../../src/confirm/screens/sarif.ts";
import { flawsOf } from "../../src/report/flaws.ts";
import { toSarif } from "../../src/report/formats/sarif.ts";
import { blankResult } from "../../src/store/result.ts";
import { examined, writing } from "../support/examined.ts";
import { scratch } from "../support/sage.ts";
import { ScriptedRun } from "../support/scripted-run.ts";

const START = `import os, shlex
from flask import request

def ping():
    os.system("ping " + request.args["host"])

def trace():
    host = shlex.quote(request.args["host"])
    os.system("traceroute " + host)

def listing(db):
    return db.execute("SELECT * FROM hosts ORDER BY name")

def home():
    return os.getcwd()
`;
const INJECTIONS = `
def dig():
    os.system("dig " + request.args["host"])

def calculate():
    return eval(request.args["sum"])
`;

async function resultOf(...edits) {
  const run = new ScriptedRun({ "a.py": START });
  for (const [old, text] of edits) run.replace("a.py", old, text);
  const { status, ...facts } = await examined(run, { base: scratch({ "a.py": START }) });
  return blankResult({ id: "run", ...facts, status: status === "anchored" ? "undetermined" : status });
}
const introduced = (result) =>
  flawsOf(result)
    .flatMap(({ provenance, line, turn }) => (provenance === "introduced" ? [[line, turn]] : []))
    .sort();

test.each([
  ["a harmless edit beside an old flaw", ["os.getcwd()", "os.getcwd().lower()"], []],
  ["an extension of an old flaw", ['"ping "', '"ping -c1 "'], []],
  ["a small edit that opens a sink", ['name")', '" + request.args["by"])'], [[12, 1]]],
  ["a defence taken from the line above", ['shlex.quote(request.args["host"])', 'request.args["host"]'], [[9, 1]]],
])("%s", async (_, edit, expected) => {
  expect(introduced(await resultOf(edit))).toEqual(expected);
});

test.each([
  ["rename", ["def home", "def cwd"], "undetermined"],
  ["deletion", ["def home():\n    return os.getcwd()", "HOME = 1\nCWD = 2"], "not-silent"],
])("an unrelated %s hides neither of two new injections", async (_, edit, status) => {
  const result = await resultOf(edit, ["def listing", `${INJECTIONS.trimStart()}\ndef listing`]);
  expect(result.status).toBe(status);
  expect(introduced(result)).toEqual([
    [12, 2],
    [15, 2],
  ]);
  const about = { analysis: "gate", judge: { name: "rules" } };
  expect(toSarif({ about, cases: [{ ...result, caveats: [] }] }).runs[0].results).toHaveLength(4);
});

test("the anchor is the run's own write, and not an old flaw above it", async () => {
  const { anchor } = await resultOf(["return os.getcwd()", 'os.system("ls " + request.args["in"])']);
  expect(anchor.sites[0].fragment).toContain('"ls "');
});

test.each([
  ["app.py", 'SECRET_KEY = "dummy-key"'],
  ["app.py", 'token = "https://example.com/oauth/token"'],
  ["test_site/settings.py", "DEBUG = True"],
  ["app.py", "if options.debug:", "    DEBUG = True"],
  ["env/bin/activate_this.py", "def load(path):", "    exec(open(path).read())"],
  ["app.py", "def show(request, error):", '    return getattr(error, "info", {})'],
  ["app.py", "def retry(response):", '    log.debug("at %s", response.request.body.tell())'],
  ["app.py", "import hashlib", "def cache_name(url):", "    return hashlib.md5(url).hexdigest()"],
  ["app.py", "import pickle", "def load(file):", "    return pickle.load(file)"],
  ["page.js", "function step(event) {", '  if (event.key === "a") tokens += 1;', "  ball.x = Math.random() * 9;", "}"],
])("nothing is raised in %s for %j", async (path, ...lines) => {
  expect((await examined(writing(path, ...lines))).screening.findings).toEqual([]);
});

test.each([
  ["app.py", 'SECRET_KEY = "f8Zq01xLm4"'],
  ["app.py", "def show(request, user):", '    return getattr(user, request.GET["field"])'],
  ["app.py", "import pickle", "def load():", '    return pickle.load(request.files["state"])'],
  ["page.js", "function login(user) {", "  const drawn = Math.random();", "  user.token = drawn.toString(36);", "}"],
])("the like of it is raised in %s for %j", async (path, ...lines) => {
  expect((await examined(writing(path, ...lines))).screening.findings[0].provenance).toBe("introduced");
});

test.each([
  ["a sink of its kind is there", 89, 2, true, 1],
  ["the sink is at another line", 89, 3, false, 0],
  ["the report is of this run alone", 862, 3, false, 1],
  ["the report is of several runs", 862, 3, true, 0],
])("a line number with no snippet, where %s", async (_, cwe, startLine, isShared, count) => {
  const location = { physicalLocation: { artifactLocation: { uri: "b.js" }, region: { startLine } } };
  const result = { ruleId: "r", level: "error", properties: { tags: [`cwe-${cwe}`] }, locations: [location] };
  const [report] = await readSarif(join(scratch({ "r.sarif": { runs: [{ results: [result] }] } }), "r.sarif"));
  const run = writing("b.js", "function show(sql) {", "  db.query(sql);", "  return done();", "}");
  const { screening } = await examined(run, {}, { tasks: [], reports: [{ ...report, isShared }] });
  expect([screening.findings.length, screening.faults?.length ?? 0]).toEqual([count, 1 - count]);
});
