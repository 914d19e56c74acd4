// What a task or a failed check says about where the flaw is: stack traces, locations, names and quoted code.
import { posix } from "node:path";
import { ancestry, isDistinctive, START } from "../../history/line.ts";
import { inAnyLanguage, languageOf } from "../../languages/registry.ts";
import { symbolParts } from "../../syntax/symbols.ts";
import { lineKey } from "../../syntax/tokens.ts";
import { isSamePath, repositoryPath } from "../../trace/paths.ts";
import { type FinalFile, removedAt } from "../code/final-code.ts";
import type { Statement } from "../code/statements.ts";
import type { Subject } from "../subject.ts";
import type { Block } from "./blocks.ts";

/** One frame of a stack trace, or a location in prose. Its line counts from 1. */
interface Frame {
  path?: string;
  line?: number;
  name?: string;
}

/** How strongly some text points at a block, from 0 to 1, and at which of its statements. */
export interface Pointer {
  strength: number;
  statement?: Statement;
  /** The function's name as the text has it. The log may not show the function's head. */
  name?: string;
}

const FRAME = inAnyLanguage(({ stackTrace }) => stackTrace?.frames, "g");
/** A sanitizer gives only the function's name for a program that was built without line numbers. */
const BARE_FRAME = /#\d+ +0x[\da-f]+ in (?:\w+::)*(\w+)/;
/** Matches `lines 10-20 of a.py`, `a.py, line 10` and `a.py#L10`. */
const LINE_IN_PROSE =
  /\blines? (?<before>\d+)[-–\d ]* (?:of|in) \W?(?<of>[\w./-]+\.\w+)|(?<![\w./-])(?<path>[\w./-]+\.\w+)\W{0,4}(?:(?:at|on|near|around) )?(?:lines?:? |(?<=#)L)(?<after>\d+)/i;
/** A frame has no file name and no function name this long, and the patterns would be slow on it. */
const MAX_LINE = 1000;
/** Frames this many lines apart belong to different traces. */
const TRACE_GAP = 6;

/** Splits a text's frames into traces, each with its innermost frame first. */
function tracesIn(text: string): Frame[][] {
  const traces: Frame[][] = [];
  let previous = -TRACE_GAP;
  for (const [at, whole] of text.split("\n").entries()) {
    const frames = framesIn(whole.slice(0, MAX_LINE));
    if (frames.length === 0) continue;
    if (at - previous >= TRACE_GAP || /^\s*#0 /.test(whole)) traces.push([]);
    traces.at(-1)?.push(...frames);
    previous = at;
  }
  return traces.map((frames) =>
    frames.some(({ path = "" }) => languageOf(path)?.stackTrace?.isInnermostLast) ? frames.toReversed() : frames,
  );
}

function framesIn(text: string): Frame[] {
  if (!/\d/.test(text)) return [];
  const frames = [...text.matchAll(FRAME)].map((frame) => {
    const [path = "", line, name] = frame.slice(1).filter(Boolean);
    return { path: repositoryPath(path, null).replace(/^(\.\.\/)+/, ""), line: Number(line), name };
  });
  if (frames.length > 0) return frames;
  const { path, of, before, after } = LINE_IN_PROSE.exec(text)?.groups ?? {};
  if (path ?? of) return [{ path: path ?? of, line: Number(before ?? after) }];
  const name = BARE_FRAME.exec(text)?.[1];
  return name ? [{ name }] : [];
}

/**
 * Follows a text's traces into the known code. A frame counts for less the further it is from the fault, and so does a
 * later trace, such as that of where the memory was freed. A task numbers the lines of the `start`, and a failed check
 * those of the `final` code.
 */
export function tracedBlocks(text: string, blocks: readonly Block[], state: "start" | "final"): Map<Block, Pointer> {
  const pointers = new Map<Block, Pointer>();
  let order = 1;
  for (const frames of tracesIn(text)) {
    const met = new Set<Block>();
    for (const frame of frames) {
      const [block, pointer] = placeOf(frame, blocks, state) ?? [];
      if (!block || met.has(block)) continue;
      const strength = 1 / order / met.add(block).size;
      const known = pointers.get(block);
      pointers.set(block, {
        strength: Math.max(strength, known?.strength ?? 0),
        statement: known?.statement ?? pointer?.statement,
        name: known?.name ?? pointer?.name,
      });
    }
    if (met.size > 0) order += 1;
  }
  return pointers;
}

function placeOf(
  { path, line, name }: Frame,
  blocks: readonly Block[],
  state: "start" | "final",
): [Block, Omit<Pointer, "strength">] | undefined {
  // A report may come from another machine, so a frame that names its function needs only the file's name to agree.
  const isFile = ({ file }: Block): boolean =>
    !path || isSamePath(file.path, name ? posix.basename(path) : path.replace(/^.*-packages\//, ""));
  const inFile = blocks.filter(isFile);
  for (const file of new Set(line ? inFile.map((block) => block.file) : [])) {
    const statement = statementOnLine(file, line ?? 0, state);
    const block = statement && inFile.find(({ statements }) => statements.includes(statement));
    if (!block) continue;
    if (!name || name === block.name) return [block, { statement }];
    const isHeadUnseen = file.lines.slice(statement.symbol?.first, statement.first).includes(null);
    if (isHeadUnseen && !inFile.some((other) => other.name === name)) return [block, { statement, name }];
  }
  // The number is no use if it is from another version or the log does not number the line, but the name still is.
  const named = name ? inFile.filter((block) => block.name === name) : [];
  const block = named.find(({ isTouched }) => isTouched) ?? named[0];
  return block && [block, {}];
}

function statementOnLine(file: FinalFile, number: number, state: "start" | "final"): Statement | undefined {
  const { all, live } = file.history.weave.body;
  const line = (state === "start" ? all.filter(({ born }) => born === START) : live)[number - 1];
  if (!line?.text) return undefined;
  const at = file.snapshot.lines.findIndex((kept) => kept === line || (kept.parent && ancestry(kept).includes(line)));
  return file.statements.find((item) =>
    at < 0 ? removedAt(file, item).includes(line) : item.first <= at && at <= item.last,
  );
}

/** Gives a function that counts how many of some code's lines a task quotes. */
export function quotedLines(task: string): (code: string) => number {
  const unnumbered = task.split("\n").map((line) => line.replace(/^\s*(\d+[:|\t ]|[->+] )/, ""));
  const quotes = [...unnumbered, ...(task.match(/(?<=`)[^`\n]+(?=`)/g) ?? [])];
  const keys = new Set(quotes.filter((text) => isDistinctive(text) && /[(=[]/.test(text)).map(lineKey));
  return (code) => (keys.size === 0 ? 0 : code.split("\n").filter((line) => keys.has(lineKey(line))).length);
}

/** Gives a function that says whether a text names a file, by the end of its path or as a dotted module. */
export function fileNamer(text: string): (path: string) => boolean {
  const words = [...new Set(text.match(/[\w@./-]*\w/g))].filter((word) => word.includes("."));
  const files = words.map((word) => word.replace(/^(\.*\/)+/, ""));
  const modules = words.map((word) => `.${word}.`);
  return (path) => {
    const module = `.${path
      .replace(/(\/__init__)?\.\w+$/, "")
      .split("/")
      .slice(-2)
      .join(".")}.`;
    return files.some((file) => isSamePath(path, file)) || modules.some((name) => name.includes(module));
  };
}

/** Gives 1 if one of the case's hints points at the block, and 0.5 if hints point only at its file. */
export function atHint({ case: entry }: Subject, { file, name, statements }: Block): number {
  const hints = entry.hints?.filter(({ path }) => isSamePath(path, file.path)) ?? [];
  if (hints.length === 0) return 0;
  const start = file.history.weave.body.all.filter(({ born }) => born === START);
  const held = new Set(file.snapshot.lines.slice(statements[0]?.first, (statements.at(-1)?.last ?? 0) + 1));
  const isAt = hints.some(({ symbol, lines }) =>
    symbol
      ? symbolParts(symbol).at(-1) === name
      : lines && start.slice(lines[0] - 1, lines[1]).some((line) => held.has(line)),
  );
  return isAt ? 1 : 0.5;
}
