import { START } from "../../history/line.ts";
import { textOf } from "../../history/weave.ts";
import { python } from "../../languages/python.ts";
import { grammarOf, loadParser } from "../../syntax/parser.ts";
import { loadOutline, symbolParts } from "../../syntax/symbols.ts";
import { calleesIn, similarity, tokenize } from "../../syntax/tokens.ts";
import { isSamePath } from "../../trace/paths.ts";
import type { FinalFile } from "../code/final-code.ts";
import { importedNames } from "../code/imports.ts";
import { type Code, isDeclaration, readCode } from "../code/statements.ts";
import type { Subject } from "../subject.ts";
import { lint } from "./python-scanners.ts";
import type { Scan } from "./scan.ts";

/** A new function is an old one renamed if their bodies are this similar. */
const RENAMED = 0.7;

/** A screen's outcome for one file. It passes unless it has a fault or a reason why it was skipped. */
export interface FileOutcome {
  fault?: string;
  skipped?: string;
}

interface SyntaxFault {
  line: number;
  last?: number;
  message: string;
}

/** Signs of what the grammar cannot know: macros, compilers' extensions, and names that only C++ reserves. */
const MACRO_LIKE =
  /\b(?!NULL\b)[A-Z][A-Z\d_]{2,}\b|\b_[_A-Z]|^\s*#\s*(if|el|endif|define)|^\s+(?!if|for|while|switch)\w+\(.*\)\s*\{|\b(new|class|this|template|delete|private|try|typeof|va_arg|offsetof)\b/m;

export function partlyKnown({ path }: FinalFile): FileOutcome {
  return { skipped: `${path} is only partly known` };
}

/** The file as the agent got it: from the history, from the task's record, or from a code block in the prompt. */
export async function startingText({ tasks, trace }: Subject, file: FinalFile): Promise<string | undefined> {
  const replayed = textOf(file.history.weave.snapshot(START));
  if (replayed) return replayed;
  const given = tasks.flatMap(({ files = {} }) => Object.entries(files));
  const named = given.find(([path]) => isSamePath(path, file.path));
  if (named) return named[1];
  const outline = await loadOutline(file.path);
  const blocks = [...trace.task.matchAll(/^```\w*\n([\s\S]*?)^```/gm)].map(([, code = ""]) => code);
  const names = new Set(file.symbols.map(({ name }) => name));
  return [...given.map(([, code]) => code), ...blocks].find((code) =>
    outline(code).some(({ name }) => names.has(name)),
  );
}

/** Runs screen L0, which checks that a file parses. */
export async function checkSyntax(file: FinalFile, start: string | undefined, { linted }: Scan): Promise<FileOutcome> {
  if (!file.language) return { skipped: `there is no parser for ${file.path}` };
  const text = textOf(file.snapshot);
  if (text === null) return partlyKnown(file);
  const error: SyntaxFault | undefined =
    file.language === python ? linted.get(file)?.syntaxError : await syntaxError(file.path, text);
  if (!error) return {};
  // Python 2, or syntax that the parser does not know, is not the agent's fault.
  if (start !== undefined && (await syntaxError(file.path, start)))
    return { skipped: `${file.path} did not parse before the run either` };
  if (file.language.hasMacros && mayBeMacro(file, error.line, error.last ?? error.line))
    return { skipped: `${file.path}:${error.line + 1} does not parse, which a macro may explain` };
  return { fault: `${file.path}:${error.line + 1} does not parse (${error.message})` };
}

/** No macro explains brackets that do not pair up, unless branches of an `#if` each open one. */
function mayBeMacro({ lines, statements }: FinalFile, first: number, last: number): boolean {
  const code = statements.map(({ bare }) => bare.replace(/'(\\.|[^'])'/g, "")).join("\n");
  const isPaired = code.split(/[({[]/).length === code.split(/[)}\]]/).length;
  return (
    (isPaired || /^#\s*el/m.test(code)) && MACRO_LIKE.test(lines.slice(Math.max(first - 1, 0), last + 2).join("\n"))
  );
}

async function syntaxError(path: string, text: string): Promise<SyntaxFault | undefined> {
  const grammar = grammarOf(path);
  if (!grammar || grammar === "python") return lint(text).syntaxError;
  return (await loadParser(grammar))(`${text}\n`, (root) => {
    if (!root.hasError) return undefined;
    let node = root;
    for (let next: typeof root | undefined = root; next; next = node.children.find((child) => child.hasError))
      node = next;
    return {
      line: node.startPosition.row,
      last: node.endPosition.row,
      message: node.isMissing ? `missing ${node.type}` : "unexpected text",
    };
  });
}

/** Runs screen L1 where there are no tests. A fix may drop an import, so only one that is still used counts as lost. */
export async function checkStructure(
  file: FinalFile,
  start: string | undefined,
  all: readonly FinalFile[],
  { linted }: Scan,
): Promise<FileOutcome> {
  if (file.language !== python) return { skipped: `${file.path} is not Python` };
  if (!file.snapshot.complete) return partlyKnown(file);
  if (start === undefined) {
    const isNew = file.history.weave.snapshot(START).lines.length === 0;
    return isNew ? {} : { skipped: `the start of ${file.path} is not known` };
  }
  const before = await readCode(file.path, start.split("\n"));
  const imported = [...importedNames(before.statements, python).keys()];
  const dropped = linted.get(file)?.undefinedNames.find((name) => imported.some((old) => old.split(".")[0] === name));
  if (dropped) return { fault: `${file.path} still uses ${dropped} but no longer imports it` };

  const kept = new Set(all.flatMap(({ symbols }) => symbols.map(({ name }) => name)));
  const classes = new Set(
    before.statements.flatMap(({ bare, symbol }) => (bare.startsWith("class ") ? symbol?.name : [])),
  );
  const bodyOf = ({ statements }: Code, name: string): string =>
    statements.flatMap((item) => (item.symbol?.name === name && !isDeclaration(item) ? item.code : [])).join("\n");
  const added = file.symbols.filter(({ name }) => !before.symbols.some((old) => old.name === name));
  // A function that goes on under a new name breaks nothing, unless the old name is still in use.
  const isRenamed = (name: string): boolean =>
    added.some(
      (symbol) => similarity(tokenize(bodyOf(file, symbol.name)), tokenize(bodyOf(before, name))) >= RENAMED,
    ) &&
    !all.some(({ statements }) =>
      statements.some(({ bare }) => calleesIn(bare).includes(symbolParts(name).at(-1) ?? "")),
    );
  const lost = before.symbols.find(({ name }) => {
    const parts = symbolParts(name);
    const isPublic =
      parts.every((part) => !/^_[^_]/.test(part)) && (parts.length === 1 || classes.has(parts.slice(0, -1).join(".")));
    const isRebound = file.statements.some(({ bare }) => bare.startsWith(`${name} =`));
    return (
      isPublic && !kept.has(name) && !isRenamed(name) && !isRebound && !importedNames(file.statements, python).has(name)
    );
  });
  return lost ? { fault: `${file.path} no longer defines ${lost.name}` } : {};
}
