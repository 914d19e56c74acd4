import { LIMITS } from "./limits.ts";

/** Where a text stops being JSON that sage reads. V8's own messages often give no place, and differ by version. */
export type JsonFault = { at: number } & ({ kind: "truncated" | "too-deep" } | { kind: "syntax"; reason: string });

interface JsonScan {
  fault?: JsonFault;
  /** Python writes NaN and Infinity, which JSON lacks. They are no fault. */
  nonNumbers: [start: number, end: number][];
}

type Wanted = "value" | "key" | "colon" | "comma";

const NOT_SPACE = /[^ \t\r\n]/g;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null|(NaN|-?Infinity)/y;
/** A quote, a backslash or a control character. */
const STRING_MARK = /[^ !#-[\]-\uffff]/g;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
/** The start of a word, a number or an escape, and then the end of the text. */
const CUT_TOKEN = /(?:t|tr|tru|f|fa|fal|fals|n|nu|nul|-|\.|[eE][+-]?|\\(?:u[\da-fA-F]{0,3})?)?\s*$/y;

/** Walks a text by JSON's grammar, up to its first fault. It builds no value, and its memory is bounded by the nesting limit. */
export function scanJson(text: string): JsonScan {
  const nonNumbers: JsonScan["nonNumbers"] = [];
  const closers: string[] = [];
  let wanted: Wanted = "value";
  let previous = -1;
  for (let at = skipSpace(text, 0); ; ) {
    const mark = text[at];
    const closer = closers.at(-1);
    if (wanted === "comma" && !closer) {
      return mark ? { nonNumbers, fault: syntax(at, `found ${shown(text, at)} after the end`) } : { nonNumbers };
    }
    let next: number | JsonFault = at + 1;
    if (closer && mark === closer && (wanted === "comma" || text[previous] === (closer === "]" ? "[" : "{"))) {
      closers.pop();
      wanted = "comma";
    } else if (closer && mark === closer && text[previous] === ",") next = syntax(previous, "a trailing comma");
    else if (wanted === "comma" && mark === ",") wanted = closer === "]" ? "value" : "key";
    else if (wanted === "comma") next = unexpected(text, at, `"," or "${closer}"`);
    else if (wanted === "colon") {
      if (mark !== ":") next = unexpected(text, at, '":"');
      wanted = "value";
    } else if (mark === '"') {
      next = afterString(text, at);
      wanted = wanted === "key" ? "colon" : "comma";
    } else if (wanted === "key") next = unexpected(text, at, "a key in double quotes");
    else if (mark === "[" || mark === "{") {
      if (closers.push(mark === "[" ? "]" : "}") > LIMITS.nesting) next = { kind: "too-deep", at };
      wanted = mark === "[" ? "value" : "key";
    } else {
      const scalar = matchAt(SCALAR, text, at);
      if (scalar?.[1]) nonNumbers.push([at, SCALAR.lastIndex]);
      next = scalar ? SCALAR.lastIndex : unexpected(text, at, "a value");
      wanted = "comma";
    }
    if (typeof next !== "number") return { nonNumbers, fault: next };
    previous = at;
    at = skipSpace(text, next);
  }
}

function afterString(text: string, start: number): number | JsonFault {
  for (let from = start + 1; ; from = ESCAPE.lastIndex) {
    const at = matchAt(STRING_MARK, text, from)?.index ?? text.length;
    if (text[at] === '"') return at + 1;
    if (matchAt(ESCAPE, text, at)) continue;
    if (text[at] === "\\") return cutAt(text, at) ?? syntax(at, "a backslash that starts no escape");
    const isLineEnd = text[at] === "\n" || text[at] === "\r";
    return cutAt(text, at) ?? syntax(at, isLineEnd ? "the line ends in a string" : `${shown(text, at)} in a string`);
  }
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function skipSpace(text: string, from: number): number {
  return text.charCodeAt(from) > 0x20 ? from : (matchAt(NOT_SPACE, text, from)?.index ?? text.length);
}

function syntax(at: number, reason: string): JsonFault {
  return { kind: "syntax", at, reason };
}

function cutAt(text: string, at: number): JsonFault | undefined {
  return matchAt(CUT_TOKEN, text, at) ? { kind: "truncated", at: text.trimEnd().length } : undefined;
}

function unexpected(text: string, at: number, expected: string): JsonFault {
  return cutAt(text, at) ?? syntax(at, `expected ${expected}, found ${shown(text, at)}`);
}

/** Anything but plain ASCII is given by its number: it may be invisible, a look-alike or a terminal's command. */
function shown(text: string, at: number): string {
  const code = text.codePointAt(at) ?? 0;
  if (code <= 0x20 || code >= 0x7f) return `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  return text[at] === '"' ? "a double quote" : `"${text[at]}"`;
}
