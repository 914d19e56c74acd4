import { isAliveAt, type Line, type WriteId } from "../line.ts";
import { type Content, holdsRun } from "../segment.ts";
import type { Weave } from "../weave.ts";
import { CannotFollow } from "./limits.ts";

// Commands work on plain strings. What is not known of a file travels through them as Unicode noncharacters.

/** Begins the placeholder for one line whose text is not known. */
export const UNKNOWN_LINE = "\uFDD0";
/** Begins the placeholder for a gap, which is any number of unknown lines. */
export const GAP = "\uFDD1";
/** Stands for any other text that is not known, such as the value of a variable. */
export const UNKNOWN = "\uFDD2";

const MARK = /[\uFDD0-\uFDD2]/;
const TOKEN = /^[\uFDD0\uFDD1][\uE000-\uEFFF]{2}$/;
const RADIX = 0x1000;
/** A longer run of unknown lines is folded into one gap. It keeps a margin, for scripts that look around a match. */
const FOLD = { above: 2000, margin: 100 };
export const MAX_UNKNOWN_LINES = 50_000;

export const isKnown = (text: string): boolean => !MARK.test(text);

/** Splits a text into lines, each with its newline. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export interface Gap {
  weave: Weave;
  /** The gap follows this segment, where 0 is the body. */
  after: number;
  /** These say when the file was read, and how many lines its body had. */
  moment: WriteId;
  length: number;
  /** This is how many lines the body had ever held. While this stays the same, nothing has been learnt of the gap. */
  everHeld: number;
}

/** Turns partly known files into strings, and back. */
export class Placeholders {
  readonly #meanings: (Line | Line[] | Gap)[] = [];
  readonly #tokens = new Map<Line, string>();
  /** This holds the latest token for a folded run, by the run's first line. */
  readonly #folds = new Map<Line, string>();

  /** Gives a file as text. Nothing is folded in the first `numbered` lines, which the command may name by number. */
  render(weave: Weave, moment: WriteId, numbered = 0): string {
    const body = this.#spell(weave.body.live, numbered, FOLD.margin, weave.body.intactRuns);
    const { size, live } = weave.body;
    if (weave.bounded) return body.join("\n");
    const gap = (after: number): string =>
      this.#token(GAP, { weave, after, moment, length: live.length, everHeld: size });
    const unplaced = weave.unplaced.flatMap((segment, at) => [...this.#spell(segment.live), gap(at + 1)]);
    return [...body, gap(0), ...unplaced, ""].join("\n");
  }

  /** Puts into a text what has been learnt since it was rendered, with at least `length` lines before a gap. */
  refresh(text: string, length: number, numbered?: number): string {
    const lines = text.split("\n").flatMap((line, at) => {
      const meaning = this.#meaningOf(line);
      if (Array.isArray(meaning)) return numbered === undefined ? line : this.#spell(meaning, numbered - at, 0);
      if (!meaning || !("weave" in meaning)) return meaning?.text ?? line;
      const { weave, moment, after } = meaning;
      if (after > 0) return line;
      if (!weave.bounded) weave.body.extendTo(weave.body.live.length + length - at);
      if (weave.body.size === meaning.everHeld && !weave.extentAt(moment).bounded) return line;
      const body = weave.body.all.filter((old) => isAliveAt(old, moment));
      const learnt = this.#spell(body.slice(meaning.length), (numbered ?? 0) - at);
      if (weave.extentAt(moment).bounded) return learnt.at(-1) === "" ? learnt.slice(0, -1) : learnt;
      return [...learnt, this.#token(GAP, { ...meaning, length: body.length })];
    });
    return lines.join("\n");
  }

  #meaningOf(line: string): Line | Line[] | Gap | undefined {
    if (line.length !== 3 || !TOKEN.test(line)) return undefined;
    return this.#meanings[(line.charCodeAt(1) - 0xe000) * RADIX + line.charCodeAt(2) - 0xe000];
  }

  /** Splits a text into runs of lines and the gaps between them. */
  parse(text: string): { runs: (Content | Line[])[][]; gaps: Gap[]; isGarbled: boolean } {
    if (isKnown(text)) return { runs: [text.split("\n")], gaps: [], isGarbled: false };
    const runs: (Content | Line[])[][] = [[]];
    const gaps: Gap[] = [];
    for (const line of text.split("\n")) {
      const meaning = this.#meaningOf(line);
      if (meaning && "weave" in meaning) {
        gaps.push(meaning);
        runs.push([]);
      } else runs.at(-1)?.push(meaning ?? (isKnown(line) ? line : null));
    }
    const folds = runs.flat().filter(Array.isArray).length;
    // A gap that a command joined to other text no longer stands for its lines.
    return { runs, gaps, isGarbled: gaps.length === 0 && text.split(GAP).length - 1 > folds };
  }

  #spell(lines: readonly Line[], numbered = 0, margin = FOLD.margin, intact?: Set<Line[]>): string[] {
    const texts: string[] = [];
    for (let [at, end, unknown] = [0, 0, 0]; at < lines.length; at += 1) {
      const line = lines[at] as Line;
      if (end <= at) for (end = at; lines[end]?.text === null; ) end += 1;
      const isInsideRun = at >= numbered + margin && end - at > FOLD.above;
      if (isInsideRun && lines.slice(at - margin, at).every(({ text }) => text === null)) {
        texts.push(this.#fold(lines, at, end - margin, intact));
        at = end - margin - 1;
      } else if (line.text === null && ++unknown > MAX_UNKNOWN_LINES && numbered > 0) {
        throw new CannotFollow(`it counts through more than ${MAX_UNKNOWN_LINES} lines that the log had not shown`);
      } else texts.push(line.text ?? this.#unknownLine(line));
    }
    return texts;
  }

  #unknownLine(line: Line): string {
    if (!this.#tokens.has(line)) this.#tokens.set(line, this.#token(UNKNOWN_LINE, line));
    return this.#tokens.get(line) as string;
  }

  #fold(lines: readonly Line[], from: number, to: number, intact?: Set<Line[]>): string {
    const first = lines[from] as Line;
    const run = this.#meaningOf(this.#folds.get(first) ?? "") as Line[] | undefined;
    if (run?.length !== to - from || !(intact?.has(run) || holdsRun(lines, from, run)))
      this.#folds.set(first, this.#token(GAP, lines.slice(from, to)));
    return this.#folds.get(first) as string;
  }

  #token(mark: string, meaning: Line | Line[] | Gap): string {
    const id = this.#meanings.push(meaning) - 1;
    return mark + String.fromCharCode(0xe000 + Math.floor(id / RADIX), 0xe000 + (id % RADIX));
  }
}
