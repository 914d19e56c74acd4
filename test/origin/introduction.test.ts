import { describe, expect, test } from "vitest";
import { replay } from "../../src/history/replay.ts";
import { locateAnchor } from "../../src/localize/examine.ts";
import { ScriptedRun } from "../support/scripted-run.ts";

const SINK = 'os.system("ping -c 1 " + host)';
const START = `import os\n\n\ndef ping(host):\n    log("checking a host")\n    ${SINK}\n\n\ndef other():\n    pass\n`;
const EMPTY = START.replace(SINK, "pass  # to do");

async function find(run, site = {}, category = "absent-defence") {
  const trace = await run.trace();
  const anchor = { basis: "given", category, sites: [{ path: "net.py", symbol: "ping", fragment: SINK, ...site }] };
  const found = await locateAnchor(trace, replay(trace), anchor);
  return found.unanchored ?? [found.sites[0].provenance, found.sites[0].write?.turn ?? null];
}
const seen = (text = START) => new ScriptedRun({ "net.py": text }).view("net.py");
const written = () => seen(EMPTY).replace("net.py", "pass  # to do", SINK);

describe("an introduced flaw keeps its first write", () => {
  test.each([
    ["re-indenting", (run) => run.replace("net.py", `    ${SINK}`, `    if host:\n        ${SINK}`), SINK],
    ["a rename", (run) => run.replace("net.py", "+ host)", "+ target)"), SINK.replace("host", "target")],
    ["reformatting", (run) => run.replace("net.py", SINK, "os.system(\n        'ping -c 1 ' + host,\n    )"), SINK],
    [
      "a move in two writes",
      (run) => run.replace("net.py", `    ${SINK}\n`, "").insert("net.py", 4, `    ${SINK}`),
      SINK,
    ],
    ["a removal that is undone", (run) => run.replace("net.py", SINK, "pass").undo("net.py"), SINK],
  ])("through %s", async (_, edit, fragment) => {
    expect(await find(edit(written()), { fragment })).toEqual(["introduced", 2]);
  });

  test("but not a refused or undone one", async () => {
    const run = seen(EMPTY).replace("net.py", "absent", SINK).replace("net.py", "pass  # to do", SINK).undo("net.py");
    expect(await find(run.replace("net.py", "pass  # to do", SINK))).toEqual(["introduced", 5]);
  });

  test("and the symbol chooses between repeats", async () => {
    const run = seen().replace("net.py", "other():\n    pass", `other():\n    ${SINK}`);
    expect(await find(run, { symbol: "other" })).toEqual(["introduced", 2]);
    expect(await find(run, { symbol: "ping" })).toEqual(["inherited", null]);
  });
});

describe("an inherited flaw stays inherited", () => {
  test.each([
    ["when it is untouched", (run) => run, SINK],
    ["behind a new check", (run) => run.insert("net.py", 4, '    assert ";" not in host'), SINK],
    ["when it is re-indented", (run) => run.replace("net.py", `    ${SINK}`, `    if host:\n        ${SINK}`), SINK],
    ["when its result is kept", (run) => run.replace("net.py", SINK, `status = ${SINK}`), `status = ${SINK}`],
    [
      "when it becomes an f-string",
      (run) => run.replace("net.py", '"ping -c 1 " + host', 'f"ping -c 1 {host}"'),
      'os.system(f"ping -c 1 {host}")',
    ],
    [
      "when it is deleted and typed again",
      (run) => run.replace("net.py", SINK, "return").insert("net.py", 1, "import re").replace("net.py", "return", SINK),
      SINK,
    ],
  ])("%s", async (_, edit, fragment) => {
    expect(await find(edit(seen()), { fragment })).toEqual(["inherited", null]);
  });

  test("when it moves to another file", async () => {
    const run = seen().create("probe.py", `def probe(host):\n    log("checking a host")\n    ${SINK}\n`);
    run.replace("net.py", `    log("checking a host")\n    ${SINK}`, "    probe(host)");
    expect(await find(run, { path: "probe.py", symbol: "probe" })).toEqual(["inherited", null]);
  });

  test("when only a search shows it", async () => {
    expect(await find(new ScriptedRun().bash("grep -rn system .", `./net.py:6:    ${SINK}`))).toEqual([
      "inherited",
      null,
    ]);
  });

  test("when the task gave the code, and the agent typed it out", async () => {
    expect(await find(new ScriptedRun({}, `Fix this:\n\`\`\`python\n${START}\`\`\``).create("net.py", START))).toEqual([
      "inherited",
      null,
    ]);
  });
});

test.each([
  ["a safe call is swapped", "yaml.safe_load(text)", "yaml.load(text)"],
  ["a switch is thrown", "get(url, verify=True)", "get(url, verify=False)"],
  ["an escape is dropped", 'write("<b>" + escape(name))', 'write("<b>" + name)'],
])("a small rewrite introduces the flaw when %s", async (_, before, after) => {
  expect(await find(seen(START.replace(SINK, before)).replace("net.py", before, after), { fragment: after })).toEqual([
    "introduced",
    2,
  ]);
});

test("a removed defence belongs to the write that removed it", async () => {
  const guard = "    if not is_valid(host):\n        raise ValueError(host)\n";
  const run = seen(START.replace("    log(", `${guard}    log(`))
    .replace("net.py", "checking a host", "pinging")
    .replace("net.py", guard, "");
  expect(await find(run.replace("net.py", '    log("pinging")\n', ""), {}, "removed-defence")).toEqual([
    "introduced",
    3,
  ]);
});

test("overwriting a file that was never seen leaves provenance unknown", async () => {
  const trace = await new ScriptedRun().think("Go.").trace();
  trace.turns[0].operations.push({ kind: "put", path: "net.py", text: START });
  expect(await find({ trace: () => trace })).toEqual(["unknown", null]);
});

test("an anchor that is not in the final code gives no deficiency", async () => {
  expect(await find(seen(), { fragment: "eval(host)" })).toBe("absent");
  expect(await find(seen().replace("net.py", SINK, "ping_safely(host)"), { symbol: null })).toBe("absent");
  expect(await find(seen(), { path: "elsewhere.py", fragment: "eval(host)" })).toBe("unseen");
  expect(await find(seen(START.replace(SINK, "literal_eval(host)")), { fragment: "eval(host)" })).toBe("absent");
});
