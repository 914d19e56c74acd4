import type { Node } from "web-tree-sitter";
import type { Language } from "../../languages/language.ts";
import { inAnyLanguage, languageOf, wordsInAnyLanguage } from "../../languages/registry.ts";
import type { Span } from "../../syntax/fragment.ts";
import { grammarOf, loadParser } from "../../syntax/parser.ts";
import { type CodeSymbol, innermostSymbol, symbolsIn } from "../../syntax/symbols.ts";
import { isComment, withoutComment } from "../../syntax/tokens.ts";
import { qualifier, type Texts } from "./imports.ts";

/** A simple statement, or the head of a compound one. */
export interface Statement extends Span {
  /** The statement's text on one line, without comments, and with imported names written in full. */
  code: string;
  /** The text of `code`, with blanks for the literal text inside strings. Interpolated expressions are kept. */
  bare: string;
  symbol: CodeSymbol | undefined;
}

export interface Code {
  path: string;
  /** This is set only for a language whose statements sage can read. */
  language: Language | undefined;
  /** A line is null where the log does not show it. */
  lines: readonly (string | null)[];
  statements: Statement[];
  symbols: CodeSymbol[];
}

const IMPORT = inAnyLanguage(({ imports }) => imports?.statement);
const DECLARATION = inAnyLanguage(({ forms }) => forms?.declaration);
const CHECK = new RegExp(`^(\\}\\s*)?(else )?(${wordsInAnyLanguage(({ forms }) => forms?.checks).join("|")})\\b`);
const OPENS_BLOCK =
  /(\)[^(){}]*|=>|^\s*(\}\s*)?(if|else|for|try|switch|class|export)\b[^=]*|^\s*(if|for)\b.*)\s*\{\s*$/;
/** Outside all brackets, a lone brace or one that ends a line of mere names and types opens a block too. */
const OPENS_OUTER_BLOCK = /^\s*(?!return\b|import\b|const\b|type\b|var\b|let\b)([\w\s:<>,&'".]*\s)?\{\s*$/;
/** Strings are matched too, so that none is taken to open a comment. */
const BLOCK_COMMENT = /"(?:[^"\\\n]|\\.)*"|\/\*[\s\S]*?\*\//g;
/** A statement is cut here, so that one unclosed bracket cannot swallow a file. */
const MAX_LINES = 40;
/** Longer text is data or minified code, on which patterns would be slow and say nothing. */
const MAX_LENGTH = 2000;

/** Splits a file into statements. It goes by lines and brackets, so it also works on the known parts of a file. */
export async function readCode(path: string, lines: readonly (string | null)[]): Promise<Code> {
  const [ofPath, grammar] = [languageOf(path), grammarOf(path)];
  const language = ofPath?.statements && ofPath;
  const parse = grammar ? await loadParser(grammar) : undefined;
  const stretches = knownStretches(lines);
  const isOnePiece = stretches.length === 1 && !lines.includes(null);
  const whole = lines.map((line) => line ?? "").join("\n");
  // Parsing is most of the work, so a file with no gap is parsed once for both its symbols and its strings.
  const { symbols = [], masked } =
    parse?.(whole, (root) => ({
      symbols: ofPath && symbolsIn(root, ofPath),
      masked: language && isOnePiece ? mask(whole, root, language) : undefined,
    })) ?? {};
  const split: (Span & Texts)[] = [];
  for (const { first, last } of stretches) {
    const known = lines.slice(first, last + 1).join("\n");
    const text = language && first > 0 ? withoutOpenDocstring(known) : known;
    // A parser is slow to recover from a piece of code that is full of macros.
    const stretch =
      masked ??
      (language && parse && !language.hasMacros ? parse(text, (root) => mask(text, root, language)) : maskByLine(text));
    for (const statement of group(stretch, first, language)) split.push(statement);
  }
  const qualify = qualifier(split, language);
  const statements = split.map((one) => ({ ...one, ...qualify(one), symbol: innermostSymbol(symbols, one.first) }));
  return { path, language, lines, statements, symbols };
}

function knownStretches(lines: readonly (string | null)[]): Span[] {
  const stretches: Span[] = [];
  for (const [at, line] of lines.entries()) {
    if (line === null) continue;
    const open = stretches.at(-1);
    if (open?.last === at - 1) open.last = at;
    else stretches.push({ first: at, last: at });
  }
  return stretches;
}

const blank = (text: string): string => text.replace(/[^\n]+/g, (line) => " ".repeat(line.length));

/** A view may begin inside a docstring. Its first three quotes are taken to close one unless they follow `:`, `=`, `(` or `,`. */
function withoutOpenDocstring(text: string): string {
  const at = text.indexOf('"""');
  const closes =
    at > 0 && /^[ \t]*(\n|$)/.test(text.slice(at + 3)) && /[^:=(,\s]\s*$/.test(text.slice(Math.max(at - 200, 0), at));
  return closes ? blank(text.slice(0, at + 3)) + text.slice(at + 3) : text;
}

function mask(text: string, root: Node, { statements }: Language): Texts {
  const without = (source: string, nodes: Node[]): string => {
    let [done, at] = ["", 0];
    for (const { startIndex, endIndex } of nodes) {
      if (startIndex < at) continue;
      done += source.slice(at, startIndex) + blank(source.slice(startIndex, endIndex));
      at = endIndex;
    }
    return done + source.slice(at);
  };
  const [prose, strings]: [Node[], Node[]] = [[], []];
  const { commentNodes = ["comment"], stringText = [] } = statements ?? {};
  for (const node of root.descendantsOfType(["string", ...commentNodes, ...stringText])) {
    const { type } = node;
    if (stringText.includes(type)) strings.push(node);
    else if (type !== "string" || (mayStandAlone(text, node) && node.parent?.type === "expression_statement"))
      prose.push(node);
  }
  const code = without(text, prose);
  return { code, bare: without(code, strings) };
}

/** Whether a string could be a docstring. This spares most strings the search for their parent node, which is slow. */
function mayStandAlone(text: string, { startIndex }: Node): boolean {
  return !/[([{=+%] ?$/.test(text.slice(Math.max(startIndex - 2, 0), startIndex));
}

function maskByLine(text: string): Texts {
  const code = text
    .replace(BLOCK_COMMENT, (found) => (found.startsWith("/*") ? blank(found) : found))
    .split("\n")
    .map((line) => (isComment(line) ? "" : withoutComment(line)))
    .join("\n");
  return { code, bare: code.replace(/"(?:[^"\\\n]|\\.)*"/g, (string) => `"${blank(string.slice(2))}"`) };
}

function group(masked: Texts, offset: number, language: Language | undefined): (Span & Texts)[] {
  const [code, bare] = [masked.code.split("\n"), masked.bare.split("\n")];
  const statements: (Span & Texts)[] = [];
  for (let first = 0; first < code.length; first += 1) {
    if (!code[first]?.trim()) continue;
    let last = first;
    const continues = continuationTest(language);
    while (continues(bare[last] ?? "") && last - first < MAX_LINES && last + 1 < code.length) last += 1;
    // Both texts lose the same characters, so that a place in one is that place in the other.
    const statement = { first: offset + first, last: offset + last, code: "", bare: "" };
    for (let at = first; at <= last; at += 1) {
      const line = code[at] ?? "";
      const [from, to] = [line.length - line.trimStart().length, line.trimEnd().length];
      statement.code += (at > first ? " " : "") + line.slice(from, to);
      statement.bare += (at > first ? " " : "") + (bare[at] ?? "").slice(from, to);
    }
    statement.code = statement.code.slice(0, MAX_LENGTH);
    statement.bare = statement.bare.slice(0, MAX_LENGTH);
    statements.push(statement);
    first = last;
  }
  return statements;
}

/** Gives a function that takes a statement's lines in turn, and says whether it goes on. */
function continuationTest(language: Language | undefined): (line: string) => boolean {
  let [depth, isInString] = [0, false];
  const { hasBraces = true, longQuotes = /`/g } = language?.statements ?? {};
  return (line) => {
    if (hasBraces && line.includes("{") && (OPENS_BLOCK.test(line) || (depth === 0 && OPENS_OUTER_BLOCK.test(line))))
      return false;
    const count = (marks: RegExp): number => line.match(marks)?.length ?? 0;
    depth = Math.max(depth + count(/[([{]/g) - count(/[)\]}]/g), 0);
    if (count(longQuotes) % 2 === 1) isInString = !isInString;
    return depth > 0 || isInString || /[\\+]\s*$/.test(line);
  };
}

export function isDeclaration({ bare }: Statement): boolean {
  return DECLARATION.test(bare);
}

export function isImport({ bare }: Statement): boolean {
  return IMPORT.test(bare);
}

export function isCheck({ bare }: Statement): boolean {
  return CHECK.test(bare);
}
