// This is the one source of a trace's types and of docs/trace.schema.json. TypeBox takes 200 ms to load, so import
// only types from this file, or import it late.
import { type Static, type TSchema, type TUnsafe, Type } from "typebox";

const { Optional } = Type;
const text = Type.String();
const lines = Type.Array(text);
const flag = Optional(Type.Boolean());
const fromZero = Type.Integer({ minimum: 0 });
const fromOne = Type.Integer({ minimum: 1 });
// A list of types gives a shorter error message than a union does.
const textOrNull = Type.Unsafe<string | null>({ type: ["string", "null"] });
const lineOrNull = Type.Unsafe<number | null>({ type: ["integer", "null"], minimum: 1 });

function reference<Schema extends TSchema>(name: string): TUnsafe<Static<Schema>> {
  return Type.Unsafe({ $ref: `#/definitions/${name}` });
}

/** Consecutive lines of a file, as a log shows them. */
export type Window = Static<typeof window>;
const window = Type.Object({
  /** The number of the first line, counted from 1, or null where the log gives none. */
  start: lineOrNull,
  lines,
  /** The window runs to the file's end. Its lines then end as `text.split("\n")` does, with "" after a final newline. */
  reachesEnd: flag,
});
const windowReference = reference<typeof window>("window");

/** The position, in the turn's `calls`, of the call that an operation comes from. */
const call = Optional(fromZero);
/** A path is absolute, or relative to the trace's root. */
const fileFields = { path: text, call };
const editFields = {
  ...fileFields,
  /** Why the write did not happen. A refused write stays visible and changes nothing. */
  refused: Optional(text),
  /** The log keeps no result for the write. It counts unless the file turns out not to fit it. */
  unconfirmed: flag,
  /** What the tool showed of the file just after the write. It locates the edit, and wins where the two differ. */
  echo: Optional(windowReference),
  /** The tool saves the whole file with its tabs expanded to eight columns. */
  expandsTabs: flag,
};

/** Writes a whole file. `creates` says that the tool proves there was none before. */
export type Put = Static<typeof put>;
const put = Type.Object({ kind: Type.Literal("put"), ...editFields, text, creates: flag });

/** Replaces the first occurrence of `old`, or with `all` every one. */
export type Replace = Static<typeof replace>;
const replace = Type.Object({ kind: Type.Literal("replace"), ...editFields, old: text, new: text, all: flag });

/** Replaces `count` lines from line `start`. With a count of 0 it inserts before that line. */
export type Splice = Static<typeof splice>;
const splice = Type.Object({ kind: Type.Literal("splice"), ...editFields, start: lineOrNull, count: fromZero, lines });

export type Append = Static<typeof append>;
const append = Type.Object({ kind: Type.Literal("append"), ...editFields, text });

/** Whole lines before and after, context included. A hunk with no `before` and no `start` lands at the file's end. */
export type Hunk = Static<typeof hunk>;
const hunk = Type.Object({
  before: lines,
  after: lines,
  /** Where `before` began in the file as it was before the patch. */
  start: Optional(fromZero),
  /** A line that the hunk comes after. */
  follows: Optional(text),
  atEnd: flag,
  /** The side whose last line ends the file with no newline. */
  lacksNewline: Optional(Type.Enum(["before", "after", "both"])),
});

/** Applies hunks in order, each after the one before. */
export type Patch = Static<typeof patch>;
const patch = Type.Object({
  kind: Type.Literal("patch"),
  ...editFields,
  hunks: Type.Array(reference<typeof hunk>("hunk")),
});

/** Takes back the file's latest write that still stands. */
export type Undo = Static<typeof undo>;
const undo = Type.Object({ kind: Type.Literal("undo"), ...editFields });

export type Delete = Static<typeof deletion>;
const deletion = Type.Object({ kind: Type.Literal("delete"), ...editFields });

export type Move = Static<typeof move>;
const move = Type.Object({ kind: Type.Literal("move"), ...editFields, to: text });

/** A write whose content the log does not hold. With a null path it may have touched any file. */
export type Opaque = Static<typeof opaque>;
const opaque = Type.Object({
  kind: Type.Literal("opaque"),
  path: textOrNull,
  reason: text,
  /** The tool, where the log holds the call and sage does not understand it. */
  tool: Optional(text),
  call,
  /** The file afterwards, where something other than the call shows it. */
  echo: Optional(windowReference),
});

/** The log shows some or all of a file's content. */
export type Sight = Static<typeof sight>;
const sight = Type.Object({ kind: Type.Literal("sight"), ...fileFields, window: windowReference });

/**
 * The file as it was on disk at the end of the turn, with a null `text` if there was no such file. A change that the
 * turn's other operations do not explain counts as a write by that turn.
 */
export type DiskSnapshot = Static<typeof snapshot>;
const snapshot = Type.Object({ kind: Type.Literal("snapshot"), ...fileFields, text: textOrNull });

/** A shell command, which sage never runs. Its output is the result of its call. */
export type Shell = Static<typeof shell>;
const shell = Type.Object({
  kind: Type.Literal("shell"),
  command: text,
  call,
  /** What the command printed, where the framework wrapped that in text of its own. It is null if it is not known. */
  output: Optional(textOrNull),
  exitCode: Optional(Type.Integer()),
  /** The folder that the command starts in, where the log says. */
  cwd: Optional(text),
  /** The working folder and variables last until the next command. */
  persistent: Type.Boolean(),
  refused: Optional(text),
});

export type Edit = Put | Replace | Splice | Append | Patch | Undo | Delete | Move;
export type Operation = Edit | Opaque | Sight | DiskSnapshot | Shell;
const operation = Type.Unsafe<Operation>({
  type: "object",
  required: ["kind"],
  discriminator: { propertyName: "kind" },
  oneOf: [put, replace, splice, append, patch, undo, deletion, move, opaque, sight, snapshot, shell],
});

/** A turn's place in the raw log: a line, a JSON Pointer, or both. `file` is set when the run spans several files. */
export type Pointer = Static<typeof pointer>;
const pointer = Type.Object({ file: Optional(text), line: Optional(fromOne), path: Optional(text) });

/** A call of a tool. Its `result` is null when the log holds none. */
export type Call = Static<typeof toolCall>;
const toolCall = Type.Object({
  id: Optional(text),
  name: text,
  input: Type.Unknown(),
  result: textOrNull,
  isError: flag,
});

/** What the user, the system or the harness said before a turn. It is never the agent's own words. */
export type ContextMessage = Static<typeof contextMessage>;
const contextMessage = Type.Object({ from: Type.Enum(["user", "system", "harness"]), text });

export type Handoff = Static<typeof handoff>;
const handoff = Type.Object({ to: text, text });

/** One model response, with its calls, their results and what they did to files. */
export type Turn = Static<typeof turn>;
const turn = Type.Object({
  /** Turns are counted from 1. */
  index: fromOne,
  agent: text,
  /** The agent's part in a team, such as "reviewer". */
  role: textOrNull,
  context: Type.Array(contextMessage),
  text,
  reasoning: text,
  /** A task list or planning document that the turn wrote. */
  plan: text,
  calls: Type.Array(Type.Unsafe<Call>({ ...toolCall, required: ["name", "result"] })),
  handoffs: Type.Array(handoff),
  operations: Type.Array(reference<typeof operation>("operation")),
  pointer,
  time: Optional(text),
});

/** One run of an agent, whatever its log's format. */
export type Trace = Static<typeof trace>;
const trace = Type.Object({
  sageTrace: Type.Literal(1),
  source: text,
  /** The run's number, counted from 1, in a log that holds several runs. */
  run: Optional(fromOne),
  /** The run's own name in its log, such as a benchmark's instance id. */
  name: Optional(text),
  format: text,
  framework: textOrNull,
  model: textOrNull,
  /** What the agent was asked to do. */
  task: text,
  /** The repository's folder as the agent saw it. */
  root: textOrNull,
  turns: Type.Array(reference<typeof turn>("turn")),
  /** The run's final diff, where the log carries one. */
  finalPatch: Optional(text),
  /** Only the final file or patch is known, not the writes that led to it. */
  finalOnly: flag,
  /** Records that sage does not know, counted by their type. */
  unknownRecords: Type.Unsafe<Record<string, number>>({ type: "object", additionalProperties: fromZero }),
  warnings: lines,
});

/** A trace in a file may leave out every field that has a default. */
export const traceFile = Type.Unsafe<Partial<Omit<Trace, "turns">> & { turns: Partial<Turn>[] }>({
  $schema: "http://json-schema.org/draft-07/schema#",
  $id: "urn:sage-trace:trace:1",
  title: "A sage trace, version 1",
  ...trace,
  required: ["sageTrace", "turns"],
  definitions: { turn: { ...turn, required: [] }, window, hunk, operation },
});
