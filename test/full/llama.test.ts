import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { localize } from "../../src/localize/localize.ts";
import { agentFolder } from "../support/real-agents.ts";
import { scratch } from "../support/sage.ts";

/** `.ci/full` gives these tests a network of their own, so the port is free. */
const PORT = "47613";
const CONTEXT = 8192;

test("a whole case goes through a real llama.cpp server, and is not bought twice", async () => {
  const folder = agentFolder("llama.cpp");
  const args = [
    ...["--model", join(folder, "model.gguf"), "--port", PORT, "--ctx-size", `${CONTEXT}`, "--parallel", "1"],
    ...["--threads", "2", "--flash-attn", "off", "--seed", "1"],
    // Without a penalty, so small a model repeats itself until its reply is cut off.
    ...["--frequency-penalty", "2", "--repeat-last-n", "256"],
  ];
  const server = spawn(join(folder, "bin/llama-server"), args, { stdio: "ignore" });
  onTestFinished(() => server.kill());
  const url = `http://127.0.0.1:${PORT}`;
  await vi.waitFor(async () => expect((await fetch(`${url}/health`)).ok).toBe(true), {
    timeout: 120_000,
    interval: 500,
  });
  const local = {
    model: "openai:distilgpt2",
    baseUrl: `${url}/v1`,
    contextTokens: CONTEXT,
    maxOutputTokens: 600,
    concurrency: 1,
  };
  const store = scratch({ "config.json": { judges: { local } } });
  const options = { judge: "local", store, config: join(store, "config.json"), turns: "candidates" };
  const run = () => localize(["traces/download-name.case.json"], options);

  const { results, spending } = await run();
  // This model invents its quotations, so no origin may be named on its word.
  expect(results).toMatchObject([{ status: "undetermined", origin: null, introducingWrite: { turn: 5 } }]);
  const answers = readFileSync(join(store, "journal.jsonl"), "utf8").match(/"stop":"complete"/g);
  expect(answers.length).toBeGreaterThan(spending.calls / 2);
  // Nine turns and the task are asked about. Only a reply that fitted the schema is asked for a second time.
  expect(spending.calls).toBeGreaterThan(10);
  expect(spending.pending).toBe(0);
  expect(spending.usage.cacheRead).toBeGreaterThan(spending.usage.input);
  expect((await run()).spending).toMatchObject({ calls: 0, reused: spending.calls });
});
