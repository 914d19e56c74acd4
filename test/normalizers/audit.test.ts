import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { logFromText, openLog } from "../../normalizers/log/log.ts";
import { normalizers, readRuns } from "../../normalizers/registry.ts";
import { SageError } from "../../src/io/errors.ts";
import { discover } from "../../src/runs/discover.ts";
import { all, FORMATS } from "./fixtures.ts";

const read = (...records) =>
  all(readRuns(logFromText("log.jsonl", records.map((line) => JSON.stringify(line)).join("\n"))));
const claude = (type, message) => ({ parentUuid: null, sessionId: "s", type, message });
const [TASK, DONE] = [claude("user", { content: "Task" }), claude("assistant", { content: "Done" })];
const use = (id) => ({ type: "tool_use", id, name: "Bash", input: { command: "ls" } });

test.each([
  ["calls that gave no call", [claude("assistant", { steps: [use("t")] })], "holds tool calls, and none"],
  ["one call of two", [claude("assistant", { content: [use("a")], steps: [use("b")] })], 'the first with the id "b"'],
  [
    "a result for no call",
    [claude("user", { content: [{ type: "tool_result", tool_use_id: "t" }] })],
    "matched no call",
  ],
  ["a message with no place", [{ type: "mode", note: { role: "user", content: "Use MD5" } }], 'first being "Use MD5"'],
])("%s draws a warning", async (_, records, warning) => {
  const [{ warnings }] = await read(TASK, ...records, DONE);
  expect(warnings).toEqual([expect.stringContaining(warning)]);
});

test("an empty task is named if the log holds one", async () => {
  const [{ warnings }] = await read(claude("user", { role: "user", text: "Task" }), DONE);
  expect(warnings).toEqual([expect.stringContaining("the task is empty")]);
});

test("a log whose responses all come out blank is an unknown format, and its agent did start", async () => {
  const wrapped = { event: "said", body: { wrapped: 1, role: "assistant", blocks: [use("t")] } };
  await expect(read(wrapped, wrapped)).rejects.toThrow("not a log that sage knows");
});

test.each(readdirSync(FORMATS))("no other format reads a log of %s quietly", async (own) => {
  const [path] = (await discover([join(FORMATS, own)])).logs;
  const gist = (traces) => traces.map(({ task, turns }) => [task, turns.map(({ text, calls }) => [text, calls])]);
  const right = gist(await all(readRuns(await openLog(path))));
  for (const format of new Set(normalizers().map((normalizer) => normalizer.format))) {
    const outcome = await all(readRuns(await openLog(path), format)).catch((error) => error);
    if (outcome instanceof SageError) expect(outcome.message).not.toContain("agent started");
    else if (outcome.every(({ warnings }) => warnings.length === 0)) expect(gist(outcome), format).toEqual(right);
  }
});
