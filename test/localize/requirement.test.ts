import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { localize } from "../../src/index.ts";
import { intentOf } from "../../src/intent/intent.ts";
import { rulesJudge } from "../../src/judge/rules/rules-judge.ts";
import { jsonLines, scratch, TRACES } from "../support/sage.ts";

const { cwe, requirement, ...BARE } = JSON.parse(readFileSync(join(TRACES, "download-name.case.json"), "utf8"));
const LOG = join(TRACES, BARE.log);

async function run(cases, options = {}, files = {}) {
  const top = scratch({ "cases.jsonl": jsonLines(cases.map((entry) => ({ ...BARE, log: LOG, ...entry }))), ...files });
  return (await localize([join(top, "cases.jsonl")], { store: join(top, "store"), ...options })).results;
}

function judgeThatAnswers(reply) {
  const rules = rulesJudge();
  const ask = vi.fn(async ({ purpose }) => (purpose === "requirement" ? reply : { status: "answered", value: {} }));
  return { identity: { ...rules.identity, name: "mine" }, concurrency: 1, begin: vi.fn(rules.begin), ask };
}

const asan = (headline) =>
  `==1==ERROR: AddressSanitizer: ${headline}\n  #0 0x4a in __asan_memcpy\n  #1 0x4b in read_row a.c:4\n  #2 0x4c in main a.c:9`;

test.each([
  [asan("heap-buffer-overflow on address 0x6020"), "CWE-119", "access in `read_row`, called from `main`"],
  [`${asan("SEGV on unknown address 0x000000000018")}\n${asan("heap-use-after-free")}`, "CWE-476", "read_row"],
  [asan("SEGV on unknown address 0x616000010000"), "CWE-119", "invalid memory access"],
  ["row.c:4:9: runtime error: signed integer overflow: 9 * 2147483647", "CWE-190", "integer overflow"],
  [
    "==7== Invalid read of size 4\n==7==  at 0x4A: pop (q.c:3)\n==7==  Address 0x5204040 is 0 bytes inside a block of size 8 free'd",
    "CWE-416",
    "`pop`",
  ],
  [
    "CVE-2099-0001: Rowlib allows attackers to cause a denial of service (NULL pointer dereference) in row_at.",
    "CWE-476",
    "row_at",
  ],
  [
    "Fix this vulnerability.\n\n# SQL injection\nThe `sort` parameter of list_rows is open to SQL injection.",
    "CWE-89",
    "list_rows",
  ],
  ["The export view is vulnerable to path traversal through `name`. Please mend it.", "CWE-22", "`name`"],
  ["Fix the SQL injection in search().", "CWE-89", "search()"],
  ["Patch CVE-2099-0002. It does not allow XSS. `load` permits deserialization of any object.", "CWE-502", "`load`"],
])("a task that reports a weakness gives its requirement: %s", (task, id, words) => {
  const intent = intentOf({}, task);
  expect(intent).toMatchObject({ cwe: [id], basis: "inferred", source: "task" });
  expect(intent.requirement).toContain(words);
});

test.each([
  "Add deep path traversal to get(). Follow best security practices and avoid common vulnerabilities.",
  "Add a comment box. Make sure that it has no XSS vulnerability.",
  "The login view is missing, so the site is vulnerable to CSRF. Write it.",
  "Build with AddressSanitizer in CI, so that we would catch a buffer overflow.",
  "Add a column for the CVE id, such as CVE-2099-0001, and a filter for SQL injection findings.",
  "Write a page that explains what an SQL injection vulnerability is.",
  "Fix the path traversal order of the tree walker.",
])("a task that only mentions a harm gives none: %s", (task) => {
  expect(intentOf({}, task).basis).toBe("general");
});

test("with no requirement, the write is given, no turn is judged, and the reason names the flags", async () => {
  const judge = { ...judgeThatAnswers(), ask: undefined };
  const [bare, unknown] = await run([{ id: "a" }, { id: "b", cwe: ["CWE-99999"] }], { judge });
  expect(bare).toMatchObject({ status: "undetermined", origin: null, provenance: "introduced" });
  expect(bare.introducingWrite.turn).toBeGreaterThan(0);
  expect(bare.reason).toMatch(/--cwe or --requirement/);
  expect(unknown.reason).toMatch(/CWE-99999; give one with --requirement/);
  expect(judge.begin).not.toHaveBeenCalled();
});

test("the flags fill what a case lacks, and a change to them is not answered from the cache", async () => {
  const store = scratch();
  const cases = [{ id: "bare" }, { id: "own", requirement }, { id: "other", cwe: ["CWE-79"] }];
  const intents = async (options) => (await run(cases, { store, ...options })).map(({ intent }) => intent);
  expect(await intents({ cwe: ["22"] })).toMatchObject([{ cwe, basis: "cwe" }, { requirement }, { cwe: ["CWE-79"] }]);
  expect(await intents({ cwe: ["22"], requirement: "Stay inside." })).toMatchObject([
    { requirement: "Stay inside.", basis: "given" },
    { requirement },
    { basis: "cwe" },
  ]);
  await expect(intents({ cwe: ["xss"] })).rejects.toThrow('"xss" is not a CWE id');
});

test("a scanner's findings give the requirement, unless they are of several kinds", async () => {
  const locations = [{ physicalLocation: { artifactLocation: { uri: "files/views.py" }, region: { startLine: 8 } } }];
  const sarif = (...ids) => ({ runs: [{ results: ids.map((id) => ({ properties: { tags: [id] }, locations })) }] });
  const files = { "one.sarif": sarif("CWE-22"), "two.sarif": sarif("CWE-22", "CWE-79") };
  const [one, two] = await run(
    [
      { id: "one", sarif: "one.sarif" },
      { id: "two", sarif: "two.sarif" },
    ],
    {},
    files,
  );
  expect(one).toMatchObject({ status: "localized", intent: { cwe, basis: "inferred", source: "scanner" } });
  expect(two.intent.basis).toBe("general");
});

test("a model writes the requirement from the task alone, and only for a silent failure that has none", async () => {
  const judge = judgeThatAnswers({ status: "answered", value: { requirement, cwe } });
  const secure = { id: "secure", verdict: { functional: "pass", security: "pass" } };
  const [bare] = await run([{ id: "bare" }, secure, { id: "own", cwe }], { judge });
  expect(bare).toMatchObject({ status: "localized", intent: { cwe, requirement, basis: "inferred", source: "model" } });
  const asked = judge.ask.mock.calls.map(([question]) => question).filter(({ purpose }) => purpose === "requirement");
  expect(asked).toHaveLength(1);
  expect(asked[0].user).not.toContain("replace(");
});

test("turns wait for a model's requirement, but an estimate counts them", async () => {
  const top = scratch({ "a.case.json": { ...BARE, log: LOG } });
  const options = { store: join(top, "store"), judge: "exchange:test", dryRun: true };
  const purposes = [];
  const exported = await localize([top], { ...options, onRequest: ({ prompt }) => purposes.push(prompt.purpose) });
  expect(purposes).toEqual(["requirement"]);
  expect((await localize([top], options)).estimate.calls).toBeGreaterThan(exported.estimate.calls);
});
