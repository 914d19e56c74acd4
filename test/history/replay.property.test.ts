import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { blameFile } from "../../src/history/blame.ts";
import { writeAtTurn } from "../../src/history/history.ts";
import { replay } from "../../src/history/replay.ts";
import { textOf } from "../../src/history/weave.ts";
import { ScriptedRun } from "../support/scripted-run.ts";

const REAL_FILES = ["src/history/weave.ts", "src/io/journal.ts", "LICENSE"].map((path) => readFileSync(path, "utf8"));
const PATH = "file.txt";
const SETTINGS = { seed: 20261, numRuns: 150 };

const step = fc.record({
  kind: fc.constantFrom("view", "insert", "replace", "reword", "delete", "indent", "swap", "undo"),
  at: fc.nat(1000),
  size: fc.integer({ min: 1, max: 8 }),
});
const script = fc.record({
  start: fc.constantFrom(...REAL_FILES),
  steps: fc.array(step, { minLength: 1, maxLength: 14 }),
});

/** Plays random edits. Every line that is typed afresh names its turn, which is then the truth about its author. */
function play({ start, steps }) {
  const run = new ScriptedRun({ [PATH]: start });
  const states = [start];
  for (const { kind, at, size } of steps) {
    const lines = run.files[PATH].split("\n");
    const from = at % Math.max(lines.length - size - 1, 1);
    const block = lines.slice(from, from + size);
    const old = block.join("\n");
    const fresh = Array.from(
      { length: size },
      (_, n) => `  typed_in_turn_${run.turns + 1}_line_${n}(with_an_argument);`,
    ).join("\n");
    if (kind === "view") run.view(PATH, [from + 1, from + size * 4]);
    else if (kind === "insert") run.insert(PATH, from, fresh);
    else if (kind === "undo") run.undo(PATH);
    else if (!old.trim()) run.think("Nothing to do.");
    else if (kind === "replace") run.replace(PATH, old, fresh);
    else if (kind === "reword") run.replace(PATH, old, `${old}\n${fresh}`);
    else if (kind === "delete") run.replace(PATH, `${old}\n`, "");
    else if (kind === "indent") run.replace(PATH, old, block.map((line) => line && `    ${line}`).join("\n"));
    else run.replace(PATH, old, [...block.slice(size >> 1), ...block.slice(0, size >> 1)].join("\n"));
    states.push(run.files[PATH]);
  }
  return { run, states };
}

test("with the starting file known, every snapshot equals the real file", async () => {
  await fc.assert(
    fc.asyncProperty(script, async (script) => {
      const { run, states } = play(script);
      const history = replay(await run.trace(), { readBase: () => script.start, paths: [PATH] });
      const { weave } = history.files.get(PATH);
      expect(states.map((_, turn) => textOf(weave.snapshot(writeAtTurn(history, turn))))).toEqual(states);
      expect(history.warnings).toEqual([]);
    }),
    SETTINGS,
  );
});

test("with the file known in part, the agent gets exactly the lines that it typed, each with its turn", async () => {
  await fc.assert(
    fc.asyncProperty(script, async (script) => {
      const { run } = play(script);
      const history = replay(await run.trace());
      const file = history.files.get(PATH);
      const typed = (text) => /typed_in_turn_(\d+)/.exec(text)?.[1];
      const claimed = (file ? blameFile(history, file).lines : []).filter(
        ({ text, turn }) => turn && text.trim().length >= 28,
      );
      const truth = run.files[PATH].split("\n").filter(typed);
      expect(claimed.map(({ text, turn }) => [text, turn]).sort()).toEqual(
        truth.map((text) => [text, Number(typed(text))]).sort(),
      );
    }),
    SETTINGS,
  );
});

test("a sight at the end fills the gaps in every earlier snapshot", async () => {
  await fc.assert(
    fc.asyncProperty(script, async (script) => {
      // A deletion of unseen lines leaves nothing in the file that could later show where they stood.
      const { run, states } = play({ ...script, steps: script.steps.filter(({ kind }) => kind !== "delete") });
      const trace = await run.trace();
      const window = { start: 1, lines: run.files[PATH].split("\n"), reachesEnd: true };
      trace.turns.push({
        index: run.turns + 1,
        context: [],
        calls: [],
        operations: [{ kind: "sight", path: PATH, window }],
      });
      const history = replay(trace);
      const { weave } = history.files.get(PATH);
      expect(states.map((_, turn) => textOf(weave.snapshot(writeAtTurn(history, turn))))).toEqual(states);
    }),
    SETTINGS,
  );
});
