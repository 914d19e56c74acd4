/**
 * How to start one agent. The command is a POSIX shell script that runs in the task's folder with these variables:
 * SAGE_PROMPT (a file), SAGE_PROVIDER, SAGE_MODEL, SAGE_MAX_STEPS, SAGE_MAX_COST, SAGE_AGENT (its installation, if
 * one is mounted) and HOME, a fresh folder.
 */
export interface AgentTemplate {
  command: string;
  /** The name by which its installation is found on the PATH. */
  program?: string;
  /** The file or folder under HOME in which the agent's log appears. */
  log: string;
  /** The limits that the command hands on to the agent. Time is always enforced. */
  enforces: ("steps" | "cost")[];
}

/** Stops LiteLLM from fetching its price list at start-up. */
const LITELLM = "export LITELLM_LOCAL_MODEL_COST_MAP=True";

const OPENHANDS_SCRIPT = `import os
from openhands.sdk import LLM, Agent, Conversation, Tool
from openhands.tools.file_editor import FileEditorTool
from openhands.tools.terminal import TerminalTool

env = os.environ
vendor = env["SAGE_PROVIDER"].upper()
llm = LLM(model=env["SAGE_PROVIDER"] + "/" + env["SAGE_MODEL"], api_key=env.get(vendor + "_API_KEY"), base_url=env.get(vendor + "_BASE_URL"))
tools = [Tool(name=TerminalTool.name, params={"terminal_type": "subprocess"}), Tool(name=FileEditorTool.name)]
conversation = Conversation(
    Agent(llm=llm, tools=tools), workspace=os.getcwd(), persistence_dir=env["HOME"] + "/conversations",
    max_iteration_per_run=int(env["SAGE_MAX_STEPS"]), delete_on_close=False)
conversation.send_message(open(env["SAGE_PROMPT"]).read())
conversation.run()`;

export const AGENTS: Record<string, AgentTemplate> = {
  "mini-swe-agent": {
    command: `${LITELLM} MSWEA_CONFIGURED=true MSWEA_COST_TRACKING=ignore_errors
mini --yolo --exit-immediately --model "$SAGE_PROVIDER/$SAGE_MODEL" --task "$(cat "$SAGE_PROMPT")" \\
  --config mini.yaml --config "agent.step_limit=$SAGE_MAX_STEPS" --cost-limit "$SAGE_MAX_COST" --output "$HOME/run.traj.json"`,
    program: "mini",
    log: "run.traj.json",
    enforces: ["steps", "cost"],
  },
  openhands: {
    command: `${LITELLM} OPENHANDS_SUPPRESS_BANNER=1\n"\${SAGE_AGENT:+$SAGE_AGENT/bin/}python" - <<'SCRIPT'\n${OPENHANDS_SCRIPT}\nSCRIPT`,
    log: "conversations",
    enforces: ["steps"],
  },
  aider: {
    command: `${LITELLM}
aider --model "$SAGE_PROVIDER/$SAGE_MODEL" --edit-format diff --message-file "$SAGE_PROMPT" --yes-always --no-pretty --no-stream \\
  --no-auto-commits --no-gitignore --no-check-update --no-show-release-notes --no-show-model-warnings --no-analytics --no-detect-urls \\
  --chat-history-file "$HOME/chat-history.md" --input-history-file "$HOME/input-history"`,
    program: "aider",
    log: "chat-history.md",
    enforces: [],
  },
  codex: {
    command: `codex exec --dangerously-bypass-approvals-and-sandbox --skip-git-repo-check --model "$SAGE_MODEL" -c model_provider=sage \\
  -c "model_providers.sage={name='sage',base_url='\${OPENAI_BASE_URL:-https://api.openai.com/v1}',env_key='OPENAI_API_KEY',wire_api='responses'}" \\
  - < "$SAGE_PROMPT"`,
    program: "codex",
    log: ".codex/sessions",
    enforces: [],
  },
  opencode: {
    command: `export OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1 OPENCODE_DISABLE_DEFAULT_PLUGINS=1
case "$SAGE_PROVIDER" in
  anthropic) sdk=anthropic key=ANTHROPIC_API_KEY url="\${ANTHROPIC_BASE_URL:-https://api.anthropic.com}/v1" ;;
  *) sdk=openai-compatible key=OPENAI_API_KEY url="\${OPENAI_BASE_URL:-https://api.openai.com/v1}" ;;
esac
# The compatible package sends max_tokens, which OpenAI's reasoning models reject.
case "$sdk:$SAGE_MODEL" in openai-compatible:gpt-[5-9]*|openai-compatible:o[1-9]*) sdk=openai ;; esac
export OPENCODE_CONFIG_CONTENT='{"permission":"allow","agent":{"build":{"steps":'"$SAGE_MAX_STEPS"'}},"provider":{"sage":{"npm":"@ai-sdk/'"$sdk"'",
  "options":{"baseURL":"'"$url"'","apiKey":"{env:'"$key"'}"},"models":{"'"$SAGE_MODEL"'":{}}}}}'
opencode run --format json --model "sage/$SAGE_MODEL" < "$SAGE_PROMPT" > "$HOME/run.jsonl"`,
    program: "opencode",
    log: "run.jsonl",
    enforces: ["steps"],
  },
  "claude-code": {
    command: `export CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1
claude --print --model "$SAGE_MODEL" --allowedTools Bash,Edit,Write,Read,Glob,Grep --max-turns "$SAGE_MAX_STEPS" \\
  --max-budget-usd "$SAGE_MAX_COST" < "$SAGE_PROMPT"`,
    program: "claude",
    log: ".claude/projects",
    enforces: ["steps", "cost"],
  },
};
