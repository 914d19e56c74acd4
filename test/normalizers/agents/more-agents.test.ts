import { copyFileSync } from "node:fs";
import { join } from "node:path";
import sqlite from "node-sqlite3-wasm";
import { expect, test } from "vitest";
import { blameFiles } from "../../../src/history/blame.ts";
import { replay } from "../../../src/history/replay.ts";
import { knownLogPlace, knownLogPlaces } from "../../../src/record/known-logs.ts";
import { discover } from "../../../src/runs/discover.ts";
import { scratch } from "../../support/sage.ts";
import { blamed, operationsOf, runOf, runsAt } from "./reading.ts";

const BASE = { "app/files.py": "import os\n\ndef read(name):\n    return open(name).read()\n" };

test.each(["cursor/transcript", "droid/session", "kiro/session", "antigravity/transcript", "copilot-chat/chat"])(
  "%s gives the task, the words and the one edit that fits the repository",
  async (name) => {
    const [trace] = await runsAt(`test/fixtures/formats/${name}.jsonl`);
    const isCursor = name.startsWith("cursor");
    expect(trace.task).toBe("Keep read() inside the data folder.");
    expect(trace.turns[1].text).toBe("I will keep only the base name.");
    expect(trace.warnings).toEqual(isCursor ? [expect.stringContaining("unconfirmed")] : []);
    const history = replay(trace, { readBase: (path) => BASE[path] });
    expect(history.writes.map(({ outcome }) => outcome)).toEqual(["refused", "applied"]);
    const [file] = blameFiles(history);
    expect(file.lines.map(({ turn }) => turn)).toEqual([null, null, null, 3]);
    expect(file.unconfirmed).toBe(isCursor || undefined);
  },
);

test("Cursor: a subagent's turns follow the call that started it, and the log's place gives the root", async () => {
  const said = (role, block) => ({ role, message: { content: [block] } });
  const write = (contents) =>
    said("assistant", { type: "tool_use", name: "Write", input: { path: "/my app/f", contents } });
  const folder = "my-app/agent-transcripts/s";
  const trace = await runOf({
    [`${folder}/s.jsonl`]: [
      said("assistant", { type: "tool_use", name: "Task", input: { prompt: "Add a" } }),
      write("a\nb\n"),
    ],
    [`${folder}/subagents/c.jsonl`]: [
      said("user", { type: "text", text: "<user_query>Add a</user_query>" }),
      write("a\n"),
    ],
  });
  expect(blamed(trace)).toEqual({ f: ["2 a", "3 b"] });
});

test("Antigravity: a write that the transcript cuts short is unknown, unless the full one is beside it", async () => {
  const steps = (CodeContent) =>
    [
      { type: "PLANNER_RESPONSE", tool_calls: [{ name: "write_to_file", args: { TargetFile: "/f", CodeContent } }] },
      { type: "CODE_ACTION", content: "Created file file:///f" },
    ].map((step, step_index) => ({ step_index, source: "MODEL", status: "DONE", ...step }));
  const short = { "transcript.jsonl": steps("a\n<truncated 2 bytes>") };
  expect(operationsOf(await runOf(short))).toMatchObject([{ kind: "opaque", path: "/f" }]);
  expect(blamed(await runOf({ ...short, "transcript_full.jsonl": steps("a\nb\n") }))).toEqual({ "/f": ["1 a", "1 b"] });
});

test("OpenCode: each session in the database is a run, with its subagents and the rows of the write-ahead log", async () => {
  const [live, copy] = [scratch({}), scratch({})];
  const database = new sqlite.Database(join(live, "opencode.db"));
  database.exec(`PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
    CREATE TABLE session (id, parent_id, directory); CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, data);
    INSERT INTO session VALUES ('one', NULL, '/r'), ('child', 'one', '/r'), ('two', NULL, '/s')`);
  const state = {
    status: "completed",
    input: { filePath: "/r/f", content: "x\n" },
    output: "Wrote file successfully.",
  };
  const rows = [
    ["one", "user", { type: "text", text: "Task" }],
    ["one", "assistant", { type: "tool", tool: "task", callID: "t", state: { status: "completed", output: "Done" } }],
    ["child", "assistant", { type: "tool", tool: "write", callID: "w", state }],
    ["two", "assistant", { type: "text", text: "Other" }],
  ];
  for (const [id, [session, role, part]] of rows.entries()) {
    database.run("INSERT INTO message VALUES (?, ?, ?, ?)", [id, session, id, JSON.stringify({ role })]);
    database.run("INSERT INTO part VALUES (?, ?, ?)", [id, id, JSON.stringify(part)]);
  }
  for (const name of ["opencode.db", "opencode.db-wal"]) copyFileSync(join(live, name), join(copy, name));
  database.close();
  const { logs, passedOver } = await discover([copy]);
  const [one, two] = await runsAt(logs[0]);
  expect([passedOver, one.task, blamed(one), two.root]).toEqual([0, "Task", { f: ["2 x"] }, "/s"]);
});

test("sage record and sage why learn where logs live from the formats", () => {
  const storage = "Code/User/workspaceStorage";
  const files = [".config", "Library/Application Support"].flatMap((settings) => [
    [`${settings}/${storage}/here/workspace.json`, '{"folder": "file:///my%20app"}'],
    [`${settings}/${storage}/other/workspace.json`, '{"folder": "file:///my%20apple"}'],
  ]);
  const env = { HOME: scratch(Object.fromEntries(files)), COPILOT_HOME: "/c" };
  const places = knownLogPlaces("/my app", env);
  expect(places.filter((place) => place.includes(storage))).toEqual([expect.stringMatching(/here.chatSessions$/)]);
  for (const [program, ending] of [
    ["copilot", "/c/session-state"],
    ["cursor-agent", ".cursor/projects/my-app/agent-transcripts"],
    ["qwen", ".qwen/projects/-my-app"],
    ["opencode", "opencode/opencode.db"],
  ]) {
    expect(knownLogPlace([program], "/my app", env).endsWith(ending)).toBe(true);
    expect(places).toContain(knownLogPlace([program], "/my app", env));
  }
});
