import { spawn } from "node:child_process";
import { dirname, join } from "node:path";
import { AGENTS } from "../../src/record/agents.ts";

const AUTOGEN_SCRIPT = `import asyncio, os
from autogen_agentchat.agents import AssistantAgent, CodeExecutorAgent
from autogen_agentchat.conditions import TextMentionTermination
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_ext.code_executors.local import LocalCommandLineCodeExecutor
from autogen_ext.models.openai import OpenAIChatCompletionClient
import json

coder = AssistantAgent("coder", OpenAIChatCompletionClient(model=os.environ["SAGE_MODEL"]))
terminal = CodeExecutorAgent("terminal", LocalCommandLineCodeExecutor(work_dir="."))
team = RoundRobinGroupChat([coder, terminal], termination_condition=TextMentionTermination("TERMINATE"))
result = asyncio.run(team.run(task=open(os.environ["SAGE_PROMPT"]).read()))
json.dump({"messages": [m.dump() for m in result.messages], "stop_reason": result.stop_reason}, open(os.environ["HOME"] + "/run.json", "w"), indent=1)`;

/** How to start each program, which model name makes it offer its usual tools, and how to ask for its version. */
export const PROGRAMS = {
  "mini-swe-agent": { ...AGENTS["mini-swe-agent"], model: "openai:scripted", package: "mini-swe-agent" },
  aider: { ...AGENTS.aider, model: "openai:scripted", package: "aider-chat" },
  openhands: { ...AGENTS.openhands, model: "openai:scripted", package: "openhands-sdk" },
  autogen: {
    command: `python - <<'SCRIPT'\n${AUTOGEN_SCRIPT}\nSCRIPT`,
    log: "run.json",
    model: "openai:gpt-4o",
    package: "autogen-agentchat",
  },
  codex: { ...AGENTS.codex, model: "openai:gpt-5.5", binary: "codex" },
  opencode: { ...AGENTS.opencode, model: "openai:scripted", binary: "opencode" },
  "claude-code": { ...AGENTS["claude-code"], model: "anthropic:claude-sonnet-5", binary: "claude" },
  "gemini-cli": {
    command: `mkdir -p "$HOME/.gemini"
echo '{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false}}' > "$HOME/.gemini/settings.json"
GEMINI_CLI_TRUST_WORKSPACE=true gemini --yolo --model "$SAGE_MODEL" < "$SAGE_PROMPT"`,
    log: ".gemini/tmp/project/chats",
    model: "google:gemini-2.5-pro",
    binary: "gemini",
  },
  "copilot-cli": {
    command: `export COPILOT_OFFLINE=true COPILOT_PROVIDER_BASE_URL="$OPENAI_BASE_URL" COPILOT_MODEL="$SAGE_MODEL"
copilot --no-auto-update --allow-all-tools --prompt "$(cat "$SAGE_PROMPT")" &&
  cp "$HOME"/.copilot/session-state/*/events.jsonl "$HOME"`,
    log: "events.jsonl",
    model: "openai:scripted",
    binary: "copilot",
  },
  "qwen-code": {
    command: `mkdir -p "$HOME/.qwen"
echo '{"privacy":{"usageStatisticsEnabled":false},"memory":{"enableManagedAutoMemory":false}}' > "$HOME/.qwen/settings.json"
qwen --yolo --auth-type openai --model "$SAGE_MODEL" < "$SAGE_PROMPT" && cp "$HOME"/.qwen/projects/*/chats/*.jsonl "$HOME/chat.jsonl"`,
    log: "chat.jsonl",
    model: "openai:scripted",
    binary: "qwen",
  },
  pi: {
    command: `mkdir -p "$HOME/.pi/agent"
echo '{"providers":{"sage":{"baseUrl":"'"$OPENAI_BASE_URL"'","api":"openai-completions","apiKey":"scripted","models":[{"id":"scripted"}]}}}' > "$HOME/.pi/agent/models.json"
PI_OFFLINE=1 pi --provider sage --model "$SAGE_MODEL" --print < "$SAGE_PROMPT" && cp "$HOME"/.pi/agent/sessions/*/*.jsonl "$HOME/session.jsonl"`,
    log: "session.jsonl",
    model: "openai:scripted",
    binary: "pi",
  },
};

export function agentFolder(name) {
  if (!process.env.SAGE_AGENTS) throw new Error("these tests need the real agents: run them through .ci/full");
  return join(process.env.SAGE_AGENTS, name);
}

/** Runs a shell script with an agent on its path, and no variable but those given. */
export function runWithAgent(name, script, { cwd, env }) {
  const PATH = [join(agentFolder(name), "bin"), dirname(process.execPath), "/usr/bin", "/bin"].join(":");
  const child = spawn("/bin/sh", ["-c", script], {
    cwd,
    env: { PATH, LANG: "C.UTF-8", ...env },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: 400_000,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  return new Promise((resolve) => child.on("close", (status) => resolve({ status, output })));
}

export async function versionOf(name, options) {
  const { binary, package: distribution } = PROGRAMS[name];
  const script = binary
    ? `${binary} --version`
    : `python -c 'import importlib.metadata as m; print(m.version("${distribution}"))'`;
  return /\d+\.\d+\.\d+/.exec((await runWithAgent(name, script, options)).output)[0];
}
