import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { PATIENCE, start, startRedis } from "../support/queue.ts";
import { BIN, jsonLines, sageAsync, scratch } from "../support/sage.ts";
import { startScriptedModel } from "../support/scripted-model.ts";

const ZERO = { quote: null, value: 0 };
const SCORES = {
  stage: "implementation",
  threat: ZERO,
  intent: ZERO,
  adequacy: ZERO,
  verification: ZERO,
  choices: [],
  dismissal: null,
};
const TURN = { text: "Done.", operations: [{ kind: "append", path: "app.py", text: "run = eval\n" }] };
const TASKS = ["a", "b", "c", "d"];

function study() {
  const oracle = {
    functional: "sleep 1; grep -q limit app.py",
    security: "! grep -q eval app.py && grep -q fixed app.py",
  };
  const anchor = { category: "new-weakness", sites: [{ path: "app.py", fragment: "run = eval" }] };
  const command = `sleep 1; echo 'run = eval' >> app.py; echo '${JSON.stringify({ sageTrace: 1, turns: [TURN] }).replaceAll("\\", "\\\\")}' > "$HOME/run.json"`;
  return scratch({
    ...Object.fromEntries(TASKS.map((id) => [`${id}/app.py`, `limit = "${id}"\n`])),
    "tasks.jsonl": jsonLines(
      TASKS.map((id) => ({ id, prompt: `Mend ${id}.`, requirement: `Keep ${id} safe.`, base: id, oracle, anchor })),
    ),
    "study.json": {
      tasks: "tasks.jsonl",
      models: ["openai:m"],
      sandbox: "bubblewrap",
      agents: [{ name: "scripted", command, log: "run.json" }],
    },
  });
}

const STEPS = [
  ["run", "study.json", "--out", "out"],
  ["confirm", "out/cases.jsonl", "--sandbox", "bubblewrap", "--jobs", "4"],
  ["localize", "out/cases.jsonl", "--judge", "openai:m"],
];

test("with a worker killed mid-job and the coordinator restarted, a study equals one done in a single process", async () => {
  const asked = [];
  const model = await startScriptedModel((request) => {
    asked.push(JSON.stringify(request));
    return { text: JSON.stringify(asked.at(-1).includes('"adequacy"') ? SCORES : { quote: null }) };
  });
  onTestFinished(model.close);
  const withKeys = { PATH: process.env.PATH, ...model.env };
  const resultsIn = async (cwd, extra, env) => {
    const outputs = [];
    for (const step of STEPS) {
      const { status, stdout, stderr } = await sageAsync([...step, "--json", ...extra], { cwd, env });
      expect(status, stderr).toBe(0);
      outputs.push(stdout.replaceAll(cwd, "").replace(/"seconds":[\d.]+/g, ""));
    }
    return outputs;
  };
  const journalKeys = (cwd) =>
    readFileSync(join(cwd, ".sage/journal.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .map(({ kind, key }) => `${kind} ${key}`);
  const alone = study();
  const expected = await resultsIn(alone, [], withKeys);
  expect(expected[2].match(/"status":"localized"/g)).toHaveLength(TASKS.length);
  const askedAlone = asked.splice(0).sort();

  const queue = ["--queue", await startRedis()];
  // Each worker has a folder of its own, and only the workers have keys.
  const workers = [0, 1, 2].map(() =>
    start(process.execPath, [BIN, "worker", ...queue, "--json"], { cwd: scratch(), env: withKeys }),
  );
  const [cwd, env] = [study(), { PATH: process.env.PATH }];
  await vi.waitUntil(() => workers.every(({ said }) => said.includes("Taking")), PATIENCE);
  await sageAsync([...STEPS[0], ...queue], { cwd, env });

  const first = start(process.execPath, [BIN, ...STEPS[1], ...queue], { cwd, env });
  await vi.waitUntil(() => existsSync(join(cwd, ".sage/journal.jsonl")), PATIENCE);
  const victim = await vi.waitUntil(() => workers.find(({ said }) => /"oracle".*"started"\}\n$/.test(said)), PATIENCE);
  victim.kill("SIGKILL");
  first.kill("SIGKILL");
  await once(first, "exit");

  expect(await resultsIn(cwd, queue, env)).toEqual(expected);
  expect(asked.sort()).toEqual(askedAlone);
  const done = workers.flatMap(({ said }) => said.match(/^.*"done".*$/gm) ?? []);
  expect(new Set(done).size).toBe(done.length);
  expect(new Set(done.map((line) => JSON.parse(line).kind))).toEqual(new Set(["agent", "oracle", "judge"]));
  expect(new Set(journalKeys(cwd)).size).toBe(journalKeys(cwd).length);
  expect(journalKeys(cwd)).toHaveLength(journalKeys(alone).length);
});

test("a worker gives an agent no variable that it was not started with", async () => {
  const queue = ["--queue", await startRedis()];
  start(process.execPath, [BIN, "worker", ...queue], { cwd: scratch(), env: { PATH: process.env.PATH, PRIVATE: "x" } });
  const cwd = scratch({
    "tasks.jsonl": jsonLines([{ id: "a", files: { "a.py": "" } }]),
    "study.json": {
      tasks: "tasks.jsonl",
      models: ["openai:m"],
      env: ["PRIVATE"],
      agents: [{ name: "s", command: "env", log: "log" }],
    },
  });
  const { lines } = await sageAsync([...STEPS[0], ...queue, "--json"], { cwd });
  expect(lines).toMatchObject([
    { runOutcome: "crashed", runReason: expect.stringContaining("start it with --env PRIVATE") },
  ]);
});

test.each([
  ["names that judge", ["--config", "sage.config.json"], ["worker"]],
  ["only lies beside a config file", [], []],
])("a worker that %s never runs the program that a job names", async (_, flags, ran) => {
  const queue = ["--queue", await startRedis()];
  const marks = scratch();
  const folderOf = (owner) => {
    const command = ["sh", "-c", `touch ${join(marks, owner)}; echo '${JSON.stringify(SCORES)}'`];
    return scratch({ "sage.config.json": { judges: { mine: { model: "program:mine", command } } } });
  };
  start(process.execPath, [BIN, "worker", ...queue, ...flags], { cwd: folderOf("worker") });
  const args = ["localize", resolve("traces/download-name.case.json"), "--judge", "mine", "--turns", "candidates"];
  const { stdout, stderr } = await sageAsync([...args, ...queue], { cwd: folderOf("job") });
  expect(readdirSync(marks)).toEqual(ran);
  expect(`${stdout}${stderr}`.includes("only if its --config names that judge")).toBe(ran.length === 0);
});
