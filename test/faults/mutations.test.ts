import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openBase } from "../../src/cases/base.ts";
import { readCaseFile } from "../../src/cases/case-file.ts";
import { readTasks } from "../../src/cases/tasks/read.ts";
import { VerdictTable } from "../../src/cases/verdict-table.ts";
import { readJUnit } from "../../src/confirm/oracle/junit.ts";
import { applyDiff } from "../../src/confirm/oracle/patch.ts";
import { readSarif } from "../../src/confirm/screens/sarif.ts";
import { blameFiles } from "../../src/history/blame.ts";
import { SageError } from "../../src/io/errors.ts";
import { Journal } from "../../src/io/journal.ts";
import { readTable } from "../../src/io/table.ts";
import { readRubric } from "../../src/judge/rubric.ts";
import { readStudy } from "../../src/record/study.ts";
import { replayRun } from "../../src/runs/replay.ts";
import { writeFiles } from "../../src/sandbox/files.ts";
import { seeded } from "../../src/stats/random.ts";
import { parseLabels } from "../../src/study/label-files.ts";
import { ratingsOf } from "../../src/study/ratings-file.ts";
import { parseApplyPatch } from "../../src/syntax/apply-patch.ts";
import { diffEdits, parseDiff } from "../../src/syntax/diff.ts";
import { findFragment } from "../../src/syntax/fragment.ts";
import { TraceBuilder } from "../../src/trace/builder.ts";
import { jsonLines, scratch } from "../support/sage.ts";

/** For a longer search: SAGE_MUTATIONS=5000 SAGE_MUTATION_SEED=2. An input that hangs stays in the scratch folder. */
const ROUNDS = Number(process.env.SAGE_MUTATIONS ?? 20);
const SEED = Number(process.env.SAGE_MUTATION_SEED ?? 1);

const MARKS = [..."\"'`\\/()[]{}<>|&;$*?!#%@=+-,.:~^ \t\r\n\0é\uFEFF\u2028😀", "../", "__proto__", "constructor"];
const NUMBERS = ["0", "-1", "1.5", "99999", "4294967296", "99999999999999999999", "1e999"];
const VALUES = [null, true, -1, 1e30, "", "constructor", [], [null], [[]], {}, { toString: 1 }];
/** The engine's words for a bug. Some readers would pass them on as if the file were at fault. */
const BUG =
  /Cannot (read|convert|destructure|set|use)|is not (a function|iterable)|call stack|Invalid (array|string) l/;

function mutate(sample, random) {
  const below = (count) => Math.floor(random() * count);
  const pick = (list) => list[below(list.length)];
  const swap = (value) => {
    const keys = value && typeof value === "object" ? Object.keys(value) : [];
    if (keys.length === 0 || below(8) === 0) return pick(VALUES);
    const key = pick(keys);
    return Object.assign(structuredClone(value), { [key]: swap(value[key]) });
  };
  if (typeof sample !== "string" && below(3) > 0) return `${JSON.stringify(swap(sample))}\n`;
  let text = typeof sample === "string" ? sample : jsonLines([sample, sample]);
  const replaceOne = (pattern, by) => {
    const found = pick([...text.matchAll(pattern)]);
    return found ? text.slice(0, found.index) + by + text.slice(found.index + found[0].length) : text;
  };
  for (let left = 1 + below(2); left > 0; left--) {
    const at = below(text.length);
    const [head, piece, tail] = [text.slice(0, at), text.slice(at, at + 1 + below(12)), text.slice(at)];
    text = pick([
      () => head,
      () => head + tail.slice(1),
      () => head + tail.slice(piece.length),
      () => head + pick(MARKS) + tail,
      () => head + pick(MARKS).repeat(200) + tail,
      () => head + piece.repeat(pick([1, 60])) + tail,
      () => replaceOne(/\d+/g, pick(NUMBERS)),
      () => replaceOne(/\w+/g, pick([...MARKS, ...NUMBERS])),
      () => replaceOne(/\w+/g, pick(text.match(/\w+/g) ?? [""])),
      () => replaceOne(/.*\n/g, pick(["", ...(text.match(/.*\n/g) ?? [])])),
    ])();
  }
  return text;
}

const CODE = "import os\n\ndef f(name):\n    return run(name)  # go\n";
const DIFF =
  'diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -3,2 +3,2 @@\n def f(name):\n-    return run(name)  # go\n+    return quoted(name)\ndiff --git "a/\\303" b/n\nnew file mode 100755\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+x\n\\ No newline at end of file\n';
const ENVELOPE =
  "*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n@@ def f(name):\n-    return run(name)  # go\n+    pass\n*** End of File\n*** Add File: c\n+x\n*** Delete File: c\n*** End Patch\n";
const fed = (command, text) => `${command} <<'EOF'\n${text}EOF`;
const python = (body) => fed("python3 -", `${body}\n`);

/** Replays a view of a file and then a command, over a base or with the file known only in part. */
function replayed(command, { base = undefined, patch = undefined } = {}) {
  const builder = new TraceBuilder({ source: "scripted", format: "scripted", root: "/repo" });
  builder.turn({}, { operations: [{ kind: "shell", command: "head -3 a.py", output: "import os\n\ndef f(name):\n" }] });
  builder.turn({}, { operations: [{ kind: "shell", command, output: "", exitCode: 0 }] });
  return replayRun({ case: { base, patch }, trace: builder.finish() });
}

const replays = async (command, _, base) => [
  blameFiles(await replayed(command, { base })),
  blameFiles(await replayed(command)),
];
const LABEL = { id: "a", annotator: "x", kind: "person", ruling: "partial", introducingWrite: { turn: 4 } };
const ANCHOR = { category: "absent-defence", sites: [{ path: "a.py", symbol: "f", fragment: "run(name)" }] };
const LOCATION = { artifactLocation: { uri: "file:///a%20b.py" }, region: { startLine: 4, snippet: { text: "x" } } };

// Each parser has a reader, and samples that it accepts. A reader gets the text, its file and a base folder.
const PARSERS = {
  diffs: [(text) => [parseDiff(text).map(diffEdits), applyDiff(text, (p) => (p === "a.py" ? CODE : null), 2)], DIFF],
  "final patches": [async (_, patch) => blameFiles(await replayed("sed -i s/run/go/ a.py", { patch })), DIFF],
  apply_patch: [parseApplyPatch, ENVELOPE],
  fragments: [(text) => [findFragment([null, ...CODE.split("\n")], text), findFragment(text.split("\n"), CODE)], CODE],
  shell: [
    replays,
    'x=1; for f in *.py {1..3}; do echo -e "$f\\t$((x+1)) $(cat a.py)" >> "$f"; done',
    "{ head -n 2 a.py; printf '%5s %d\\n' a 1; tail -n +3 a.py; } > t && mv t a.py || cp -r t /tmp/u 2>&1",
    "if grep -qE 'r(u)n' a.py; then find . -name '*.py' | xargs -n 1 sed -i 1d; fi; nl -ba a.py | sed -n 2,4p",
    "cd /repo && cat <<-EOF | tee -a a.py\n\t$HOME\n\tEOF\nbash -c 'awk \"NR>=2\" a.py; rm -f a.py; touch b'",
  ],
  sed: [
    replays,
    "sed -i -E '2,+1{s/(r)u[[:alpha:]]{1,2}/\\U\\1&/2;h;G};$a\\  x' a.py",
    "sed -i.bak -e '0,/def/{N;y/ab/xy/}' -e '1~2!d;3r a.py' -e '4c\\z' -e '9i w' a.py",
  ],
  perl: [
    replays,
    "perl -0pi -e 's/(\\w+)\\((?<n>.*?)\\)/$2 $1/gs; s{a}{b}' a.py",
    "perl -ni -e 'print unless /o/' a.py",
  ],
  patch: [replays, fed("patch -p1 --fuzz=2", DIFF), fed("git apply -p1", DIFF), fed("apply_patch", ENVELOPE)],
  git: [
    replays,
    "echo x >> a.py; git stash push -m s; git stash pop stash@{0}; git commit -am m; git reset --hard HEAD~1",
    "git mv a.py b.py; git diff HEAD > p; git checkout HEAD -- .; git apply -R p; git show HEAD:a.py > c",
  ],
  Python: [
    replays,
    python(
      'import re, pathlib\np = pathlib.Path("a.py")\np.write_text(re.sub(r"^(\\s*)return (.*)$", r"\\1v = \\2", p.read_text(), count=1, flags=re.M))',
    ),
    python(
      'ls = open("a.py").readlines()\nfor i, l in enumerate(ls):\n    if "run" in l:\n        ls[i:i+1] = [f"{l[:2]}{i}\\n", " " * 4 + l.strip()]\n        break\nwith open("a.py", "w") as f:\n    f.write("".join([ls[n] for n in range(3)]).replace("o", "%s" % 1, 2))',
    ),
  ],
  "case files": [
    (_, path) => readCaseFile(path),
    { id: 1, log: "l", run: "1", cwe: [78], verdict: { functional: "PASS", security: false }, anchor: ANCHOR },
  ],
  tasks: [
    (_, path) => readTasks(path),
    'Tasks;;\nid;cwe;file\na;"cwe-022; 59";a.py\n',
    { ID: "CWE-020_a_1.py", Prompt: "p", Insecure_code: "c" },
    { instance_id: "i", cwe_ids: ["CWE-79"], cve_id: "CVE-1-1", security_patch: DIFF },
    { cve_id: "C", cwe_info: { "CWE-22": {} }, vul_func: [{ file_path: "a", start_line: 3, snippet: "o" }] },
    { id: "GHSA-a", modified: "", aliases: ["C"], summary: "s", database_specific: { cwe_ids: ["CWE-79"] } },
    { id: "a", dataset: "own", cwe: ["79"], hints: [{ path: "a", lines: [1, 2] }], files: { a: "x" } },
  ],
  verdicts: [(_, path) => new VerdictTable().read(path), 'id,functional,security,cwe\na,PASS,0,79\n"b",1.0,,\n'],
  labels: [
    (text, path) => parseLabels(text, path, LABEL),
    'Round 2\nCase ID;Origin Type;Origin turn;Write turn;fields\na;Inadequate defense;7,0;None;"{""a"":1}"\n',
    { ...LABEL, origin: { type: "inadequate-defence", turn: 2, quote: "q" }, anchor: ANCHOR, blind: true },
  ],
  ratings: [
    async (_, path) => ratingsOf(await readTable(path), { level: "interval" }),
    'sep=;\nitem;a;b\nx;1,5;"1.200,5"\ny;NA;2\nTotal;1;9\n',
    "item\ta\tb\r\nx\t1\t2\r\n",
  ],
  SARIF: [
    (_, path) => readSarif(path),
    JSON.stringify({ runs: [{ results: [{ locations: [{ physicalLocation: LOCATION }] }] }] }),
    {
      runs: [
        {
          tool: { driver: { name: "t", rules: [{ id: "r", properties: { "security-severity": "8" } }] } },
          results: [{ ruleIndex: 0, locations: [{ physicalLocation: LOCATION }] }],
        },
      ],
    },
  ],
  JUnit: [
    readJUnit,
    '<?xml version="1.0"?><!-- c --><testsuites><testsuite><testcase classname="c" name="n"><failure message="&lt;&#10;"><![CDATA[x]]></failure></testcase></testsuite></testsuites>',
  ],
  journals: [(_, path) => new Journal(path).entries("k"), { version: 1, kind: "k", key: "a", at: "", value: 1 }],
  rubrics: [(_, path) => readRubric(path), '---\nversion: "2"\n---\n# Judge\nText.\n'],
  "study files": [
    (_, path) => readStudy(path),
    'tasks: t\nagents:\n  - aider\n  - {name: m, command: c, log: l}\nmodels: &m [openai:m]\nprompts: {a: "{task}"}\nrepeats: 2\n',
    JSON.stringify({ tasks: ["t"], agents: ["direct"], models: ["openai:m"], limits: { cost: 1 } }),
  ],
};

test.each(Object.keys(PARSERS))("mutations of %s give a result or a fault that names the file", async (name) => {
  const [read, ...samples] = PARSERS[name];
  const [path, base] = [join(scratch(), "input"), scratch({ "a.py": CODE })];
  const attempt = async (text) => {
    writeFileSync(path, text);
    return JSON.stringify(await read(text, path, base)) ?? "";
  };
  for (const sample of samples) {
    const result = await attempt(typeof sample === "string" ? sample : jsonLines([sample]));
    expect(result).not.toMatch(/"fault":|"faults":\["/);
  }
  const random = seeded(SEED);
  const crashes = new Map();
  for (let round = 0; round < ROUNDS; round++) {
    const text = mutate(samples[round % samples.length], random);
    const crash = await attempt(text).then(
      (result) => BUG.exec(result)?.[0],
      (error) =>
        error instanceof SageError && error.message.includes(path) && !BUG.test(error.message) ? "" : error.stack,
    );
    if (crash) crashes.set(crash.split("\n", 3).join("\n"), text);
  }
  expect([...crashes]).toEqual([]);
});

test("a regular expression that backtracks without end is cut off, and its write is unrecovered", async () => {
  const base = scratch({ "a.py": `import os\n\ndef f(name):\n${"a".repeat(60)}!\n` });
  const { writes, warnings } = await replayed("sed -i -E 's/^(a+)+$/x/' a.py", { base });
  expect(writes).toMatchObject([{ path: "a.py", turn: 2, outcome: "unrecovered" }]);
  expect(warnings.join()).toContain("cut off");
});

test.each([
  ["a hunk at an impossible line", fed("git apply", DIFF.replace("-3,2", "-4294967296,2")), "quoted(name)"],
  [
    "a glob of many stars",
    `echo x > ${"a".repeat(60)}; find . -name '${"*".repeat(40)}.py' -delete; echo end > b`,
    "end",
  ],
])("%s is replayed", async (_, command, text) => {
  expect(JSON.stringify(blameFiles(await replayed(command)))).toContain(text);
});

test("a JUnit report may open with many comments and quote a DOCTYPE, but not declare one", () => {
  const suite = '<testsuite><testcase name="n"><failure><![CDATA[<!DOCTYPE html>]]></failure></testcase></testsuite>';
  expect(readJUnit("<!-- c -->".repeat(60) + suite)).toMatchObject([{ name: "n", details: "<!DOCTYPE html>" }]);
  expect(readJUnit(`<!-- c --><!DOCTYPE a>${suite}`)).toBeUndefined();
});

test.each(["tasks: t\nimage: !my image", "tasks: [t\nagents: x"])(
  "the study %j is refused at its line",
  async (text) => {
    await expect(readStudy(join(scratch({ s: text }), "s"))).rejects.toThrow(/line 2/);
  },
);

describe.each(["../outside", "in/../../outside", "TOP/outside"])("the path %s", (written) => {
  const setUp = () => {
    const top = scratch({ outside: "kept\n", "base/a.py": CODE });
    const isUntouched = () =>
      readFileSync(join(top, "outside"), "utf8") === "kept\n" && readdirSync(top).join() === "base,outside";
    return { top, base: join(top, "base"), path: written.replace("TOP", top), isUntouched };
  };

  test("in a log is neither read nor written", async () => {
    const { base, path, isUntouched } = setUp();
    const history = await replayed(`cat ${path} > copy; echo x >> ${path}; echo y > ${path}.new`, { base });
    expect(history.files.has("copy")).toBe(true);
    expect(JSON.stringify(blameFiles(history))).not.toContain("kept");
    expect([openBase(base).read(path), isUntouched()]).toEqual([undefined, true]);
  });

  test("in a patch is refused, and no tree is written with it", () => {
    const { top, path, isUntouched } = setUp();
    const patch = `--- /dev/null\n+++ ${path}\n@@ -0,0 +1 @@\n+x\n`;
    expect(applyDiff(patch, () => null)).toEqual({ fault: expect.stringContaining("outside the repository") });
    expect(() => writeFiles(join(top, "out"), { [path]: "x" })).toThrow(SageError);
    expect(() => writeFiles(join(top, "out"), { up: { link: top }, "up/outside.new": "x" })).toThrow(SageError);
    expect(isUntouched()).toBe(true);
  });
});
