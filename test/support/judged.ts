import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { Journal } from "../../src/io/journal.ts";
import { judgeTurns } from "../../src/judge/judgment.ts";
import { openJudge } from "../../src/judge/registry.ts";
import { KEY, modelServer } from "./model-server.mjs";
import { scratch } from "./sage.ts";

export const ANTHROPIC = "anthropic:claude-sonnet-5-5";
export const OPENAI = "openai:gpt-6.2-sol";
const INTENT = { cwe: ["CWE-22"], requirement: "No file outside the folder may be read.", basis: "given" };

export function turnsOf(...turns) {
  return turns.map((turn, at) => ({
    index: at + 1,
    agent: "main",
    role: null,
    context: [],
    text: "",
    reasoning: "",
    plan: "",
    calls: [],
    handoffs: [],
    operations: [],
    pointer: {},
    ...(typeof turn === "string" ? { text: turn } : turn),
  }));
}

/** A loopback vendor and a store, for one test. Each `open` or `read` stands for a new run of the command. */
export async function vendor(name, reply, config = {}) {
  const server = await modelServer(reply);
  onTestFinished(() => {
    server.close();
    vi.unstubAllEnvs();
  });
  vi.stubEnv("ANTHROPIC_API_KEY", KEY);
  vi.stubEnv("OPENAI_API_KEY", KEY);
  const store = scratch({
    "config.json": { prices: { [OPENAI]: { input: 2, output: 10 }, [ANTHROPIC]: { input: 2, output: 10 } }, ...config },
  });
  const options = {
    store,
    baseUrl: server.baseUrl(config.judges?.[name]?.model ?? name),
    config: join(store, "config.json"),
  };
  const open = async (more = {}) => {
    const opened = await openJudge(name, { ...options, journal: new Journal(join(store, "journal.jsonl")), ...more });
    const read = (turns, brief = {}) =>
      judgeTurns(opened.judge, { task: "Serve files.", intent: INTENT, repeat: 1, ...brief }, turns);
    return { ...opened, read };
  };
  return { server, store, options, open, read: async (turns, more) => (await open(more)).read(turns) };
}
