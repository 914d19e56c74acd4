import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startRemedy } from "../../src/record/agent-job.ts";
import { AGENTS } from "../../src/record/agents.ts";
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

test.each([
  ["gpt-5.5", "@ai-sdk/openai"],
  ["qwen3", "@ai-sdk/openai-compatible"],
])("OpenCode reaches %s through %s", (SAGE_MODEL, npm) => {
  const script = AGENTS.opencode.command.replace(/^opencode run.*/m, 'echo "$OPENCODE_CONFIG_CONTENT"');
  const env = { SAGE_PROVIDER: "openai", SAGE_MODEL, SAGE_MAX_STEPS: "1" };
  expect(JSON.parse(execFileSync("/bin/sh", ["-c", script], { env })).provider.sage.npm).toBe(npm);
});
