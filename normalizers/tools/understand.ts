// `interpretCalls` sees one call at a time, and knows tools by name. This second pass sees the whole run.
import type { DeclaredTool } from "../../src/io/declared-tool.ts";
import { groupBy } from "../../src/io/group-by.ts";
import { asObject, type JsonObject } from "../../src/io/json.ts";
import { counted } from "../../src/text/counted.ts";
import { type Edit, editLines, isEdit, type Operation } from "../../src/trace/operations.ts";
import type { Trace, Turn } from "../../src/trace/trace.ts";
import { rootByCommands } from "../run/root.ts";
import { argumentSets, declaredEdits, rangeOf, textOf } from "./declared.ts";
import { actionOf, type Inferred, inferTool, type Sample } from "./infer.ts";
import { EDITORS, type Interpretation, interpretationOf, meaningOf, operationsOf, READERS } from "./interpret.ts";
import { numberingOf, windowsShown } from "./listing.ts";
import { readListing, withoutPhantomLine } from "./numbered.ts";
import { firstLine, outcomeOf, unanswered } from "./outcome.ts";
import { python } from "./python.ts";
import { shell } from "./shell.ts";
import { unwrapOutput } from "./shell-output.ts";
import { keepLastTrial, startsAfresh } from "./trials.ts";
import { markClippings, openEnvelopes, stripFrames, type Unwrapped } from "./wrapping.ts";

/** One call of the run. `output` is its result, out of any envelope. */
interface Use extends Interpretation, Unwrapped {
  turn: Turn;
  position: number;
  name: string;
  sets: JsonObject[];
  /** This is what the call does so far as is known now, while `placed` is what its turn holds. */
  operations: Operation[];
  isOpened?: boolean;
  tool?: Inferred;
  /** This says what about the call is not understood. */
  puzzle?: "arguments" | "result";
}

const NOT_APPLIED = /\b(appl(y|ied)|hunk|malformed|corrupt|parse|format)\b/i;
const MIN_TELLING_LENGTH = 12;

/** Works out the calls of tools that are not known by name, and takes off the wrapping that the run's results share. */
export function understandTools(trace: Trace, declared: readonly DeclaredTool[] = []): void {
  const run = trace.turns.flatMap(usesIn);
  const byName = [...groupBy(run, ({ name }) => name).values()];
  for (const uses of byName) openEnvelopes(uses.filter((use) => use.call.result !== null && !isKnownShell(use)));
  for (const use of run) {
    const { call, dialect, output, isError } = use;
    if (call.result === null || output === call.result) continue;
    use.call = { ...call, result: output, isError: isError || Boolean(use.exitCode) };
    use.detail = { exitCode: use.exitCode, ...use.detail };
    use.isOpened = true;
    Object.assign(use, meaningOf(use.call, dialect, use.detail));
  }

  for (const use of run) use.tool = declared.find((tool) => declares(tool, use));
  const open = run.filter((use) => !use.tool && isOpen(use));
  for (const uses of groupBy(open, shapeOf).values()) {
    const [{ name, sets }] = uses as [Use];
    const tool = inferTool(
      name,
      actionOf(sets[0] ?? {}),
      uses.flatMap((use) => samplesOf(use, run)),
    );
    for (const use of uses) use.tool = tool;
  }

  for (const uses of byName) {
    readFiles(uses.filter(({ tool }) => tool?.does === "read"));
    for (const use of uses) if (use.tool && use.tool.does !== "read") act(use, use.tool, run);
    unwrapCommands(uses.filter(({ operations }) => operations.length === 1));
  }
  for (const use of run) if (use.tool || (use.known && EDITORS.includes(use.known))) settle(use, run);
  for (const uses of byName)
    if (uses.some(({ tool }) => tool?.does === "try-patch") || startsAfresh(uses, run)) keepLastTrial(uses, run);

  for (const use of run) place(use);
  if (run.some(({ tool, operations }) => tool && operations.length > 0)) trace.root ??= rootByCommands(trace);
  const puzzles = run.filter(({ puzzle }) => puzzle);
  for (const uses of groupBy(puzzles, (use) => `${use.puzzle} ${shapeOf(use)}`).values())
    trace.warnings.push(warning(uses));
}

/** Lists the calls that `interpretCalls` read, but for those of which their format knows more. */
function usesIn(turn: Turn): Use[] {
  return turn.calls.flatMap((call, position) => {
    const read = interpretationOf(call);
    const held = turn.operations.filter((operation) => operation.call === position);
    if (!read || read.detail.operations || held.length !== read.placed.length) return [];
    const sets = argumentSets(read.call.input);
    const echoes = Object.values(sets[0] ?? {}).filter((value) => typeof value === "string");
    const { result, isError } = read.call;
    return [{ ...read, placed: held, turn, position, name: call.name, sets, echoes, output: result ?? "", isError }];
  });
}

/** The known envelopes of a shell hold more than their fields' names tell. */
function isKnownShell({ operations: [first], call }: Use): boolean {
  return first?.kind === "shell" && first.output !== undefined && first.output !== call.result;
}

function declares({ name, when = {} }: DeclaredTool, use: Use): boolean {
  const isNamed = [use.name.toLowerCase(), use.call.name].includes(name.toLowerCase());
  return isNamed && Object.entries(when).every(([key, value]) => String(use.sets[0]?.[key]) === value);
}

/** Tells whether a call's name left it unread, or read so loosely that its arguments and results may tell more. */
function isOpen({ known, operations, detail, call }: Use): boolean {
  // A harness may take the patch itself as the answer.
  if (!known || (call.name === "submit" && "patch" in asObject(call.input))) return true;
  if (detail.images || call.result === null) return false;
  if (READERS.includes(known)) return operations.every((sight) => sight.kind === "sight" && !isNumbered(sight.window));
  return EDITORS.includes(known) && operations.every(({ kind }) => kind === "opaque");

  function isNumbered({ start, lines }: { start: number | null; lines: string[] }): boolean {
    return start !== null && lines.join("\n") !== call.result;
  }
}

function shapeOf({ name, sets: [input = {}] }: Use): string {
  const flags = Object.entries(input).map(([key, value]) => (value === true ? `${key}!` : key));
  return JSON.stringify([name, actionOf(input), flags.sort()]);
}

function samplesOf(use: Use, run: readonly Use[]): Sample[] {
  const quotes = ({ sets }: Use, text: string): boolean =>
    sets.some((input) => Object.values(input).some((value) => textOf(value)?.includes(text)));
  return use.sets.map((input) => ({
    input,
    result: use.output,
    wasSeen: (text) =>
      run.slice(0, run.indexOf(use)).some((other) => other.output.includes(text) || quotes(other, text)),
    isQuotedLater: (text) => run.slice(run.indexOf(use) + 1).some((other) => quotes(other, text)),
  }));
}

function readFiles(uses: readonly Use[]): void {
  const answered = uses.filter(({ call }) => call.result !== null && !call.isError);
  const results = answered.map(({ output, echoes }): Unwrapped => ({ output, echoes }));
  stripFrames(results, false);
  markClippings(results);
  const numbering = numberingOf(results.map(({ output }) => output));
  for (const use of uses) use.operations = [];
  const readings = answered.flatMap((use, at) => {
    const [tool, [input = {}]] = [use.tool as Inferred, use.sets];
    const { output, isError, exitCode } = results[at] as Unwrapped;
    const path = textOf(input[tool.path ?? ""])?.trim();
    const asksForAll = Object.keys(input).every(
      (key) => key === tool.path || key in (tool.when ?? {}) || /expla|reason|thought/.test(key),
    );
    return path && !isError && !exitCode
      ? { ...rangeOf(tool, input), use, path, result: use.output, output, asksForAll }
      : [];
  });
  // If a call that names no lines shows the middle of a file, the tool turns pages or the log has lost its ranges.
  const isPaged = readings.some(
    (reading) =>
      reading.use.dialect.dropsRanges || (reading.asksForAll && (windowsShown(reading, numbering)[0]?.start ?? 1) > 1),
  );
  for (const { use, path, asksForAll, ...reading } of readings) {
    const windows = windowsShown({ ...reading, asksForAll: asksForAll && !isPaged }, numbering);
    use.operations = windows.map((window) => ({ kind: "sight", path, window }));
  }
}

/** Gives a call the operations that its tool's declaration asks for. Whether they happened is settled later. */
function act(use: Use, tool: Inferred, run: readonly Use[]): void {
  const { call, detail, dialect, sets } = use;
  const [input = {}] = sets;
  const path = textOf(input[tool.path ?? ""])?.trim() || null;
  const isDryRun = Object.entries(input).some(([key, value]) => /^(dry_?run|preview)$/i.test(key) && value === true);
  if (tool.does === "nothing" || isDryRun) use.operations = [];
  else if (tool.does === "shell" || tool.does === "python") {
    const command = input[tool.command ?? ""];
    // An agent sends a `cd` on its own only to a shell that will remember it.
    const persistentShell =
      dialect.persistentShell ||
      run.some(({ name, echoes }) => name === use.name && echoes.some((text) => /^cd \S+$/.test(text)));
    const given = { ...input, command, code: command, cwd: input[tool.cwd ?? ""] };

    use.operations = { shell, python }[tool.does].interpret(given, call, { persistentShell }, detail)?.operations ?? [];
  } else if (tool.does === "reset" && !tool.isGuess) {
    const command = `git checkout -- '${path ?? "."}'`;
    const hasFailed = call.isError || outcomeOf(use.output) === "failure";
    use.operations = hasFailed ? [] : [{ kind: "shell", command, output: null, persistent: false }];
  } else {
    const edits = tool.does === "undo" && !path ? undoOfLast(use, run) : declaredEdits(tool, sets, use.output);
    if (edits && !tool.isGuess)
      use.operations = edits.map((edit) =>
        dialect.expandsTabs && use.tool?.when && edit.kind !== "put" ? { ...edit, expandsTabs: true } : edit,
      );
    else if (call.isError || outcomeOf(use.output) === "failure") use.operations = [];
    else Object.assign(use, { puzzle: "arguments", operations: [notUnderstood(use, path)] });
  }
}

/** An undo that names no file takes back the latest edit, which is known once the earlier calls are settled. */
function undoOfLast(use: Use, run: readonly Use[]): Edit[] {
  const standing: Edit[][] = [];
  for (const { operations } of run.slice(0, run.indexOf(use))) {
    const edits = operations.filter(isEdit).filter(({ refused }) => !refused);
    if (edits[0]?.kind === "undo") standing.pop();
    else if (edits.length > 0) standing.push(edits);
  }
  return standing.at(-1)?.map(({ path }) => ({ kind: "undo", path })) ?? [];
}

function notUnderstood({ name }: Use, path: string | null): Operation {
  return { kind: "opaque", path, tool: name, reason: `a call of the tool "${name}" was not understood` };
}

function unwrapCommands(uses: readonly Use[]): void {
  const commands = uses.flatMap(({ operations: [operation], call, detail, isOpened }) => {
    if (operation?.kind !== "shell" || operation.refused || detail.output !== undefined) return [];
    const output = operation.output === undefined ? call.result : operation.output;
    if (isOpened) operation.output = output;
    return output === null ? [] : [{ operation, output, echoes: [operation.command], given: output }];
  });
  const results: (Unwrapped & (typeof commands)[number])[] = commands;
  stripFrames(results, true);
  markClippings(results);
  for (const { operation, output, given, exitCode, isError } of results) {
    if (output === given) continue;
    const inner = unwrapOutput(output, operation.command);
    const code = inner.exitCode ?? exitCode ?? (isError ? 1 : undefined);
    Object.assign(operation, { output: inner.output }, code !== undefined && code >= 0 && { exitCode: code });
  }
}

/** Lets the result decide whether a call's edits happened. One that is not understood is no success. */
function settle(use: Use, run: readonly Use[]): void {
  const { call, tool, output, detail } = use;
  const edits = use.operations.filter(isEdit);
  const paths = [...new Set(edits.map(({ path }) => path))];
  if (edits.length === 0 || detail.images) return;
  if (call.result === null) {
    use.operations = paths.map(unanswered);
    return;
  }
  const outcome = call.isError ? "failure" : outcomeOfUse(use);
  // What a trial reports is how the patched program did, so only a patch that did not apply is refused.
  const isTried =
    tool?.does === "try-patch" &&
    !(outcome === "failure" && NOT_APPLIED.test(firstLine(output).replace(/\bapplied\b(?<!not (be )?applied)/, "")));
  if (isTried || outcome === "success" || (outcome === "unclear" && isBorneOut(use, run))) {
    use.operations = edits.map(({ refused, ...edit }) => (edits.length === 1 ? withEcho(edit, output) : edit));
  } else if (outcome === "failure") use.operations = edits.map((edit) => ({ refused: firstLine(output), ...edit }));
  else Object.assign(use, { puzzle: "result", operations: paths.map((path) => notUnderstood(use, path)) });
}

function outcomeOfUse({ tool, output, operations }: Use): ReturnType<typeof outcomeOf> {
  if (tool?.success !== undefined) return output.includes(tool.success) ? "success" : "failure";
  const outcome = outcomeOf(output);
  const isRefused = operations.some((edit) => isEdit(edit) && edit.refused);
  return isRefused && outcome === "success" ? "failure" : outcome;
}

/** A result means success if, after some call that got the same answer, the run shows a line that only that call typed. */
function isBorneOut(use: Use, run: readonly Use[]): boolean {
  const formOf = ({ name, output }: Use): string => `${name} ${firstLine(output).replace(/\S*[\d/.]\S*/g, "")}`;
  return run.some((other, at) => {
    if (other.name !== use.name || formOf(other) !== formOf(use)) return false;
    const typed = other.operations.filter(isEdit).flatMap((edit) => {
      const { before, after } = editLines(edit);
      return after.filter((line) => !before.includes(line)).map((line) => line.trim());
    });
    const next = run.findIndex(
      (later, place) => place > at && later.name === use.name && formOf(later) !== formOf(use),
    );
    const views = run.slice(at + 1, next < 0 ? undefined : next).filter(({ operations }) => !operations.some(isEdit));
    const listed = other.output.split("\n").filter((line) => /^(\+| *\d+\W)/.test(line));
    const shown = [...listed, ...views.map(({ output }) => output)];
    return typed
      .filter((line) => line.length >= MIN_TELLING_LENGTH)
      .slice(0, 5)
      .some(
        (line) =>
          shown.some((text) => text.includes(line)) && !run.slice(0, at).some(({ output }) => output.includes(line)),
      );
  });
}

/** A numbered excerpt that holds the typed text shows the file after the edit, and where an insertion went. */
function withEcho(edit: Edit, output: string): Edit {
  if (edit.echo || (edit.kind !== "replace" && edit.kind !== "splice")) return edit;
  const numbering = numberingOf([output]);
  const [window, other] = numbering ? readListing(output, numbering).windows : [];
  if (!window || other) return edit;
  const squeezed = (lines: readonly string[]): string =>
    lines
      .join("\n")
      .replace(/[ \t\r]+/g, " ")
      .trim();
  const { before, after } = editLines(edit);
  const [shown, typed] = [squeezed(window.lines), squeezed(after)];
  // One excerpt may not tell padding from indentation, so only the separators that have none are trusted outright.
  const isFaithful = /^ *\d+[\t→]/m.test(output) || window.lines.join("\n").includes(`\n${after.join("\n")}`);
  if (!isFaithful || !(typed ? shown.includes(typed) : !shown.includes(squeezed(before)))) return edit;
  const echo = withoutPhantomLine(window);
  if (edit.kind === "replace" || edit.count > 0) return { ...edit, echo };
  const standsAt = (at: number): boolean =>
    after.every((line, offset) => line.trim() === window.lines[at + offset]?.trim());
  const starts = window.lines.flatMap((_, at) => (standsAt(at) ? (window.start ?? 1) + at : []));
  return { ...edit, echo, start: starts.includes(edit.start ?? 0) ? edit.start : (starts[0] ?? edit.start) };
}

/** Puts a call's operations in its turn, in place of those from the first pass. */
function place({ turn, position, placed, operations, detail }: Use): void {
  const at = placed[0]
    ? turn.operations.indexOf(placed[0])
    : turn.operations.findLastIndex(({ call = position }) => call < position) + 1;
  const others = turn.operations.filter((operation) => !placed.includes(operation));
  turn.operations = others.toSpliced(at, 0, ...operationsOf(operations, detail, position));
}

function warning(uses: readonly Use[]): string {
  const [{ name, turn, puzzle, output, tool, sets }] = uses as [Use];
  const fault =
    puzzle === "result"
      ? `its answer ${JSON.stringify(firstLine(output).slice(0, 80))}`
      : `its arguments (${Object.keys(sets[0] ?? {}).join(", ")})`;
  const { isGuess, ...guess } = tool ??
    inferTool(
      name,
      actionOf(sets[0] ?? {}),
      uses.flatMap((use) => samplesOf(use, uses)),
    ) ?? { name, does: "write" };
  const lines = { ...guess, ...(puzzle === "result" && { success: firstLine(output).split(/ ?\S*[\d/.:]/, 1)[0] }) };
  return (
    `the tool "${name}" may have written in ${counted(uses.length, "call")}, first in turn ${turn.index}, and sage does not understand ${fault}. ` +
    `Correct this guess and add it to sage.config.json (see docs/logs.md): {"tools": [${JSON.stringify(lines)}]}`
  );
}
