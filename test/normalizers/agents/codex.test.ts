import { expect, test } from "vitest";
import { discover } from "../../../src/runs/discover.ts";
import { jsonLines, scratch } from "../../support/sage.ts";
import { blamed, operationsOf, runOf, textsOf } from "./reading.ts";

const id = (time) => `019f0000-000${time}-7000-8000-000000000000`;
const line = (type, payload, second = 0) => ({ timestamp: `2026-01-01T10:00:0${second}Z`, type, payload });
const meta = (time, fields) => line("session_meta", { id: id(time), cwd: "/r", ...fields });
const started = (time) => line("event_msg", { type: "task_started", turn_id: id(time) });
const item = (payload, second) => line("response_item", payload, second);
const said = (text, second) =>
  item({ type: "message", role: "assistant", content: [{ type: "output_text", text }] }, second);
const asked = (text) => item({ type: "message", role: "user", content: [{ type: "input_text", text }] });
const call = (name, input, second) => item({ type: "custom_tool_call", call_id: "c", name, input }, second);
const output = (text, second) => item({ type: "custom_tool_call_output", call_id: "c", output: text }, second);
const ADD = "*** Begin Patch\n*** Add File: f\n+x\n*** End Patch";
const rollout = (...records) => runOf({ "rollout.jsonl": records });

test("a response is a run of items between outputs, read from one channel, and injected text is not the task", async () => {
  const trace = await rollout(
    meta(1),
    asked("# AGENTS.md instructions for /r"),
    asked("Task"),
    item({ type: "reasoning", summary: [], encrypted_content: "gAAA" }),
    line("event_msg", { type: "agent_message", message: "Adding" }),
    said("Adding"),
    call("apply_patch", ADD),
    output('{"output":"Success. Updated the following files:","metadata":{"exit_code":0}}'),
    said("Done"),
  );
  expect(trace.task).toBe("Task");
  expect(textsOf(trace)).toEqual(["Adding", "Done"]);
  expect(blamed(trace)).toEqual({ f: ["1 x"] });
});

test("a fork's copied turns are left to its parent, by their ids", async () => {
  const trace = await rollout(
    meta(5, { forked_from_id: id(1) }),
    meta(1),
    started(2),
    asked("Old"),
    said("Copied"),
    started(6),
    asked("New"),
    said("Own"),
  );
  expect(trace).toMatchObject({ task: "New", turns: [{ text: "Own" }], warnings: [expect.stringContaining("fork")] });
});

test("a second header with nothing copied costs no turn", async () => {
  expect(await rollout(meta(5), meta(1), started(6), said("Own"))).toMatchObject({
    turns: [{ text: "Own" }],
    warnings: [],
  });
});

test("a subagent's rollout joins its parent's, and is no run of its own", async () => {
  const spawn = [call("spawn_agent", '{"message":"Look"}', 1), output(JSON.stringify({ agent_id: id(5) }), 2)];
  const files = {
    [`rollout-a-${id(1)}.jsonl`]: jsonLines([meta(1), started(2), ...spawn, said("Done", 4)]),
    [`rollout-b-${id(5)}.jsonl`]: jsonLines([
      meta(5, { agent_nickname: "scout" }),
      meta(1),
      started(2),
      ...spawn,
      started(6),
      said("Looking", 3),
    ]),
  };
  expect((await runOf(files)).turns).toMatchObject([
    { handoffs: [{ text: "Look" }] },
    { agent: "scout", text: "Looking" },
    { text: "Done" },
  ]);
  expect((await discover([scratch(files)])).logs).toEqual([expect.stringContaining("rollout-a")]);
});

test.each([
  ["reasoning", item({ type: "reasoning", summary: [], encrypted_content: "gAAAAAAAAAAAAAAA" }), true, []],
  ["a patch that is written again", call("apply_patch", ADD), true, []],
  ["a patch that is lost", call("apply_patch", ADD), false, [{ path: null }]],
])("half a record of %s costs only its line", async (_, record, isRepeated, lost) => {
  const trace = await rollout(
    meta(1),
    said("One"),
    JSON.stringify(record).slice(0, -10),
    ...(isRepeated ? [record] : []),
    output("Success."),
    said("Two"),
  );
  expect(textsOf(trace)).toEqual(["One", "Two"]);
  expect(trace.warnings).toEqual([expect.stringContaining("line 3")]);
  expect(operationsOf(trace).filter(({ kind }) => kind === "opaque")).toMatchObject(lost);
});

test("a rollout is told from exec --json by its envelope, and unknown types are reported", async () => {
  const trace = await rollout(
    { timestamp: "T", ordinal: 3, type: "world_state", payload: {} },
    line("compacted", {}),
    line("novelty", {}),
    said("Hi"),
  );
  expect(trace).toMatchObject({ format: "codex", unknownRecords: { novelty: 1 }, turns: [{ text: "Hi" }] });
});

test.each([
  ["apply_patch", ADD, "c"],
  ["exec", `await tools.apply_patch(${JSON.stringify(ADD)})`, "inner"],
])("a patch by %s that an event also reports is one write", async (name, input, callId) => {
  const report = {
    type: "patch_apply_end",
    call_id: callId,
    success: true,
    changes: { "/r/f": { type: "add", content: "x\n" } },
  };
  const trace = await rollout(
    meta(1),
    call(name, input),
    line("event_msg", report),
    output("Exit code: 0\nOutput:\nSuccess."),
  );
  expect(operationsOf(trace)).toMatchObject([{ kind: "put", path: "/r/f", text: "x\n" }]);
});

test("the event stream of early versions has the patch's content", async () => {
  const event = (msg) => ({ id: "0", msg });
  const trace = await runOf({
    "exec.jsonl": [
      { workdir: "/r", model: "m" },
      { prompt: "Task" },
      event({ type: "agent_message", message: "Adding" }),
      event({ type: "patch_apply_begin", call_id: "c", changes: { "/r/f": { add: { content: "x\n" } } } }),
      event({ type: "patch_apply_end", call_id: "c", success: true }),
    ],
  });
  expect(trace).toMatchObject({ format: "codex-exec", task: "Task", turns: [{ text: "Adding" }] });
  expect(blamed(trace)).toEqual({ f: ["1 x"] });
});

test("a page that quotes a stream is not one", async () => {
  const page = `${"Some words about the format.\n".repeat(9)}{"type":"thread.started","thread_id":"t"}\n`;
  expect(await discover([scratch({ "README.md": page })])).toMatchObject({ logs: [], passedOver: 1 });
});
