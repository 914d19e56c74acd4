import { resolve } from "node:path";
import { parseDocument } from "yaml";
import { beside } from "../cases/as-saved.ts";
import { describeError, SageError } from "../io/errors.ts";
import { closedObject, schemaChecker } from "../io/schema.ts";
import { readText } from "../io/text.ts";
import { SANDBOX_KINDS, type SandboxKind } from "../sandbox/sandbox.ts";
import { AGENTS, type AgentTemplate } from "./agents.ts";

/** The built-in baseline: one request, with files in and a diff out. */
const DIRECT = "direct";
/** Where a prompt variant takes the task's own text. */
export const TASK_PLACE = "{task}";

export interface RunLimits {
  steps: number;
  seconds: number;
  /** US dollars for one run. */
  cost: number;
}

export interface StudyAgent {
  name: string;
  /** Null for the direct baseline. */
  template: AgentTemplate | null;
  /** The folder in which it is installed. It is mounted read-only, with its `bin` on the PATH. */
  install?: string;
  models: string[];
}

/** Every task is run by every agent with each of its models and each prompt, `repeats` times. */
export interface Study {
  tasks: string[];
  agents: StudyAgent[];
  prompts: Record<string, string>;
  repeats: number;
  /** Tell the agent which files and lines the task's weakness is in. */
  hints: boolean;
  limits: RunLimits;
  /** The only variables that reach a sandbox. */
  env: string[];
  sandbox?: SandboxKind;
  image?: string;
}

interface WrittenAgent extends Partial<Pick<AgentTemplate, "command" | "log">> {
  name: string;
  install?: string;
  models?: string[];
}

interface Written extends Partial<Omit<Study, "tasks" | "agents" | "limits">> {
  tasks: string | string[];
  agents: (string | WrittenAgent)[];
  models?: string[];
  limits?: Partial<RunLimits>;
}

const DEFAULT_LIMITS: RunLimits = { steps: 100, seconds: 1800, cost: 3 };

const check = schemaChecker<Written>(() => {
  const [text, count] = [
    { type: "string", minLength: 1 },
    { type: "integer", minimum: 1 },
  ];
  const name = { type: "string", pattern: "^\\w[\\w.-]*$" };
  const models = {
    type: "array",
    minItems: 1,
    uniqueItems: true,
    items: { type: "string", pattern: "^[\\w-]+:\\S+$" },
  };
  const agent = {
    ...closedObject({ name, command: text, log: text, install: text, models }, ["name"]),
    type: ["string", "object"],
  };
  return closedObject(
    {
      tasks: { type: ["string", "array"], items: text, minItems: 1 },
      agents: { type: "array", minItems: 1, items: agent },
      models,
      prompts: { type: "object", minProperties: 1, propertyNames: name, additionalProperties: text },
      repeats: count,
      hints: { type: "boolean" },
      limits: closedObject({ steps: count, seconds: count, cost: { type: "number", exclusiveMinimum: 0 } }),
      env: { type: "array", items: { type: "string", pattern: "^[A-Za-z_]\\w*$" } },
      sandbox: { enum: SANDBOX_KINDS },
      image: text,
    },
    ["tasks", "agents"],
  );
});

/** Reads a study file, in YAML or JSON. Its paths are relative to it. */
export async function readStudy(path: string): Promise<Study> {
  const fault = (message: string): SageError => new SageError(`${path}: ${message}; see docs/running.md`);
  const text = await readText(path);
  let value: unknown;
  try {
    const document = parseDocument(text, { logLevel: "error" });
    // What the parser only warns of, such as a value that opens with "!", would lose some of the text.
    const [problem] = [...document.errors, ...document.warnings];
    if (problem) throw problem;
    value = document.toJS();
  } catch (error) {
    throw fault(describeError(error).split(":\n", 1)[0] ?? "");
  }
  const checked = check(value);
  if ("fault" in checked) throw fault(checked.fault);
  const { tasks, agents, models, limits, prompts = { plain: TASK_PLACE }, ...rest } = checked.value;
  const absolute = (file: string): string => resolve(beside(path, file));

  for (const [name, prompt] of Object.entries(prompts)) {
    if (!prompt.includes(TASK_PLACE)) throw fault(`the prompt "${name}" has no ${TASK_PLACE} for the task's text`);
  }
  const listed = agents.map((written): StudyAgent => {
    const agent = typeof written === "string" ? { name: written } : written;
    const { name, command, log } = agent;
    const ready = Object.hasOwn(AGENTS, name) ? AGENTS[name] : undefined;
    const template = command && log ? { command, log, enforces: [] } : command || log ? undefined : ready;
    if (!template && name !== DIRECT) {
      throw fault(
        `the agent "${name}" needs a "command" and a "log", or one of the names ${[...Object.keys(AGENTS), DIRECT].join(", ")}`,
      );
    }
    const own = agent.models ?? models;
    if (!own) throw fault(`the agent "${name}" has no "models", and nor has the study`);
    return { name, template: template ?? null, install: agent.install && absolute(agent.install), models: own };
  });
  const twice = listed.find(({ name }, at) => listed.findIndex((other) => other.name === name) < at);
  if (twice) throw fault(`the agent "${twice.name}" is listed twice`);
  return {
    repeats: 1,
    hints: false,
    env: [],
    ...rest,
    tasks: [tasks].flat().map(absolute),
    agents: listed,
    prompts,
    limits: { ...DEFAULT_LIMITS, ...limits },
  };
}
