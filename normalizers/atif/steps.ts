import { asArray, asObject, asObjects, asString, type JsonObject, parseEmbedded } from "../../src/io/json.ts";
import type { Call, Pointer, Trace, Turn } from "../../src/trace/trace.ts";
import { Conversation } from "../messages/conversation.ts";
import { callOf, type Message, textOf, timeOf } from "../messages/message.ts";
import { between } from "../run/fences.ts";

interface StepContext {
  speaker: string;
  /** Some steps of this trajectory have token counts. */
  isMetered: boolean;
}

/** Converters write this text in a step that has only a call. The agent did not say it. */
const FILLER = /^Executed \S+( \S+)?$/;

const ADDED = /\n\n\[(?:stdout\]\n|stderr\]\n|metadata\] \{|error\] tool reported)/;

/** Turns ATIF's steps into turns. Converters split one response over several steps, and those are joined again. */
export class Steps extends Conversation {
  #last: { turn: Turn; tokens: unknown; isAnswered: boolean } | undefined;

  get #isClaudeCode(): boolean {
    return this.trace.framework === "claude-code";
  }

  addStep(step: JsonObject, pointer: Pointer, setting: StepContext): void {
    const extra = asObject(step.extra);
    const text = textOf(step.message);
    const speaker = extra.is_sidechain === true ? "subagent" : setting.speaker;
    const results = asObjects(asObject(step.observation).results);
    if (step.source === "user" || step.source === "system") {
      this.context(step.source === "user" && speaker !== "main" ? "harness" : step.source, text);
      this.#last = undefined;
    } else if (step.source !== "agent") this.unknown(asString(step.source) ?? "untyped");
    else if (/^tool/i.test(asString(extra.openclaw_role) ?? "")) {
      if (results.length === 0) results.push({ content: text });
    } else this.#respond(step, text, pointer, { ...setting, speaker });
    for (const result of results) this.#answer(result, extra);
  }

  #respond(step: JsonObject, text: string, pointer: Pointer, { speaker, isMetered }: StepContext): void {
    const listed = asObjects(step.tool_calls).map(callOf);
    const isFiller = listed.length > 0 && FILLER.test(text);
    const last = this.#last?.turn.agent === speaker ? this.#last : undefined;
    const isRepeat = (call: Call): boolean =>
      last?.turn.calls.some(({ id, result }) => id !== undefined && id === call.id && result === null) === true &&
      !last.isAnswered;
    const message: Message = {
      role: "assistant",
      text: isFiller ? "" : text,
      reasoning: textOf(step.reasoning_content),
      calls: listed.length > 0 ? listed.filter((call) => !isRepeat(call)) : typedCommands(text),
      results: [],
      model: asString(step.model_name),
      time: timeOf(step.timestamp),
    };
    const tokens = asObject(step.metrics).prompt_tokens;
    const joins =
      last &&
      (step.llm_call_count === 0 ||
        listed.some(isRepeat) ||
        (this.#isClaudeCode && Boolean(tokens) && tokens === last.tokens) ||
        (!step.metrics && isFiller && (isMetered || last.turn.calls.length === 0)) ||
        (!step.metrics && !text && !message.reasoning && listed.length === 0));
    if (joins) this.extend(last.turn, message);
    else if (step.llm_call_count === 0 && message.calls.length === 0) this.context("harness", text);
    else {
      const turn = this.add(message, pointer, { agent: speaker });
      this.#last = turn && { turn, tokens, isAnswered: false };
    }
  }

  #answer(result: JsonObject, stepExtra: JsonObject): void {
    const id = asString(result.source_call_id);
    if (result.content === undefined && !id) return;
    const extra = { ...stepExtra, ...asObject(result.extra) };
    const raw = asObject(asObject(extra.tool_result_metadata ?? extra.metadata).raw_tool_result);
    // Harbor appends its own sections to what Claude Code's tools said.
    const given = textOf(result.content);
    const text =
      raw.content === undefined && this.#isClaudeCode ? (given.split(ADDED, 1)[0] ?? "") : textOf(raw.content ?? given);
    const flags = [extra.tool_result_is_error, extra.is_error, raw.is_error];
    const isError = flags.includes(true) || given.endsWith("[error] tool reported failure");
    this.answer({ id, text, isError });
    if (this.#last) this.#last.isAnswered = true;
  }

  override finish(): Trace {
    const expandsTabs = /^(swe|trae)[-_]agent/.test(this.trace.framework ?? "");
    return super.finish(expandsTabs ? { persistentShell: true, expandsTabs } : undefined);
  }
}

/** Terminus may keep its commands only in the reply, as JSON or as tags. */
function typedCommands(text: string): Call[] {
  if (!text.includes("keystrokes")) return [];
  const { commands } = asObject(parseEmbedded(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)));
  const tags = between(text, "<keystrokes", "</keystrokes>");
  const tagged = tags.map((tag) => ({ keystrokes: tag.slice(tag.indexOf(">") + 1) }));
  return (commands ? asArray(commands) : tagged).map((input) => ({ name: "bash_command", input, result: null }));
}
