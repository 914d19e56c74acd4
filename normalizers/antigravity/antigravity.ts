import { basename, join } from "node:path";
import { asObject, asObjects, asString, asWritten, type JsonObject, parseEmbedded } from "../../src/io/json.ts";
import { say } from "../../src/trace/builder.ts";
import type { Call, Turn } from "../../src/trace/trace.ts";
import { hasKeys, isMostlyRecords } from "../log/heads.ts";
import { timed } from "../messages/fields.ts";
import { hearTagged } from "../messages/preamble.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { type AgentRecord, mergedByTime, recordsOf } from "../run/agent-records.ts";
import { AgentRun } from "../run/agent-run.ts";

/** This copy of a transcript does not cut long texts short. */
const FULL = "transcript_full.jsonl";
const CUT = /<truncated \d+ (bytes|lines)>/;
const EDITOR = /^(write_to_file|(multi_)?replace_file_content)$/;
const SUBAGENT = /\\"conversationId\\": +\\"([\w-]+)/g;

interface Transcript {
  log: Log;
  file?: string;
  agent?: string;
}

export const antigravity: Normalizer = {
  format: "antigravity",
  title: "Antigravity",
  programs: ["agy"],
  places: ({ home }) =>
    ["antigravity-cli", "antigravity", "antigravity-ide"].map((name) => join(home, ".gemini", name, "brain")),
  recognises: ({ head }) =>
    /^\s*\{"step_index": ?\d/.test(head) &&
    hasKeys(head, "source", "type", "created_at|status") &&
    isMostlyRecords(head),
  companions: async (log) =>
    (await transcriptsOf(log)).flatMap(({ log: { path }, agent }) => (agent ? join(path, "..") : path)),
  async *read(log) {
    const run = new AgentRun({ source: log.path, format: "antigravity", framework: "antigravity" });
    const files: AgentRecord[][] = [];
    for (const { log: part, file, agent } of await transcriptsOf(log)) {
      const records = await recordsOf(part, file);
      files.push(
        records.map((step) => ({ ...step, agent, value: { ...step.value, timestamp: step.value.created_at } })),
      );
    }
    const latest = new Map<string, Turn>();
    for (const { value: step, pointer, agent = "main" } of run.intact(mergedByTime(files))) {
      const text = asString(step.content) ?? asString(step.error) ?? "";
      if (step.type === "PLANNER_RESPONSE") {
        const turn = run.turn(pointer, { agent, text, ...timed(step.timestamp) });
        say(turn, "reasoning", asString(step.thinking));
        for (const { name, args } of asObjects(step.tool_calls))
          run.call(turn, { name, input: decodedArguments(args) });
        latest.set(agent, turn);
      } else if (step.type === "USER_INPUT" && agent === "main") hearTagged(run, text, "USER_REQUEST");
      else if (step.source === "MODEL" || step.type === "ERROR_MESSAGE") {
        const isError = step.type === "ERROR_MESSAGE" || /ERROR|CANCEL/.test(asWritten(step.status));
        const fits = ({ name }: Call): boolean =>
          isError || EDITOR.test(name) === (step.type === "CODE_ACTION") || step.type === "GENERIC";
        const call = latest.get(agent)?.calls.find((one) => one.result === null && fits(one));
        run.answer(call, text.replace(/^((Created|Completed) At: .*\n)+/, ""), { isError });
      } else run.context("harness", text);
    }
    for (const call of run.trace.turns.flatMap(({ calls }) => calls)) readTool(run, call);
    // The log names no project, but a command names its folder.
    const folders = run.trace.turns.flatMap(({ calls }) =>
      calls.flatMap(({ input }) => asString(asObject(input).Cwd) ?? []),
    );
    run.trace.root = folders.find((top) => folders.every((folder) => folder.startsWith(top))) ?? null;
    run.noteUnseenSubagents(/^invoke_subagent$/);
    yield run.interpreted({ persistentShell: false });
  },
};

async function transcriptsOf(log: Log): Promise<Transcript[]> {
  const full = basename(log.path) === "transcript.jsonl" ? await log.open(FULL) : undefined;
  const found: Transcript[] = [full ? { log: full, file: FULL } : { log }];
  for (const agent of new Set(Array.from((await log.text()).matchAll(SUBAGENT), ([, id]) => id))) {
    for (const name of log.path.includes(`${agent}`) ? [] : [FULL, "transcript.jsonl"]) {
      const file = `../../../${agent}/.system_generated/logs/${name}`;
      const child = await log.open(file);
      if (!child) continue;
      found.push({ log: child, file, agent });
      break;
    }
  }
  return found;
}

/** The short transcript holds each argument as JSON in a string, so even a path is in quotes. */
function decodedArguments(args: unknown): JsonObject {
  const entries = Object.entries(asObject(args));
  const isEncoded = entries.some(
    ([key, value]) => /File$|Path$|^Cwd$|^tool[A-Z]/.test(key) && asString(value)?.startsWith('"'),
  );
  return Object.fromEntries(
    entries.map(([key, value]) => [key, isEncoded ? (parseEmbedded(asWritten(value)) ?? value) : value]),
  );
}

function readTool(run: AgentRun, call: Call): void {
  const input = asObject(call.input);
  const path = asString(input.TargetFile ?? input.AbsolutePath);
  const { name, result } = call;
  if ((EDITOR.test(name) || name === "run_command") && CUT.test(JSON.stringify(input))) {
    const reason = `the log cuts the call short, and ${FULL} is not beside it`;
    run.note(call, { operations: call.isError ? [] : [{ kind: "opaque", path: path ?? null, reason }] });
  } else if (name === "write_to_file") run.readAs(call, [["write", { path, content: input.CodeContent ?? "" }]]);
  else if (EDITOR.test(name)) {
    const chunks = input.ReplacementChunks ? asObjects(input.ReplacementChunks) : [input];
    const edits = chunks.map((chunk) => ({
      old: chunk.TargetContent,
      new: chunk.ReplacementContent,
      replaceAll: chunk.AllowMultiple,
    }));
    run.readAs(call, [["edit", { path, edits }]]);
  } else if (name === "view_file") {
    const listing = (result ?? "").split(CUT, 1)[0]?.match(/^\d+:(?: [^\n]*)?(?=\n)/gm) ?? [];
    run.readAs(call, [["view_file", { path }, listing.join("\n")]]);
  } else if (name === "run_command") {
    const [, code, output] =
      /The command (?:completed successfully|\w+ with (?:exit )?code:? (\d+))[\s\S]*?(?:Output:\n\t*([\s\S]*))?$/.exec(
        result ?? "",
      ) ?? [];
    const hasEnded = /The command (completed|failed|exited)/.test(result ?? "");
    run.note(call, { output: output?.replace(/\n$/, "") ?? null, exitCode: hasEnded ? Number(code ?? 0) : undefined });
    run.readAs(call, [["shell", { command: input.CommandLine, cwd: input.Cwd }]]);
  }
}
