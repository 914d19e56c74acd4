import type { Passage, WordsField } from "./own-words.ts";

/** Words that were found in a turn. `text` is the log's own spelling, from `start` up to `end` of the named passage. */
export interface Quotation {
  text: string;
  field: WordsField;
  item?: number;
  start: number;
  end: number;
}

const WORD = /[\p{L}\p{N}_]/u;
const PLAIN: Record<string, string> = {
  "‘": "'",
  "’": "'",
  "‚": "'",
  "“": '"',
  "”": '"',
  "„": '"',
  "«": '"',
  "»": '"',
};
const TYPOGRAPHIC = /[‘’‚“”„«»]/g;
const SPACE = /\s*/y;

/** Straightened texts are kept, because a turn's passages are searched once for each of its quotations. */
const plainTexts = new WeakMap<Passage, string>();

/**
 * The one check that every judge's quotations pass through. White space and the shape of quotation marks may differ.
 * Every word must be there, whole, in order and in the same case.
 */
export function findQuotation(passages: readonly Passage[], quote: string): Quotation | undefined {
  if (!WORD.test(quote)) return undefined;
  const wanted = straighten(quote).trim();
  const first = /^\S*/.exec(wanted)?.[0] ?? "";
  for (const passage of passages) {
    const { field, item, text, spans } = passage;
    const plain = plainTexts.get(passage) ?? straighten(text);
    plainTexts.set(passage, plain);
    for (let start = plain.indexOf(first); start >= 0; start = plain.indexOf(first, start + 1)) {
      const end = endOfMatch(plain, start, wanted);
      if (end < 0 || splitsWord(plain, start) || splitsWord(plain, end)) continue;
      if (spans.some(([from, to]) => from <= start && end <= to))
        return { text: text.slice(start, end), field, item, start, end };
    }
  }
  return undefined;
}

/** Replaces typographic quotation marks with plain ones. The text's length, and so its offsets, stay the same. */
function straighten(text: string): string {
  return text.replace(TYPOGRAPHIC, (mark) => PLAIN[mark] ?? mark);
}

/** Where the text has white space, the quotation must too. The text may lack some, but not between two letters. */
function endOfMatch(text: string, start: number, wanted: string): number {
  let at = start;
  for (let next = 0; next < wanted.length; ) {
    const wordStart = afterSpace(wanted, next);
    if (wordStart > next) {
      const before = at;
      at = afterSpace(text, at);
      if (at === before && splitsWord(text, at)) return -1;
    }
    if (text.charCodeAt(at) !== wanted.charCodeAt(wordStart)) return -1;
    at += 1;
    next = wordStart + 1;
  }
  return at;
}

function afterSpace(text: string, at: number): number {
  const code = text.charCodeAt(at);
  if (at >= text.length || (code > 32 && code < 127)) return at;
  SPACE.lastIndex = at;
  SPACE.test(text);
  return SPACE.lastIndex;
}

function splitsWord(text: string, at: number): boolean {
  // Scripts that put no space between words have no boundary to respect.
  const isLetter = (character = ""): boolean => WORD.test(character) && character < "\u0e00";
  return isLetter(text[at - 1]) && isLetter(text[at]);
}
