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
