import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { normalize } from "../../src/runs/normalize.ts";
import { scratch } from "../support/sage.ts";
import { runOf } from "./agents/reading.ts";
import { all, filesOf, fixtures } from "./fixtures.ts";
import { SAMPLES } from "./samples.ts";

const windows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
const FORMS = [
  (text) => windows(text),
  (text) => Buffer.from(windows(text), "utf16le"),
  (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
];
/** An archive is not text, and a final file's line endings are its content. */
const KEPT = /\.(eval|py)$|prompt\.txt$/;

const read = async (path) => (await all(normalize([path]))).map(({ source, ...trace }) => trace);

test.each(fixtures)("%s is the same with a byte order mark, CRLF or UTF-16, in any folder", async (fixture) => {
  const clean = await read(fixture);
  for (const save of FORMS) {
    const files = Object.entries(filesOf(fixture)).map(([name, bytes]) => [
      `mes données/${name}`,
      KEPT.test(name) ? bytes : save(bytes.toString()),
    ]);
    expect(await read(join(scratch(Object.fromEntries(files)), "mes données", basename(fixture)))).toEqual(clean);
  }
});

test("Windows-1252 is read, damaged UTF-8 stays UTF-8, and UTF-32 is named", async () => {
  const chat = (words) =>
    [
      { role: "user", content: "x" },
      { role: "assistant", content: words },
    ].map((one) => JSON.stringify(one));
  const said = async (name, bytes) => (await read(join(scratch({ [name]: bytes }), name)))[0].turns[0].text;
  expect(await said("a.json", Buffer.from(`[\n${chat("caf\xe9 \x80").join()}]`, "latin1"))).toBe("café €");
  expect(await said("a.jsonl", Buffer.from(chat("caf\xe9 \x80").join("\n"), "latin1"))).toBe("café €");
  expect(await said("a.json", Buffer.from(`[\n${chat(`${"caf\xc3\xa9 ".repeat(30)}\x80 .`).join()}]`, "latin1"))).toBe(
    `${"café ".repeat(30)}\uFFFD .`,
  );
  const wide = Buffer.from(Uint32Array.from(`\uFEFF[${chat("x").join()}]`, (mark) => mark.charCodeAt(0)).buffer);
  await expect(said("a.json", wide)).rejects.toThrow(/a\.json: .*UTF-32.*save it as UTF-8/);
});

test("a console log may end its lines with carriage returns alone", async () => {
  const [bytes] = Object.values(filesOf("test/fixtures/formats/chatdev/reports.log"));
  const turnsOf = async (log) => (await runOf({ log })).turns;
  expect(await turnsOf(String(bytes).replaceAll("\n", "\r"))).toEqual(await turnsOf(String(bytes)));
});

test("a ChatDev log may open with a blank line", async () => {
  const [bytes] = Object.values(filesOf("test/fixtures/formats/chatdev/reports.log"));
  expect(await runOf({ log: `\n${bytes}` })).toMatchObject({ format: "chatdev" });
});

test.each(["C:\\Users\\Zoé M\\my app", "/home/Zoé M/my app", "/repo"])("the repository %s is found", async (root) => {
  const path = [root, "src", "f.py"].join(root.startsWith("/") ? "/" : "\\");
  const call = { function: { name: "write_file", arguments: { path, content: "x" } } };
  const chat = (system, content) => ({
    messages: [system, { role: "user", content }, { role: "assistant", tool_calls: [call] }],
  });
  const tool = (name, state) => ({ type: "tool_use", sessionID: "s", part: { type: "tool", tool: name, state } });
  const write = { status: "completed", input: { filePath: path, content: "x" } };
  const logs = [
    { "chat.json": chat({ role: "system", content: "Help." }, `Working directory: ${root}. Fix it.`) },
    { "hands.json": chat({ role: "system", content: "You are OpenHands agent" }, `<uploaded_files>\n${root}\n<`) },
    { "title.jsonl": [tool("write", { ...write, title: path.slice(root.length + 1) })] },
    { "command.jsonl": [tool("write", write), tool("bash", { input: { command: "cat src/f.py" } })] },
  ];
  for (const log of logs) expect((await runOf(log)).root).toBe(root);
});

test.each([
  [filesOf("test/fixtures/formats/atif/continued"), "trajectory.cont-1.json"],
  [filesOf("test/fixtures/formats/autocoderover/reports-1"), "cost.json"],
  [filesOf("test/fixtures/formats/recording/two-changes"), "snapshots.jsonl"],
  [filesOf("test/fixtures/recorded/openhands/log"), "base_state.json"],
  [{ ...filesOf("test/fixtures/formats/agentless/output.jsonl"), "args.json": "" }, "args.json"],
  [SAMPLES["Claude Code's rewinds and subagents"], "agent-1.meta.json"],
  [SAMPLES["OpenHands' early events"], "1.json"],
  [SAMPLES["OpenHands' folder of requests"], "m-1767261600.2.json"],
])("a syntax error in a run's other file %# is warned of at its place", async (files, name) => {
  const path = Object.keys(files).find((key) => key.endsWith(name));
  const [{ warnings }] = await read(scratch({ ...files, [path]: '\n{"a": 1,}' }));
  expect(warnings).toEqual([
    expect.stringContaining(`${name}, line 2: not valid JSON at column 9 (property name expected)`),
  ]);
});
