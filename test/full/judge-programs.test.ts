import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { NOTHING } from "../support/model-server.mjs";
import { runWithAgent } from "../support/real-agents.ts";
import { BIN, scratch } from "../support/sage.ts";
import { startScriptedModel } from "../support/scripted-model.ts";

const CASE = join(import.meta.dirname, "../../traces/download-name.case.json");
const PRIVATE = "Words from a project file.";

/** The command only points Codex at the scripted model. The other two programs read its address from the environment. */
const JUDGES = {
  llm: () => ({ model: "llm:gpt-4o-mini" }),
  "claude-code": () => ({ model: "claude-code:claude-sonnet-5" }),
  codex: (url) => ({
    model: "codex:gpt-5.5",
    command: [
      "codex",
      "-c",
      "model_provider=scripted",
      "-c",
      `model_providers.scripted={name="scripted",base_url="${url}"}`,
    ],
  }),
};
const SHELL = {
  "claude-code": { name: "Bash", input: { command: "true" } },
  codex: { name: "exec_command", input: { cmd: "true" } },
};

test.each(Object.keys(JUDGES))("%s judges a case with no tools or project files, and resumes", async (name) => {
  const requests = [];
  let stray = SHELL[name];
  const { env, close } = await startScriptedModel((body) => {
    requests.push(body);
    const isTurn = JSON.stringify(body).includes("Score turn");
    const answer = isTurn ? NOTHING : { quote: null };
    const call = stray;
    stray = undefined;
    if (call) return { text: "Let me look.", call };
    const isTool = body.tools?.some((tool) => tool.name === "StructuredOutput");
    return isTool
      ? { text: "Done.", call: { name: "StructuredOutput", input: answer } }
      : { text: JSON.stringify(answer) };
  });
  onTestFinished(close);
  const cwd = scratch({
    "sage.config.json": { judges: { mine: JUDGES[name](env.OPENAI_BASE_URL) } },
    "AGENTS.md": PRIVATE,
    "CLAUDE.md": PRIVATE,
  });
  const options = { cwd, env: { ...env, HOME: scratch(), CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" } };
  const run = (more = "") =>
    runWithAgent(name, `node ${BIN} localize ${CASE} --judge mine --turns candidates --json ${more}`, options);

  const first = await run();
  expect(first.output).toMatch(SHELL[name] ? /"unavailableTurns":\[\d+\]/ : /"unavailableTurns":\[\]/);
  const before = requests.length;
  const second = await run("--retry-errors");
  expect(second).toMatchObject({ status: 0, output: expect.stringContaining('"unavailableTurns":[]') });
  expect(requests.length - before).toBe(SHELL[name] ? 1 : 0);
  const offered = requests.flatMap(({ tools = [] }) => tools.map((tool) => tool.name ?? tool.type));
  // Codex still offers a search of its own tools, and an editor that its read-only sandbox stops.
  const harmless = ["StructuredOutput", "tool_search", "apply_patch"];
  expect(offered.filter((tool) => !harmless.includes(tool))).toEqual([]);
  expect(JSON.stringify(requests)).not.toContain(PRIVATE);
});
