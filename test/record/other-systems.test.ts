import { join } from "node:path";
import { expect, test } from "vitest";
import { startRemedy } from "../../src/record/agent-job.ts";
import { knownLogPlace } from "../../src/record/known-logs.ts";

test("an agent that was installed for macOS is named as the cause", () => {
  expect(startRemedy(126, "/opt/agent", "darwin")).toContain("cannot run in a Linux container");
  expect(startRemedy(126, "/opt/agent", "linux")).toBe("");
});

test("Gemini's logs follow GEMINI_CLI_HOME", () => {
  expect(knownLogPlace(["gemini"], "/project", { HOME: "/a", GEMINI_CLI_HOME: "/b" })).toBe(
    join("/b", ".gemini", "tmp"),
  );
});
