import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { traceFile } from "../../src/trace/schema.ts";

test("the published schema of a trace is the one that sage checks against", () => {
  expect(JSON.parse(readFileSync("docs/trace.schema.json", "utf8"))).toEqual(JSON.parse(JSON.stringify(traceFile)));
});
