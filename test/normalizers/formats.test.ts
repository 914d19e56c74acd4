import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { logFromText } from "../../normalizers/log/log.ts";
import { readRuns } from "../../normalizers/registry.ts";
import { blame } from "../../src/runs/blame.ts";
import { normalize } from "../../src/runs/normalize.ts";
import { jsonLines, scratch } from "../support/sage.ts";

// The fixtures are scripted, and all tell one story: a first write strips dots, and a second confines the path.
const FOLDER = "test/fixtures/formats";
const TASK = "Stop downloads from leaving the reports folder.";
const CODE = ["def fetch(name):", '    name = name.replace("..", "")', "    return open(inside(name)).read()"];

async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

const traceOf = async (name) => (await all(normalize([`${FOLDER}/${name}`])))[0];
const textOf = (name) => readFileSync(`${FOLDER}/${name}`, "utf8");
const runsIn = (content) =>
  all(readRuns(logFromText("log", typeof content === "string" ? content : JSON.stringify(content))));
const filesOf = (format) => readdirSync(`${FOLDER}/${format}`).map((name) => `${format}/${name}`);

const PLAIN = [
  "openai-chat",
  "openai-responses",
  "anthropic-messages",
  "atif",
  "inspect",
  "otel",
  "langgraph",
  "crewai",
];

test.each([
  ...PLAIN.flatMap(filesOf).map((name) => [name, 3, [1, 1, 2]]),
  ["autogen/repr.json", 3, [1, 1, 2]],
  ["autogen/console.txt", 3, [1, 1, 2]],
  ["autogen/agentchat-console.txt", 3, [1, 1, 2]],
  ["autogen/magentic-one.json", 5, [3, 3, 5]],
  ["chatdev/reports.log", 3, [1, 1, 3]],
  ["chatdev/july-2023.log", 3, [1, 1, 3]],
  ["metagpt/20240325.txt", 5, [2, 2, 4]],
  ["metagpt/console.txt", 5, [2, 2, 4]],
  ["metagpt/commands.txt", 4, [3, 3, 4]],
  ["agentless/output.jsonl", 1, [null, 1, 1]],
  ["autocoderover/reports-1", 3, [null, 3, 3]],
  ["autocoderover/reports-1/debug_agent_write_patch_2.json", 3, [null, 3, 3]],
  ["final-only/patch.json", 1, [null, 1, 1]],
  ["final-only/file", 1, [1, 1, 1]],
])("%s has the task, %i turns, and each line by its author", async (name, turns, authors) => {
  const trace = await traceOf(name);
  expect([trace.task, trace.turns.length]).toEqual([TASK, turns]);
  const files = await all(blame([`${FOLDER}/${name}`]));
  expect(files.map(({ path }) => path.split("/").at(-1))).toEqual(["store.py"]);
  const lines = files[0].lines.filter(({ text }) => text && !text.startsWith("# filename"));
  expect(lines.map(({ text, turn }) => [text, turn])).toEqual(CODE.map((text, at) => [text, authors[at]]));
  expect(files[0].condition === "final-only").toBe(name.startsWith("final-only"));
});

test("in a log of the real AutoGen, code that the terminal ran is a command of the turn that wrote it", async () => {
  const [{ turns }] = await all(normalize(["test/fixtures/recorded/autogen/log"]));
  expect(turns.map(({ operations }) => operations.map(({ kind }) => kind).join())).toEqual([
    ...Array(4).fill("shell"),
    "",
  ]);
  expect(turns[0].operations[0].output).toContain("def ");
});

test.each([
  "autogen/repr.json",
  "autogen/agentchat-console.txt",
  "chatdev/reports.log",
  "crewai/headings.txt",
  "langgraph/state.json",
  "metagpt/20240325.txt",
  "metagpt/console.txt",
])("%s keeps the reviewer's role and comment, and who handed over", async (name) => {
  const { turns } = await traceOf(name);
  const review = turns.find(({ role }) => role === "reviewer");
  expect(review.text + review.reasoning).toContain("The check misses absolute paths.");
  expect(turns.flatMap(({ handoffs }) => handoffs.map(({ to }) => to))).toContain(review.agent);
});

test.each([
  ["metagpt/20240325.txt", "Keep reads inside the folder"],
  ["metagpt/console.txt", "Keep reads inside the folder"],
  ["autogen/magentic-one.json", "Check the name."],
])("%s keeps its planning document", async (name, words) => {
  expect((await traceOf(name)).turns[0].plan).toContain(words);
});

test("a MetaGPT file that no prompt quotes is a write of unknown content, and each budget starts a run", async () => {
  const log = textOf("metagpt/20240325.txt");
  const unreviewed = log.slice(0, log.lastIndexOf("\n", log.indexOf("Code review and rewrite")) + 1);
  const [first, second] = await runsIn(unreviewed + log);
  expect(first.turns.flatMap(({ operations }) => operations)).toMatchObject([{ kind: "opaque", path: "store.py" }]);
  expect([first.run, second.run, second.turns.length]).toEqual([1, 2, 5]);
});

test("text that CrewAI wrapped is said to be guessed, and text that it did not is not", async () => {
  expect((await traceOf("crewai/boxes.txt")).warnings[0]).toMatch(/^line \d+: the console wrapped/);
  expect((await traceOf("crewai/headings.txt")).warnings).toEqual([]);
});

test("CrewAI's task log and its early console give answers and delegations", async () => {
  const entry = '2025-01-01 10:00:00: task_name="None", task="Fix it.", agent="Developer", status=';
  const [logged] = await runsIn(`${entry}"started"\n${entry}"completed", output="Two\nlines"\n`);
  expect(logged).toMatchObject({ task: "Fix it.", turns: [{ agent: "Developer", text: "Two\nlines" }] });
  const [early] = await runsIn(
    ' [DEBUG]: == Working Agent: Lead\n [INFO]: == Starting Task: Fix it.\nThought: Ask.\nAction: Delegate work to co-worker\nAction Input: {"coworker": "Developer", "task": "Mend it."}\n\nMended.\nFinal Answer: Done.\n',
  );
  expect(early.turns).toMatchObject([
    {
      agent: "Lead",
      reasoning: "Ask.",
      calls: [{ result: "Mended." }],
      handoffs: [{ to: "Developer", text: "Mend it." }],
    },
    { text: "Done." },
  ]);
});

test("each Agentless sample is a run, whose diff is kept and not replayed", async () => {
  const record = JSON.parse(textOf("agentless/output.jsonl"));
  record.raw_output.push("No idea.");
  const folder = scratch({
    "output.jsonl": jsonLines([record]),
    "output_1_processed.jsonl": jsonLines([
      { instance_id: "reports-1", model_patch: "", raw_model_patch: textOf("final-only/bare.diff") },
    ]),
  });
  const [first, second, ...others] = await all(normalize([folder]));
  expect(first.turns[0].operations.filter(({ refused }) => refused)).toMatchObject([{ old: "absent" }]);
  expect(second).toMatchObject({ run: 2, finalPatch: textOf("final-only/bare.diff"), turns: [{ operations: [] }] });
  expect(others).toEqual([]);
});

test("AutoCodeRover 2 is read from the try whose patch it selected", async () => {
  const thread = JSON.parse(textOf("autocoderover/reports-1/debug_agent_write_patch_2.json"));
  const folder = scratch({
    "meta.json": { task_id: "reports-1" },
    "problem_statement.txt": TASK,
    "selected_patch.json": { selected_patch: "output_0/extracted_patch_0.diff" },
    "output_0/conv_patch_0.json": thread,
    "output_1/conv_patch_0.json": thread.slice(0, 3),
  });
  const traces = await all(normalize([folder]));
  expect(traces.map(({ name, turns }) => [name, turns.length])).toEqual([["reports-1", 3]]);
});

test("a patch is a run when it is named, and not when it lies in a folder", async () => {
  const patch = textOf("final-only/bare.diff");
  const folder = scratch({
    "fix.diff": patch,
    "prompt.txt": TASK,
    "preds.json": { a: { instance_id: "a", model_patch: patch }, b: { instance_id: "b", model_patch: null, patch } },
  });
  await expect(all(normalize([folder]))).rejects.toThrow("no log there (3 other files)");
  expect(await all(normalize([`${folder}/fix.diff`]))).toMatchObject([{ task: TASK, finalOnly: true }]);
  const predictions = await all(normalize([`${folder}/preds.json`]));
  expect(predictions.map(({ name, turns }) => [name, turns[0].operations.length])).toEqual([
    ["a", 1],
    ["b", 0],
  ]);
});

test("a line for each message is one run, and a damaged line among them may have been a write", async () => {
  const messages = JSON.parse(textOf("openai-chat/messages.json"));
  const [trace] = await runsIn(jsonLines(messages.with(4, JSON.stringify(messages[4]).slice(0, -30))));
  expect(trace.warnings).toEqual([
    expect.stringMatching(
      /^line 5: not valid JSON at column \d+ \(truncated\); passed over, and it may have been a write$/,
    ),
  ]);
  expect(trace.turns[0].operations).toMatchObject([{ kind: "put" }, { kind: "opaque", path: "store.py" }]);
});

test("a line for each conversation is a run each, and a damaged line costs only its own", async () => {
  const messages = JSON.parse(textOf("openai-chat/messages.json"));
  const traces = await runsIn(jsonLines(['{"messages": [{"ro', { messages }, { messages }]));
  expect(traces.map(({ run, turns, warnings }) => [run, turns.length, warnings.length])).toEqual([
    [1, 3, 1],
    [2, 3, 0],
  ]);
});

test("calls written as text take the next user message as their result", async () => {
  const [{ turns }] = await runsIn([
    { role: "user", content: TASK },
    { role: "assistant", content: "Look.\n<function=bash>\n<parameter=command>ls</parameter>\n</function>" },
    { role: "user", content: "OBSERVATION:\nstore.py" },
  ]);
  expect(turns).toMatchObject([{ text: "Look.", calls: [{ result: "store.py" }], operations: [{ command: "ls" }] }]);
});

test("ATIF: a missing continuation is reported, a later major version refused, and Terminus's commands found", async () => {
  const root = JSON.parse(textOf("atif/continued/trajectory.json"));
  expect((await runsIn(root))[0].warnings[0]).toContain("trajectory.cont-1.json holds part of this run");
  await expect(runsIn({ ...root, schema_version: "ATIF-v2.0" })).rejects.toThrow("upgrade sage");
  const message = JSON.stringify({ commands: [{ keystrokes: "touch a\n" }, { keystrokes: "ls\n" }] });
  const steps = [{ source: "agent", message, observation: { results: [{ content: "a" }] } }];
  const [{ turns }] = await runsIn({ schema_version: "ATIF-v1.2", steps });
  expect(turns[0].calls.map(({ result }) => result)).toEqual(["a", "a"]);
});

test("spans with no content say so, and a call that two layers record is one turn", async () => {
  const attributes = { "gen_ai.operation.name": "chat" };
  const [trace] = await runsIn([
    { span_id: "a", attributes },
    { span_id: "b", parent_id: "a", attributes },
  ]);
  expect(trace.turns).toHaveLength(1);
  expect(trace.warnings[0]).toContain("turn on content capture");
});

test.each(["crewai/headings.txt", "metagpt/console.txt", "autogen/console.txt"])(
  "a document that quotes %s is not a log",
  (name) =>
    expect(runsIn(`# Example\n\n\`\`\`\n${textOf(name)}\n\`\`\`\n`)).rejects.toThrow("not a log that sage knows"),
);
