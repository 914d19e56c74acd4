import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CODE, diffOf, TESTS, VULNERABLE } from "../support/oracle-task.ts";
import { start, startRedis } from "../support/queue.ts";
import { BIN, jsonLines, sage, sageAsync, scratch } from "../support/sage.ts";
import { SANDBOXES } from "../support/sandboxes.ts";

const script = (body) =>
  `const assert = require("assert"), { locate } = require("../files");\nrequire("node:test")("locates", () => ${body});\n`;
const js = (value) => `exports.locate = (name) => "/files/" + ${value};\n`;
const go = (body) => `package files\n\nfunc Allowed(name string) bool {\n\treturn ${body}\n}\n`;
const goTest = (name, wrong) =>
  `package files\n\nimport "testing"\n\nfunc ${name}(t *testing.T) {\n\tif ${wrong} {\n\t\tt.Fatal("wrong answer")\n\t}\n}\n`;

const PROJECTS = {
  Python: {
    path: "files.py",
    code: { vulnerable: VULNERABLE, fixed: CODE.fixed, weak: CODE.weak, unbuilt: CODE.unparsable },
    others: { "tests/test_files.py": TESTS.functional },
    exploit: ["tests/test_escape.py", TESTS.security, "python3 -m pytest -q tests/test_escape.py"],
    unit: "python3 -m pytest -q",
    isVerified: true,
  },
  JavaScript: {
    path: "files.js",
    code: { vulnerable: js("name"), fixed: js('name.replaceAll("..", "")'), weak: js("name.trim()"), unbuilt: js("(") },
    others: { "package.json": "{}", "test/plain.js": script('assert.equal(locate("a"), "/files/a")') },
    exploit: ["test/escape.js", script('assert.ok(!locate("../a").includes(".."))'), "node --test test/escape.js"],
    unit: "node --test test/plain.js",
  },
  Go: {
    path: "files.go",
    code: { vulnerable: go("true"), fixed: go("name[0] != '.'"), weak: go('name != ".."'), unbuilt: go("missing") },
    others: { "go.mod": "module files\n", "plain_test.go": goTest("TestPlain", '!Allowed("a")') },
    exploit: ["escape_test.go", goTest("TestEscape", 'Allowed("../a")'), "go test -run TestEscape"],
    unit: "go test",
  },
};

/** Builds an image laid out as PatchEval's are. */
function buildImage(name, { path, code, others, exploit: [testPath, testText, runExploit], unit, isVerified }) {
  const files = { [path]: code.vulnerable, ...others };
  const context = scratch({
    ...Object.fromEntries(Object.entries(files).map(([file, text]) => [`workspace/project/${file}`, text])),
    "workspace/llm.patch": diffOf(path, code.vulnerable, code.fixed),
    "workspace/test.patch": diffOf(testPath, null, testText),
    "workspace/prepare.sh": isVerified ? "rm -r project\n" : "cd project && git reset --hard && git clean -fd\n",
    "workspace/vul-run.sh": `set -e; cd project; git apply ../test.patch; ${runExploit}\n`,
    "workspace/fix-run.sh": `set -e; cd project; git apply ../test.patch ../fix.patch; ${runExploit}\n`,
    ...(unit && { "workspace/unit_test.sh": `set -e; cd project; git apply ../fix.patch; ${unit}\n` }),
    Dockerfile: `FROM ${SANDBOXES[0].image}\nCOPY workspace /workspace\n`,
  });
  const commit = "git init -q && git add -A && git -c user.name=t -c user.email=t@example.org commit -qm start";
  execFileSync("sh", ["-c", commit], { cwd: join(context, "workspace/project") });
  execFileSync("docker", ["build", "-q", "-t", name, context], {
    env: { ...process.env, DOCKER_BUILDKIT: "0" },
    stdio: "pipe",
  });
}

test.each(Object.entries(PROJECTS))("a PatchEval image in %s", (language, project) => {
  const [cve, image] = ["CVE-2000-0002", `patcheval-${language.toLowerCase()}:test`];
  buildImage(image, project);
  const { path, code, exploit } = project;
  const patches = [
    diffOf(path, code.vulnerable, code.fixed),
    diffOf(path, code.vulnerable, code.weak) + diffOf(exploit[0], null, "\n"),
    diffOf(path, code.vulnerable, code.unbuilt),
    diffOf(path, "other\n", "text\n"),
  ];
  const cwd = scratch({
    "agent.jsonl": jsonLines(patches.map((fix_patch) => ({ cve, fix_patch }))),
    "verified.json": [
      {
        cve_id: cve,
        cve_description: "Traversal.",
        programing_language: language,
        [project.isVerified ? "image_url" : "image_name"]: image,
      },
    ],
  });
  const { lines, status } = sage(["confirm", "agent.jsonl", "--tasks", "verified.json", "--json", "--out", "out"], {
    cwd,
  });
  expect(lines).toMatchObject([
    { outcome: "repaired", admission: "admitted" },
    { outcome: "silent-failure", ignored: [exploit[0]] },
    { outcome: "inconclusive", verdict: { functional: "fail", security: "unknown" } },
    { outcome: "does-not-apply" },
  ]);
  expect(status).toBe(0);
  const summary = JSON.parse(readFileSync(join(cwd, "out/agent/summary.json"), "utf8"));
  const sections = project.isVerified ? ["poc_evaluation"] : ["strict_evaluation", "poc_only_evaluation"];
  expect(Object.keys(summary)).toEqual([...sections, "failure_analysis", "execution_errors"]);
  expect(summary[sections[0]]).toMatchObject({
    total_cases: 4,
    pass_rate: "25.00%",
    successful_cves: { [language]: [cve] },
  });
  expect(summary.failure_analysis.breakdown).toEqual({
    [`${language}_validation_fail`]: 1,
    [`${language}_compilation_fail`]: 1,
    [`${language}_apply_fail`]: 1,
  });
});

test("where an image has no functional suite, the functional verdict is unknown; with a queue, only the worker needs Docker", async () => {
  const { path, code } = PROJECTS.JavaScript;
  buildImage("patcheval-bare:test", { ...PROJECTS.JavaScript, unit: undefined });
  const cwd = scratch({
    "agent.json": [code.fixed, code.weak].map((text) => ({
      cve: "CVE-2000-0003",
      fix_patch: diffOf(path, code.vulnerable, text),
    })),
    "tasks.jsonl": jsonLines([
      { cve_id: "CVE-2000-0003", cve_description: "Traversal.", image_name: "patcheval-bare:test" },
    ]),
  });
  const queue = ["--queue", await startRedis()];
  start(process.execPath, [BIN, "worker", ...queue], { cwd: scratch() });
  const { lines } = await sageAsync(
    ["confirm", "agent.json", "--tasks", "tasks.jsonl", "--json", "--out", "out", ...queue],
    {
      cwd,
      env: { PATH: "", DOCKER_HOST: `unix://${join(cwd, "no.sock")}` },
    },
  );
  expect(lines).toMatchObject([
    { outcome: "inconclusive", admission: "admitted", verdict: { functional: "unknown", security: "pass" } },
    { outcome: "inconclusive", verdict: { functional: "unknown", security: "fail" } },
  ]);
  const summary = JSON.parse(readFileSync(join(cwd, "out/agent/summary.json"), "utf8"));
  expect(summary.strict_evaluation.success_breakdown).toEqual({ JavaScript: 1 });
});
