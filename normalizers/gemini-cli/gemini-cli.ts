import { join } from "node:path";
import { sha256 } from "../../src/io/hash.ts";
import { asArray, asObject, asObjects, asString, asWritten, type JsonObject } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Call, Trace } from "../../src/trace/trace.ts";
import { hasKeys, hasRecordOfType } from "../log/heads.ts";
import { plainText, timed } from "../messages/fields.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { type AgentRecord, logsUnder, mergedByTime, type SubagentLog } from "../run/agent-records.ts";
import { AgentRun } from "../run/agent-run.ts";
import { pathSplits, pathsIn } from "../run/root.ts";
import type { FileImage } from "../tools/tool.ts";
import { readChat } from "./chat.ts";
import { readStream } from "./stream.ts";

const isStream = (head: string): boolean => hasRecordOfType(head, "init") && hasKeys(head, "session_id");

export const geminiCli: Normalizer = {
  format: "gemini-cli",
  title: "Gemini CLI (chats, stream-json)",
  programs: ["gemini"],
  places: ({ env, home }) => [join(env.GEMINI_CLI_HOME ?? home, ".gemini", "tmp")],
  recognises: ({ head }) =>
    isStream(head) ||
    (/^\s*\{/.test(head) &&
      (hasKeys(head, "sessionId", "projectHash") ||
        (/"type"\s*:\s*"gemini"/.test(head) && hasKeys(head, "messages|sessionId")))),
  companions: async (log) => (await subagentLogs(log)).map((subagent) => subagent.log.path),
  async *read(log) {
    const run = new AgentRun({ source: log.path, format: "gemini-cli", framework: "gemini-cli" });
    if (isStream(log.head)) await readStream(run, log);
    else {
      const files = [await readChat(log)];
      for (const { log: child, file } of await subagentLogs(log)) {
        const agent = file.replace(/^.*\/|\.json.*$/g, "");
        files.push((await readChat(child, file)).map((record) => ({ ...record, agent })));
      }
      for (const record of mergedByTime(files)) readMessage(run, record);
    }
    const trace = run.interpreted({ persistentShell: false });
    yield { ...trace, root: rootByHash(trace, /"projectHash"\s*:\s*"(\w+)"/.exec(log.head)?.[1]) ?? trace.root };
  },
};

async function subagentLogs(log: Log): Promise<SubagentLog[]> {
  const id = /"sessionId"\s*:\s*"([\w-]+)"/.exec(log.head)?.[1];
  return id ? logsUnder(log, id, /\.jsonl?(\.gz|\.zst)?$/) : [];
}

function readMessage(run: AgentRun, { value, pointer, damage, agent = "main" }: AgentRecord): void {
  const parts = [value.content ?? value.parts].flat();
  const text = plainText(parts.filter((part) => !asObject(part).thought));
  if (damage) run.damaged(damage);
  else if (value.type === "dropped") {
    const reason = "the conversation was rewound past a write, which may or may not have been undone";
    for (const path of asArray(value.paths))
      run.trace.turns.at(-1)?.operations.push({ kind: "opaque", path: asWritten(path), reason });
  } else if (value.type === "gemini" || value.type === "model") {
    run.trace.model ??= asString(value.model) ?? null;
    const turn = run.turn(pointer, { agent, ...timed(value.timestamp) });
    say(turn, "text", text);
    say(turn, "reasoning", plainText(parts.filter((part) => asObject(part).thought)));
    for (const { subject, description } of asObjects(value.thoughts)) {
      say(turn, "reasoning", [asString(subject), asString(description)].filter(Boolean).join(": "));
    }
    for (const { id, name, args, ...outcome } of asObjects(value.toolCalls))
      answerCall(run, run.call(turn, { id, name, input: args }), outcome);
  } else if (value.type === "user") {
    run.context(agent === "main" && !text.startsWith("<session_context>") ? "user" : "harness", text);
  } else if (/^(info|error|warning)$/.test(asWritten(value.type))) run.context("harness", text);
  else run.unknown(asString(value.type) ?? "untyped");
}

/** Qwen Code began as a copy of Gemini CLI, and records a call's outcome in the same way. */
export function answerCall(run: AgentRun, call: Call | undefined, { result, status, resultDisplay }: JsonObject): void {
  const { output, error } = asObject(asObject(asObject([result].flat()[0]).functionResponse).response);
  const text = asString(output) ?? asString(error) ?? (plainText(result) || asString(resultDisplay));
  if (status === "cancelled") run.answer(call, text ?? "", { isError: true, refused: "the call was cancelled" });
  else if (status === "error" || error) run.answer(call, text ?? "", { isError: true });
  else if (status === "success" || text !== undefined) {
    const images =
      call?.name === "read_file"
        ? wholeRead(asObject(call.input), asString(output))
        : savedTexts(asObject(resultDisplay));
    run.answer(call, text ?? "", { images });
  }
}

function wholeRead(args: JsonObject, output: string | undefined): FileImage[] {
  const isRanged = ["offset", "limit", "start_line", "end_line"].some((key) => args[key] != null);
  const isPlain =
    output?.includes("\n") &&
    !/^\s*(IMPORTANT: The file content|Showing lines \d|<untrusted_context>|<tool_output_masked>)|\[truncated\]/.test(
      output,
    );
  return isPlain && !isRanged ? [{ before: output }] : [];
}

/** Gemini may correct a call's arguments, so the saved texts decide. An empty original may mean that there was no file. */
function savedTexts({ originalContent, newContent }: JsonObject): FileImage[] {
  return typeof newContent === "string" ? [{ before: asString(originalContent) || undefined, after: newContent }] : [];
}

/** The log names its project only by the SHA-256 of its folder, which is one of those above a file that it touched. */
function rootByHash(trace: Trace, hash: string | undefined): string | null {
  for (const path of hash ? pathsIn(trace) : []) {
    for (const [folder] of pathSplits(path)) if (sha256(folder) === hash) return folder;
  }
  return null;
}
