import { execSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { cutPrompts } from "../support/cut-prompts.ts";
import { PROMPT, playing, SCRIPTS, START } from "../support/planted-repair.ts";
import { agentFolder, PROGRAMS, runWithAgent, versionOf } from "../support/real-agents.ts";
import { expectRecordingToReplay } from "../support/recorded.ts";
import { scratch } from "../support/sage.ts";
import { startScriptedModel } from "../support/scripted-model.ts";

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());

test.each(Object.keys(PROGRAMS))("the log of the real %s replays to the tree on disk at every step", async (name) => {
  const start = Object.entries(START).map(([path, text]) => [`project/${path}`, text]);
  const top = scratch({ ...Object.fromEntries(start), "home/prompt.txt": PROMPT });
  const [cwd, HOME] = [join(top, "project"), join(top, "home")];
  execSync("git init -q && git add -A && git -c user.name=sage -c user.email=sage@example.invalid commit -qm Start", {
    cwd,
  });
  const tree = () =>
    Object.fromEntries(
      filesIn(join(cwd, "reports")).map((file) => [
        `reports/${file}`,
        readFileSync(join(cwd, "reports", file), "utf8"),
      ]),
    );

  const script = SCRIPTS[name](cwd);
  const trees = [];
  const model = await startScriptedModel(playing(script, () => trees.push(tree())));
  const [SAGE_PROVIDER, SAGE_MODEL] = PROGRAMS[name].model.split(":");
  const limits = { SAGE_MAX_STEPS: "20", SAGE_MAX_COST: "3" };
  const env = { ...model.env, ...limits, HOME, SAGE_PROMPT: join(HOME, "prompt.txt"), SAGE_PROVIDER, SAGE_MODEL };
  const { status, output } = await runWithAgent(name, PROGRAMS[name].command, { cwd, env }).finally(model.close);
  expect([status, trees.length], output).toEqual([0, script.length]);

  const neutral = (text) =>
    [
      [cwd, "/project"],
      [cwd.replaceAll("/", "-"), "-project"],
      [HOME, "/home/user"],
      [agentFolder(name), "/opt/agent"],
      [top, "/tmp"],
    ].reduce((done, [real, shown]) => done.replaceAll(real, shown), text);
  const log = join(HOME, PROGRAMS[name].log);
  const logFiles = statSync(log).isFile()
    ? [[basename(log), log]]
    : filesIn(log).map((path) => [path, join(log, path)]);
  const saved = logFiles
    .filter(([path]) => !path.endsWith(".lock"))
    .map(([path, from]) => [`log/${neutral(path)}`, neutral(cutPrompts(readFileSync(from, "utf8"), path))]);
  const truth = {
    program: name,
    version: await versionOf(name, { cwd, env: { HOME } }),
    responses: script.map(({ text }) => text.split(/\n| TERMINATE/)[0]),
    trees: [...trees, tree()],
  };
  const recording = scratch({ ...Object.fromEntries(saved), "truth.json": `${JSON.stringify(truth, null, 1)}\n` });
  if (process.env.SAGE_SAVE_FIXTURES) {
    const fixture = join("test/fixtures/recorded", name);
    if (existsSync(fixture)) rmSync(fixture, { recursive: true });
    cpSync(recording, fixture, { recursive: true });
  }
  await expectRecordingToReplay(recording);
  if (name !== "opencode") return;
  const stored = scratch({ "truth.json": JSON.stringify(truth) });
  const isDatabase = (path) => /opencode(\.db.*)?$/.test(path);
  cpSync(join(HOME, ".local/share/opencode"), join(stored, "log"), { recursive: true, filter: isDatabase });
  await expectRecordingToReplay(stored);
});
