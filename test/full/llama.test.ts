import { spawn } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { localize } from "../../src/localize/localize.ts";
import { agentFolder } from "../support/real-agents.ts";
import { scratch } from "../support/sage.ts";

/** `.ci/full` gives these tests a network of their own, so the port is free. */
const PORT = "47613";

test("a whole case goes through a real llama.cpp server, and is not bought twice", async () => {
  const folder = agentFolder("llama.cpp");
  const args = [
    "--model",
    join(folder, "model.gguf"),
    "--port",
    PORT,
    "--ctx-size",
    "8192",
    "--parallel",
    "1",
    "--threads",
    "1",
    "--temp",
    "0",
  ];
  const server = spawn(join(folder, "bin/llama-server"), args, { stdio: "ignore" });
  onTestFinished(() => server.kill());
  const url = `http://127.0.0.1:${PORT}`;
  await vi.waitFor(async () => expect((await fetch(`${url}/health`)).ok).toBe(true), {
    timeout: 120_000,
    interval: 500,
  });
  const local = {
    model: "openai:smollm2",
    baseUrl: `${url}/v1`,
    contextTokens: 8192,
    maxOutputTokens: 250,
    concurrency: 1,
  };
  const store = scratch({ "config.json": { judges: { local } } });
  const options = { judge: "local", store, config: join(store, "config.json"), turns: "candidates" };
  const run = () => localize(["traces/download-name.case.json"], options);

  const { results, spending } = await run();
  console.info(results[0].status, results[0].unavailableTurns, spending);
  expect(results[0].status).not.toBe("error");
  expect(spending.pending).toBe(0);
  expect(spending.calls).toBeGreaterThan(5);
  expect(spending.usage.cacheRead).toBeGreaterThan(spending.usage.input);
  expect((await run()).spending).toMatchObject({ calls: 0, reused: spending.calls });
});
