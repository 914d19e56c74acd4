import { basename } from "node:path";
import { asArray, asObject, asString, asWritten } from "../../src/io/json.ts";
import type { Pointer, Trace } from "../../src/trace/trace.ts";
import { hasKeys, opensWithRecord } from "../log/heads.ts";
import { jsonOrDamage, optionalJson } from "../log/side-files.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { AgentRun } from "../run/agent-run.ts";
import { ClassicEvents } from "./classic-events.ts";
import { finishRun } from "./finish.ts";
import { SdkEvents } from "./sdk-events.ts";

const SDK_FILE = /^event[-_](\d+)[-_].*\.json/;
const CLASSIC_FILE = /^(\d+)\.json/;
const SDK_EVENT = /"kind"\s*:\s*"(Action|Observation|Message|SystemPrompt|ConversationStateUpdate)Event"/;
const CLASSIC_EVENT =
  /"(action|observation)"\s*:\s*"(message|system|run|run_ipython|recall|agent_state_changed|change_agent_state)"/;
const STATE_FILES = ["../base_state.json", "base_state.json", "../meta.json", "meta.json"];

/** Reads OpenHands' classic or V1 events from a list, JSON Lines, a folder, or an `output.jsonl` with a run on each line. */
export const openHands: Normalizer = {
  format: "openhands",
  title: "OpenHands (events, output.jsonl, V1 SDK)",
  recognises({ head, entries, path }) {
    if (entries)
      return entries.some((name) => SDK_FILE.test(name) || (basename(path) === "events" && CLASSIC_FILE.test(name)));
    if (!/^\s*[[{]/.test(head)) return false;
    return (
      (hasKeys(head, "source") && SDK_EVENT.test(head)) ||
      (hasKeys(head, "source", "args|extras") && CLASSIC_EVENT.test(head)) ||
      hasKeys(head, "instance_id", "test_result", "instruction|history")
    );
  },
  async companions(log) {
    const files = log.entries ? await Promise.all(STATE_FILES.map((name) => log.open(name))) : [];
    return files.flatMap((file) => file?.path ?? []);
  },
  async *read(log) {
    if (log.entries) yield await readFolder(log);
    else if (opensWithRecord(log.head) || /^\s*\{ ?"/.test(log.head)) yield* readLines(log);
    else yield finishRun(readRecord(log, await log.json(), {}));
  },
};

class Events extends AgentRun {
  readonly #classic = new ClassicEvents(this);
  readonly #sdk = new SdkEvents(this);

  constructor(log: Log) {
    super({ source: log.path, format: "openhands", framework: "openhands" });
  }

  add(event: unknown, pointer: Pointer): void {
    // The oldest histories are pairs of an action and its observation.
    for (const one of (Array.isArray(event) ? event : [event]).map(asObject)) {
      ("kind" in one ? this.#sdk : this.#classic).add(one, pointer);
    }
  }
}

async function* readLines(log: Log): AsyncGenerator<Trace> {
  // This collects the events of a file that has one on each line, and any damaged lines between runs.
  let loose = new Events(log);
  let held: Events | undefined;
  for await (const record of log.records()) {
    if ("fault" in record) {
      (held ?? loose).damaged(record, held || /"instance_id"/.test(record.text ?? "") ? false : undefined);
    } else if (eventsIn(record.value) || "instance_id" in asObject(record.value)) {
      if (held) yield finishRun(held);
      held = readRecord(log, record.value, { line: record.line });
      held.trace.warnings.push(...loose.trace.warnings);
      loose = new Events(log);
    } else loose.add(record.value, { line: record.line });
  }
  yield finishRun(held ?? loose);
}

function eventsIn(value: unknown): string | undefined {
  return ["history", "events", "items", "trajectory"].find((key) => Array.isArray(asObject(value)[key]));
}

function readRecord(log: Log, value: unknown, pointer: Pointer): Events {
  const run = new Events(log);
  const record = asObject(value);
  const key = eventsIn(value);
  const metadata = asObject(record.metadata);
  run.trace.model =
    asString(asObject(metadata.llm_config ?? metadata.llm).model) ?? asString(metadata.model_name) ?? null;
  if (record.instance_id !== undefined) run.trace.name = asWritten(record.instance_id);
  for (const [position, event] of asArray(key ? record[key] : value).entries()) {
    run.add(event, { ...pointer, path: `${key ? `/${key}` : ""}/${position}` });
  }
  run.trace.task ||= asString(record.instruction) ?? "";
  // `instance.patch` is the benchmark's own fix.
  run.submitted(asObject(record.test_result).git_patch ?? record.git_patch);
  return run;
}

async function readFolder(log: Log): Promise<Trace> {
  const run = new Events(log);
  for (const name of STATE_FILES) {
    const state = await optionalJson(log, name, run.trace.warnings);
    run.trace.model ??= asString(asObject(asObject(state.agent).llm).model) ?? asString(state.llm_model) ?? null;
    run.trace.root ??= asString(asObject(state.workspace).working_dir) ?? null;
  }
  const numberOf = (file: string): number => Number((SDK_FILE.exec(file) ?? CLASSIC_FILE.exec(file))?.[1]);
  const files = (log.entries ?? []).filter((file) => numberOf(file) >= 0);
  for (const file of files.sort((a, b) => numberOf(a) - numberOf(b))) {
    const part = await log.open(file);
    const read = part ? await jsonOrDamage(part) : { line: 1, fault: "the file cannot be opened" };
    if ("fault" in read) run.damaged({ ...read, file });
    else run.add(read.value, { file });
  }
  return finishRun(run);
}
