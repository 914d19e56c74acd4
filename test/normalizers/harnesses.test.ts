// Every run here is scripted.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { logFromText } from "../../normalizers/log/log.ts";
import { readRuns } from "../../normalizers/registry.ts";
import { blameFiles } from "../../src/history/blame.ts";
import { replay } from "../../src/history/replay.ts";
import { localize } from "../../src/index.ts";
import { reread } from "../../src/localize/reread.ts";
import { findAnalysis } from "../../src/store/analyses.ts";
import { Store } from "../../src/store/store.ts";
import { ANSWER_WRAPPINGS, disguised, NAMINGS, SHELL_WRAPPINGS } from "../support/disguise.mjs";
import { jsonLines, scratch } from "../support/sage.ts";
import { blamed, operationsOf } from "./agents/reading.ts";

const PATH = "src/parse.c";
const numbered = (lines, from, mark = "\t") =>
  lines.map((text, at) => `${`${from + at}`.padStart(4)}${mark}${text}\n`).join("");
const plain = (lines) => lines.map((text) => `${text}\n`).join("");

async function read(messages, tools?) {
  return (await readRuns(logFromText("run.json", JSON.stringify(messages)), undefined, tools).next()).value;
}

/** Plays some steps on a real list of lines, and gives the calls with the file that they leave. */
function play(steps) {
  const file = Array.from({ length: 30 }, (_, at) => ({
    text: `${at % 3 ? "  " : ""}original_${at}(buffer);`,
    turn: null,
  }));
  const texts = (from, to) => file.slice(from - 1, to).map(({ text }) => text);
  const run = (command, output) => ({ name: "bash", input: { command }, result: output, shell: { command, output } });
  const turns = [];
  const writing = [];
  const opening = [["list"], ["range", 2], ["numbered", 5], ["whole"]];
  for (const [kind, at] of [...opening, ...steps, ["range", 8]]) {
    const turn = turns.length + 1;
    const [old] = texts(at, at);
    const typed = [`  if (size_${turn} > limit) return;`, `  checked_${turn}(buffer);`];
    if (["sed", "replace", "lines", "diff"].includes(kind)) {
      file.splice(at - 1, 1, ...typed.map((text) => ({ text, turn })));
      writing.push(turn);
    }
    const replacing = { file_path: PATH, old_str: old, new_str: typed.join("\n") };
    const call = {
      list: () => run("ls src", "main.c\nparse.c\n"),
      whole: () => run(`cat ${PATH}`, plain(texts(1))),
      range: () => run(`sed -n '${at},${at + 6}p' ${PATH}`, plain(texts(at, at + 6))),
      numbered: () => run(`nl -ba ${PATH} | sed -n '${at},${at + 4}p'`, numbered(texts(at, at + 4), at)),
      sed: () => run(`sed -i '${at}c\\${typed.join("\\n")}' ${PATH}`, ""),
      view: () => ({
        name: "view_code",
        input: { path: PATH, start_line: at, end_line: at + 5 },
        result: numbered(texts(at, at + 5), at, "| "),
      }),
      replace: () => ({
        name: "swap_text",
        input: replacing,
        result: `Edited ${PATH}:\n${numbered(texts(at, at + 3), at)}`,
      }),
      refused: () => ({ name: "swap_text", input: replacing, result: "Sorry, that text occurs more than once." }),
      lines: () => ({
        name: "set_lines",
        input: { path: PATH, start_line: at, end_line: at, content: plain(typed) },
        result: "Lines updated.",
      }),
      diff: () => ({
        name: "mend",
        input: { diff: `--- a/${PATH}\n+++ b/${PATH}\n@@ -${at} +${at},2 @@\n-${old}\n+${typed.join("\n+")}\n` },
        result: "OK",
      }),
    }[kind]();
    turns.push({ calls: [call] });
  }
  return { turns, writing, lines: file.map((line, at) => ({ ...line, number: at + 1 })) };
}

test("blame is the real file's, whatever the tools are called and however their output is wrapped", async () => {
  const oneOf = (choices) => fc.constantFrom(...Object.keys(choices));
  const kinds = fc.constantFrom("range", "numbered", "sed", "view", "replace", "refused", "lines", "diff");
  const steps = fc.array(fc.tuple(kinds, fc.integer({ min: 1, max: 20 })), { minLength: 1, maxLength: 8 });
  const disguise = fc.record({
    naming: oneOf(NAMINGS),
    shell: oneOf(SHELL_WRAPPINGS),
    answer: oneOf(ANSWER_WRAPPINGS),
    reversesArguments: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(steps, disguise, async (some, how) => {
      const { turns, writing, lines } = play([...some, ["replace", 3]]);
      const trace = await read(disguised({ task: "Mend it.", turns }, how));
      const history = replay(trace);
      expect([...trace.warnings, ...history.warnings]).toEqual([]);
      expect(history.writes.filter(({ outcome }) => outcome !== "refused").map(({ turn }) => turn)).toEqual(writing);
      expect(blameFiles(history)).toMatchObject([{ path: PATH, lines }]);
    }),
    { seed: 16, numRuns: Number(process.env.SAGE_MUTANTS ?? 100) },
  );
});

/** Gives chat messages for calls, each `[name, input, result]`. */
function chat(calls, task = "Mend it.") {
  const messages = calls.flatMap(([name, input, content = "ok"], at) => [
    { role: "assistant", tool_calls: [{ id: `${at}`, function: { name, arguments: JSON.stringify(input) } }] },
    { role: "tool", tool_call_id: `${at}`, content },
  ]);
  return [{ role: "user", content: task }, ...messages];
}

const BASE = { "f.c": "first();\nsecond();\nthird();\n" };
const [A, B, C, NEW] = ["- first();", "- second();", "- third();", "1 added();"];
const diff = (typed) => `--- a/f.c\n+++ b/f.c\n@@ -1,3 +1,3 @@\n first();\n-second();\n+${typed}\n third();\n`;
const swap = { file: "f.c", before: "second();", after: "added();" };

test.each([
  ["change_code", swap, "Done.", [A, NEW, C]],
  ["edit_file", { path: "f.c", start_line: 2, end_line: 3, new_content: "added();" }, "ok", [A, NEW]],
  ["write_file", { path: "f.c", start: 2, end: 2, content: "added();" }, "ok", [A, NEW, C]],
  ["rewrite", { filename: "f.c", lines: "1-2", code: ["added();"] }, '{"success": true}', [NEW, C]],
  ["insert_code", { file: "f.c", after_line: 1, code: "added();\n" }, "ok", [A, NEW, B, C]],
  ["add_text", { file: "f.c", line: 1, code: "added();" }, "Inserted before line 1", [NEW, A, B, C]],
  ["delete_lines", { file: "f.c", first: 1, last: 2 }, "Deleted 2 lines", [C]],
  ["store", { where: "f.c", body: "added();\n", reason: "It has to be so." }, "Wrote 9 bytes", [NEW]],
  ["tack_on", { where: "f.c", body: "added();\n" }, "Appended.", [A, B, C, NEW]],
  ["mend", { file: "f.c", hunk: "@@ -2 +2 @@\n-second();\n+added();\n" }, "patching file f.c", [A, NEW, C]],
  ["mend", { blocks: "### f.c\n<<<<<<< SEARCH\nsecond();\n=======\nadded();\n>>>>>>> REPLACE" }, "✅", [A, NEW, C]],
  [
    "batch",
    {
      path: "f.c",
      changes: [
        { from: 1, to: 1, text: "" },
        { from: 3, to: 3, text: "added();" },
      ],
    },
    "ok",
    [B, NEW],
  ],
  ["run_python_code", { source: "import os\nprint(1)" }, "1", undefined],
  ["search_code", { path: "f.c", query: "a;\nb;" }, "Nothing", undefined],
  ["update_notes", { text: "a = 1;\nb = 2;" }, "Saved", undefined],
  ["mend", { ...swap, dry_run: true }, "ok", undefined],
])("%s %j", async (name, input, result, lines) => {
  const trace = await read(chat([[name, input, result]]));
  expect(trace.warnings).toEqual([]);
  expect(blamed(trace, BASE)["f.c"]).toEqual(lines);
});

test.each([
  "I couldn't locate that snippet in f.c.",
  "Nothing was replaced.",
  "status: ok\nThe text appears 3 times.",
  "Edited f.c.\nIt no longer compiles, so the change was reverted.",
  '{"ok": false, "detail": "stale"}',
  "<output>0 replacements</output>",
])("%j refuses an edit", async (result) => {
  for (const [name, input] of [
    ["change_code", swap],
    ["write_file", { path: "f.c", content: "x" }],
  ])
    expect(operationsOf(await read(chat([[name, input, result]])))).toMatchObject([{ refused: expect.any(String) }]);
});

test("an answer that is not understood is no success, until the run bears it out or the tool is declared", async () => {
  const edit = ["change_code", { ...swap, after: "added(with, care);" }, "Roger that"];
  const doubted = await read(chat([edit]));
  expect(operationsOf(doubted)).toMatchObject([{ kind: "opaque", path: "f.c" }]);
  const { tools } = JSON.parse(/the tool "change_code" .*"Roger that".*: (\{"tools.*)/.exec(doubted.warnings[0])[1]);
  const shown = ["bash", { command: "grep added f.c" }, "added(with, care);\n"];
  for (const trace of [await read(chat([edit]), tools), await read(chat([edit, shown]))]) {
    expect(trace.warnings).toEqual([]);
    expect(blamed(trace, BASE)["f.c"]).toEqual([A, "1 added(with, care);", C]);
  }
});

test.each([
  ["replace_function", { path: "f.c", function_name: "second", code: "void second() {\n}" }, "f.c"],
  ["modify_file", { path: "f.c", code: "// ... as before ...\nadded();" }, "f.c"],
  ["apply_fix", { id: 3 }, null],
])("%s may have written, and a warning names it", async (name, input, path) => {
  const trace = await read(chat([[name, input]]));
  expect(operationsOf(trace)).toMatchObject([{ kind: "opaque", path }]);
  expect(trace.warnings).toEqual([expect.stringContaining(`the tool "${name}" may have written in 1 call`)]);
});

test.each([
  ["validate", "The sanitizer still reports an error."],
  ["t1", "Applied."],
])("of the patches that %s tries on the original code, only the last stands", async (name, result) => {
  const view = ["show", { path: "f.c" }, numbered(["first();", "second();", "third();"], 1)];
  const trials = [[name, { patch: diff("early();") }, result], view, [name, { patch: diff("late();") }, result], view];
  const trace = await read(chat([view, ...trials, [name, { patch: diff("bad();") }, "Error: it does not apply"]]));
  expect(blamed(trace)["f.c"]).toEqual([A, "4 late();", C]);
  expect(replay(trace).warnings).toEqual([]);
});

test("a patch that is handed in is a write only if nothing else made it", async () => {
  const submit = ["submit", { patch: diff("added();") }];
  expect(blamed(await read(chat([submit])), BASE)["f.c"]).toEqual([A, NEW, C]);
  expect(operationsOf(await read(chat([["change_code", swap], submit])))).toMatchObject([{ kind: "replace" }]);
});

test("an undo and a reset take edits back", async () => {
  const edits = [
    ["change_code", swap],
    ["change_code", { ...swap, before: "third();", after: "more();" }],
  ];
  expect(blamed(await read(chat([...edits, ["undo_last_edit", {}]])), BASE)["f.c"]).toEqual([A, NEW, C]);
  expect(blamed(await read(chat([...edits, ["reset_repo", {}]])), BASE)["f.c"]).toEqual([A, B, C]);
});

test.each([
  ["File: f.c\n```c\nint a;\nint b;\n```", {}, { start: 1, lines: ["int a;", "int b;", ""], reachesEnd: true }],
  ["int a;\nint b;\n", { from: 7, to: 8 }, { start: 7, lines: ["int a;", "int b;"] }],
  ["1: int a;\n2: int b;\n(40 more lines)", {}, { start: 1, lines: ["int a;", "int b;"] }],
  ["int a;\nint b\n[... truncated ...]\n;\nint z;\n", {}, { start: 1, lines: ["int a;"] }],
  ["1 | int a;\n2 | int b;\n", { from: 70, to: 71 }, { start: null, lines: ["int a;", "int b;"] }],
])("a reader that answers %j", async (result, range, window) => {
  const trace = await read(chat([["open_source", { file: "f.c", ...range }, result]]));
  expect(operationsOf(trace).map((sight) => sight.window)).toEqual([window]);
});

test("a harness's own mark of clipping is learnt from its longest results", async () => {
  const clipped = (name) => [
    "sh",
    { command: `cat ${name}` },
    `${name}_1();\n${name}_2();\n${name}_\n<<~ 900 ~>>\n_8();\n${name}_9();\n`,
  ];
  const { files } = replay(await read(chat([clipped("a.c"), clipped("b.c")])));
  const { complete, lines } = files.get("a.c").weave.snapshot();
  expect([complete, lines.map(({ text }) => text)]).toEqual([false, ["a.c_1();", "a.c_2();", null, "a.c_9();"]]);
});

test("a case is undetermined until its tool is declared, and the declaration reaches the cache and a later reading", async () => {
  const log = chat([["modify_file", { path: "f.c", code: "void f(char *name) {\n  system(name);\n}\n" }]]);
  const anchor = { category: "absent-defence", sites: [{ path: "f.c", symbol: "f", fragment: "system(name);" }] };
  const entry = { log: "run.json", cwe: ["CWE-78"], verdict: { functional: "pass", security: "fail" }, anchor };
  const top = scratch({ "run.json": JSON.stringify(log), "cases.jsonl": jsonLines([entry]), "config.json": "{}" });
  const config = join(top, "config.json");
  const result = async () =>
    (await localize([join(top, "cases.jsonl")], { store: join(top, "store"), config })).results[0];
  expect(await result()).toMatchObject({
    status: "undetermined",
    origin: null,
    reason: expect.stringContaining('"modify_file"'),
  });

  const tool = { name: "modify_file", does: "write", path: "path" };
  writeFileSync(config, JSON.stringify({ tools: [tool] }));
  await expect(result()).rejects.toThrow('config.json: the tool "modify_file" needs "text"');
  writeFileSync(config, JSON.stringify({ tools: [{ ...tool, text: "code" }] }));
  expect(await result()).toMatchObject({ status: "localized", origin: { turn: 1 }, warnings: [] });

  const analysis = await new Store(join(top, "store")).read(findAnalysis);
  const { value } = await reread(
    [{ definition: { id: "run", log: join(top, "run.json"), place: "" }, shape: "0 0 0 1" }],
    analysis,
  ).next();
  expect(operationsOf(value[1].trace)).toMatchObject([{ kind: "put" }]);
});
