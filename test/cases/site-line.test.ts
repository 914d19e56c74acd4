import { join } from "node:path";
import { expect, test } from "vitest";
import { readCaseFile } from "../../src/cases/case-file.ts";
import { locateAnchor } from "../../src/localize/examine.ts";
import { replayRun } from "../../src/runs/replay.ts";
import { scratch } from "../support/sage.ts";
import { ScriptedRun } from "../support/scripted-run.ts";

const START = "def load(a, b):\n    run(a)\n    a = b\n\n    return a\n";

async function read(site) {
  const top = scratch({ "a.case.json": { log: "a.json", anchor: { sites: [{ path: "a.py", ...site }] } } });
  return (await readCaseFile(join(top, "a.case.json")))[0];
}

async function traced(site) {
  const run = new ScriptedRun({ "a.py": START }).view("a.py").replace("a.py", "a = b\n", "a = b\n    run(a)\n");
  const [entry, trace] = [await read(site), await run.trace()];
  return locateAnchor(trace, await replayRun({ case: entry, trace }), entry.anchor);
}

test.each([
  [undefined, "inherited"],
  [2, "inherited"],
  [4, "introduced"],
  [6, "introduced"],
])("the line tells equal lines apart: %s", async (line, provenance) => {
  expect((await traced({ fragment: "run(a)", line })).sites[0].provenance).toBe(provenance);
});

test("a line stands in for the fragment", async () => {
  expect(await traced({ line: 4 })).toMatchObject({
    anchor: { sites: [{ symbol: "load", fragment: "run(a)", line: 4 }] },
    sites: [{ provenance: "introduced" }],
  });
});

test("a line with no known code, or a site with neither, is reported", async () => {
  expect((await traced({ line: 5 })).reason).toContain("no code at line 5 of the final a.py");
  expect((await traced({ path: "b.py", line: 5 })).reason).toContain("does not show line 5 of the final b.py");
  expect((await read({})).fault).toMatch(/"anchor.sites\[0\]".*'fragment'.*'line'/);
});
