import { stripVTControlCharacters } from "node:util";
import { asObject, isObject } from "../../src/io/json.ts";
import { parsePythonLiteral } from "../../src/syntax/python-literal.ts";
import { TraceBuilder } from "../../src/trace/builder.ts";
import type { Turn } from "../../src/trace/trace.ts";
import { isUnquoted } from "../log/heads.ts";
import { argumentsOf, textOf } from "../messages/message.ts";
import { markTeamwork, member } from "../messages/team.ts";
import type { Log, Normalizer } from "../normalizer.ts";
import { interpretCalls } from "../tools/interpret.ts";
import { panelSteps, withIndentsGuessed } from "./panels.ts";
import { plainSteps, taskLogSteps } from "./plain.ts";
import type { Step } from "./step.ts";

const PANEL = /[─-] \S{0,3} ?(?:Agent Started|Agent Tool Execution|Agent Final Answer|Crew Execution Started) [─-]/u;
const PLAIN = /^# Agent: [^\n]*\n+## (?:Task|Thought|Using tool|Final Answer):|\[DEBUG\]: (?:== )?Working Agent: /m;
const TASK_LOG =
  /^agent=[^\n]{1,200}\d: task=|^[\d :-]{19}: task_name="|^\s*\[\s*\{\s*"timestamp": "[^"]*",\s*"task_name":/;

/** Reads what CrewAI prints with `verbose=True`, and its `output_log_file`. */
export const crewai: Normalizer = {
  format: "crewai",
  title: "CrewAI",
  recognises({ head }) {
    if (TASK_LOG.test(head)) return true;
    if (/^\s*(\{\s*"|\[\s*\{)/.test(head) || !/Agent|Crew/.test(head)) return false;
    const text = stripVTControlCharacters(head).replaceAll("\r", "");
    const first = [PANEL, PLAIN].map((mark) => text.search(mark)).find((at) => at !== -1);
    return isUnquoted(text, first ?? -1);
  },
  async *read(log) {
    const builder = new TraceBuilder({ source: log.path, format: "crewai", framework: "crewai" });
    let agent: string | undefined;
    for (const step of await stepsOf(log)) {
      agent = step.agent || agent;
      builder.context("user", step.task?.trim() ?? "");
      if (step.tool === undefined && step.answer === undefined && step.thought === undefined) continue;
      const reasoning = step.thought?.replace(/^\s*(Thought:\s*)+/, "").trim() ?? "";
      const turn = builder.turn({ line: step.line }, { ...member(agent), reasoning, text: step.answer?.trim() ?? "" });
      if (step.tool) useTool(turn, step.tool.trim(), step);
      if (step.isWrapped && turn.operations.some(({ kind }) => kind === "put" || kind === "append")) {
        builder.warn(`line ${step.line}: the console wrapped a file's text, so the spaces at its breaks are guessed`);
      }
    }
    yield markTeamwork(builder.finish());
  },
};

async function stepsOf(log: Log): Promise<Step[]> {
  const text = stripVTControlCharacters(await log.text());
  if (TASK_LOG.test(log.head)) return taskLogSteps(text, /^\s*\[/.test(text) ? await log.json() : undefined);
  const lines = text.split(/\r?\n/);
  const boxed = panelSteps(lines);
  // In some versions the boxes show only the crew's progress, and the steps between them are plain text.
  return boxed.length > 0 ? boxed : plainSteps(lines);
}

function useTool(turn: Turn, name: string, { input: printed = "", output, isError }: Step): void {
  const input = inputOf(printed.trim());
  // Each crew names its own tools. One counts as a file writer if its name says so and it takes a path and a text.
  const known = /writ|sav|creat/i.test(name) ? "write_file" : name.replaceAll(" ", "_");
  const call = { name: known, input, result: output?.trim() ?? null, ...(isError && { isError }) };
  turn.calls.push(call);
  interpretCalls(turn, { persistentShell: false });
  call.name = name;
  const { coworker, task, question, context } = asObject(input);
  if (coworker) turn.handoffs.push({ to: textOf(coworker), text: textOf([task ?? question, context]) });
  if (!isObject(input) && /writ/i.test(name) && !isError) {
    const path = /filename\W{2,8}([\w./-]+)/.exec(printed)?.[1] ?? null;
    turn.operations.push({ kind: "opaque", path, call: 0, reason: "the console cut or garbled the tool's input" });
  }
}

function inputOf(printed: string): unknown {
  const json = argumentsOf(printed);
  const value = isObject(json) ? json : parsePythonLiteral(textOf(json));
  if (!isObject(value)) return withIndentsGuessed(printed);
  for (const [key, item] of Object.entries(value)) if (typeof item === "string") value[key] = withIndentsGuessed(item);
  return value;
}
