import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blameFiles } from "../../src/history/blame.ts";
import { writeAtTurn } from "../../src/history/history.ts";
import { textOf } from "../../src/history/weave.ts";
import { runsIn } from "../../src/runs/normalize.ts";
import { replayRun } from "../../src/runs/replay.ts";
import { PROMPT, playing, SCRIPTS, SOURCE, START } from "../support/planted-repair.ts";
import { PROGRAMS, runWithAgent } from "../support/real-agents.ts";
import { BIN, scratch } from "../support/sage.ts";
import { startScriptedModel } from "../support/scripted-model.ts";

/** A real model takes at least this long, and two changes closer than the recorder's settling time would be one. */
const THINKING_MS = 600;
const FORMAT = `perl -i -pe 'tr/"/\\x27/' ${SOURCE}`;

test.each([
  ["mini-swe-agent", "mini", (command) => ({ name: "bash", input: { command } })],
  ["claude-code", "claude", (command) => ({ name: "Bash", input: { command } })],
  ["codex", "codex", (cmd) => ({ name: "exec_command", input: { cmd } })],
  ["gemini-cli", "gemini", (command) => ({ name: "run_shell_command", input: { command } })],
])(
  "a recording of the real %s, with a formatter and a script, equals the disk at every step",
  async (name, program, run) => {
    const top = scratch({
      [`project/${SOURCE}`]: START[SOURCE],
      "home/prompt.txt": PROMPT,
      // They lie outside the recording, so that only the disk can tell what they did.
      "home/format": FORMAT,
      "home/stamp": `echo "# built by process $$" >> ${SOURCE}`,
    });
    const [cwd, HOME] = [join(top, "project"), join(top, "home")];
    const tool = (file) => ({ text: `Now ${file}.`, call: run(`sh ${join(HOME, file)}`) });
    const script = SCRIPTS[name](cwd).toSpliced(4, 0, tool("format"), tool("stamp"));
    const texts = [];
    const play = playing(script, () => texts.push(readFileSync(join(cwd, SOURCE), "utf8")));
    const model = await startScriptedModel(async (request) => {
      await new Promise((resolve) => setTimeout(resolve, THINKING_MS));
      return play(request);
    });
    const [SAGE_PROVIDER, SAGE_MODEL] = PROGRAMS[name].model.split(":");
    const env = {
      ...model.env,
      HOME,
      SAGE_PROMPT: join(HOME, "prompt.txt"),
      SAGE_PROVIDER,
      SAGE_MODEL,
      SAGE_MAX_STEPS: "20",
      SAGE_MAX_COST: "3",
    };
    const command = PROGRAMS[name].command.replace(
      new RegExp(`(?<=^|\\s)${program} `, "m"),
      `node ${BIN} record --out ../out -- ${program} `,
    );
    const { status, output } = await runWithAgent(name, command, { cwd, env }).finally(model.close);
    expect([status, output]).toEqual([0, expect.stringContaining(`aligned to ${script.length} turns`)]);

    const recorded = (await runsIn([join(top, "out")]).next()).value;
    const history = await replayRun(recorded);
    const { weave } = history.files.get(SOURCE);
    expect(new Set(texts).size).toBe(5);
    expect(texts.map((_, turn) => textOf(weave.snapshot(writeAtTurn(history, turn))))).toEqual(texts);
    expect(blameFiles(history).find(({ path }) => path === SOURCE).condition).toBe("per-write");
    expect([...recorded.trace.warnings, ...history.warnings]).toEqual([]);
  },
);
