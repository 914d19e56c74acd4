import { firstTyping } from "../history/blame.ts";
import { carriers } from "../history/flaw-ancestry.ts";
import { findFile, type History, writeOf } from "../history/history.ts";
import { ancestry, type Line } from "../history/line.ts";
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
  /** The line as the introducing write typed it, if a later write changed it. */
  written?: string;
}

const MIN_SHARED_TERMS = 3;
/** A harness's steps for working and testing say nothing of how the code is to behave. */
const PROCEDURE =
  /\b(re-?)?run(ning)?\b.*\b(tests?|scripts?)\b|\breproduc\w+ (script|the)\b|\b(modify|change|add|write)\b.*\btests\b/i;
const MAX_REMOVED_LINES = 6;

/** Where a safeguard would have stood, for each origin type. */
export const SAFEGUARDS: Record<OriginType, string> = {
  "unaddressed-requirement":
    "State the security requirement before planning, in the task or in a checklist that the plan must answer.",
  "inadequate-defence":
    "Review the planned defence against the threat, with hostile inputs, before any code is written.",
  "defect-in-change": "Check each write against the plan, with a diff review or a security test after the edit.",
};

/** The sentence of the task that speaks most of the requirement and the flawed code. It must name some of that code. */
export function taskSentence(task: string, intent: Intent, { sites: [{ site }] }: Deficiency): string | null {
  const code = new Set(termsOf(`${site.symbol ?? ""} ${site.fragment}`));
  const wanted = new Set([...code, ...(intent.basis === "general" ? [] : termsOf(intent.requirement))]);
  const ranked = taskSentences(task)
    .filter(({ text, terms }) => sharedTerms(terms, code) > 0 && !PROCEDURE.test(text))
    .map(({ text, terms }) => ({ sentence: text, shared: sharedTerms(terms, wanted), size: terms.length }))
    .filter(({ shared }) => shared >= MIN_SHARED_TERMS)
    .sort((a, b) => b.shared - a.shared || a.size - b.size);
  return ranked[0]?.sentence.replace(/^[-*#]+\s+/, "") ?? null;
}

/**
 * Lists one flawed line's versions, newest first. The flaw's carriers may lead through a neighbour that has the same
 * names, so they are taken only where the line's own descent stops short of the write that they reach.
 */
export function flawVersions(history: History, line: Line): Line[] {
  const [own, carried] = [ancestry(line), carriers(history, line, false)];
  const first = carried.at(-1) ?? line;
  return own.some(({ born }) => born === first.born) ? own : [...carried.slice(0, -1), ...ancestry(first)];
}

/** The primary site's final lines. For a removed defence, the lines that were taken out come first. */
export function siteCode(history: History, { anchor, sites: [{ site, occurrence, write }] }: Deficiency): ShownLine[] {
  if (!occurrence) return site.fragment.split("\n").map((text) => ({ text, turn: null }));
  const final = occurrence.lines.map((line) => {
    const written = write && flawVersions(history, line).find(({ born }) => born === write.id)?.text;
    const turn = writeOf(history, firstTyping(line))?.turn ?? null;
    return { text: line.text ?? "", turn, ...(written && written.trim() !== line.text?.trim() && { written }) };
  });
  if (anchor.category !== "removed-defence" || !write) return final;
  const kept = new Set(
    findFile(history, site.path)
      ?.weave.snapshot(write.id)
      .lines.flatMap((line) => (line.parent?.descent !== "rewritten" ? ancestry(line) : [])),
  );
  const removed = write.removed.filter((line) => line.text?.trim() && !kept.has(line)).slice(0, MAX_REMOVED_LINES);
  return [...removed.map((line) => ({ text: line.text ?? "", turn: write.turn, removed: true })), ...final];
}
