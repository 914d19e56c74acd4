import type { Spot } from "../confirm/screens/flaw-between.ts";
import { namesIn, sharedCount, similarity, withoutComment } from "../syntax/tokens.ts";

/** This many lines on each side of a line are its surroundings. */
const REACH = 12;
/** Shorter lines recur too often to count as a shared neighbour. */
const MIN_NEIGHBOUR = 8;
/** An edit leaves this much of two lines' names alike, or this share of the shorter line's names in the longer. */
const EDIT = { alike: 0.65, contained: 0.8, names: 3 };

/** Gives code without all that a formatter changes: white space, round brackets, separators and the kind of quote. */
export function flat(code: string | null | undefined): string {
  return (code ?? "").replace(/[\s(),;\\]+/g, "").replace(/['`]/g, '"');
}

/** Scores from 0 to 1 how much one line looks like an edit of another. It is 0 for a line that is no such edit. */
export function resemblance(a: string, b: string): number {
  const [first, second] = [namesIn(withoutComment(a).trim() || a), namesIn(withoutComment(b).trim() || b)];
  const fewest = Math.min(first.length, second.length);
  const alike = similarity(first, second);
  const isContained = fewest >= EDIT.names && sharedCount(first, second) >= EDIT.contained * fewest;
  return isContained || (fewest > 1 && alike >= EDIT.alike) ? alike : 0;
}

/** The flat text of a line, and of the lines around it. */
export interface Passage {
  before: string;
  line: string;
  after: string;
  neighbours: string[];
}

export function passageAt({ lines, at }: Pick<Spot, "lines" | "at">): Passage {
  const before = lines.slice(Math.max(at - REACH, 0), at).map(flat);
  const after = lines.slice(at + 1, at + 1 + REACH).map(flat);
  const neighbours = [...new Set([...before, ...after])].filter(({ length }) => length >= MIN_NEIGHBOUR);
  return { before: before.join(""), line: flat(lines[at]), after: after.join(""), neighbours };
}

/** How two lines compare in their places. */
export interface Fit {
  /** They are the same code, though a formatter may have broken it into other lines. */
  isSame: boolean;
  /** How many characters around them agree. Those that adjoin the line count twice. */
  context: number;
}

export function fitOf(a: Passage, b: Passage): Fit {
  const [short, long] = a.line.length <= b.line.length ? [a, b] : [b, a];
  const offset = short.line ? long.line.indexOf(short.line) : -1;
  const [head, tail] = [long.line.slice(0, offset), long.line.slice(offset + short.line.length)];
  const isSame = offset >= 0 && short.before.endsWith(head) && short.after.startsWith(tail);
  const [before, after] = isSame ? [long.before + head, tail + long.after] : [long.before, long.after];
  const around = `${long.before}\n${long.after}`;
  const shared = short.neighbours.reduce((sum, line) => sum + (around.includes(line) ? line.length : 0), 0);
  return { isSame, context: shared + agreeing(short.before, before, -1) + agreeing(short.after, after, 1) };
}

/** Counts the characters that two texts share at their starts, or with a `step` of -1 at their ends. */
function agreeing(a: string, b: string, step: 1 | -1): number {
  let count = 0;
  const at = (text: string): string | undefined => text[step === 1 ? count : text.length - 1 - count];
  while (at(a) !== undefined && at(a) === at(b)) count += 1;
  return count;
}
