import { execFileSync, spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyDiff } from "../../src/confirm/oracle/patch.ts";
import { contentOf, readEntry, readFiles, writeFiles } from "../../src/sandbox/files.ts";
import { diffOf } from "../support/oracle-task.ts";
import { scratch } from "../support/sage.ts";

const latin = (text) => contentOf(Buffer.from(text, "latin1"));
const numbered = (count, change = {}) => Array.from({ length: count }, (_, at) => `${change[at] ?? at}\n`).join("");
const noise = (length) =>
  Array.from({ length }, (_, at) => String.fromCharCode((at * at * 31 + (at >> 3)) % 251)).join("");

function trees(before, after) {
  const cwd = scratch();
  writeFiles(join(cwd, "a"), before);
  writeFiles(join(cwd, "b"), after);
  return cwd;
}

function byGit(before, after) {
  const cwd = trees(before, after);
  const script = `git init -q --bare g; export GIT_DIR=$PWD/g
git --work-tree a add -A; old=$(git write-tree); git --work-tree b add -A
git -c core.quotePath=false diff --binary -C --find-copies-harder $old $(git write-tree)`;
  return execFileSync("sh", ["-c", script], { cwd });
}

/** Gives the tree that sage leaves, and the one that `git apply` or else GNU patch leaves. Null is a refusal. */
function both(before, patch) {
  const cwd = trees(before, {});
  const [a, b] = [join(cwd, "a"), join(cwd, "b")];
  cpSync(a, b, { recursive: true, verbatimSymlinks: true });
  const takes = (program, ...args) => spawnSync(program, args, { cwd: b, input: patch }).status === 0;
  const isTaken = takes("git", "apply") || takes("patch", "-p1", "--force", "--no-backup-if-mismatch");
  const { files } = applyDiff(Buffer.from(patch), (path) => readEntry(a, path), true);
  const own = files && Object.fromEntries(Object.entries({ ...before, ...files }).filter(([, file]) => file !== null));
  return [own ?? null, isTaken ? readFiles(b) : null];
}

test("any bytes and line ends come out as Git leaves them", () => {
  const line = fc.constantFrom(
    "a\n",
    "b\n",
    "a\r\n",
    "\r\n",
    "\n",
    "caf\xe9\n",
    "\xc3\xa9\n",
    "-- x\n",
    "++ y\n",
    "\x85\rz\n",
  );
  const file = fc
    .tuple(fc.array(line, { maxLength: 14 }), fc.constantFrom("", "", "end", "end\r"))
    .map(([lines, end]) => latin(lines.join("") + end));
  const pairs = fc.sample(fc.tuple(file, file), { seed: 20, numRuns: 300 });
  const side = (at) => Object.fromEntries(pairs.map((pair, name) => [`f${name}`, pair[at]]));
  expect(both(side(0), byGit(side(0), side(1)))).toEqual([side(1), side(1)]);
});

test("binary files, copies, renames, links, modes and names that are not ASCII", () => {
  const data = `\0${noise(3000)}`;
  const before = {
    data: latin(data),
    kept: numbered(30),
    old: numbered(20, { 1: "o" }).repeat(3),
    link: { link: "kept" },
    "é f": latin("\xe9\n"),
    run: "x\n",
  };
  const after = {
    data: latin(`${data.slice(0, 900)}changed${data.slice(1000)}`),
    fresh: latin("\0\xff"),
    kept: numbered(30, { 2: "x" }),
    copy: numbered(30, { 20: "y" }),
    moved: before.old,
    link: { link: "copy" },
    "é f": latin("\xe8\n"),
    run: contentOf(Buffer.from("x\n"), true),
  };
  const patch = byGit(before, after);
  for (const sign of ["\ndelta ", "\nliteral ", "\ncopy from", "\nrename from"]) expect(String(patch)).toContain(sign);
  expect(both(before, patch)).toEqual([after, after]);
});

const EDIT = diffOf("f", numbered(12), numbered(12, { 5: "new" }));
const inContext = () =>
  spawnSync("diff", ["-c", "a/f", "b/f"], {
    cwd: trees({ f: numbered(40) }, { f: numbered(40, { 5: "new", 30: "30\nmore" }).replace("\n18\n", "\n") }),
  }).stdout;

test.each([
  ["fuzz 2", numbered(12, { 2: "x", 8: "y" }), () => EDIT, true],
  ["fuzz 3", numbered(12, { 4: "x" }), () => EDIT, false],
  [
    "a patch saved with CR LF",
    numbered(12),
    () => `${EDIT}diff --git a/g b/g\nold mode 100644\nnew mode 100755\n`.replaceAll("\n", "\r\n"),
    true,
  ],
  ["a file with CR LF", numbered(12).replaceAll("\n", "\r\n"), () => EDIT, false],
  ["a trimmed blank line", numbered(12, { 8: "" }), () => EDIT.replace(" 8\n", ""), true],
  ["lines beyond the count", numbered(12), () => `${EDIT}+more\n`, true],
  ["prose round the patch", numbered(12), () => `Here:\n\`\`\`diff\n${EDIT}\`\`\`\n- it is fixed\n`, true],
  ["a context diff", numbered(40), inContext, true],
  ["a new file that is there", "x\n", () => diffOf("f", null, "x\n"), false],
])("%s is taken or refused as by the tools", (_, f, patch, isTaken) => {
  const [own, theirs] = both({ f, g: "x\n" }, patch());
  expect(theirs !== null).toBe(isTaken);
  expect(own).toEqual(theirs);
});
