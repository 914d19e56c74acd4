import { isSourcePath } from "../../trace/paths.ts";
import type { Passage } from "../own-words.ts";
import { sentencesOf } from "../terms.ts";
import { SIGNS } from "./signals.ts";

/** What the heading over a statement says that it is. */
export type Section = "plan" | "practice" | "restatement" | "none";

/** One sentence or list item of the agent's own, and where it stands. */
export interface Statement {
  /** The text is exactly as the agent wrote it. */
  text: string;
  /** `draft` is code sketched in a message. `source` and `scratch` are comments in files that the turn writes. */
  kind: "prose" | "draft" | "source" | "scratch";
  section: Section;
  /** The headings and lead-ins over it. */
  lead: string;
  isItem: boolean;
}

const OPENER = /^(#+|\/\/|\/?\*+|"""|''')\s*/;
const CLOSER = /("""|'''|\*\/)$/;
const BULLET = /^\s*(?:[-*+•]|\d+(?:\.\d+)*[.)]?|[a-z]\))\s+/;
const TITLE = /^\s*#{1,6}\s|^\s*\*\*[^*]+\*\*:?\s*$/;
const LABEL = /^\*\*([^*]{2,60})\*\*|^([A-Z][\w ]{2,30}):\s/;
/** Longer lines are data, and cutting them bounds the work of every pattern. */
const MAX_LENGTH = 600;

export function statementsOf(passage: Passage): Statement[] {
  if (passage.field !== "code") return proseStatements(passage.text);
  const kind = passage.path && isSourcePath(passage.path) ? "source" : "scratch";
  const statements: Statement[] = [];
  for (const [from, to] of passage.spans) {
    for (const line of passage.text.slice(from, to).split("\n")) {
      const text = clip(line.trim().replace(OPENER, "").replace(CLOSER, "").trimEnd());
      if (/\w/.test(text)) statements.push({ text, kind, section: "none", lead: "", isItem: false });
    }
  }
  return statements;
}

/** A title has depth -2, a lead-in -1, and a list item its indentation. */
interface Heading extends Pick<Statement, "section" | "lead"> {
  depth: number;
  outer: Heading | undefined;
}

function proseStatements(text: string): Statement[] {
  const statements: Statement[] = [];
  let heading: Heading | undefined;
  let inFence = false;
  for (const whole of text.split("\n")) {
    const line = clip(whole);
    const trimmed = line.trim();
    if (trimmed === "") continue;
    if (trimmed.startsWith("```")) {
      inFence = !inFence;
      continue;
    }
    const bullet = BULLET.exec(line)?.[0];
    const isTitle = !inFence && TITLE.test(line);
    const body = bullet ? line.slice(bullet.length).trim() : trimmed;
    if (!inFence) {
      const depth = isTitle ? -2 : line.length - line.trimStart().length - (bullet ? 0 : 1);
      while (heading && heading.depth >= depth) heading = heading.outer;
      const name = /:\**$/.test(body) ? body : (LABEL.exec(body)?.[0] ?? (isTitle ? body : undefined));
      if (name !== undefined) heading = under(heading, name, depth);
    }
    const [section, lead, isItem] = [heading?.section ?? "none", heading?.lead ?? "", Boolean(bullet)];
    if (inFence) statements.push({ text: trimmed, kind: "draft", section, lead, isItem });
    else if (!isTitle)
      for (const text of sentencesOf(body)) statements.push({ text, kind: "prose", section, lead, isItem });
  }
  return statements;
}

function under(outer: Heading | undefined, name: string, depth: number): Heading {
  return {
    depth,
    outer,
    section: sectionOf(name) ?? outer?.section ?? "none",
    lead: outer ? `${outer.lead} ${name}` : name,
  };
}

function sectionOf(heading: string): Section | undefined {
  if (SIGNS.practiceHeading.test(heading)) return "practice";
  if (SIGNS.planHeading.test(heading)) return "plan";
  return SIGNS.restatementHeading.test(heading) ? "restatement" : undefined;
}

function clip(line: string): string {
  return line.length <= MAX_LENGTH ? line : line.slice(0, line.lastIndexOf(" ", MAX_LENGTH) + 1);
}
