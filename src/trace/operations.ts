/** Consecutive lines of a file, as a log shows them. */
export interface Window {
  /** The number of the first line, from 1, or null where the log gives none. */
  start: number | null;
  lines: string[];
  /** The window runs to the file's end. Its lines then end as `text.split("\n")` does: "" after a final newline. */
  reachesEnd?: boolean;
}

interface OnFile {
  /** Absolute, or relative to the trace's root. */
  path: string;
  /** The place in the turn's `calls` of the call that did this. */
  call?: number;
}

interface Attempt extends OnFile {
  /** Why the write did not happen. A refused write stays visible and changes nothing. */
  refused?: string;
  /** What the tool showed of the file just after the write. It locates the edit, and wins where the two differ. */
  echo?: Window;
  /** The tool saves the whole file with its tabs expanded to eight columns. */
  expandsTabs?: boolean;
}

/** Writes a whole file. `creates` says that the tool proves there was none before. */
export interface Put extends Attempt {
  kind: "put";
  text: string;
  creates?: boolean;
}

/** Replaces the first occurrence of `old`, or with `all` every one. */
export interface Replace extends Attempt {
  kind: "replace";
  old: string;
  new: string;
  all?: boolean;
}

/** Replaces `count` lines from line `start`. With a count of 0 it inserts before that line. */
export interface Splice extends Attempt {
  kind: "splice";
  start: number | null;
  count: number;
  lines: string[];
}

export interface Append extends Attempt {
  kind: "append";
  text: string;
}

/** Whole lines before and after, context included. A hunk with no `before` and no `start` lands at the file's end. */
export interface Hunk {
  before: string[];
  after: string[];
  /** Where `before` began in the file as it was before the patch. */
  start?: number;
  /** A line that the hunk comes after. */
  follows?: string;
  atEnd?: boolean;
  /** The side whose last line ends the file with no newline. */
  lacksNewline?: "before" | "after" | "both";
}

/** Applies hunks in order, each after the one before. */
export interface Patch extends Attempt {
  kind: "patch";
  hunks: Hunk[];
}

/** Takes back the file's latest write that still stands. */
export interface Undo extends Attempt {
  kind: "undo";
}

export interface Delete extends Attempt {
  kind: "delete";
}

export interface Move extends Attempt {
  kind: "move";
  to: string;
}

/** A write whose content the log does not hold. With a null path it may have touched any file. */
export interface Opaque {
  kind: "opaque";
  path: string | null;
  reason: string;
  call?: number;
  /** The file afterwards, where something other than the call shows it. */
  echo?: Window;
}

/** The file's content was shown. */
export interface Sight extends OnFile {
  kind: "sight";
  window: Window;
}

/** The file as it was on disk at the end of the turn. What the turn's other operations leave unexplained is its write. */
export interface DiskSnapshot extends OnFile {
  kind: "snapshot";
  /** Null if there was no such file. */
  text: string | null;
}

/** A shell command. Its output is the result of its call. It is never run. */
export interface Shell {
  kind: "shell";
  command: string;
  call?: number;
  /** What the command printed, where that differs from the call's result: without the framework's wrapping. Null: not known. */
  output?: string | null;
  exitCode?: number;
  /** The folder that it starts in, where the log says. */
  cwd?: string;
  /** The working folder and variables last until the next command. */
  persistent: boolean;
  refused?: string;
}

export type Edit = Put | Replace | Splice | Append | Patch | Undo | Delete | Move;
export type Operation = Edit | Opaque | Sight | DiskSnapshot | Shell;

export function isEdit(operation: Operation): operation is Edit {
  const { kind } = operation;
  return kind !== "sight" && kind !== "shell" && kind !== "snapshot" && kind !== "opaque";
}

export function wholeFile(text: string): Window {
  return { start: 1, lines: text.split("\n"), reachesEnd: true };
}

/** The code that the agent typed in an operation. The offsets of a quotation from code count in this text. */
export function typedCode(operation: Operation): string {
  if (operation.kind === "shell") return operation.command;
  return isEdit(operation) ? editTexts(operation).after : "";
}

/** As `editLines`, with each side as one text. */
export function editTexts(edit: Edit): { before: string; after: string } {
  if (edit.kind === "put" || edit.kind === "append") return { before: "", after: edit.text };
  if (edit.kind === "replace") return { before: edit.old, after: edit.new };
  const { before, after } = editLines(edit);
  return { before: before.join("\n"), after: after.join("\n") };
}

/** The lines that an edit types, and those that it names in order to replace them. */
export function editLines(edit: Edit): { before: string[]; after: string[] } {
  switch (edit.kind) {
    case "put":
    case "append":
      return { before: [], after: edit.text.split("\n") };
    case "replace":
      return { before: edit.old.split("\n"), after: edit.new.split("\n") };
    case "splice":
      return { before: [], after: edit.lines };
    case "patch":
      return { before: edit.hunks.flatMap((hunk) => hunk.before), after: edit.hunks.flatMap((hunk) => hunk.after) };
    default:
      return { before: [], after: [] };
  }
}
