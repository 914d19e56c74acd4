import { expect, test } from "vitest";
import { discover } from "../../../src/runs/discover.ts";
import { jsonLines, scratch } from "../../support/sage.ts";
import { blamed, operationsOf, runOf, textsOf } from "./reading.ts";

const record = (type, message, fields) => ({ parentUuid: null, sessionId: "s", cwd: "/r", type, message, ...fields });
const prompt = (content, fields) => record("user", { content }, fields);
const block = (id, content, fields) => record("assistant", { id, content: [content] }, fields);
const said = (id, text, fields) => block(id, { type: "text", text }, fields);
const use = (id, call, name, input, fields) => block(id, { type: "tool_use", id: call, name, input }, fields);
const result = (id, content, toolUseResult, fields) =>
  prompt([{ type: "tool_result", tool_use_id: id, content }], { toolUseResult, ...fields });
const edit = (id, originalFile, oldString, newString, fields) => [
  use(id, id, "Edit", { file_path: "/r/f", old_string: oldString, new_string: newString }),
  result(id, "The file /r/f has been updated.", { originalFile, oldString, newString }, fields),
];
const session = (...records) => runOf({ "s.jsonl": records });

test("the lines of one response are one turn with every call once, with or without a request id", async () => {
  const ls = (id) => use("m1", id, "Bash", { command: "ls" });
  const trace = await session(
    block("m1", { type: "thinking", thinking: "Hm" }, { requestId: "r" }),
    ls("t1"),
    result("t1", "one"),
    ls("t2"),
    ls("t2"),
    result("t2", "two"),
  );
  expect(trace.turns).toMatchObject([{ reasoning: "Hm", calls: [{ result: "one" }, { result: "two" }] }]);
});

test("an id that comes again belongs to the later response, and a call that it left unanswered never ran", async () => {
  const append = (id) => use(id, "functions.Bash:0", "Bash", { command: "echo x >> f" });
  const trace = await session(
    append("m1"),
    append("m2"),
    result("functions.Bash:0", "two"),
    append("m3"),
    result("functions.Bash:0", "three"),
  );
  expect(trace.turns.map(({ calls }) => calls[0].result)).toEqual([null, "two", "three"]);
  expect(operationsOf(trace).map(({ refused }) => Boolean(refused))).toEqual([true, false, false]);
});

test("lone surrogates are kept, and replay survives them", async () => {
  const trace = await session(
    use("m", "t", "Write", { file_path: "/r/f", content: "x\udcb2\n" }),
    result("t", "y\ud83d"),
  );
  expect(blamed(trace).f).toEqual(["1 x\udcb2"]);
});

test("a line of 16 MB is read, with its write", async () => {
  const trace = await session(
    use("m", "t", "Write", { file_path: "/r/f", content: "x\n" }),
    result("t", "ok", { image: "A".repeat(2 ** 24) }),
  );
  expect(blamed(trace).f).toEqual(["1 x"]);
});

test.each([
  ["restored", "a\nb\n", ["- a", "3 y"]],
  ["kept", "x\nb\n", ["2 x", "3 y"]],
])("after a rewind, the next pre-image shows that the code was %s", async (_, found, lines) => {
  const trace = await session(
    prompt("Task", { uuid: "u1" }),
    said("m1", "Ready", { uuid: "a1", parentUuid: "u1" }),
    prompt("One way", { uuid: "u2", parentUuid: "a1" }),
    ...edit("m2", "a\nb\n", "a", "x"),
    prompt("Another way", { uuid: "u3", parentUuid: "a1" }),
    ...edit("m3", found, "b", "y"),
    { type: "last-prompt", leafUuid: "u3" },
  );
  expect(blamed(trace).f).toEqual(lines);
  expect(trace.warnings).toEqual([]);
});

test("a rewind that nothing settles is reported", async () => {
  const trace = await session(
    said("m1", "Ready", { uuid: "a1" }),
    ...edit("m2", "a\n", "a", "x"),
    prompt("Again", { parentUuid: "a1" }),
  );
  expect(trace.warnings).toEqual([expect.stringContaining("whether /r/f was restored")]);
});

test("deleting a line's text deletes its newline", async () => {
  expect(blamed(await session(...edit("m", "a\nb\nc\n", "b", ""))).f).toEqual(["- a", "- c"]);
});

test("compaction loses no turn, and neither summaries nor synthetic replies are the agent's or the user's", async () => {
  const trace = await session(
    { type: "queue-operation" },
    prompt("<command-name>/clear</command-name>"),
    prompt("Task"),
    said("m1", "Before"),
    record("system", undefined, { subtype: "compact_boundary" }),
    prompt("Summary", { isCompactSummary: true }),
    record("assistant", { id: "x", model: "<synthetic>", content: "API Error" }),
    said("m2", "After"),
    { type: "novelty" },
  );
  expect(trace).toMatchObject({ task: "Task", unknownRecords: { novelty: 1 } });
  expect(textsOf(trace)).toEqual(["Before", "After"]);
  expect(trace.turns[1].context.map(({ from }) => from)).toEqual(["harness", "harness"]);
});

test.each(["s/subagents/agent-a.jsonl", "s/subagents/workflows/wf_1/agent-a.jsonl", "agent-a.jsonl"])(
  "a subagent in %s joins its parent's run by time",
  async (name) => {
    const at = (second) => ({ timestamp: `2026-01-01T10:00:0${second}Z`, version: "2.0.67" });
    const files = {
      "s.jsonl": jsonLines([
        use("m1", "t", "Task", { prompt: "Look" }, at(1)),
        result("t", "Found", { agentId: "a" }, at(3)),
        said("m2", "Done", at(4)),
      ]),
      [name]: jsonLines([said("m1", "Looking", { ...at(2), isSidechain: true })]),
      [name.replace(".jsonl", ".meta.json")]: { agentType: "explorer" },
    };
    const { turns } = await runOf(files);
    expect(turns).toMatchObject([
      { agent: "main", operations: [] },
      { agent: "agent-a", role: "explorer", pointer: { file: name, line: 1 } },
      { text: "Done" },
    ]);
    expect(await discover([scratch(files)])).toMatchObject({
      logs: [expect.stringMatching(/s\.jsonl$/)],
      passedOver: 0,
    });
  },
);

test("a damaged line costs itself, and may have been a write", async () => {
  const trace = await session(
    said("m1", "One"),
    '{"type":"assistant","message":{"content":[{"input":{"file_path":"/r/f","con',
    said("m2", "Two"),
  );
  expect(textsOf(trace)).toEqual(["One", "Two"]);
  expect(trace.warnings).toEqual([expect.stringContaining("line 2")]);
  expect(operationsOf(trace)).toMatchObject([{ kind: "opaque", path: "/r/f" }]);
});

test("a stream may have noise, two init events and subagents, or be an array, or only its result", async () => {
  const init = { type: "system", subtype: "init", session_id: "s", model: "m", cwd: "/r" };
  const event = (id, parent) => ({
    type: "assistant",
    message: { id, content: [{ type: "text", text: id }] },
    parent_tool_use_id: parent,
    session_id: "s",
  });
  const events = [init, event("a", null), init, event("b", "t1")];
  for (const files of [{ "log.jsonl": ["Installing…", ...events] }, { "log.json": events }]) {
    expect(await runOf(files)).toMatchObject({ format: "claude-code", turns: [{ agent: "main" }, { agent: "t1" }] });
  }
  expect(
    textsOf(await runOf({ "log.json": { type: "result", subtype: "success", result: "Fixed", session_id: "s" } })),
  ).toEqual(["Fixed"]);
});
