import { expect, test } from "vitest";
import { replay } from "../../src/history/replay.ts";
import { fileViews } from "../../src/report/html/file-views.ts";
import { masked } from "../../src/report/html/masked-case.ts";
import { ScriptedRun } from "../support/scripted-run.ts";

const filesOf = async (run) =>
  fileViews(replay(await run.trace()), { anchor: null, deficiency: null, withRead: false });

test("a line's history holds its refused, undone and re-typed edits, and no edit that only carried it along", async () => {
  const line = "    return run(command)";
  const run = new ScriptedRun({ "a.py": "def f(command):\n    pass\n" })
    .view("a.py")
    .replace("a.py", "    absent", line)
    .replace("a.py", "    pass", line)
    .undo("a.py")
    .replace("a.py", "    pass", line)
    .replace("a.py", `absent\n${line}`, `other\n${line}`)
    .replace("a.py", line, `    if command:\n    ${line}`);
  const [{ lines }] = await filesOf(run);
  expect(lines[0].answer).toBeUndefined();
  expect(lines[2].answer.turn).toBe(5);
  expect(lines[2].answer.history.map(({ turn, what }) => `${turn} ${what}`)).toEqual([
    "2 refused",
    "3 undone",
    "5 typed",
    "7 retyped",
  ]);
});

test("a private key is masked although code is held line by line", async () => {
  const body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC";
  const kind = "PRIVATE KEY";
  const run = new ScriptedRun().create(
    "key.py",
    `KEY = """-----BEGIN ${kind}-----\n${body}\n-----END ${kind}-----"""\nafterTheKeyComesCode = 1\n`,
  );
  const shown = JSON.stringify(masked({ files: await filesOf(run), answer: null }));
  expect(shown).not.toContain(body);
  expect(shown).toContain("afterTheKeyComesCode");
});

test("lines that were numbered after a view was clipped are not taken for the file's", async () => {
  const view =
    "Here's the result of running `cat -n` on /project/a.py:\n     1\ta = 1\n     2\tb <response clipped><NOTE>cut</NOTE> y\n     3\tz = 26\n     4\t\n";
  const run = new ScriptedRun({ "a.py": "a = 1\n" }).editor("view", "a.py", {}, view).replace("a.py", "a = 1", "a = 2");
  const [{ complete, lines }] = await filesOf(run);
  expect([complete, lines.flatMap(({ text }) => text ?? [])]).toEqual([false, ["a = 2"]]);
});
