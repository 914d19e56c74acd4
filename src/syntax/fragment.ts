import { tokenize, withoutComment } from "./tokens.ts";

/** A span's lines are counted from 0, and both ends are included. */
export interface Span {
  first: number;
  last: number;
}

/** Formatters add and remove these tokens. */
const LAYOUT = new Set(["(", ")", ",", ";", "\\"]);
/** Stands for a line that is not known, so that no match runs across it. */
const UNKNOWN = " ";

const TOKENIZERS: ((line: string) => string[])[] = [
  tokenize,
  (line) => tokenize(withoutComment(line)).filter((token) => !LAYOUT.has(token)),
];

/**
 * Finds every place where a fragment stands in some lines, whatever its white space, line breaks and quotes. If there
 * is none, comments, brackets and commas are set aside too. Words must match whole: `eval(x)` is not in
 * `literal_eval(x)`.
 */
export function findFragment(lines: readonly (string | null)[], fragment: string): Span[] {
  for (const read of TOKENIZERS) {
    const spans = find(lines, fragment.split("\n").flatMap(read), read);
    if (spans.length > 0) return spans;
  }
  return [];
}

function find(lines: readonly (string | null)[], wanted: string[], read: (line: string) => string[]): Span[] {
  const [head] = wanted;
  if (head === undefined) return [];
  const tokens: string[][] = new Array(lines.length);
  const tokensOf = (number: number): string[] => {
    const line = lines[number];
    tokens[number] ??= typeof line === "string" ? read(line) : [UNKNOWN];
    return tokens[number];
  };
  /** Gives the last line of a match that starts at a token, or -1. */
  const endOf = (first: number, from: number): number => {
    let [number, at] = [first, from];
    for (const token of wanted) {
      while (at >= tokensOf(number).length) [number, at] = [number + 1, 0];
      if (tokensOf(number)[at++] !== token) return -1;
    }
    return number;
  };
  const spans: Span[] = [];
  lines.forEach((line, first) => {
    // Most lines need not be split into tokens at all. A quotation mark may be spelled in two ways.
    if (line === null || (head !== '"' && !line.includes(head))) return;
    for (let at = tokensOf(first).indexOf(head); at >= 0; at = tokensOf(first).indexOf(head, at + 1)) {
      const last = endOf(first, at);
      if (last >= 0) spans.push({ first, last });
    }
  });
  return spans;
}
