import type { ArithmeticExpression, HereDoc, ParameterExpansionPart, Script, Word, WordPart } from "unbash";
import { CannotFollow, limited, withinTime } from "./limits.ts";
import { isKnown, UNKNOWN } from "./placeholders.ts";
import type { Host } from "./program.ts";

export interface Expander extends Host {
  capture(script: Script): string;
  /** Gives the name of a file that holds a script's output. */
  captureToFile(script: Script): string;
}

/** This is a part of a word. `splits` is set for the result of an unquoted expansion, `glob` for a pattern. */
interface WordPiece {
  text: string;
  splits?: boolean;
  glob?: boolean;
}

const MAX_WORDS = 10_000;
const MAX_UNWATCHED_STARS = 3;

export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

export function globSource(glob: string, star = "[^/]*"): string {
  return glob.replace(/\[[!^]?[^\]]+\]|\*+|./gs, (part) => {
    if (part.startsWith("*")) return star;
    if (part.length > 1) return part.replace(/^\[!/, "[^");
    return part === "?" ? "[^/]" : escapeRegex(part);
  });
}

/** Does some matching with a glob's pattern. Each star multiplies the backtracking, so many need the watchdog. */
export function matching<T>(pattern: RegExp, work: () => T): T {
  return pattern.source.split("*").length - 1 > MAX_UNWATCHED_STARS ? withinTime(work) : work();
}

/** Expands a word as one string, as in an assignment. */
export function expandText(word: Pick<Word, "parts" | "value"> | undefined, shell: Expander): string {
  return limited(word?.parts?.map((part) => partText(part, shell)).join("") ?? word?.value ?? "");
}

/** Expands a word into a command's arguments, with braces, variables, splitting and globs. */
export function expandWord(word: Word, shell: Expander): string[] {
  if (!word.parts) return [word.value];
  if (/^"?\$\{?@\}?"?$/.test(word.text)) return shell.scope.positional.slice(1);
  if (
    word.parts.every(({ type }) => type === "Literal" || type === "SingleQuoted" || type === "DoubleQuoted") &&
    word.parts.length > 0
  )
    return [expandText(word, shell)];
  let variants: WordPiece[][] = [[]];
  for (const part of word.parts) {
    const splits = /^(Simple|Parameter|Command)Expansion$/.test(part.type);
    const texts = part.type === "BraceExpansion" ? braces(part.text) : [partText(part, shell)];
    if (variants.length * texts.length > MAX_WORDS) throw new CannotFollow("it names too many files");
    variants = variants.flatMap((start) =>
      texts.map((text) => [...start, { text, splits, glob: part.type === "Glob" }]),
    );
  }
  return variants.flatMap(split).flatMap((field) => matchFiles(field, shell));
}

function split(pieces: WordPiece[]): WordPiece[][] {
  const fields: WordPiece[][] = [[]];
  for (const piece of pieces) {
    if (!piece.splits) fields.at(-1)?.push(piece);
    else {
      for (const [at, text] of piece.text.split(/[ \t\n]+/).entries()) {
        if (at > 0) fields.push([]);
        if (text) fields.at(-1)?.push({ text, glob: /[*?]/.test(text) });
      }
    }
  }
  return fields.filter((field) => field.length > 0);
}

function matchFiles(field: WordPiece[], shell: Expander): string[] {
  const literal = limited(field.map(({ text }) => text).join(""));
  if (!field.some(({ glob }) => glob)) return [literal];
  const folder = /^[^*?[]*\//.exec(literal)?.[0] ?? "";
  const source = field.map(({ text, glob }) => (glob ? globSource(text) : escapeRegex(text))).join("");
  const pattern = new RegExp(`^${source.replace(/(\[\^\/\]\*)+/g, "$1")}(?=/|$)`);
  const base = shell.resolve(folder || ".");
  const names = shell.disk.inside(base).map((path) => folder + (base === "." ? path : path.slice(base.length + 1)));
  const isHidden = (name: string): boolean => name[folder.length] === "." && literal[folder.length] !== ".";
  const matches = matching(pattern, () => [
    ...new Set(names.flatMap((name) => (isHidden(name) ? [] : (pattern.exec(name)?.[0] ?? [])))),
  ]);
  return matches.length > 0 ? matches : [literal];
}

function braces(text: string): string[] {
  const [, from, to] = /^\{(\d+)\.\.(\d+)\}$/.exec(text)?.map(Number) ?? [];
  if (from !== undefined && to !== undefined && Math.abs(to - from) < MAX_WORDS && !/\b0\d/.test(text)) {
    return Array.from({ length: Math.abs(to - from) + 1 }, (_, step) => String(from + Math.sign(to - from) * step));
  }
  return /^\{[^{}$'"\\`*?]*,[^{}$'"\\`*?]*\}$/.test(text) ? text.slice(1, -1).split(",") : [UNKNOWN];
}

function partText(part: WordPart, shell: Expander): string {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
    case "Glob":
      return part.value;
    case "DoubleQuoted":
    case "LocaleString":
      return expandText({ parts: part.parts, value: "" }, shell);
    case "SimpleExpansion":
      return variable(part.text.slice(1), shell);
    case "ParameterExpansion":
      return parameter(part, shell);
    case "CommandExpansion":
      return part.script ? shell.capture(part.script) : UNKNOWN;
    case "ProcessSubstitution":
      return part.script && part.operator === "<" ? shell.captureToFile(part.script) : UNKNOWN;
    case "ArithmeticExpansion": {
      const value = calculate(part.expression, shell);
      return Number.isSafeInteger(value) ? String(value) : UNKNOWN;
    }
    default:
      return part.type === "BraceExpansion" ? part.text : UNKNOWN;
  }
}

/** The environment is not in the log. Its names are in capitals, so any other name that was never set is empty. */
function variable(name: string, { scope }: Expander): string {
  if (/^\d+$/.test(name)) return scope.positional[Number(name)] ?? (name === "0" ? UNKNOWN : "");
  if (name === "PWD") return scope.cwd;
  if (name === "HOME") return scope.variables.get(name) ?? "~";
  return scope.variables.get(name) ?? (/^[a-z]\w*$/.test(name) ? "" : UNKNOWN);
}

function parameter({ parameter: name, prefix, index, operation }: ParameterExpansionPart, shell: Expander): string {
  const value = variable(name, shell);
  if (index || prefix === "!" || !isKnown(value)) return UNKNOWN;
  if (prefix === "#") return String([...value].length);
  if (!operation) return value;
  if (operation.type === "Default" && operation.operator === ":-") return value || expandText(operation.operand, shell);
  if (operation.type !== "Remove" || value.length > 1000) return UNKNOWN;
  const pattern = new RegExp(`^${globSource(expandText(operation.operand, shell), ".*")}$`, "s");
  const lengths = Array.from({ length: value.length + 1 }, (_, length) => length);
  const isPrefix = operation.operator.startsWith("#");
  const matches = (length: number): boolean =>
    pattern.test(isPrefix ? value.slice(0, length) : value.slice(value.length - length));
  const length =
    matching(pattern, () => (operation.operator.length === 2 ? lengths.findLast(matches) : lengths.find(matches))) ?? 0;
  return isPrefix ? value.slice(length) : value.slice(0, value.length - length);
}

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => Math.trunc(a / b),
  "%": (a, b) => a % b,
};

/** Gives NaN if the value is not known. */
function calculate(node: ArithmeticExpression | undefined, shell: Expander): number {
  if (node?.type === "ArithmeticGroup") return calculate(node.expression, shell);
  if (node?.type === "ArithmeticCommandExpansion" && node.script) return Number(shell.capture(node.script));
  if (node?.type === "ArithmeticUnary" && node.operator === "-") return -calculate(node.operand, shell);
  if (node?.type === "ArithmeticWord") {
    return Number(
      /^[1-9]\d*$|^0$/.test(node.value) ? node.value : variable(node.value.replace(/^\$\{?|\}$/g, ""), shell),
    );
  }
  const apply = node?.type === "ArithmeticBinary" ? ARITHMETIC[node.operator] : undefined;
  if (apply && node?.type === "ArithmeticBinary")
    return apply(calculate(node.left, shell), calculate(node.right, shell));
  if (node) throw new CannotFollow("its arithmetic is not followed");
  return Number.NaN;
}

export function hereDocument({ body, delimiter, operator }: HereDoc, shell: Expander): string {
  const strip = (text: string, isFirst = true): string =>
    operator === "<<-" ? text.replace(isFirst ? /(^|\n)\t+/g : /(\n)\t+/g, "$1") : text;
  const unescaped = (text: string): string => text.replace(/\\([$`\\])|\\\n/g, "$1");
  const text = delimiter?.quoted
    ? strip(body.text)
    : (body.parts
        ?.map((part, at) => (part.type === "Literal" ? strip(unescaped(part.text), at === 0) : partText(part, shell)))
        .join("") ?? strip(unescaped(body.text)));
  return body.text && !body.text.endsWith("\n") ? `${text}\n` : text;
}
