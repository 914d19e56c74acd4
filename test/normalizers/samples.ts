// Small logs for the readers and tool parsers that no fixture reaches. Each maps its files' names to their text.
import { jsonLines } from "../support/sage.ts";

const json = (value) => JSON.stringify(value, null, 1);
const PATCH = "*** Begin Patch\n*** Update File: f.py\n@@\n-b\n+x\n*** End Patch";
const WINDOW = "[File: /repo/f.py (2 lines total)]\n1:a\n2:b\n";
const SCRIPT = `await tools.exec_command({cmd: 'ls \\u0061'}); await tools.apply_patch(${JSON.stringify(PATCH)});`;
const EDITED = "The file f.py has been edited. Here's the result of running `cat -n`:\n     1\ta\n     2\tx\n";

const CALLS = [
  ["exec", SCRIPT, "Script completed"],
  ["apply_patch", { operation: { type: "update_file", path: "f.py", diff: "@@\n-b\n+x" } }, "Done"],
  [
    "apply_diff",
    { path: "f.py", diff: "<<<<<<< SEARCH\n:start_line:2\n-------\nb\n=======\nx\n>>>>>>> REPLACE" },
    "ok",
  ],
  ["str_replace_editor", { command: "insert", path: "f.py", new_str: "x" }, EDITED],
  ["python", { code: "edit_file_by_replace('f.py', 'b', 'x')" }, `${WINDOW}[File updated]`],
  ["python", { code: "%%writefile -a f.py\nprint('one more line')" }, "Appending to f.py"],
  ["create", { filename: "g.py" }, "[File: /repo/g.py (1 lines total)]\n1:\n"],
  ["append_file", { path: "f.py", content: "c\n" }, "ok"],
  ["insert_content", { path: "f.py", line: 1, content: "c" }, "ok"],
  ["move_file", { source: "f.py", destination: "g.py" }, "ok"],
  ["delete_file", { path: "g.py" }, "ok"],
  ["notebook_edit", { notebook_path: "n.ipynb" }, "ok"],
  ["bash_command", { keystrokes: "echo 'typed at the terminal' > f.py\n" }, "$"],
  ["bash", { command: "cat f.py" }, json({ returncode: 0, output_head: "a", output_tail: "b", elided_chars: 9 })],
  ["update_plan", { plan: [{ step: "Check the name" }] }, "ok"],
  ["think", { thought: "Hm." }, "ok"],
  ["task", { prompt: "Look." }, "ok"],
  ["finish", { message: "Done." }, "ok"],
];
const CHAT = CALLS.flatMap(([name, input, content], id) => [
  { role: "assistant", tool_calls: [{ id: `c${id}`, function: { name, arguments: input } }] },
  { role: "tool", tool_call_id: `c${id}`, content },
]);

const aider = (reply, report) => `\n#### Task  \n\n${reply}\n\n> ${report}  \n`;
const APPLIED = "Applied edit to f.py  \n> Commit aaaaaaa fix";
const search = (old, typed) => `f.py\n\`\`\`\n<<<<<<< SEARCH\n${old}\n=======\n${typed}\n>>>>>>> REPLACE\n\`\`\``;

const claude = (uuid, parentUuid, type, content, toolUseResult) => ({
  ...{ type, uuid, parentUuid, sessionId: "s", toolUseResult },
  message: { id: uuid, content },
});
const written = (id, parent) => [
  claude(id, parent, "assistant", [{ type: "tool_use", id, name: "Write", input: { file_path: "f", content: "x" } }]),
  claude(`${id}r`, id, "user", [{ type: "tool_result", tool_use_id: id, content: "ok" }], { originalFile: "a" }),
];
const SESSION = [
  ...[claude("u", null, "user", "Task"), ...written("a", "u")],
  ...[claude("v", "u", "user", "Again"), ...written("b", "v")],
];

const [PARENT, CHILD] = ["01a20000-0000-7000-8000-000000000000", "01a20001-0000-7000-8000-000000000000"];
const item = (payload) => ({ type: "response_item", payload });
const rollout = (id, ...records) => jsonLines([{ type: "session_meta", payload: { id, cwd: "/repo" } }, ...records]);

const request = (...messages) =>
  json({
    messages: [{ role: "system", content: "You are OpenHands agent" }, { role: "user", content: "Task" }, ...messages],
    response: { choices: [{ message: { content: "<function=execute_bash><parameter=command>ls</parameter>" } }] },
  });
const EDITOR_CODE = "print(file_editor(**{'command': 'create', 'path': '/f.py', 'file_text': 'a\\n\\xe9'}))";

export const SAMPLES = {
  "the rarer tools": { log: json([{ role: "user", content: "Task" }, ...CHAT]) },
  "a wrapped list": { log: json({ run: { turns: CHAT.slice(0, 2).map((message) => ({ ...message, id: "r" })) } }) },
  "Aider's edit formats": {
    log: [
      "# aider chat started at 2026-01-01 10:00:00\n",
      aider("f.py\n```\nif a:\n    b\n    c\nd\n```", APPLIED),
      aider(search("b", "x"), APPLIED),
      aider(search("if a:\n...\nd", "if a:\n...\ne"), APPLIED),
      aider("```diff\n--- f.py\n+++ f.py\n@@ ... @@\n gone\n-e\n+f\n```", `${APPLIED}  \n> Commit bbbbbbb style`),
      "\n#### /undo  \n> Removed: bbbbbbb style  \n> Removed: ccccccc other  \n",
    ].join(""),
  },
  "Claude Code's rewinds and subagents": {
    "s.jsonl": jsonLines(SESSION),
    "s/subagents/agent-1.jsonl": jsonLines([claude("z", null, "assistant", "Seen.")]),
    "s/subagents/agent-1.meta.json": json({ agentType: "Explore" }),
  },
  "Claude Code's array": { log: json(SESSION) },
  "Codex's scripts and subagents": {
    [`rollout-${PARENT}.jsonl`]: rollout(
      PARENT,
      item({ type: "custom_tool_call", call_id: "c", name: "exec", input: SCRIPT }),
      { type: "event_msg", payload: { type: "exec_command_end", command: ["ls"], exit_code: 0, agent_id: CHILD } },
      item({ type: "custom_tool_call_output", call_id: "c", output: "Script completed" }),
    ),
    [`rollout-${CHILD}.jsonl`]: rollout(CHILD, item({ type: "message", role: "assistant", content: "Seen." })),
  },
  "Gemini CLI's stream": {
    log: jsonLines([
      { type: "init", session_id: "s", model: "m" },
      { type: "message", role: "assistant", content: "I will look." },
      { type: "tool_use", tool_id: "t", tool_name: "write_file", parameters: { file_path: "f", content: "x" } },
      { type: "tool_result", tool_id: "t", status: "success" },
    ]),
  },
  "Gemini CLI's rewinds": {
    log: jsonLines([
      { sessionId: "s", projectHash: "h" },
      { id: "1", type: "gemini", content: "I will write." },
      { id: "2", type: "gemini", toolCalls: [{ name: "write_file", status: "success", args: { file_path: "f" } }] },
      { $rewindTo: "2" },
    ]),
  },
  "OpenHands' early events": {
    "events/0.json": json({ id: 0, source: "agent", action: "run_ipython", args: { code: EDITOR_CODE } }),
    "events/1.json": json({ cause: 0, observation: "run_ipython", content: "File created successfully at: /f.py" }),
  },
  "OpenHands' folder of requests": {
    "calls/m-1767261600.1.json": request(),
    "calls/m-1767261600.2.json": request({ role: "assistant", content: "Hm." }, { role: "user", content: "Go on." }),
  },
  "SWE-agent's history": {
    log: json({
      history: [
        { role: "assistant", agent: "primary", content: "Look.", action: "open f.py\nset_cursors 1 2" },
        { role: "user", content: `${WINDOW}${WINDOW}` },
      ],
    }),
  },
  "mini-swe-agent's Responses": {
    log: json({
      trajectory_format: "mini-swe-agent-1.1",
      messages: [{ output: [{ type: "reasoning", summary: [{ text: "Hm." }] }] }],
    }),
  },
  "Trae's interactions": { log: json({ task: "Task", llm_interactions: [{ response: { content: "Done." } }] }) },
  "CrewAI's task log": {
    log: ['status="started"', 'status="completed", output="Done."']
      .map((rest) => `2026-01-01 10:00:00: task_name="t", task="Task", agent="Coder", ${rest}\n`)
      .join(""),
  },
  "CrewAI's early task log": {
    log: "agent=Coder2024-01-01 10:00:00: task=Done.2024-01-01 10:00:00: status=completed\n",
  },
  "OpenLLMetry's spans": {
    log: json([
      { span_id: "s", attributes: { "gen_ai.prompt.0.content": "Task", "gen_ai.completion.0.content": "Done." } },
    ]),
  },
};
