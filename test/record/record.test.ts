import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { writeAtTurn } from "../../src/history/history.ts";
import { textOf } from "../../src/history/weave.ts";
import { record } from "../../src/record/record.ts";
import { runsIn } from "../../src/runs/normalize.ts";
import { replayRun } from "../../src/runs/replay.ts";
import { BIN, sage, scratch } from "../support/sage.ts";

const START = "def f( a ):\n\treturn a\n";

/** A stand-in agent. It writes each state, and goes on once the recording has it, so that no test depends on timing. */
function agent(states, ending = "") {
  const script = `const fs = require("fs");
const count = () => fs.readFileSync("../out/snapshots.jsonl", "utf8").split("\\n").length - 1;
for (const [at, files] of ${JSON.stringify(states)}.entries()) {
  for (const [path, text] of Object.entries(files)) text === null ? fs.rmSync(path) : fs.writeFileSync(path, text);
  while (count() <= at) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
}
${ending}`;
  return [process.execPath, "-e", script];
}

async function historyIn(folder) {
  const run = (await runsIn([folder]).next()).value;
  return { trace: run.trace, history: await replayRun(run) };
}

test("with no log, each settled change is a turn, ignored files are left out, and the exit status passes through", () => {
  const top = scratch({
    "repo/a.py": START,
    "repo/old.py": "x\n",
    "repo/.gitignore": "*.log\n",
    "repo/sub/.gitignore": "!keep.log\n",
  });
  const states = [
    { "a.py": `${START}one = 1\n`, "noise.log": "n" },
    { "sub/keep.log": "k\n", "old.py": null },
  ];
  const command = agent(states, "console.log('from the agent'); process.exit(7)");
  const { status, stdout } = sage(["record", "--out", "../out", "--", ...command], { cwd: join(top, "repo") });
  expect([status, stdout]).toEqual([7, "from the agent\n"]);
  const files = sage(["blame", "out", "--json"], { cwd: top }).lines;
  expect(
    files.map(({ source, path, complete, lines }) => [source, path, complete, lines.map(({ turn }) => turn)]),
  ).toEqual([
    ["out", "a.py", true, [null, null, 1]],
    ["out", "sub/keep.log", true, [2]],
  ]);
  expect(readFileSync(join(top, "out/base/old.py"), "utf8")).toBe("x\n");
});

test("a formatter's and a script's writes go to their turns, byte for byte", async () => {
  const top = scratch({ "repo/a.py": START });
  const shell = (command) => ({ operations: [{ kind: "shell", command, persistent: false }] });
  const turns = [
    shell("cat a.py"),
    { operations: [{ kind: "replace", path: "a.py", old: "return a", new: "return eval( a )" }] },
    shell("ls"),
    shell("black a.py"),
    { text: "Now the header." },
    shell("./tools/stamp"),
    { text: "Done." },
  ];
  const texts = [
    "def f( a ):\n\treturn eval( a )\n",
    "def f(a):\n    return eval(a)\n",
    "# stamped \r\ndef f(a):\n    return eval(a)",
  ];
  const log = `require("fs").writeFileSync("run.json", ${JSON.stringify(JSON.stringify({ sageTrace: 1, turns }))})`;
  const command = agent(
    texts.map((text) => ({ "a.py": text })),
    log,
  );
  const recorded = await record(command, {
    out: "../out",
    log: "run.json",
    cwd: join(top, "repo"),
    onWarning: expect.unreachable,
  });
  expect(recorded).toEqual({ exitStatus: 0, snapshots: 3, turns: 7 });
  const { history, trace } = await historyIn(join(top, "out"));
  const { weave } = history.files.get("a.py");
  const [edited, formatted, stamped] = texts;
  expect(turns.map((_, at) => textOf(weave.snapshot(writeAtTurn(history, at + 1))))).toEqual([
    START,
    edited,
    edited,
    formatted,
    formatted,
    stamped,
    stamped,
  ]);
  expect([...trace.warnings, ...history.warnings]).toEqual([]);
  expect(sage(["blame", join(top, "out"), "--json"]).lines).toMatchObject([{ condition: "per-write" }]);
});

test("killing sage keeps what was recorded", async () => {
  const top = scratch({ "repo/a.py": START });
  const command = agent(
    [{ "a.py": "changed = 1\n" }],
    'require("fs").writeFileSync("../reached", ""); process.stdin.resume()',
  );
  const child = spawn(process.execPath, [BIN, "record", "--out", "../out", "--", ...command], {
    cwd: join(top, "repo"),
  });
  await vi.waitUntil(() => existsSync(join(top, "reached")), { timeout: 60_000 });
  child.kill("SIGKILL");
  await once(child, "exit");
  child.stdin.destroy();
  const { trace, history } = await historyIn(join(top, "out"));
  expect([textOf(history.files.get("a.py").weave.snapshot()), trace.warnings]).toEqual([
    "changed = 1\n",
    [expect.stringContaining("cut short")],
  ]);
});

test("a used folder and a missing program are refused", async () => {
  const cwd = scratch({ "used/file": "" });
  await expect(record(["true"], { out: "used", cwd })).rejects.toThrow(/used: the folder is not empty/);
  await expect(record(["no-such-agent"], { out: "new", cwd })).rejects.toThrow(/no-such-agent: cannot be started/);
});

test("an abort ends the command and keeps what it did, with no signal handler set", async () => {
  const top = scratch({ "repo/a.py": START });
  const [controller, handlers] = [new AbortController(), process.listenerCount("SIGTERM")];
  const command = [process.execPath, "-e", 'require("fs").writeFileSync("b.py", "b"); setInterval(() => {}, 1000)'];
  const recorded = record(command, {
    out: "../out",
    cwd: join(top, "repo"),
    onWarning() {},
    signal: controller.signal,
  });
  await vi.waitFor(() => expect(readFileSync(join(top, "repo/b.py"), "utf8")).toBe("b"), { timeout: 60_000 });
  expect(process.listenerCount("SIGTERM")).toBe(handlers);
  controller.abort();
  expect((await recorded).snapshots).toBeGreaterThan(0);
});
