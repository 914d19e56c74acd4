import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { writeAtTurn, writeOf } from "../../src/history/history.ts";
import { replaySteps } from "../support/shell-run.ts";

const page = readFileSync(new URL("../../src/history/README.md", import.meta.url), "utf8");
const turns = [...page.matchAll(/```console\n\$ (.*)\n([^`]*)```\n```text\n([^`]*)\n```/g)];
const replayUpTo = (turn) => replaySteps(turns.slice(0, turn).map(([, command, output]) => [command, output]));

test.each([1, 2, 3, 4])("the worked example shows the file as replay has it after turn %i", (turn) => {
  const { history } = replayUpTo(turn);
  const lines = history.files.get("app.py").weave.body.live.map((line) => {
    const write = writeOf(history, line);
    return (line.text ?? "?") + (write ? ` [${write.turn}]` : "");
  });
  expect(lines.join("\n").trimEnd()).toBe(turns[turn - 1][3]);
});

test("the example's last view completes the earlier turns, and marks the write that was not followed", () => {
  const { history, text } = replayUpTo(4);
  expect(text("app.py", writeAtTurn(history, 1))).toBe(`import os\nimport sys\n${turns[0][2]}`);
  expect(history.warnings).toEqual(["app.py, turn 3: a shell command changed the file"]);
});
