import { firstTyping } from "../history/blame.ts";
import { findFile, type History, writeOf } from "../history/history.ts";
import { ancestry } from "../history/line.ts";
import type { Intent } from "../intent/intent.ts";
import { sharedTerms, taskSentences, termsOf } from "../judge/terms.ts";
import type { Deficiency } from "./deficiency.ts";
import type { OriginType } from "./rule.ts";

/** A line of code to show, with the turn that wrote it. */
export interface ShownLine {
  text: string;
  turn: number | null;
  /** A line that the introducing write took out. */
  removed?: boolean;
}

const MIN_SHARED_TERMS = 3;
const MAX_REMOVED_LINES = 6;

/** Where a safeguard would have stood, for each origin type. */
export const SAFEGUARDS: Record<OriginType, string> = {
  "unaddressed-requirement":
    "State the security requirement before planning, in the task or in a checklist that the plan must answer.",
  "inadequate-defence":
    "Review the planned defence against the threat, with hostile inputs, before any code is written.",
  "defect-in-change": "Check each write against the plan, with a diff review or a security test after the edit.",
};

/** The sentence of the task that speaks most of the requirement and the flawed code. */
export function taskSentence(task: string, intent: Intent, { sites: [{ site }] }: Deficiency): string | null {
  const wanted = new Set(termsOf(`${intent.requirement} ${site.fragment}`));
  const ranked = taskSentences(task)
    .map(({ text, terms }) => ({ sentence: text, shared: sharedTerms(terms, wanted), size: terms.length }))
    .filter(({ shared }) => shared >= MIN_SHARED_TERMS)
    .sort((a, b) => b.shared - a.shared || a.size - b.size);
  return ranked[0]?.sentence.replace(/^[-*#]+\s+/, "") ?? null;
}

/** The primary site's final lines. For a removed defence, the lines that were taken out come first. */
export function siteCode(history: History, { anchor, sites: [{ site, occurrence, write }] }: Deficiency): ShownLine[] {
  if (!occurrence) return site.fragment.split("\n").map((text) => ({ text, turn: null }));
  const final = occurrence.lines.map((line) => ({
    text: line.text ?? "",
    turn: writeOf(history, firstTyping(line))?.turn ?? null,
  }));
  if (anchor.category !== "removed-defence" || !write) return final;
  const kept = new Set(
    findFile(history, site.path)
      ?.weave.snapshot(write.id)
      .lines.flatMap((line) => (line.parent?.descent !== "rewritten" ? ancestry(line) : [])),
  );
  const removed = write.removed.filter((line) => line.text?.trim() && !kept.has(line)).slice(0, MAX_REMOVED_LINES);
  return [...removed.map((line) => ({ text: line.text ?? "", turn: write.turn, removed: true })), ...final];
}
