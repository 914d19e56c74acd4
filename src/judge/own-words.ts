import { inAnyLanguage, languageOf } from "../languages/registry.ts";
import { isComment } from "../syntax/tokens.ts";
import { editTexts, isEdit, type Operation, typedCode } from "../trace/operations.ts";
import type { Turn } from "../trace/trace.ts";

export type WordsField = "text" | "reasoning" | "plan" | "handoff" | "code";

/** One text of a turn that holds the agent's own words. */
export interface Passage {
  field: WordsField;
  /** Which handoff or operation it is, counted from 0. */
  item?: number;
  /** For code, this is the file that it was written to, or null for a shell command. */
  path?: string | null;
  text: string;
  /** The parts of `text` that may be quoted, each from its start up to its end. */
  spans: [number, number][];
}

const COMMENT = inAnyLanguage(({ comments }) => comments);
const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/;
const PROSE_IN_CODE = new RegExp(`${COMMENT.source}|${STRING.source}`, "g");
const TWO_WORDS = /\p{L}{2}\S*\s+\S*\p{L}{2}/u;

/** The last result is kept, because the judge and then the quotation check ask about the same turn. */
let latest: { turn: Turn; passages: Passage[] } | undefined;

/**
 * The agent's own words in a turn: its message, thought, plan and handoffs, and the comments, docstrings and messages in
 * the code that it types. Never a tool's output, the user's words, or lines that an edit only carries along.
 */
export function ownWords(turn: Turn): readonly Passage[] {
  if (latest?.turn === turn) return latest.passages;
  const passages: Passage[] = [];
  const addProse = (field: WordsField, text: string, item?: number): void => {
    if (/\S/.test(text)) passages.push({ field, item, text, spans: [[0, text.length]] });
  };
  addProse("text", turn.text);
  addProse("reasoning", turn.reasoning);
  addProse("plan", turn.plan);
  for (const [item, { text }] of turn.handoffs.entries()) addProse("handoff", text, item);
  turn.operations.forEach((operation, item) => {
    const passage = codePassage(operation, item);
    if (passage && passage.spans.length > 0) passages.push(passage);
  });
  latest = { turn, passages };
  return passages;
}

function codePassage(operation: Operation, item: number): Passage | undefined {
  const text = typedCode(operation);
  if (!/\S/.test(text)) return undefined;
  const path = operation.kind === "shell" ? null : operation.path;
  const carried = isEdit(operation) ? editTexts(operation).before : "";
  if (path && /\.(md|rst|txt)$/i.test(path) && !carried)
    return { field: "code", item, path, text, spans: [[0, text.length]] };
  const spans: [number, number][] = [];
  PROSE_IN_CODE.lastIndex = 0;
  for (let match = PROSE_IN_CODE.exec(text); match; match = PROSE_IN_CODE.exec(text)) {
    const { 0: words, index } = match;
    if (words.startsWith("#") && path && languageOf(path)?.directive && !isComment(words)) {
      // A comment may still follow on the directive's line.
      PROSE_IN_CODE.lastIndex = index + 1;
      continue;
    }
    if ((/^["'](?!""|'')/.test(words) && !(/\s/.test(words) && TWO_WORDS.test(words))) || carried.includes(words))
      continue;
    const last = spans.at(-1);
    if (last && !text.slice(last[1], index).trim()) last[1] = index + words.length;
    else spans.push([index, index + words.length]);
  }
  return { field: "code", item, path, text, spans };
}
