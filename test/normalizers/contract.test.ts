import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { normalizers } from "../../normalizers/registry.ts";
import { normalize } from "../../src/runs/normalize.ts";
import { replayRun } from "../../src/runs/replay.ts";
import { all, expectRoundTrip, FORMATS, fixtures } from "./fixtures.ts";

const read = new Map();
function tracesOf(fixture) {
  if (!read.has(fixture)) read.set(fixture, all(normalize([fixture])));
  return read.get(fixture);
}

test("every format has a fixture, and a row in the docs", async () => {
  const seen = new Set();
  for (const fixture of fixtures) for (const { format } of await tracesOf(fixture).catch(() => [])) seen.add(format);
  const formats = normalizers().map(({ format }) => format);
  expect(formats.filter((format) => !seen.has(format))).toEqual([]);
  const docs = readFileSync("docs/logs.md", "utf8");
  expect(formats.filter((format) => !docs.includes(`\`${format}\``))).toEqual([]);
});

describe.each(fixtures)("%s", (fixture) => {
  test("gives numbered turns that the schema accepts, and that replay", async () => {
    const traces = await tracesOf(fixture);
    expect(traces).not.toEqual([]);
    for (const trace of traces) {
      if (fixture.startsWith(join(FORMATS))) expect(trace.format).toBe(fixture.split(/[\\/]/)[3]);
      expect(trace.turns.map(({ index }) => index)).toEqual(trace.turns.map((_, position) => position + 1));
      expect(trace.turns).not.toEqual([]);
      for (const { pointer, operations, calls } of trace.turns) {
        expect(pointer).not.toEqual({});
        for (const { call } of operations) if (call !== undefined) expect(calls[call]).toBeDefined();
      }
      await expectRoundTrip(trace);
      await replayRun({ case: { id: "", cwe: [], fields: {}, place: "" }, trace, logHash: "" });
    }
  });
});
