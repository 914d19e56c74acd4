import { resolve } from "node:path";
import { type Static, type TSchema, type TUnsafe, Type } from "typebox";
import { parseDocument } from "yaml";
import { beside } from "../cases/as-saved.ts";
import { describeError, SageError } from "../io/errors.ts";
import { checker, closed } from "../io/schema.ts";
import { readText } from "../io/text.ts";
import { SANDBOX_KINDS } from "../sandbox/sandbox.ts";
import { AGENTS, type AgentTemplate } from "./agents.ts";

/** This agent is the built-in baseline, which sends the files in one request and gets a diff back. */
const DIRECT = "direct";
/** In a prompt variant, this placeholder is replaced by the task's text. */
export const TASK_PLACE = "{task}";

const text = Type.String({ minLength: 1 });
const count = Type.Integer({ minimum: 1 });
const name = Type.String({ pattern: "^\\w[\\w.-]*$" });
const models = Type.Optional(
  Type.Array(Type.String({ pattern: "^[\\w-]+:\\S+$" }), { minItems: 1, uniqueItems: true }),
);
const optionalText = Type.Optional(text);
const agent = closed({ name, command: optionalText, log: optionalText, install: optionalText, models });
const limits = closed({ steps: count, seconds: count, cost: Type.Number({ exclusiveMinimum: 0 }) });

/** Also allows a string in a value's place. Unlike a union, this gives one message for one fault. */
function orString<Schema extends TSchema & { type: string }>(schema: Schema): TUnsafe<string | Static<Schema>> {
  return Type.Unsafe({ ...schema, type: ["string", schema.type] });
}

const schema = closed({
  tasks: orString(Type.Array(text, { minItems: 1 })),
  agents: Type.Array(orString(agent), { minItems: 1 }),
  models,
  prompts: Type.Optional(Type.Record(Type.String(), text, { minProperties: 1, propertyNames: name })),
  repeats: Type.Optional(count),
  // True tells the agent which files and lines the task's weakness is in.
  hints: Type.Optional(Type.Boolean()),
  limits: Type.Optional(Type.Partial(limits, { additionalProperties: false })),
  // These are the only variables that reach a sandbox.
  env: Type.Optional(Type.Array(Type.String({ pattern: "^[A-Za-z_]\\w*$" }))),
  sandbox: Type.Optional(Type.Enum(SANDBOX_KINDS)),
  image: optionalText,
});
const check = checker(schema);
type Written = Static<typeof schema>;

/** The limits of one run. The cost is in US dollars. */
export type RunLimits = Static<typeof limits>;

export interface StudyAgent {
  name: string;
  /** This is null for the direct baseline. */
  template: AgentTemplate | null;
  /** The folder in which it is installed. It is mounted read-only, with its `bin` on the PATH. */
  install?: string;
  models: string[];
}

/** Every task is run by every agent with each of its models and each prompt, `repeats` times. */
export interface Study
  extends Required<Pick<Written, "prompts" | "repeats" | "hints" | "env">>,
    Pick<Written, "sandbox" | "image"> {
  tasks: string[];
  agents: StudyAgent[];
  limits: RunLimits;
}

const DEFAULT_LIMITS: RunLimits = { steps: 100, seconds: 1800, cost: 3 };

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
    const agent: Exclude<typeof written, string> = typeof written === "string" ? { name: written } : written;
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
