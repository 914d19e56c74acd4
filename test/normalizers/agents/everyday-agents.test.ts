import { expect, test } from "vitest";
import { blamed, operationsOf, runOf, textsOf } from "./reading.ts";

const said = (id, content, fields) => ({ id, type: "gemini", content, ...fields });
const WRITE = {
  toolCalls: [{ id: "c", name: "write_file", args: { file_path: "f", content: "x\n" }, status: "success" }],
};
const journal = (...records) => runOf({ "session.jsonl": [{ sessionId: "s", projectHash: "h" }, ...records] });

test.each([
  ["a repeated id replaces", [said("1", ""), said("2", "b"), said("1", "a")], ["a", "b"]],
  [
    "$set.messages erases no turn",
    [said("1", "a"), { $set: { messages: [said("2", "b")] } }, { $set: { lastUpdated: "T" } }, said("3", "c")],
    ["a", "b", "c"],
  ],
  ["$rewindTo drops", [said("1", "a"), said("2", "b"), said("3", "c"), { $rewindTo: "2" }, said("4", "d")], ["a", "d"]],
  ["$patch takes away nothing that happened", [said("1", "a"), { $patch: { removeIds: ["1"] } }], ["a"]],
])("Gemini CLI: %s", async (_, records, texts) => {
  const trace = await journal(...records);
  expect(textsOf(trace)).toEqual(texts);
  expect(trace.warnings).toEqual([]);
});

test("Gemini CLI: a write that was rewound leaves its file in doubt", async () => {
  const trace = await journal(said("1", "a"), said("2", "b", WRITE), { $rewindTo: "2" });
  expect(operationsOf(trace)).toMatchObject([{ kind: "opaque", path: "f" }]);
});

test("Gemini CLI: a subagent's chat joins its parent's", async () => {
  const at = (second) => ({ timestamp: `2026-01-01T10:00:0${second}Z` });
  const trace = await runOf({
    "session.jsonl": [{ sessionId: "s", projectHash: "h" }, said("1", "a", at(1)), said("2", "c", at(3))],
    "s/child.jsonl": [{ sessionId: "child", projectHash: "h" }, said("1", "b", at(2))],
  });
  expect(trace.turns.map(({ agent, text }) => `${agent} ${text}`)).toEqual(["main a", "child b", "main c"]);
});

test("Gemini CLI: a stream's fragments are joined", async () => {
  const fragment = (content) => ({ type: "message", role: "assistant", content, delta: true });
  const trace = await runOf({
    "stream.jsonl": [
      { type: "init", session_id: "s", model: "m" },
      { type: "message", role: "user", content: "Task" },
      fragment("Wri"),
      fragment("ting"),
      { type: "tool_use", tool_name: "write_file", tool_id: "c", parameters: { file_path: "f", content: "x\n" } },
      { type: "tool_result", tool_id: "c", status: "success" },
      fragment("Done"),
      { type: "result", status: "success" },
    ],
  });
  expect(trace).toMatchObject({ format: "gemini-cli", task: "Task", turns: [{ text: "Writing" }, { text: "Done" }] });
  expect(blamed(trace).f).toEqual(["1 x"]);
});

test("OpenCode: an export that is cut short is called truncated", async () => {
  await expect(runOf({ "export.json": '{"info":{"id":"ses_1"},"messages":[{"parts":[{"text":"abc' })).rejects.toThrow(
    /truncated/,
  );
});

test("OpenCode: an export may follow the line that announces it", async () => {
  const saved = JSON.stringify({
    info: { id: "ses_1" },
    messages: [{ info: { role: "assistant" }, parts: [{ type: "text", text: "Hi" }] }],
  });
  expect(textsOf(await runOf({ "export.json": `Exporting session: ses_1\n${saved}` }))).toEqual(["Hi"]);
});

test("OpenCode: a stream survives other output, and `completed` is not success", async () => {
  const tool = (messageID, name, input, metadata) => ({
    type: "tool_use",
    sessionID: "s",
    part: { type: "tool", messageID, tool: name, state: { status: "completed", input, output: "", metadata } },
  });
  const patchText = "*** Begin Patch\n*** Update File: f\n@@\n-b\n+x\n*** End Patch";
  const trace = await runOf({
    "run.jsonl": [
      "Migrating the database",
      `100%\r${JSON.stringify(tool("1", "bash", { command: "false" }, { exit: 1 }))}\r`,
      tool(
        "2",
        "apply_patch",
        { patchText },
        { files: [{ filePath: "/r/f", type: "update", before: "a\nb\n", after: "a\nx\n" }] },
      ),
      tool("2", "task", { prompt: "Go on" }, { sessionId: "child" }),
    ],
  });
  expect(trace.turns[0].operations).toMatchObject([{ exitCode: 1 }]);
  expect(trace.turns[1].operations.at(-1)).toMatchObject({ kind: "opaque", path: null });
  expect(blamed(trace).f).toEqual(["- a", "2 x"]);
});

test("Cline: with native calls, the echo of the saved file wins", async () => {
  const trace = await runOf({
    "api_conversation_history.json": [
      { role: "user", content: "<task>Task</task>\n<environment_details></environment_details>" },
      {
        role: "assistant",
        modelInfo: { modelId: "m" },
        content: [{ type: "tool_use", id: "c", name: "write_to_file", input: { path: "f", content: "x=1" } }],
      },
      {
        role: "user",
        content: [
          {
            type: "tool_result",
            tool_use_id: "c",
            content: `[write_to_file for 'f'] Result:\nSaved.\n<final_file_content path="f">\nx = 1\n\n</final_file_content>`,
          },
        ],
      },
    ],
  });
  expect(trace).toMatchObject({ format: "cline", task: "Task", model: "m" });
  expect(blamed(trace).f).toEqual(["1 x = 1"]);
});
