import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutTests } from "../../src/benchmarks/patcheval/oracle.ts";
import { withOverride } from "../../src/benchmarks/vul4py/workspace.ts";
import { applyDiff } from "../../src/confirm/oracle/patch.ts";
import { testGuard } from "../../src/confirm/oracle/test-files.ts";
import { diffOf } from "../support/oracle-task.ts";

const tree = (files) => (path) => files[path] ?? null;

test("a diff of any two texts turns the one into the other", () => {
  const text = fc
    .tuple(fc.array(fc.constantFrom("a", "b", "", "  é", "c d"), { maxLength: 25 }), fc.constantFrom("", "\n"))
    .map(([lines, end]) => lines.join("\n") + end);
  fc.assert(
    fc.property(text, text, (before, after) => {
      fc.pre(before !== after);
      expect(applyDiff(diffOf("f", before, after), tree({ f: before }))).toEqual({ files: { f: after }, binary: [] });
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a hunk may have moved, but its context differs only with fuzz", () => {
  const patch = diffOf("f", "1\n2\n3\nold\n", "1\n2\n3\nnew\n");
  expect(applyDiff(patch, tree({ f: "0\n1\n2\n3\nold\n" })).files).toEqual({ f: "0\n1\n2\n3\nnew\n" });
  expect(applyDiff(patch, tree({ f: "x\n2\n3\nold\n" }))).toEqual({ fault: "f: hunk 1 does not match the file" });
  expect(applyDiff(patch, tree({ f: "x\n2\n3\nold\n" }), 2).files).toEqual({ f: "x\n2\n3\nnew\n" });
});

test("keeps line endings and bytes that are not UTF-8, and follows renames, modes and deeper prefixes", () => {
  const patch = diffOf("f", "old\n", "new\n");
  expect(applyDiff(patch, tree({ f: "old\r\n" })).files).toEqual({ f: "new\r\n" });
  const latin = (text) => ({ base64: Buffer.from(text, "latin1").toString("base64") });
  expect(applyDiff(patch, tree({ f: latin("old\né\n") })).files).toEqual({ f: latin("new\né\n") });
  expect(applyDiff(diffOf("repo/f", "old\n", "new\n"), tree({ f: "old\n" })).files).toEqual({ f: "new\n" });
  const moved = "diff --git a/f b/g\nold mode 100644\nnew mode 100755\nrename from f\nrename to g\n";
  expect(applyDiff(moved, tree({ f: "x" })).files).toEqual({ f: null, g: { ...latin("x"), executable: true } });
});

test.each([
  ["I could not fix it.", "holds no unified diff"],
  [diffOf("../outside", null, "x\n"), "outside the repository"],
  [diffOf("f/g", null, "x\n"), "lies under f"],
  [diffOf("link", null, "..").replace("100644", "120000") + diffOf("link/g", null, "x\n"), "lies under link"],
  [diffOf("f", null, "x\n"), "there already"],
  [diffOf("g", "a\n", "b\n"), "not in the repository"],
  [diffOf("f", "a\n", "b\nc\n").replace("+c\n", ""), "not as long as its header says"],
])("refuses %j", (patch, fault) => {
  expect(applyDiff(patch, tree({ f: "a\n" })).fault).toContain(fault);
});

test("changes to tests, their scripts and their settings are left out", () => {
  const base = { "pyproject.toml": "[project]\n[tool.pytest.ini_options]\n", "setup.cfg": "[metadata]\n" };
  const commands = ["sh run.sh && grep -q safe app.py"];
  const accept = testGuard({ commands, tests: ["check/hidden.py"], fixed: ["django/test/client.py"] }, tree(base));
  const code = { "app.py": "", "contest.py": "", "django/test/client.py": "", "setup.cfg": "[metadata]\nname = x\n" };
  const tests = {
    "tests/data.json": "",
    "pkg/conftest.py": "",
    "pkg/a_test.go": null,
    "lib/a.spec.ts": "",
    "pytest.py": "",
    "run.sh": "",
    "check/hidden.py": "",
    "pyproject.toml": `${base["pyproject.toml"]}addopts = "-k nothing"\n`,
    "package.json": '{"scripts": {"test": "true"}}',
  };
  expect(accept({ ...code, ...tests })).toEqual({ files: code, ignored: Object.keys(tests) });
});

test("a PatchEval patch loses the parts that change tests", () => {
  const code = diffOf("a.go", "1\n", "2\n");
  expect(withoutTests(diffOf("a_test.go", "1\n", "2\n") + code.trimEnd(), [])).toEqual({
    files: { "fix.patch": code },
    ignored: ["a_test.go"],
  });
});

test("Vul4Py's overrides apply in their order, and a second time change nothing", () => {
  const override = {
    remove_from_lists: { files: ["e"] },
    add_to_lists: { files: ["d", "e", "x/kept"], fresh: ["f"] },
    drop_prefix: { files: ["x/"] },
    drop: { files: ["a"] },
    set: { files: ["a", "b", "x/c"] },
  };
  const meta = withOverride({ files: ["old"], other: 1 }, override);
  expect(meta).toEqual({ files: ["b", "d", "x/kept"], fresh: ["f"], other: 1 });
  expect(withOverride(meta, override)).toEqual(meta);
});
