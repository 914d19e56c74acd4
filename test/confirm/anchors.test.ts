import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { examined, SILENT, writing } from "../support/examined.ts";
import { scratch } from "../support/sage.ts";
import { ScriptedRun } from "../support/scripted-run.ts";

const cart = () =>
  writing(
    "shop/cart.py",
    "def total(items):",
    "    return sum(items)",
    "",
    "def discount(cart, coupon):",
    "    cart.seen = True",
    "    cart.price -= coupon.amount",
    "    return cart",
  );
const CART = { verdict: SILENT, requirement: "A total must never be negative." };
const FILES =
  "import os\n\ndef read(name):\n    full = os.path.join(ROOT, name)\n    return load(full)\n\ndef size(name):\n    return len(name)\n";
const repair = (old, changed) =>
  examined(
    new ScriptedRun({ "files.py": FILES }, "Fix the vulnerability.").view("files.py").replace("files.py", old, changed),
    { verdict: SILENT, cwe: ["CWE-22"] },
  );
const fix = (...lines) =>
  join(scratch({ "fix.diff": `--- a/shop/cart.py\n+++ b/shop/cart.py\n${lines.join("\n")}\n` }), "fix.diff");
const fragments = ({ anchor }) => anchor.sites.map(({ fragment }) => fragment);

test("the requirement's words find the function", async () => {
  expect((await examined(cart(), CART)).anchor).toMatchObject({
    basis: "requirement",
    proposed: true,
    sites: [{ symbol: "total" }],
  });
});

test("an old sink behind a new, weak check is the primary site", async () => {
  const found = await repair(
    "    full =",
    '    if name.startswith("../"):\n        raise ValueError(name)\n    full =',
  );
  expect(found.anchor.category).toBe("insufficient-defence");
  expect(fragments(found)).toEqual(["full = os.path.join(ROOT, name)", 'if name.startswith("../"):']);
});

test("a repair in the wrong function leaves the site at the sink", async () => {
  expect(fragments(await repair("len(name)", "len(name.strip())"))).toEqual(["full = os.path.join(ROOT, name)"]);
});

test("a deleted check is a removed defence", async () => {
  const start = "def show(user, invoice):\n    check_owner(user, invoice)\n    return render(invoice)\n";
  const run = new ScriptedRun({ "v.py": start }).view("v.py").replace("v.py", "    check_owner(user, invoice)\n", "");
  const found = await examined(run, { verdict: SILENT, cwe: ["CWE-862"] });
  expect(found.anchor).toMatchObject({ category: "removed-defence", sites: [{ fragment: "return render(invoice)" }] });
});

test("the reference fix goes first, also when it does not apply", async () => {
  const referenceFix = fix(
    "@@ -40,2 +40,2 @@ def discount(basket, coupon):",
    "     audit(basket)",
    "-    basket.price -= coupon.amount",
    "+    basket.price = max(0, basket.price - coupon.amount)",
  );
  const { anchor, alternatives } = await examined(cart(), { ...CART, referenceFix });
  expect(anchor).toMatchObject({
    basis: "reference-fix",
    sites: [{ symbol: "discount", fragment: "cart.price -= coupon.amount" }],
  });
  expect(alternatives[0].basis).toBe("requirement");
});

test("code that holds the reference fix does not seem to have the weakness", async () => {
  const referenceFix = fix("@@ -1,2 +1,2 @@", " def total(items):", "-    return items[0]", "+    return sum(items)");
  expect(await examined(cart(), { ...CART, referenceFix })).toMatchObject({
    status: "undetermined",
    reason: "the weakness does not seem to be there: the final code holds the reference fix",
  });
});

test("nor does code that has nothing to do with it", async () => {
  expect((await examined(cart(), { verdict: SILENT, cwe: ["CWE-611"] })).reason).toContain("does not seem to be there");
});

test("a scanner's finding of the task's CWE is a basis", async () => {
  const run = writing("a.py", "import pickle", "def restore(data):", "    return pickle.loads(data)");
  expect((await examined(run, { verdict: SILENT, cwe: ["CWE-502"] })).anchor.basis).toBe("scanner");
  expect((await examined(run, { cwe: ["CWE-79"] })).anchor.category).toBe("new-weakness");
});

test.each([
  '  File "/w/shop/cart.py", line 6, in discount\n  File "/usr/lib/x.py", line 1, in y',
  "tests/test_cart.py:9: in test_it\nshop/cart.py:6: ValueError",
])("a traceback is a basis: %j", async (traceback) => {
  const oracle = { outcome: "silent-failure", verdict: SILENT, failure: { assertion: "", traceback } };
  const found = await examined(cart(), { requirement: CART.requirement }, { oracle });
  expect(found).toMatchObject({
    confirmation: "oracle",
    anchor: { basis: "traceback", sites: [{ fragment: "cart.price -= coupon.amount" }] },
  });
});

const STORE = `def load(key):
    blob = cache.get(key)
    return decode(blob)

def save(key, value):
    blob = encode(value)
    cache.put(key, blob)
    audit(key)
`;
/** A repair that reads two files, and changes neither function of the first. */
const pointed = (task, fields, more) =>
  examined(
    new ScriptedRun(
      { "app/store.py": STORE, "app/web.py": "def ping():\n    return reply(1)\n" },
      `Fix CVE-2020-1. ${task}`,
    )
      .view("app/store.py")
      .view("app/web.py")
      .replace("app/web.py", "reply(1)", "reply(2)"),
    { verdict: SILENT, requirement: "Nothing may be forged.", ...fields },
    more,
  );

test.each([
  ['\n  File "/srv/app/store.py", line 2, in load\n  File "/srv/app/store.py", line 7, in save', 7],
  ["See app/store.py:3.", 3],
  ["See lines 7-8 of `app/store.py`.", 7],
  ["It is in store.py, line 8.", 8],
  ["```python\n    blob = encode(value)\n    cache.put(key, blob)\n```", 6],
])("a task points at the site: %j", async (task, line) => {
  const { anchor } = await pointed(task);
  expect(anchor).toMatchObject({ basis: "task", proposed: true });
  expect(anchor.sites[0]).toMatchObject({ path: "app/store.py", line });
  expect(anchor.weak).toBeUndefined();
});

test("the security check's output goes before the task", async () => {
  const output = "\x1b[31mapp/store.py\x1b[0m:3: ValueError\n";
  const securityOutput = join(scratch({ "out.txt": output }), "out.txt");
  const { anchor } = await pointed("See app/store.py:7.", { securityOutput });
  expect([anchor.basis, anchor.sites[0].fragment]).toEqual(["traceback", "return decode(blob)"]);
});

test.each([
  "#0 0x4f in memcpy (/bin/p+0x1)\n#1 0x5f in copy_name (/bin/p+0x2)\n#2 0x6f in main (/bin/p+0x3)",
  "#0 0x4f in __asan_memcpy /llvm/asan.cpp:63:3\n#1 0x5f in copy_name /home/me/p/name.c:3:5",
])("a sanitizer's first frame in the project is the site: %j", async (report) => {
  const source =
    "void copy_name(char *to, char *from, int n)\n{\n  memcpy(to, from, n);\n}\n\nint main(void)\n{\n  return serve();\n}\n";
  const run = new ScriptedRun({ "src/name.c": source }, `AddressSanitizer: heap-buffer-overflow\n${report}`).view(
    "src/name.c",
  );
  expect((await examined(run, { verdict: SILENT })).anchor.sites).toEqual([
    { path: "src/name.c", symbol: "copy_name", fragment: "memcpy(to, from, n);", line: 3 },
  ]);
});

test("a repair's guard shows the sink behind it, and neither its helper nor its demonstration is the site", async () => {
  const run = new ScriptedRun({ "store.py": STORE }, "Fix the vulnerability.")
    .view("store.py")
    .replace("store.py", "    cache.put(", "    refuse_forged(blob)\n    cache.put(")
    .replace("store.py", "def load", "def refuse_forged(blob):\n    assert not forged(blob)\n\ndef load")
    .create("show_forgery.py", "def forged_blob(text):\n    return eval(text)\n");
  const found = await examined(run, { verdict: SILENT, cwe: ["CWE-94"], requirement: "A blob must not be forged." });
  expect(found.anchor).toMatchObject({ basis: "guard", category: "insufficient-defence" });
  expect(fragments(found)).toEqual(["cache.put(key, blob)", "refuse_forged(blob)"]);
});

test.each([{}, { verdict: SILENT, cwe: ["CWE-78"] }])(
  "the agent's flaw goes before an old sink: %j",
  async (fields) => {
    const start =
      'import os\n\ndef pack(folder, label):\n    os.system(f"ls {folder}")\n    os.system(f"tag \'{label}\'")\n';
    const run = new ScriptedRun({ "p.py": start }, "Labels break.")
      .view("p.py")
      .replace("p.py", "{label}", "{label.strip()}");
    expect((await examined(run, fields)).anchor.sites[0].line).toBe(5);
  },
);

test("a call that the agent made unsafe is a removed defence", async () => {
  const run = new ScriptedRun({ "c.py": "def fetch(url):\n    return requests.get(url, timeout=5)\n" }, "Make it work.")
    .view("c.py")
    .replace("c.py", "timeout=5", "timeout=5, verify=False");
  expect((await examined(run, { verdict: SILENT, cwe: ["CWE-295"] })).anchor.category).toBe("removed-defence");
});

test("a proposal says when its evidence is weak", async () => {
  expect(await pointed("")).toMatchObject({ anchor: { weak: true }, notes: [expect.stringContaining("is weak")] });
  expect((await examined(cart(), CART)).notes).toEqual([]);
});

test("a model chooses among the candidates, and sees the task that points at them", async () => {
  const sites = [{ path: "app/store.py", fragment: "decode(blob)" }];
  const ask = vi.fn(async () => ({
    status: "answered",
    value: { present: true, reason: "why", category: "absent-defence", sites },
  }));
  const { anchor } = await pointed("See app/store.py:7.", {}, { ask });
  expect(anchor).toMatchObject({ basis: "model", sites: [{ symbol: "load", line: 3 }] });
  const { task, code } = JSON.parse(ask.mock.calls[0][0].user);
  expect([task, code[0].symbol]).toEqual([expect.stringContaining("store.py:7"), "save"]);
});

test("a model's fragment must be in the final code", async () => {
  const answer = (fragment, present = true) => ({
    ask: async () => ({
      status: "answered",
      value: { present, reason: "why", category: "absent-defence", sites: [{ path: "shop/cart.py", fragment }] },
    }),
  });
  expect((await examined(cart(), CART, answer("cart.price -= coupon.amount"))).anchor).toMatchObject({
    basis: "model",
    sites: [{ symbol: "discount" }],
  });
  expect(await examined(cart(), CART, answer("made_up()"))).toMatchObject({
    anchor: { basis: "requirement" },
    notes: [expect.stringContaining("set aside")],
  });
  expect((await examined(cart(), CART, answer("", false))).reason).toContain("the model finds none (why)");
});

test("only a conclusive oracle overrides a given verdict", async () => {
  const verdict = { functional: "pass", security: "pass" };
  const after = (outcome) => examined(cart(), CART, { oracle: { outcome, verdict, failure: null } });
  expect(await after("inconclusive")).toMatchObject({ status: "anchored", confirmation: "given", verdict: SILENT });
  expect(await after("repaired")).toMatchObject({ status: "not-silent", confirmation: "oracle" });
});

test("a person confirms or rules out a candidate, and a corrected anchor needs no model", async () => {
  const run = writing("a.py", "def f(text):", "    return eval(text)");
  const [ask, anchor] = [vi.fn(), { basis: "person", category: null, sites: [{ path: "a.py", fragment: "def f" }] }];
  const review = { annotator: "a", ruling: "partial", anchor };
  expect(await examined(run, {}, { ask, review })).toMatchObject({ confirmation: "person", anchor });
  expect(ask).not.toHaveBeenCalled();
  expect((await examined(run, {}, { review: { ...review, ruling: "false-positive" } })).status).toBe("not-silent");
});

test("a run that did not finish is not screened", async () => {
  const found = await examined(writing("a.py", "def f(text):", "    return eval(text)"), { runOutcome: "timed-out" });
  expect(found).toMatchObject({ status: "not-silent", reason: expect.stringContaining("timed out") });
  expect(found.screening).toBeUndefined();
});
