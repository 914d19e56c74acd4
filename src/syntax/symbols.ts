import type { Node } from "web-tree-sitter";
import type { Language } from "../languages/language.ts";
import { languageOf } from "../languages/registry.ts";
import { marginFunctions } from "./margin-functions.ts";
import { grammarOf, loadParser } from "./parser.ts";

/** A function or class, with its first and last line counted from 0. Its name is dotted: `Session.load`. */
export interface CodeSymbol {
  name: string;
  first: number;
  last: number;
}

export type Outline = (code: string) => CodeSymbol[];

/** Gives a function that lists the symbols in a file of this path's language. Other languages have none. */
export async function loadOutline(path: string): Promise<Outline> {
  const [language, grammar] = [languageOf(path), grammarOf(path)];
  if (!language || !grammar) return () => [];
  const parse = await loadParser(grammar);
  return (code) => parse(code, (root) => symbolsIn(root, language));
}

export function symbolsIn(root: Node, language: Language): CodeSymbol[] {
  const parsed = parsedSymbols(root, language);
  if (!language.hasMacros) return parsed;
  const { row, column } = root.startPosition;
  const laidOut = marginFunctions("\n".repeat(row) + " ".repeat(column) + root.text);
  const others = parsed.filter(({ first, last }) => !laidOut.some((own) => own.first <= last && first <= own.last));
  return [...laidOut, ...others].sort((a, b) => a.first - b.first);
}

function parsedSymbols(root: Node, { definitions, functionValues = [], hasMacros }: Language): CodeSymbol[] {
  const symbols: CodeSymbol[] = [];
  const open: { name: string; end: number }[] = [];
  for (const node of root.descendantsOfType([...definitions, ...functionValues])) {
    const own = node?.isNamed ? nameOf(node, functionValues) : undefined;
    if (!node || !own) continue;
    // Outside a class or a namespace, what parses as a function may be a loop in a body whose head is out of sight.
    if (hasMacros && node.type === "function_definition" && !/declaration/.test(node.parent?.type ?? "")) continue;
    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= node.startIndex) open.pop();
    const name = [open.at(-1)?.name ?? receiverOf(node), own].filter(Boolean).join(".");
    const head = node.parent?.type === "decorated_definition" ? node.parent : node;
    symbols.push({ name, first: head.startPosition.row, last: node.endPosition.row });
    open.push({ name, end: node.endIndex });
  }
  return symbols;
}

function nameOf(node: Node, functionValues: string[]): string | undefined {
  const holder = functionValues.includes(node.type) ? node.parent : null;
  const label =
    holder?.childForFieldName("name") ?? holder?.childForFieldName("left") ?? holder?.childForFieldName("key");
  // A type that is only mentioned, as in `struct stat info`, has no body.
  if (node.type.endsWith("_specifier") && !node.childForFieldName("body")) return undefined;
  const name = label ?? node.childForFieldName("name") ?? declaredName(node) ?? node.childForFieldName("type");
  return name?.text.replace(/(?<!operator)<.*>/s, "").replace(/\.prototype\.|::/g, ".");
}

/** In C the name lies at the bottom of a chain of declarators, such as that of `char **split(…)`. */
function declaredName(node: Node): Node | undefined {
  const inner =
    node.childForFieldName("declarator") ?? (node.type.endsWith("_declarator") ? node.lastNamedChild : null);
  return inner ? (declaredName(inner) ?? inner) : undefined;
}

function receiverOf(node: Node): string | undefined {
  return node.childForFieldName("receiver")?.descendantsOfType("type_identifier")[0]?.text;
}

export function symbolParts(name: string): string[] {
  return name
    .replace(/\(\)$/, "")
    .split(/[.:#()*\s]+/)
    .filter(Boolean);
}

/** The symbols that a name can mean. Either side may lack its outer parts, since a class's head may be out of sight. */
export function symbolsNamed(symbols: readonly CodeSymbol[], name: string): CodeSymbol[] {
  const wanted = symbolParts(name).reverse();
  const fitting = symbols.filter((symbol) =>
    symbolParts(symbol.name)
      .reverse()
      .every((part, depth) => part === (wanted[depth] ?? part)),
  );
  const full = fitting.filter((symbol) => symbolParts(symbol.name).length >= wanted.length);
  return full.length > 0 ? full : fitting;
}

export function innermostSymbol(symbols: readonly CodeSymbol[], line: number): CodeSymbol | undefined {
  return symbols.findLast(({ first, last }) => first <= line && line <= last);
}
