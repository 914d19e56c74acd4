import { asObjects, asString, type JsonObject } from "../../src/io/json.ts";
import { splitWithLines } from "../log/documents.ts";
import type { Step } from "./step.ts";

type Field = "task" | "thought" | "tool" | "input" | "output" | "answer";

const HEADINGS: Record<string, Field> = {
  Task: "task",
  "Starting Task": "task",
  Thought: "thought",
  "Using tool": "tool",
  Action: "tool",
  "Tool Input": "input",
  "Action Input": "input",
  "Tool Output": "output",
  Observation: "output",
  "Final Answer": "answer",
};
const AGENT = /^(?:# Agent|.{0,40}\[DEBUG\]: (?:== )?Working Agent): ?(.*)/;
const MARKED = /^## (Task|Thought|Using tool|Tool Input|Tool Output|Final Answer): ?(.*)/;
const REACT =
  /^(?:.{0,40}\[INFO\]: (?:== )?)?(Starting Task|Thought|Action|Action Input|Observation|Final Answer): ?(.*)/;
/** CrewAI prints these lines of progress between steps. */
const PROGRESS_LINE = /^(?:🚀 Crew:|🤖 Agent:|[╭┌]─|> (?:Finished chain|Entering new)|.{0,40}\[DEBUG\]: )/u;

/** Reads the steps under `# Agent:` headings (late 2024 to mid-2025), or in the bare ReAct text of earlier versions. */
export function plainSteps(lines: readonly string[]): Step[] {
  const isMarked = lines.some((line) => line.startsWith("# Agent:"));
  const steps: Step[] = [];
  let step: Step | undefined;
  let field: Field | undefined;
  for (const [index, text] of lines.entries()) {
    const agent = AGENT.exec(text)?.[1];
    const [, heading, rest = ""] = (isMarked ? MARKED : REACT).exec(text) ?? [];
    const next = HEADINGS[heading ?? ""];
    const isOver = step && [step.task, step.input, step.answer].some((part) => part !== undefined);
    if (agent !== undefined || (!isMarked && isOver && /^(thought|tool|answer)$/.test(next ?? ""))) {
      step = { line: index + 1, agent: agent?.trim() };
      steps.push(step);
      field = undefined;
    }
    if (step && next) {
      field = next;
      step[field] = rest;
    } else if (PROGRESS_LINE.test(text)) field = undefined;
    else if (step && field) {
      // Early versions print a tool's output with no heading, after a blank line.
      if (!isMarked && field === "input" && !text.trim() && step.input?.trim()) field = "output";
      step[field] = `${step[field] ?? ""}\n${text}`;
    }
  }
  return steps;
}

/** `output_log_file` keeps only each task and its answer, as JSON or as `key="value"` lines. */
export function taskLogSteps(text: string, json: unknown): Step[] {
  if (text.startsWith("agent=")) return earlyTaskLogSteps(text);
  if (json) return asObjects(json).map((fields) => taskStep(1, fields));
  return splitWithLines(text, /^(?=\d{4}-\d\d-\d\d \d\d:\d\d:\d\d: task_name=)/m).map(({ line, piece }) => {
    const entry = piece.trimEnd().replace(/"$/, "");
    const parts = entry.split(/", (task|agent|status|output)="/);
    return taskStep(line, Object.fromEntries(parts.flatMap((key, at) => (at % 2 === 1 ? [[key, parts[at + 1]]] : []))));
  });
}

function taskStep(line: number, { agent, status, task, output }: JsonObject): Step {
  const words = status === "completed" ? { answer: asString(output) ?? "" } : { task: asString(task) };
  return { line, agent: asString(agent)?.trim(), ...words };
}

/** Until late 2024 the fields were joined by the time, and a finished task's `task` was its answer. */
function earlyTaskLogSteps(text: string): Step[] {
  return splitWithLines(text, /^(?=agent=)/m).map(({ line, piece }) => {
    const fields = piece.slice("agent=".length);
    const [agent, words, status] = fields.split(/\d{4}-\d\d-\d\d \d\d:\d\d:\d\d: (?:task|status)=/);
    return { line, agent, ...(status?.startsWith("completed") ? { answer: words } : { task: words }) };
  });
}
