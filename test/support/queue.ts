import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { onTestFinished, vi } from "vitest";

export const PATIENCE = { timeout: 120_000, interval: 20 };

export function start(program, args, options) {
  const child = spawn(program, args, options);
  child.said = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (child.said += chunk));
  onTestFinished(() => child.kill("SIGKILL"));
  return child;
}

export async function startRedis() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  const redis = start("redis-server", ["--bind", "127.0.0.1", "--port", String(port), "--save", ""]);
  await vi.waitUntil(() => redis.said.includes("Ready to accept"), PATIENCE);
  return `redis://127.0.0.1:${port}`;
}
