import { CannotFollow } from "./limits.ts";
import { escapeRegex } from "./words.ts";

const CLASSES: Record<string, string> = {
  alpha: "a-zA-Z",
  digit: "0-9",
  alnum: "a-zA-Z0-9",
  upper: "A-Z",
  lower: "a-z",
  space: "\\s",
  blank: " \\t",
  xdigit: "0-9a-fA-F",
  punct: "!-/:-@\\[-`{-~",
  print: " -~",
  graph: "!-~",
};
const GNU_ESCAPES: Record<string, string> = { "<": "\\b(?=\\w)", ">": "\\b(?<=\\w)", "`": "(?<![^])", "'": "(?![^])" };
/** JavaScript takes a carriage return for a line's end. These tools do not. */
const LINE = { start: "(?<![^\\n])", end: "(?![^\\n])" };
const POSIX_TOKEN = /\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\x[\da-fA-F]{2}|\\.|./gs;

function compile(source: string, flags: string): RegExp {
  try {
    return new RegExp(source, flags);
  } catch {
    throw new CannotFollow("its regular expression is not followed");
  }
}

function bracket(token: string): string {
  const [, negation = "", members = ""] = /^\[(\^?)(.*)\]$/s.exec(token) ?? [];
  const inner = members.replace(/\[:(\w+):\]|\\[nt]|[\\\][]/g, (part, name?: string) =>
    name ? (CLASSES[name] ?? "") : part.length > 1 ? part : `\\${part}`,
  );
  return `[${negation}${inner}]`;
}

/** Translates a basic or extended regular expression with GNU's additions. */
export function posixRegex(pattern: string, isExtended: boolean, flags = ""): RegExp {
  const tokens: string[] = pattern.match(POSIX_TOKEN) ?? [];
  const operator = (token = ""): string | undefined =>
    (isExtended ? /^[(){}|+?]$/ : /^\\[(){}|+?]$/).test(token) ? token.at(-1) : undefined;
  const opens = (at: number): boolean => at === 0 || /[(|]/.test(operator(tokens[at - 1]) ?? "");
  const isMultiline = flags.includes("m");
  const parts = tokens.map((token, at) => {
    const special = operator(token);
    const isRepeat = (part = ""): boolean => part === "*" || /[+?}]/.test(operator(part) ?? "");
    if (/[+?]/.test(special ?? "") && isRepeat(tokens[at - 1]))
      throw new CannotFollow("its regular expression is not followed");
    if (special) return special === "{" && tokens[at + 1] === "," ? "{0" : special;
    if (token === "*") return opens(at) || (tokens[at - 1] === "^" && opens(at - 1)) ? "\\*" : "*";
    if (token === "^") return isExtended || opens(at) ? (isMultiline ? LINE.start : "^") : "\\^";
    const closes = at === tokens.length - 1 || /[)|]/.test(operator(tokens[at + 1]) ?? "");
    if (token === "$") return isExtended || closes ? (isMultiline ? LINE.end : "$") : "\\$";
    if (token === ".") return isMultiline ? "[^\\n]" : "[^]";
    if (token === "[" || /^\\[doc]$/.test(token)) throw new CannotFollow("its regular expression is not followed");
    if (token.startsWith("[")) return bracket(token);
    if (/^\\([wWsSbBntrfv1-9]|x..)$/.test(token)) return /\d$/.test(token) ? `(?:${token})` : token;
    return token.length > 1 ? (GNU_ESCAPES[token.slice(1)] ?? escapeRegex(token.slice(1))) : escapeRegex(token);
  });
  return compile(parts.join(""), flags.includes("i") ? "gi" : "g");
}

/** Finds the next match. POSIX wants the longest, where JavaScript takes the first alternative that fits. */
export function longestMatch(regex: RegExp, text: string, from: number): RegExpExecArray | null {
  regex.lastIndex = from;
  let match = regex.exec(text);
  if (!match || !/(?<!\\)(\||\)[*+?{])/.test(regex.source)) return match;
  // Lengths are measured from just before the match, so that the cost does not follow the length of the line.
  const { index } = match;
  const start = Math.max(index - 1, 0);
  for (let longer: RegExpExecArray | null = match; longer; ) {
    match = longer;
    const source: string = `(?:${regex.source})(?<=[^]{${index - start + match[0].length + 1}})`;
    const further: RegExp = new RegExp(source, regex.flags.replace("g", "y"));
    further.lastIndex = index - start;
    longer = further.exec(text.slice(start));
  }
  return Object.assign(match, { index });
}

const PERL_TOKEN = /\\Q.*?(?:\\E|$)|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\(\?P[<=]\w+[>)]|\\.|./gs;

/** Translates a regular expression of Perl or Python. `flags` may hold i, m, s and x. */
export function perlRegex(given: string, givenFlags: string, dialect: "perl" | "python"): RegExp {
  const [inline = "", inlineFlags = ""] = /^\(\?([imsx]+)\)/.exec(given) ?? [];
  const flags = givenFlags + inlineFlags;
  if (flags.includes("x")) throw new CannotFollow("its regular expression is not followed");
  const isMultiline = flags.includes("m");
  const beforeLastNewline = "(?=\\n?$)";
  const meanings = new Map([
    [".", flags.includes("s") ? "[^]" : "[^\\n]"],
    ["^", isMultiline ? (dialect === "perl" ? "(?:^|(?<=\\n)(?!$))" : LINE.start) : "^"],
    ["$", isMultiline ? LINE.end : beforeLastNewline],
    ["\\A", "^"],
    ["\\z", "$"],
    ["\\Z", dialect === "perl" ? beforeLastNewline : "$"],
    ["\\h", "[ \\t]"],
    ["\\R", "(?:\\r?\\n)"],
  ]);
  const source = given.slice(inline.length).replace(PERL_TOKEN, (token) => {
    if (token.startsWith("\\Q")) return escapeRegex(token.slice(2).replace(/\\E$/, ""));
    if (token.startsWith("(?P")) return token[3] === "<" ? `(?${token.slice(3)}` : `\\k<${token.slice(4, -1)}>`;
    if (token.startsWith("["))
      return token.replace(/^(\[\^?)\]/, "$1\\]").replace(/\[:(\w+):\]/g, (_, name: string) => CLASSES[name] ?? "");
    if (!meanings.has(token) && /^\\[^\W\dwWsSdDbBntrfvx_]$/.test(token))
      throw new CannotFollow("its regular expression is not followed");
    return meanings.get(token) ?? token;
  });
  return compile(source, flags.includes("i") ? "gi" : "g");
}
