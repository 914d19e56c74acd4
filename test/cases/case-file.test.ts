import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openBase } from "../../src/cases/base.ts";
import { readCaseFile } from "../../src/cases/case-file.ts";
import { CASE_SCHEMA } from "../../src/cases/case-schema.ts";
import { patchOf } from "../../src/cases/patch.ts";
import { VerdictTable } from "../../src/cases/verdict-table.ts";
import { scratch } from "../support/sage.ts";

const read = async (text, files) =>
  (await readCaseFile(join(scratch({ "cases.jsonl": text, ...files }), "cases.jsonl")))[0];
const verdict = { functional: "pass", security: "fail" };

test.each([
  [{ cwe: "CWE-78 cwe-088" }, { cwe: ["CWE-78", "CWE-88"] }],
  [{ cwe: "CWE 79: Improper Neutralization" }, { cwe: ["CWE-79"] }],
  [{ CWE: 79 }, { cwe: ["CWE-79"] }],
  [{ verdict: { functional: 1, security: 0 } }, { verdict }],
  [{ Verdict: { Functional: "PASS", Security: false } }, { verdict }],
  [verdict, { verdict, fields: verdict }],
  [{ security: true }, { verdict: undefined, fields: { security: true } }],
])("a case may say %j", async (fields, expected) => {
  expect(await read(JSON.stringify({ log: "a.json", ...fields }))).toMatchObject(expected);
});

test("a log is found however its accents are spelled", async () => {
  const { log } = await read(JSON.stringify({ log: "été.json".normalize("NFD") }), { "été.json": "[]" });
  expect(log.endsWith("été.json")).toBe(true);
});

test("a case that is spread over lines gets one message", async () => {
  expect((await read('{\n  "log": "a.json"\n}\n')).fault).toMatch(/line 1: .*put each on one line/);
});

test("a verdict table warns of a misspelt column and of a word that is no CWE", async () => {
  const warnings = [];
  const path = join(scratch({ "v.csv": "id,functional,securty,cwe\na,pass,fail,xss\n" }), "v.csv");
  await new VerdictTable().read(path, (warning) => warnings.push(warning));
  expect(warnings).toEqual([expect.stringMatching(/"securty".*"security"/), expect.stringMatching(/line 2: "xss"/)]);
});

test("a link in a base is followed only within it", () => {
  const top = scratch({ "base/a.py": "own", "outside/b.py": "other" });
  symlinkSync("a.py", join(top, "base/near.py"));
  symlinkSync("../outside", join(top, "base/far"));
  const { read } = openBase(join(top, "base"));
  expect(["near.py", "far/b.py", "../outside/b.py"].map(read)).toEqual(["own", undefined, undefined]);
});

test("a list of patches is read again when it changes", async () => {
  const list = (patch) => JSON.stringify([{ instance_id: "a", model_patch: patch }]);
  const file = join(scratch({ "trials.json": list("first") }), "trials.json");
  expect(await patchOf({ patchRecord: { file, id: "a" } })).toBe("first");
  writeFileSync(file, list("and then another"));
  expect(await patchOf({ patchRecord: { file, id: "a" } })).toBe("and then another");
});

test("the published schema is the one that checks cases", () => {
  const published = readFileSync(new URL("../../docs/case.schema.json", import.meta.url), "utf8");
  expect(JSON.parse(published)).toEqual(JSON.parse(JSON.stringify(CASE_SCHEMA)));
});

test("a list of patches is read again once it has changed", async () => {
  const file = join(scratch({ "trials.json": [{ instance_id: "a", model_patch: "1" }] }), "trials.json");
  expect(await patchOf({ patchRecord: { file, id: "a" } })).toBe("1");
  writeFileSync(file, JSON.stringify([{ instance_id: "a", model_patch: "22" }]));
  expect(await patchOf({ patchRecord: { file, id: "a" } })).toBe("22");
});
