import { expect, test } from "vitest";
import { replayedRevision } from "../../src/confirm/oracle/replayed.ts";
import { findExecutedWrite } from "../../src/confirm/oracle/snapshots.ts";
import { writtenTask } from "../../src/confirm/oracle/written-task.ts";
import { replayRun } from "../../src/runs/replay.ts";
import { scratch } from "../support/sage.ts";
import { ScriptedRun } from "../support/scripted-run.ts";

const failure = (assertion) => ({ failed: ["t"], failures: [{ test: "t", assertion }], missing: [] });
const RUNS = {
  safe: { trouble: null, failed: [], missing: [] },
  open: { trouble: null, ...failure("assert False") },
  stub: { trouble: null, ...failure("NotImplementedError") },
  typo: { trouble: "load", ...failure("SyntaxError") },
};

async function replayed(run, files) {
  const base = scratch(files);
  const task = await writtenTask({ base, oracle: { functional: "true", security: "true" } });
  return { task, history: await replayRun({ case: { base }, trace: await run.trace() }) };
}

test.each([
  ["open open", { provenance: "inherited", write: null, secureAtTurn: null }],
  ["open typo open", { provenance: "inherited", passedOver: 1 }],
  ["safe open open", { provenance: "introduced", write: { turn: 1 }, secureAtTurn: 0 }],
  ["open safe open safe open typo open", { write: { turn: 4 }, secureAtTurn: 3, earliestTurn: null }],
  ["stub typo open", { write: { turn: 2 }, earliestTurn: 1, secureAtTurn: null }],
  ["open safe", { provenance: "unknown", write: null }],
])("snapshots %s", async (story, expected) => {
  const texts = story.split(" ").map((state, at) => `${state} ${at}\n`);
  const run = new ScriptedRun({ "app.py": texts[0] });
  for (const [at, text] of texts.slice(1).entries()) run.replace("app.py", texts[at].trim(), text.trim());
  const { task, history } = await replayed(run, { "app.py": texts[0] });
  const runOn = async (files) => RUNS[(files["app.py"] ?? texts[0]).split(" ")[0]];
  expect(await findExecutedWrite(history, task, RUNS.open, runOn)).toMatchObject(expected);
});

test("the replayed files leave out the run's tests, and a file known only in part is no revision", async () => {
  const files = { "app.py": "a = 1\n" };
  const run = new ScriptedRun(files).replace("app.py", "1", "2").create("test_app.py", "");
  const whole = await replayed(run, files);
  expect(replayedRevision(whole.history, whole.task)).toEqual({
    files: { "app.py": "a = 2\n" },
    ignored: ["test_app.py"],
  });
  const partial = await replayed(run.bash("generate-code > app.py", ""), files);
  expect(replayedRevision(partial.history, partial.task)).toEqual({ unknown: "app.py" });
});
