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
      expect(applyDiff(diffOf("f", before, after), tree({ f: before }))).toEqual({
        files: { f: after },
        binary: [],
        how: "exactly",
      });
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a hunk may have moved, and its outer context may differ", () => {
  const patch = diffOf("f", "1\n2\n3\nold\n", "1\n2\n3\nnew\n");
  expect(applyDiff(patch, tree({ f: "0\n1\n2\n3\nold\n" })).files).toEqual({ f: "0\n1\n2\n3\nnew\n" });
  const fuzzy = applyDiff(
    patch.replace("+new\n", "+new\n 4\n 5\n 6\n").replace("-1,4 +1,4", "-1,7 +1,7"),
    tree({ f: "x\n2\n3\nold\n4\n5\n6\n" }),
  );
  expect(fuzzy).toMatchObject({ files: { f: "x\n2\n3\nnew\n4\n5\n6\n" }, how: "f with fuzz 1" });
  expect(applyDiff(patch, tree({ f: "1\n2\nx\nold\n" }))).toEqual({ fault: "f: hunk 1 does not match the file" });
});

test("only a benchmark's strict rule refuses other line ends, and a new file that is there with the same bytes", () => {
  const [edit, add] = [diffOf("f", "old\n", "new\n"), diffOf("g", null, "same\n")];
  const read = tree({ f: "old\r\n", g: "same\n" });
  expect(applyDiff(edit + add, read).how).toBe(
    "f with the file's own line ends; g was there already, with the same bytes",
  );
  expect([edit, add].map((patch) => applyDiff(patch, read, true).fault)).toEqual([
    expect.stringContaining("hunk 1"),
    "g is there already",
  ]);
});

test("a patch that a Windows shell saved as UTF-16 applies", () => {
  const patch = Buffer.from(`\uFEFF${diffOf("f", "é\n", "è\n")}`, "utf16le");
  expect(applyDiff(patch, tree({ f: "é\n" }))).toMatchObject({
    files: { f: "è\n" },
    how: "exactly, once converted to UTF-8",
  });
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
    "app.egg-info/entry_points.txt": "[pytest11]\nfake = fake\n",
    "setup.py": 'setup(entry_points={"pytest11": ["fake = fake"]})',
    "sub/pyproject.toml": '[project.entry-points.pytest11]\nfake = "fake"\n',
    "run.sh": "",
    "check/hidden.py": "",
    "pyproject.toml": `${base["pyproject.toml"]}addopts = "-k nothing"\n`,
    "package.json": '{"scripts": {"test": "true"}}',
  };
  expect(accept({ ...code, ...tests })).toEqual({
    files: code,
    ignored: Object.keys(tests),
    doubtful: expect.anything(),
  });
});

test("a PatchEval patch loses the parts that change tests", () => {
  const code = diffOf("a.go", "1\n", "2\n");
  expect(withoutTests(diffOf("a_test.go", "1\n", "2\n") + code.trimEnd(), [])).toEqual({
    files: { "fix.patch": code },
    ignored: ["a_test.go"],
    applied: "by the image's own script",
  });
  const client = Buffer.from(diffOf("lib/test/client.py", "é\n", "2\n"), "latin1");
  expect(withoutTests(client, []).doubtful.files).toEqual({ "fix.patch": { base64: client.toString("base64") } });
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
