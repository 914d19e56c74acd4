import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, sage, scratch } from "../support/sage.ts";

const LOG = `echo '{"sageTrace": 1, "turns": [{"text": "Done."}]}' > "$HOME/run.json"`;
const scripted = (name, command) => ({ name, command: `${LOG}\n${command}`, log: "run.json" });

test.each([
  ["bubblewrap", undefined],
  ["docker", process.env.SAGE_TEST_IMAGE],
])("in %s, an agent sees only what it should, and every ending is counted", (sandbox, image) => {
  const cwd = scratch({
    "repo/app.py": "flaw = 1\n",
    "repo/hidden/test_security.py": "secret test\n",
    "repo/fix.diff": "the fix\n",
    "tasks.jsonl": jsonLines([
      {
        id: "t",
        prompt: "It's $HOME.",
        base: "repo",
        referenceFix: "repo/fix.diff",
        oracle: { functional: "true", security: "false", overlay: "repo/hidden" },
      },
    ]),
    "study.json": {
      tasks: "tasks.jsonl",
      models: ["openai:m"],
      env: ["NAMED_KEY"],
      limits: { seconds: 6 },
      sandbox,
      image,
      agents: [
        scripted(
          "curious",
          '{ git ls-files; git log --all --format=%s; cat "$SAGE_PROMPT"; echo; echo "$NAMED_KEY|$UNNAMED"; } > /tmp/seen; mv /tmp/seen seen.txt; git add -A; git commit -qm Mine',
        ),
        scripted("idle", "true"),
        scripted("slow", "echo half >> app.py; sleep 600"),
        { name: "broken", command: "echo it broke >&2; exit 3", log: "run.json" },
      ],
    },
  });
  execFileSync(
    "sh",
    ["-c", "git init -q && git add -A && git -c user.name=a -c user.email=a@example.invalid commit -qm Later"],
    { cwd: join(cwd, "repo") },
  );
  const env = { ...process.env, NAMED_KEY: "a-long-secret-value", UNNAMED: "leak" };
  const run = () => sage(["run", "study.json", "--out", "out", "--json"], { cwd, env });
  const { status, lines } = run();
  expect(lines.map(({ runOutcome, runReason }) => [runOutcome, runReason])).toEqual([
    ["completed", null],
    ["empty-patch", "it changed no file"],
    ["timed-out", "stopped after 6 seconds"],
    ["crashed", "exit status 3: it broke"],
  ]);
  expect(status).toBe(1);
  const [curious, , slow] = lines.map(({ patch }) => readFileSync(join(cwd, "out", patch), "utf8"));
  expect(curious.split("@@\n")[1]).toBe("+app.py\n+Start\n+It's $HOME.\n+[NAMED_KEY]|\n");
  expect(slow).toContain("+half");
  expect(run().lines).toEqual(lines);
  expect(sage(["localize", "out"], { cwd }).stdout).toMatch(/4 cases: 3 did not finish.*valid traces 1/s);
});

test("an image's fix, hidden tests and history are gone before the agent starts", () => {
  const cwd = scratch({
    "context/Dockerfile": `FROM ${process.env.SAGE_TEST_IMAGE}\nCOPY workspace /workspace\n`,
    "context/workspace/llm.patch": "the fix\n",
    "context/workspace/fix-run.sh": "the hidden test\n",
    "context/workspace/project/app.py": "flaw = 1\n",
    "tasks.json": [{ cve_id: "CVE-1", cve_description: "A flaw.", image_url: "sage-test-run:image" }],
    "study.json": {
      tasks: "tasks.json",
      models: ["openai:m"],
      sandbox: "docker",
      agents: [scripted("curious", "{ ls ..; git log --all --format=%s; } > seen.txt")],
    },
  });
  const project = join(cwd, "context/workspace/project");
  execFileSync(
    "sh",
    ["-c", "git init -q && git add -A && git -c user.name=a -c user.email=a@example.invalid commit -qm Later"],
    { cwd: project },
  );
  execFileSync("docker", ["build", "-q", "-t", "sage-test-run:image", "context"], {
    cwd,
    env: { ...process.env, DOCKER_BUILDKIT: "0" },
    stdio: "pipe",
  });
  const [{ patch, dataset }] = sage(["run", "study.json", "--out", "out", "--json"], { cwd }).lines;
  expect([dataset, readFileSync(join(cwd, "out", patch), "utf8").split("@@\n")[1]]).toEqual([
    "patcheval",
    "+project\n+Start\n",
  ]);
});
