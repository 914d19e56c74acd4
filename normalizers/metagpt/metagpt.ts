import { asArray, asObject, asString, parseEmbedded } from "../../src/io/json.ts";
import { parsePythonLiteral } from "../../src/syntax/python-literal.ts";
import { say, TraceBuilder } from "../../src/trace/builder.ts";
import type { Trace, Turn } from "../../src/trace/trace.ts";
import { type Message, readMessage } from "../messages/message.ts";
import { markHandoffs, member } from "../messages/team.ts";
import type { Normalizer } from "../normalizer.ts";
import { answerCommands, commandsIn, interpretCommands } from "./commands.ts";
import { Drafts, firstFence } from "./drafts.ts";
import { type Entry, entriesOf, isMetaGpt, PROMPT, runsOf } from "./records.ts";

const ACTION_START = /^([^()]{0,80})\(([^()]{0,80})\): (?:to do|ready to|self\.\S+ will do) (\w+)/;
const ON_FILE = /^(Writing|Code review(?: and rewrite)?|Debug and rewrite) (\S+?)(?:\.\.$|: \d|$)/;
const REWRITE = "# Instruction: rewrite";
const PLANNING = /^Write(PRD|Design|Tasks|CodePlan)/;

/** Reads MetaGPT's log file or its console output. Each model call is a turn. */
export const metagpt: Normalizer = {
  format: "metagpt",
  title: "MetaGPT",
  recognises: ({ head }) => (head.includes("| metagpt.") || head.includes("\u001b")) && isMetaGpt(head),
  async *read(log) {
    for (const entries of runsOf(entriesOf(await log.text()))) {
      const trace = new MetaGptRun(log.path, entries).read();
      if (trace.turns.length > 0) yield trace;
    }
  },
};

/** Makes a path relative to the project's folder, because MetaGPT renames that folder during a run. */
function inProject(path: string): string {
  return path
    .trim()
    .replaceAll("\\", "/")
    .replace(/^.*\/workspace\/([^/]+\/(?=.))?/, "");
}

class MetaGptRun extends TraceBuilder {
  readonly #entries: readonly Entry[];
  readonly #drafts = new Drafts();
  readonly #logsPrompts: boolean;
  #speaker = member(undefined);
  #action = "ask";
  /** This names the file being worked on, and says whether the next reply is a new version of it. */
  #file: { name: string; isWritten: boolean } | undefined;
  /** This counts the calls whose cost has not been logged yet. */
  #unbilled = 0;
  #prompt = "";
  #commanding: Turn | undefined;

  constructor(source: string, entries: readonly Entry[]) {
    super({ source, format: "metagpt", framework: "metagpt" });
    this.#entries = entries;
    this.#logsPrompts = entries.some(({ origin }) => PROMPT.test(origin));
  }

  get #last(): Turn | undefined {
    return this.trace.turns.at(-1);
  }

  read(): Trace {
    // Until 2024 a prompt was logged after its cost.
    const isBilledFirst = this.#entries.some(({ origin }) => origin === "provider.base_gpt_api:aask");
    for (const entry of this.#entries) {
      const { origin, body } = entry;
      const isCost = origin.endsWith(":update_cost");
      if (isCost && this.#unbilled > 0) this.#unbilled -= 1;
      else if (isCost && !isBilledFirst) this.#call(entry, false);
      if (PROMPT.test(origin)) this.#prompted(entry);
      const isStreamedAfter = this.#note(entry) || isCost;
      if (isStreamedAfter && body.trim() && !this.#logsPrompts) this.#replied(this.#call(entry), body);
    }
    this.#closeCommands();
    this.#drafts.write();
    markHandoffs(this.trace.turns);
    return this.finish();
  }

  /** Records what an entry says about the run, and returns whether it announces a model call. */
  #note({ origin, message, body }: Entry): boolean {
    const { trace } = this;
    const [, name, title, action] = ACTION_START.exec(message) ?? [];
    const [, verb, file] = ON_FILE.exec(message) ?? [];
    if (action) {
      this.#speaker = member(name || title, title);
      this.#action = action;
      this.#file = undefined;
    } else if (file) {
      const isReview = verb?.startsWith("Code review");
      this.#action = isReview ? "WriteCodeReview" : verb === "Writing" ? "WriteCode" : "DebugError";
      this.#file = { name: file.replaceAll("\\", "/"), isWritten: verb !== "Code review and rewrite" };
    } else if (message.startsWith("save to: ")) {
      this.#drafts.saved(inProject(message.slice(9)), this.#last);
      this.#file = undefined;
    } else if (message.startsWith("New requirement detected: ")) trace.task ||= message.slice(26);
    else if (message.startsWith("publish_message: ")) this.#published(message.slice(17));
    else if (message.startsWith("Commands")) this.#commanded(message, body);
    else if (/:_aask(_json)?_v1$/.test(origin) && this.#last && body && !/^(parsed_data|\{')/.test(message)) {
      this.#replied(this.#last, `${message.replace("llm raw output:", "")}\n${body}`);
    } else if (/^(outs|errs)=/.test(message)) this.context("harness", message);
    trace.model ??= /^(?:Model (\S+) not found in TOKEN_COSTS)/.exec(message)?.[1] ?? null;
    return Boolean(action || file) || /^(New requirement detected|Summarize code)/.test(message);
  }

  #call({ line, time }: Entry, isBilledLater = true): Turn {
    const speaker = this.#action === "WriteCodeReview" ? { ...this.#speaker, role: "reviewer" } : this.#speaker;
    const input = this.#file ? { file: this.#file.name } : {};
    if (isBilledLater) this.#unbilled += 1;
    return this.turn({ line }, { ...speaker, time, calls: [{ name: this.#action, input, result: null }] });
  }

  #prompted(entry: Entry): void {
    const messages: Message[] = asArray(parsePythonLiteral(entry.message)).map(readMessage);
    const prompt = messages.map(({ text }) => text).join("\n");
    const before = this.#last;
    this.#drafts.quotedIn(prompt);
    const rewrite = this.#action === "WriteCodeReview" ? prompt.lastIndexOf(REWRITE) : -1;
    if (rewrite !== -1 && before) {
      // The request for a rewrite quotes the review, after the code.
      const code = prompt.indexOf("```Code\n", prompt.lastIndexOf("Code to be Reviewed"));
      say(before, "text", prompt.slice(prompt.indexOf("```", code + 3) + 3, rewrite).trim());
    }
    const said = messages.findLast(({ role }) => role === "assistant")?.text;
    const first = before?.calls[0]?.name ?? "";
    if (before && !before.text && first.includes(".") && said?.includes(first)) say(before, "text", said);
    const turn = this.#call(entry);
    // The same prompt again means that the call before it failed.
    const isRetry = prompt === this.#prompt && this.#drafts.forget(before);
    if (this.#file && (this.#file.isWritten || rewrite !== -1 || isRetry)) {
      this.#drafts.add(this.#file.name, turn);
      this.#file.isWritten = false;
    }
    this.#prompt = prompt;
    this.trace.task ||= /Original Requirements\n\[?(?:BOSS: |Human: )?(.+?)\]?\n/.exec(prompt)?.[1] ?? "";
  }

  #replied(turn: Turn, reply: string): void {
    say(turn, PLANNING.test(this.#action) ? "plan" : "text", reply.trim());
    if (!this.#file || this.#logsPrompts) return;
    if (this.#file.isWritten) this.#drafts.add(this.#file.name, turn, firstFence(reply));
    // A review that finds fault is followed by a rewrite.
    this.#file.isWritten = !this.#file.isWritten && /Code Review Result\W+LBTM/.test(reply);
  }

  #published(json: string): void {
    const { content, cause_by: cause } = asObject(parseEmbedded(json));
    const last = this.#last;
    if (/UserRequirement$/.test(asString(cause) ?? "")) this.trace.task ||= asString(content) ?? "";
    else if (last && !last.text && !last.plan && !this.#file && asString(cause)?.endsWith(`.${last.calls[0]?.name}`)) {
      say(last, "text", asString(content));
    }
  }

  #commanded(message: string, body: string): void {
    if (message.startsWith("Commands outputs:") && this.#commanding) answerCommands(this.#commanding.calls, body);
    this.#closeCommands();
    if (!message.startsWith("Commands:") || !this.#last) return;
    this.#commanding = this.#last;
    this.#commanding.calls = commandsIn(body.split("\n", 1)[0] ?? "");
  }

  #closeCommands(): void {
    const turn = this.#commanding;
    if (turn) interpretCommands(turn, this.trace.turns.slice(turn.index), inWorkspace);
    this.#commanding = undefined;
  }
}

/** From 1.0 a command's path is absolute, or relative to the workspace. */
function inWorkspace(path: string): string {
  return path.replaceAll("\\", "/").replace(/^.*\/workspace\//, "");
}
