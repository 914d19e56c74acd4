import { inAnyLanguage, wordsInAnyLanguage } from "../languages/registry.ts";

const TOKEN = /[\p{L}\p{N}_$]+|\S/gu;
/** These match the same as `TOKEN` and `WORD` in text that is all ASCII, and are several times faster. */
const ASCII_TOKEN = /[\w$]+|\S/g;
const ASCII_WORD = /[\w$]+/g;
const WORD = /[\p{L}\p{N}_$]+/gu;
const NOT_ASCII = /[^\0-\x7f]/;
const COMMENT_LINE = /^\s*(#|\/\/|\/\*|\*\s|\*\/|\*$)/;
const STRING_OR_COMMENT = /("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|(?:^|\s)(?:(?:#|\/\/\s).*$|\/\*\s.*?(?:\*\/|$))/g;
const DIRECTIVE = new RegExp(`^\\s*(?:${inAnyLanguage(({ directive }) => directive).source})`);
const KEYWORDS = new Set(["the", ...wordsInAnyLanguage(({ keywords }) => keywords)]);

/** Splits code in any language into words and single marks. Layout and the style of quotes make no difference. */
export function tokenize(code: string): string[] {
  return code.replaceAll("'", '"').match(NOT_ASCII.test(code) ? TOKEN : ASCII_TOKEN) ?? [];
}

/** Gives a key that is the same for two lines that differ only in white space and the style of quotes. */
export function lineKey(line: string): string {
  return line.replace(/\s+/g, "").replaceAll("'", '"');
}

export function isComment(line: string): boolean {
  return COMMENT_LINE.test(line) && !DIRECTIVE.test(line);
}

export function withoutComment(line: string): string {
  if (!line.includes("#") && !line.includes("//") && !line.includes("/*")) return line;
  if (DIRECTIVE.test(line)) return line.replace(/#(.*)/, (_, rest: string) => `#${withoutComment(rest)}`);
  return line.replace(STRING_OR_COMMENT, (_, string: string | undefined) => string ?? "");
}

/** Lists the names and literals in some code, which say what it is about. Keywords and punctuation do not. */
export function namesIn(code: string): string[] {
  return (code.match(NOT_ASCII.test(code) ? WORD : ASCII_WORD) ?? []).filter((word) => !KEYWORDS.has(word));
}

export function calleesIn(code: string): string[] {
  return [...code.matchAll(/\b(\w+)\(/g)].map(([, name = ""]) => name).filter((name) => !KEYWORDS.has(name));
}

/** Counts how many of `items` are also in `others`, each of those being used once. */
export function sharedCount(items: readonly string[], others: readonly string[]): number {
  const left = new Map<string, number>();
  for (const other of others) left.set(other, (left.get(other) ?? 0) + 1);
  return items.filter((item) => {
    const count = left.get(item);
    return count && left.set(item, count - 1);
  }).length;
}

/** Gives Dice's coefficient of two bags of tokens, from 0 to 1. */
export function similarity(a: readonly string[], b: readonly string[]): number {
  return a.length + b.length === 0 ? 0 : (2 * sharedCount(a, b)) / (a.length + b.length);
}
