import type { TurnView } from "../view.ts";

/** The items from `from` up to `to` are either all shown or all folded. */
export interface Run {
  from: number;
  to: number;
  isShown: boolean;
}

export interface Paragraph {
  start: number;
  end: number;
  /** If the paragraph repeats an earlier one, this is the turn that first had it. */
  repeats?: number;
}

/** A fold takes up a line itself, so fewer lines than this are not folded. */
const MIN_FOLDED = 4;
const MIN_REPEATED_LENGTH = 60;

/** Shows the items that matter with `context` others on each side, and folds the rest. */
export function runsOf(matters: readonly boolean[], context: number): Run[] {
  const runs: Run[] = [];
  const add = (from: number, to: number, isShown: boolean): void => {
    const last = runs.at(-1);
    if (last?.isShown === isShown) last.to = to;
    else if (to > from) runs.push({ from, to, isShown });
  };
  let done = 0;
  const skipTo = (next: number): void => add(done, next, next - done < MIN_FOLDED);
  for (const [at, isWanted] of matters.entries()) {
    if (!isWanted) continue;
    const from = Math.max(at - context, done);
    skipTo(from);
    done = Math.min(at + context + 1, matters.length);
    add(from, done, true);
  }
  skipTo(matters.length);
  return runs;
}

export const PROSE_FIELDS = ["reasoning", "text", "plan"] as const;
export type ProseField = (typeof PROSE_FIELDS)[number];

/** Splits every turn's prose into paragraphs, and marks those that the agent has already said. */
export function paragraphsOf(turns: readonly TurnView[]): Record<ProseField, Paragraph[]>[] {
  const said = new Map<string, number>();
  const split = (text: string, turn: number): Paragraph[] =>
    Array.from(text.matchAll(/^[^\S\n]*\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*/gm), ({ 0: words, index }) => {
      const key = words.trim().replace(/\s+/g, " ");
      const repeats = said.get(key);
      if (repeats === undefined && key.length >= MIN_REPEATED_LENGTH) said.set(key, turn);
      return { start: index, end: index + words.length, repeats };
    });
  return turns.map(({ index, reasoning, text, plan }) => ({
    reasoning: split(reasoning, index),
    text: split(text, index),
    plan: split(plan, index),
  }));
}
