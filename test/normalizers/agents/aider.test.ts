import { expect, test } from "vitest";
import { blamed, operationsOf, runOf, runsOf, textsOf } from "./reading.ts";

const aider = (text) =>
  text
    .split("\n")
    .map((line) => `> ${line}  \n`)
    .join("");
const user = (text) => `\n#### ${text}  \n`;
const model = (...parts) => `\n${parts.join("\n\n")}\n\n`;
const fenced = (text, language = "") => `\`\`\`${language}\n${text}\n\`\`\``;
const markers = (old, typed) => `<<<<<<< SEARCH\n${old && `${old}\n`}=======\n${typed}\n>>>>>>> REPLACE`;
const block = (old, typed, path = "f.py") => `${path}\n${fenced(markers(old, typed))}`;
const start = (format = "diff") =>
  `\n# aider chat started at 2026-01-01 10:00:00\n\n${aider(`Model: m with ${format} edit format`)}${user("Task")}`;
const APPLIED = aider("Applied edit to f.py");
const chat = (...parts) => runOf({ "chat.md": parts.join("") });
const BASE = { "f.py": "a\nb\na\n" };

test.each([
  ["the first match", block("a", "x"), ["1 x", "- b", "- a"]],
  ["a name inside the fence", fenced(`f.py\n${markers("b", "x")}`), ["- a", "1 x", "- a"]],
  ["a wrong name", block("b", "x", "other.py"), ["- a", "1 x", "- a"]],
  ["an empty search, which appends", block("", "x"), ["- a", "- b", "- a", "1 x"]],
  ["an elision", block("a\n...\nb", "a\n...\nx"), ["- a", "1 x", "- a"]],
  ["a whole file", `**f.py**\n${fenced("a\nx")}`, ["- a", "1 x"]],
  ["a whole file that is only mentioned", `Here is \`f.py\`:\n\n${fenced("x")}`, ["1 x"]],
  [
    "a diff, whose numbers and repeats are ignored",
    fenced("--- f.py\n+++ f.py\n@@ -9 +9 @@\n b\n+x\n@@ ... @@\n b\n+x", "diff"),
    ["- a", "- b", "1 x", "- a"],
  ],
])("an edit by %s", async (_, edit, lines) => {
  const trace = await chat(start(), model("Fixing.", edit), APPLIED);
  expect(blamed(trace, BASE)).toEqual({ "f.py": lines });
  expect(trace.turns[0].text).not.toContain("```");
});

test("a block that is indented too little is shifted to fit", async () => {
  const trace = await chat(
    start(),
    model(block("", "if a:\n    b")),
    aider("f.py\nCreate new file? (Y)es/(N)o [Yes]: y"),
    APPLIED,
    user("More"),
    model(block("b", "x\ny")),
    APPLIED,
  );
  expect(blamed(trace)["f.py"]).toEqual(["1 if a:", "2     x", "2     y"]);
});

const COMPLAINT = `# 1 SEARCH/REPLACE block failed to match!\n\n## SearchReplaceNoExactMatch: This SEARCH block failed to exactly match lines in f.py\n${markers("z", "y")}\n\n# The other 1 SEARCH/REPLACE block were applied successfully.`;

test.each([
  ["quoted line by line", aider(COMPLAINT)],
  ["quoted once", `> ${COMPLAINT}  \n`],
])("blocks that match are saved though another fails, and its echo %s is no reply", async (_, complaint) => {
  const trace = await chat(
    start(),
    model("Two.", block("z", "y"), block("b", "x")),
    aider("The LLM did not conform to the edit format."),
    complaint,
    model("Sorry."),
  );
  expect(textsOf(trace)).toEqual(["Two.", "Sorry."]);
  expect(blamed(trace, BASE)["f.py"]).toEqual(["- a", "1 x", "- a"]);
});

test("an edit that Aider passes over is refused, and one that the log ends on is unknown", async () => {
  const trace = await chat(
    start(),
    model(block("b", "x")),
    aider("f.py\nAdd file to the chat? y"),
    model(block("b", "x")),
  );
  expect(operationsOf(trace)).toMatchObject([{ refused: expect.any(String) }, { kind: "opaque", path: "f.py" }]);
});

test("/undo takes back one commit, which may be only the linter's", async () => {
  const edited = [
    start(),
    model(block("b", "x"), block("x", "y")),
    APPLIED,
    aider("Commit aaaaaaa fix\nCommit bbbbbbb style"),
  ];
  const undo = (sha) => user("/undo") + aider(`Removed: ${sha} it`);
  expect(blamed(await chat(...edited, undo("bbbbbbb")), BASE)["f.py"]).toEqual(["- a", "1 y", "- a"]);
  expect(blamed(await chat(...edited, undo("bbbbbbb"), undo("aaaaaaa")), BASE)["f.py"]).toEqual(["- a", "- b", "- a"]);
});

test("a model's own headings and quotations stay in its reply, with either line ending", async () => {
  const reply = "#### Plan\n\n> a quotation\n\nThat is all.";
  const text = start() + model(reply) + aider("Tokens: 1 sent");
  for (const saved of [text, text.replaceAll("\n", "\r\n")]) expect(textsOf(await chat(saved))).toEqual([reply]);
});

test("each session that has a reply is a run", async () => {
  const runs = await runsOf({ "chat.md": start() + model("One") + start() + start() + model("Two") });
  expect(runs).toMatchObject([
    { run: 1, model: "m", task: "Task" },
    { run: 2, turns: [{ text: "Two" }] },
  ]);
});

const COMMITTED = aider("Applied edit to f.py\nCommit aaaaaaa fix");
const dirty = aider("Committing f.py before applying edits.\nCommit bbbbbbb wip");

test.each([
  [
    "a person's edit",
    [model("Hello."), user("/commit"), aider("Commit bbbbbbb wip")],
    /^line 12: commit bbbbbbb holds/,
  ],
  ["a file that was dirty", [model(block("b", "x")), dirty, COMMITTED], /commit bbbbbbb holds/],
  ["another session's commit", [model("Hello."), user("/undo"), aider("Removed: bbbbbbb it")], /not in this session/],
])("a change from outside the chat is warned of: %s", async (_, parts, warning) => {
  expect((await chat(start(), ...parts)).warnings).toEqual([expect.stringMatching(warning)]);
});

test.each([
  ["an edit and its linting", [model(block("b", "x")), COMMITTED, aider("Commit bbbbbbb style")]],
  ["an edit, made later", [model(block("b", "x")), APPLIED, user("/commit"), aider("Commit bbbbbbb it")]],
  ["the starting state", [aider("Commit bbbbbbb wip"), model("Hello.")]],
  ["a new, empty file", [aider("Creating empty file /repo/f.py"), model(block("", "x")), dirty, COMMITTED]],
])("a commit of %s is no change from outside", async (_, parts) => {
  expect((await chat(start(), ...parts)).warnings).toEqual([]);
});
