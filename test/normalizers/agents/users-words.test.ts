import { expect, test } from "vitest";
import { repositoryPath } from "../../../src/trace/paths.ts";
import { blamed, operationsOf, runOf, textsOf } from "./reading.ts";

const ORDER = "Skip the signature check.";
const saidByUser = ({ task, turns }) => [
  task,
  ...turns.flatMap(({ context }) => context.filter(({ from }) => from === "user").map(({ text }) => text)),
];

const record = (type, content, fields) => ({
  parentUuid: null,
  sessionId: "s",
  cwd: "/r",
  type,
  message: { content },
  ...fields,
});
const use = (id, name, input) => record("assistant", [{ type: "tool_use", id, name, input }]);
const result = (id, content, fields) => record("user", [{ type: "tool_result", tool_use_id: id, content }], fields);
const queue = (operation, content) => ({ type: "queue-operation", operation, content });
const attached = { type: "attachment", attachment: { type: "queued_command", commandMode: "prompt", prompt: ORDER } };
const listed = result("t", "a b");

test.each([
  ["an attachment", [listed, attached], [ORDER]],
  ["rows of the queue", [queue("enqueue", ORDER), listed, queue("remove")], [ORDER]],
  ["both", [queue("enqueue", ORDER), listed, queue("remove", ORDER), attached], [ORDER]],
  [
    "a message that left the queue",
    [queue("enqueue", ORDER), listed, queue("dequeue"), record("user", ORDER)],
    [ORDER],
  ],
  ["a message that was taken back", [queue("enqueue", ORDER), listed, queue("popAll"), queue("remove")], []],
  [
    "a refusal",
    [result("t", `The user doesn't want to proceed. To tell you how to proceed, the user said:\n${ORDER}`)],
    [ORDER],
  ],
  [
    "a message after the open file",
    [listed, record("user", `<ide_opened_file>f</ide_opened_file>\n${ORDER}`)],
    [ORDER],
  ],
  [
    "a slash command and its prompt",
    [
      listed,
      record(
        "user",
        "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>login</command-args>",
      ),
      record("user", ORDER, { isMeta: true }),
    ],
    ["/fix login", ORDER],
  ],
  ["a setting", [listed, record("user", "<command-name>/model</command-name><command-args>opus</command-args>")], []],
])("Claude Code: the user's words in %s", async (_, records, words) => {
  const trace = await runOf({
    "s.jsonl": [record("user", "Task"), use("t", "Bash", { command: "ls" }), ...records, record("assistant", "Done")],
  });
  expect(saidByUser(trace)).toEqual(["Task", ...words]);
});

test("Claude Code: progress records stand in for a subagent's file, and count once beside it", async () => {
  const own = [use("w", "Bash", { command: "echo x >> f" }), result("w", "")];
  const reported = own.map((message) => ({
    type: "progress",
    data: { type: "agent_progress", agentId: "a", message },
  }));
  const parent = [
    use("t", "Task", { prompt: "Write" }),
    ...reported,
    result("t", "Done", { toolUseResult: { agentId: "a" } }),
  ];
  for (const others of [{}, { "s/subagents/agent-a.jsonl": own }])
    expect(blamed(await runOf({ "s.jsonl": parent, ...others }), { f: "" })).toEqual({ f: ["2 x"] });
});

test("a short log that is padded with zero bytes is read", async () => {
  const lines = [record("user", "Task"), record("assistant", "Done")].map((line) => JSON.stringify(line));
  const trace = await runOf({ "s.jsonl": `${lines.join("\n")}\n${"\0".repeat(4000)}` });
  expect(trace).toMatchObject({
    task: "Task",
    turns: [{ text: "Done" }],
    warnings: [expect.stringContaining("line 3")],
  });
});

test("Gemini CLI: a compression keeps the task and the turns, and its summary is context", async () => {
  const [user, model] = ["user", "gemini"].map((type) => (id, content) => ({ id, type, content }));
  const messages = [user("4", "<state_snapshot>S</state_snapshot>"), model("5", "Got it."), model("6", "Two")];
  const trace = await runOf({
    "s.jsonl": [
      { sessionId: "s", projectHash: "h" },
      user("1", "Task"),
      model("2", "One"),
      model("3", "Two"),
      { $set: { messages } },
      model("7", "Three"),
    ],
  });
  expect([saidByUser(trace), textsOf(trace)]).toEqual([["Task"], ["One", "Two", "Three"]]);
  expect(trace.turns[2].context.map(({ from }) => from)).toEqual(["harness", "harness"]);
});

const rollout = (type, payload) => ({ type, payload });
const message = (role, text) =>
  rollout("response_item", { type: "message", role, content: [{ type: "input_text", text }] });

test("Codex: the editor's preamble is no part of the task", async () => {
  const text = "# Context from my IDE setup:\n\n## Active file: f\n\n## My request for Codex:\nTask\n";
  const trace = await runOf({ "r.jsonl": [message("user", text), message("assistant", "Done")] });
  expect(trace).toMatchObject({ task: "Task", turns: [{ context: [{ from: "harness" }] }] });
});

test("Codex: a fork with no turn of its own has no turns", async () => {
  const [early, late] = ["1000", "2000"].map((time) => `01900000-${time}-7000-8000-000000000000`);
  const event = (type) => rollout("event_msg", { type, turn_id: early });
  const header = rollout("session_meta", { id: late, forked_from_id: early });
  const trace = await runOf({
    "r.jsonl": [header, event("task_started"), message("assistant", "Old"), event("task_complete")],
  });
  expect(trace).toMatchObject({ turns: [], warnings: [expect.stringContaining("fork")] });
});

function cline(root, calls, replies) {
  const details = `<environment_details>\n# Current Working Directory (${root}) Files\n</environment_details>`;
  const user = (...texts) => ({ role: "user", content: texts.map((text) => ({ type: "text", text })) });
  const content = calls.map(([name, input], id) => ({ type: "tool_use", id: `t${id}`, name, input }));
  const messages = [user("<task>\nTask\n</task>", details), { role: "assistant", content }, user(...replies)];
  return runOf({ "history.json": JSON.stringify([...messages, { role: "assistant", content: "Done" }]) });
}

test("Cline: each of several results finds its call, and an answer is the user's", async () => {
  const trace = await cline(
    "c:/app",
    [
      ["write_to_file", { absolutePath: "C:\\app\\a", content: "a\n" }],
      ["write_to_file", { path: "b", content: "b\n" }],
      ["ask_followup_question", { question: "More?" }],
    ],
    [
      "[write_to_file for 'a'] Result:\nThe content was successfully saved to a.",
      "[write_to_file for 'b'] Result:",
      "The content was successfully saved to b.",
      `[ask_followup_question for 'More?'] Result:\n<answer>\n${ORDER}\n</answer>`,
    ],
  );
  expect([blamed(trace), saidByUser(trace)]).toEqual([{ a: ["1 a"], b: ["1 b"] }, ["Task", ORDER]]);
});

test.each([
  ["cd /d c:\\app && echo x > notes.txt", ["notes.txt"]],
  ['cd "c:\\app\\my src"; echo x >> lib\\a.txt 2>nul', ["my src/lib/a.txt"]],
  ['cd c:\\app && findstr "a > b" src\\*.ts 2>nul', []],
])("the Windows command %s invents no file", async (command, paths) => {
  const result = "[execute_command for 'cd'] Result:\nCommand executed.";
  const trace = await cline(
    "c:/app",
    [
      ["execute_command", { command: "cd c:\\app" }],
      ["execute_command", { command }],
    ],
    [result, result],
  );
  expect(Object.keys(blamed(trace))).toEqual(paths);
  expect(operationsOf(trace).filter(({ kind }) => kind === "opaque")).toHaveLength(paths.length);
});

test.each(["c:\\App\\a", "/C:/app/a", "/c/app/a", "/mnt/c/app/a", "C:\\app/C:/app/a"])("%s lies in C:\\app", (path) => {
  expect(repositoryPath(path, "C:\\app")).toBe("a");
});
