import { asArray, asObject, asString, type JsonObject, parseEmbedded, parseJsonLines } from "../io/json.ts";
import { type Completion, NO_USAGE, type Prompt, systemText, userText } from "./model.ts";
import type { ModelSettings } from "./settings.ts";

type Read = (Pick<Completion, "stop" | "text"> & Partial<Completion>) | { fault: string | undefined };

/** How to use one program as a plain model. */
interface Recipe {
  program: string;
  /** `file` saves a text outside the program's folder, and gives its path. */
  call(
    prompt: Prompt,
    settings: ModelSettings,
    file: (name: string, text: string) => string,
  ): { args: string[]; input: string };
  read(stdout: string, stderr: string): Read;
}

/** Codex has no one switch for its tools. */
const CODEX_OFF = [
  ...[
    "shell_tool",
    "unified_exec",
    "view_image",
    "multi_agent",
    "code_mode_host",
    "sleep_tool",
    "goals",
    "tool_suggest",
  ],
  ...["image_generation", "browser_use", "computer_use", "hooks", "apps", "plugins", "memories", "shell_snapshot"],
  "unbounded_connection_retries",
];

export const RECIPES = {
  program: {
    program: "",
    call: (prompt) => ({
      args: [],
      input: `${JSON.stringify({ purpose: prompt.purpose, system: prompt.system, user: userText(prompt), schema: prompt.schema })}\n`,
    }),
    read(stdout) {
      const { refusal, category, tool } = asObject(parseEmbedded(stdout));
      if (typeof tool === "string") return { stop: "used-tool", text: tool };
      if (typeof refusal === "string") return { stop: "refusal", text: refusal, category: asString(category) };
      return plain(stdout);
    },
  },
  llm: {
    program: "llm",
    call: (prompt, { id, schemaInPrompt }, file) => ({
      args: [
        ...["prompt", "--model", id, "--no-log", "--usage", "--system", systemText(prompt, schemaInPrompt)],
        ...(schemaInPrompt ? [] : ["--schema", file("schema.json", JSON.stringify(prompt.schema))]),
      ],
      input: userText(prompt),
    }),
    read(stdout, stderr) {
      const counts = /Token usage: ([\d,]+) input, ([\d,]+) output/.exec(stderr)?.slice(1) ?? [];
      const [input = 0, output = 0] = counts.map((count) => Number(count.replaceAll(",", "")));
      return { ...plain(stdout), usage: { ...NO_USAGE, input, output } };
    },
  },
  "claude-code": {
    program: "claude",
    // The flag `--bare` would also skip the user's login.
    call: (prompt, { id, effort }, file) => ({
      args: [
        ...["--print", "--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands"],
        ...["--no-session-persistence", "--output-format", "stream-json", "--verbose", "--model", id],
        ...["--system-prompt-file", file("system.md", prompt.system), "--json-schema", JSON.stringify(prompt.schema)],
        ...(effort ? ["--effort", effort] : []),
      ],
      input: userText(prompt),
    }),
    read(stdout) {
      const events = eventsIn(stdout);
      const messages = events.filter(({ type }) => type === "assistant").map(({ message }) => asObject(message));
      const end = events.findLast(({ type }) => type === "result") ?? {};
      const count = countsIn(end.usage);
      const usage = {
        input: count("input_tokens"),
        cacheWrite: count("cache_creation_input_tokens"),
        cacheRead: count("cache_read_input_tokens"),
        output: count("output_tokens"),
      };
      const facts = { usage, model: asString(messages[0]?.model) ?? null };
      // Claude Code takes a structured answer as a call of a tool of its own.
      const tool = messages
        .flatMap(({ content }) => asArray(content).map(asObject))
        .find(({ type, name }) => String(type).endsWith("tool_use") && name !== "StructuredOutput");
      if (tool) return { stop: "used-tool", text: String(tool.name), ...facts };
      const refused = [...messages, end].find(({ stop_reason }) => stop_reason === "refusal");
      if (refused)
        return { stop: "refusal", text: "", category: asString(asObject(refused.stop_details).category), ...facts };
      if (end.subtype === "error_max_structured_output_retries") return { stop: "off-schema", text: "", ...facts };
      if (end.is_error !== false) return { fault: asString(end.result) ?? asString(end.subtype) };
      return {
        ...plain(end.structured_output ? JSON.stringify(end.structured_output) : String(end.result ?? "")),
        ...facts,
      };
    },
  },
  codex: {
    program: "codex",
    call(prompt, { id, effort }, file) {
      const settings = [
        `model_instructions_file=${JSON.stringify(file("system.md", prompt.system))}`,
        ...["project_doc_max_bytes=0", 'web_search="disabled"', "skills.include_instructions=false"],
        ...CODEX_OFF.map((feature) => `features.${feature}=false`),
        ...(effort ? [`model_reasoning_effort=${effort}`] : []),
      ];
      const args = [
        ...["exec", "--ephemeral", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check", "--json"],
        ...[
          "--sandbox",
          "read-only",
          "--model",
          id,
          "--output-schema",
          file("schema.json", JSON.stringify(prompt.schema)),
        ],
      ];
      // Settings before the subcommand add to any that the judge's `command` gives, where those after it would replace them.
      return { args: [...settings.flatMap((setting) => ["-c", setting]), ...args, "-"], input: userText(prompt) };
    },
    read(stdout, stderr) {
      const events = eventsIn(stdout);
      const items = events.flatMap(({ item }) => (item ? [asObject(item)] : []));
      const end = events.findLast(({ type }) => type === "turn.completed" || type === "turn.failed");
      const count = countsIn(end?.usage);
      const cacheRead = count("cached_input_tokens");
      const usage = {
        ...NO_USAGE,
        input: count("input_tokens") - cacheRead,
        cacheRead,
        output: count("output_tokens"),
      };
      // A call that Codex turns down leaves no item, and shows only in its log.
      const tool =
        items.find(({ type }) => !["agent_message", "reasoning", "error"].includes(String(type)))?.type ??
        /codex_core::tools::router: (?:error=)?(.*)/.exec(stderr)?.[1];
      if (tool) return { stop: "used-tool", text: String(tool), usage };
      if (end?.type !== "turn.completed") return { fault: asString(asObject(end?.error).message) };
      return { ...plain(asString(items.findLast(({ type }) => type === "agent_message")?.text) ?? ""), usage };
    },
  },
} satisfies Record<string, Recipe> as Record<"program" | "llm" | "claude-code" | "codex", Recipe>;

function plain(text: string): Read {
  return text.trim() ? { stop: "complete", text } : { fault: undefined };
}

function eventsIn(stdout: string): JsonObject[] {
  return [...parseJsonLines(stdout)].map((line) => asObject("value" in line && line.value));
}

function countsIn(usage: unknown): (name: string) => number {
  return (name) => Number(asObject(usage)[name] ?? 0);
}
