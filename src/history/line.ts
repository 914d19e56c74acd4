import { lineKey } from "../syntax/tokens.ts";

/** Writes are numbered from 1 in the order of the run. 0 stands for the state before the agent began. */
export type WriteId = number;
export const START: WriteId = 0;
export const END: WriteId = Number.MAX_SAFE_INTEGER;

/**
 * A line continues an earlier one in one of four ways: it is `retyped` in place (or re-indented), `moved`, `revived`
 * after a write had deleted it, or `rewritten` with a small change.
 */
export type Descent = "retyped" | "moved" | "revived" | "rewritten";

/**
 * This is one line of a file, for as long as its text stays the same. Every snapshot that holds it shares this object.
 */
export interface Line {
  /** The text is null until the log shows it. */
  text: string | null;
  born: WriteId;
  alive: boolean;
  /** These are the writes that removed the line and brought it back, alternately. */
  flips?: WriteId[];
  /** This is the last moment at which the log showed the line or wrote it. */
  seen: number;
  parent?: { line: Line; descent: Descent; fromOtherFile?: boolean };
  /** `born` may be wrong, because the line was first seen after a write that hid what came before it. */
  doubtful?: boolean;
  /** `keyOf` keeps its result here. */
  key?: { text: string; key: string };
}

export function newLine(text: string | null, born: WriteId, seen: number = born): Line {
  // Every line has every field from the start, so that the engine sees one shape.
  return { text, born, alive: true, flips: undefined, seen, parent: undefined, doubtful: undefined, key: undefined };
}

/** The key is cached, because a line is compared when it is written and again when it is removed. */
export function keyOf(line: Line): string {
  const text = line.text ?? "";
  if (line.key?.text !== text) line.key = { text, key: lineKey(text) };
  return line.key.key;
}

export function flip(line: Line, write: WriteId): void {
  line.flips = line.flips ? [...line.flips, write] : [write];
  line.alive = !line.alive;
}

export function isAliveAt(line: Line, write: WriteId): boolean {
  if (line.born > write) return false;
  let isAlive = true;
  if (line.flips) for (const id of line.flips) if (id <= write) isAlive = !isAlive;
  return isAlive;
}

/** Lists the line and the lines that it continues, newest first. */
export function ancestry(line: Line): Line[] {
  const chain = [line];
  for (let link = line.parent; link; link = link.line.parent) chain.push(link.line);
  return chain;
}

export function expandTabs(text: string): string {
  return text.includes("\t")
    ? text.split("\t").reduce((done, part) => done + " ".repeat(8 - (done.length % 8)) + part)
    : text;
}

/**
 * Tells whether a line could be shown as `shown`. Viewers expand tabs, to any width, and drop carriage returns and
 * trailing space.
 */
export function couldShowAs({ text }: Line, shown: string): boolean {
  if (text === null || text === shown || shownForm(text) === shownForm(shown)) return true;
  const squeezed = (line: string): string => line.replace(/[ \t]+/g, " ").trimEnd();
  return text.includes("\t") !== shown.includes("\t") && squeezed(text) === squeezed(shown);
}

export function shownForm(text: string): string {
  return expandTabs(text).trimEnd();
}

/** Short lines such as `)` and `else:` recur too often to say where they came from. */
export function isDistinctive(text: string | null): text is string {
  return text !== null && text.length >= 8 && text.trim().length >= 8;
}

/** Maps each distinctive text to its position, or to -1 if it occurs more than once. */
export function uniquePlaces(texts: readonly (string | null)[]): Map<string, number> {
  const places = new Map<string, number>();
  texts.forEach((text, at) => {
    if (isDistinctive(text)) places.set(text, places.has(text) ? -1 : at);
  });
  return places;
}
