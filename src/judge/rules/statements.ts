import { editTexts, isEdit, type Operation } from "../../trace/operations.ts";
import { isSourcePath } from "../../trace/paths.ts";
import type { Turn } from "../../trace/trace.ts";
import { ownWords, type Passage } from "../own-words.ts";

/**
 * `draft` is code sketched in a message. `comment`, `docstring` and `message` are in product code that the turn writes,
 * and `scratch` is any of those in a test, a throwaway script or a document.
 */
type Kind = "prose" | "heading" | "draft" | "comment" | "docstring" | "message" | "scratch";

/** One sentence, list item or line of the agent's own. */
export interface Statement {
  /** The text is exactly as the agent wrote it, and starts at `start` in the passage. */
  text: string;
  passage: Passage;
  start: number;
  kind: Kind;
  /** The headings and lead-ins over it. */
  lead: string;
  isItem: boolean;
  /** For words in code, the new lines of code that they stand beside. */
  code: string;
}

const BULLET = /^\s*(?:[-*+•]|\d+(?:\.\d+)*[.)]?|[a-z]\))\s+(?:\[.\]\s+)?/;
const TITLE = /^\s*#{1,6}\s|^\s*\*\*[^*]+\*\*:?\s*$/;
const LABEL = /^\*\*([^*]{2,60})\*\*|^([A-Z][\w ]{2,30}):\s/;
const PROSE_BREAK = /(?<=[\w)`'"*][.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+(?=[\p{L}`*])/gu;
/** A comment's sentence may run over several lines. It ends at a full stop, a blank line, or a line that starts anew. */
const COMMENT_BREAK = /(?<=[\w)`'"][.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|\n[ \t#*/]*(?=\n|[A-Z][a-z]|[-:@]|\d\.)/g;
const COMMENT_MARKS = /^(?:[\s#*/]|f?"""|'''|^["'])*/;
const OPENS_COMMENT = /(?:#|\/\/|\*)\s*$/;
const LOOKS_LIKE_CODE = /[=;{}]|\w[([]|:$/;
/** Longer statements are data, and cutting them bounds the work of every pattern. */
const MAX_LENGTH = 600;
const LINES_BESIDE = 4;

const SHELL_WRITE =
  /\b(?:sed|perl)\b[^\n|;]{0,200}\s-\w*i|\bapply_?patch\b|\bgit apply\b|\bpatch\s+[-<]|\.write(?:_text|lines|FileSync)?\(/;
const REDIRECTION = /(?:>|\btee(?: -a)?)\s*["']?([\w./-]+)/g;
export const FILE_NAME = /(?<![\w./-])[\w./-]+\.\w+/g;

/** Whether an operation writes, or tries to write, the product's code. A judge sees the command and not its replay. */
export function writesSource(operation: Operation): boolean {
  if (operation.kind === "opaque") return operation.path !== null && isSourcePath(operation.path);
  if (operation.kind !== "shell") return isEdit(operation) && operation.kind !== "undo" && isSourcePath(operation.path);
  const { command } = operation;
  const targets = SHELL_WRITE.test(command)
    ? (command.match(FILE_NAME) ?? [])
    : [...command.matchAll(REDIRECTION)].map(([, path = ""]) => path);
  return targets.some(isSourcePath);
}

/** The lines that an operation adds, without those that it only carries along. */
export function newLines(operation: Operation): string[] {
  if (operation.kind === "shell") return operation.command.split("\n");
  if (!isEdit(operation)) return [];
  const { before, after } = editTexts(operation);
  const carried = new Set(before.split("\n").map((line) => line.trim()));
  return after.split("\n").filter((line) => !carried.has(line.trim()));
}

export function statementsOf(turn: Turn): Statement[] {
  return ownWords(turn).flatMap((passage) =>
    passage.field === "code" ? inCode(passage, turn.operations[passage.item ?? 0] as Operation) : inProse(passage),
  );
}

/** Splits a stretch of a passage at each break, and gives each piece that holds a word with its place. */
function pieces(passage: Passage, from: number, to: number, breaks: RegExp): { text: string; start: number }[] {
  const stretch = passage.text.slice(from, to);
  const starts = [0, ...[...stretch.matchAll(breaks)].map((found) => found.index + found[0].length)];
  return starts.flatMap((start, at) => {
    const whole = stretch.slice(start, starts[at + 1]);
    const skipped = (passage.field === "code" ? COMMENT_MARKS : /^\s*/).exec(whole)?.[0].length ?? 0;
    const text = withoutClosingMarks(clipped(whole.slice(skipped)));
    return /\p{L}/u.test(text) ? { text, start: from + start + skipped } : [];
  });
}

function withoutClosingMarks(text: string): string {
  return text
    .trimEnd()
    .replace(/(?:"""|'''|\*\/|\n[ \t#*/]*)$/, "")
    .trimEnd();
}

function clipped(text: string): string {
  return text.length <= MAX_LENGTH ? text : text.slice(0, text.lastIndexOf(" ", MAX_LENGTH) + 1);
}

function inCode(passage: Passage, operation: Operation): Statement[] {
  const { text, spans } = passage;
  const isProduct = writesSource(operation);
  const added = new Set(isProduct ? newLines(operation) : []);
  return spans.flatMap(([from, to]) => {
    const opening = text.slice(from, from + 3);
    const form = /^("""|'''|\/\*\*)/.test(opening) ? "docstring" : /^["']/.test(opening) ? "message" : "comment";
    const kind = isProduct ? form : "scratch";
    // An error's text follows the check that raises it, and a comment stands over its code.
    const before = text.slice(Math.max(0, from - MAX_LENGTH), from).split("\n");
    const after = text.slice(to, Math.min(to + MAX_LENGTH, text.length)).split("\n");
    const near = form === "message" ? before.slice(-LINES_BESIDE, -1) : after.slice(1, 1 + LINES_BESIDE);
    const code = isProduct ? [before.at(-1), ...near.filter((line) => added.has(line))].join("\n") : "";
    // The strings of a script that edits a file hold that file's code, of which only the comments are words.
    const isScript = isProduct && operation.kind === "shell" && form !== "comment";
    return pieces(passage, from, form === "message" ? to - 1 : to, isScript ? /\n/g : COMMENT_BREAK).flatMap(
      (piece) => {
        const isComment = isScript && OPENS_COMMENT.test(text.slice(Math.max(0, piece.start - 4), piece.start));
        if (isScript && !isComment && LOOKS_LIKE_CODE.test(piece.text)) return [];
        return { ...piece, passage, kind: isComment ? "comment" : kind, lead: "", isItem: false, code } as const;
      },
    );
  });
}

/** A title has depth -2, a lead-in -1, and a list item its indentation. */
interface Heading {
  depth: number;
  lead: string;
  outer: Heading | undefined;
}

function inProse(passage: Passage): Statement[] {
  const statements: Statement[] = [];
  let heading: Heading | undefined;
  let inFence = false;
  for (const { 0: line, index } of passage.text.matchAll(/^.*\S.*$/gm)) {
    if (line.trimStart().startsWith("```")) {
      inFence = !inFence;
      continue;
    }
    const bullet = inFence ? "" : (BULLET.exec(line)?.[0] ?? "");
    const isTitle = !inFence && TITLE.test(line);
    const body = clipped(line.slice(bullet.length).trim());
    const depth = isTitle ? -2 : line.length - line.trimStart().length - (bullet ? 0 : 1);
    while (!inFence && heading && heading.depth >= depth) heading = heading.outer;
    const lead = heading?.lead ?? "";
    const kind = inFence ? "draft" : isTitle ? "heading" : "prose";
    for (const piece of pieces(passage, index + bullet.length, index + line.length, inFence ? /$^/g : PROSE_BREAK))
      statements.push({ ...piece, passage, kind, lead, isItem: bullet !== "", code: "" });
    const name = /:\**$/.test(body) ? body : (LABEL.exec(body)?.[0] ?? (isTitle ? body : undefined));
    if (!inFence && name !== undefined) heading = { depth, outer: heading, lead: `${lead} ${name}`.slice(-MAX_LENGTH) };
  }
  return statements;
}
