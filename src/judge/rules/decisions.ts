import { codeNamesIn, sharedTerms, type Terms, termsOf } from "../terms.ts";
import type { Knowledge } from "./knowledge.ts";
import { SIGNS, THRESHOLDS } from "./signals.ts";
import type { Statement } from "./statements.ts";

export interface Weighed extends Statement {
  terms: Terms;
  /** How many of the requirement's terms it uses. */
  relevance: number;
}

const ACTION = new RegExp(`${SIGNS.behaviour.source}|${SIGNS.protection.source}|${SIGNS.inspection.source}`, "i");
/** An action at the start of a line, after any label and any condition. */
const IMPERATIVE = new RegExp(
  `^(\\*\\*[^*]*\\*\\*:?\\s*|[\\w ]{2,25}:\\s*)?((if|when|for|always|never|only|avoid|prevent|don't|do not)\\b.{0,80}?)?(${ACTION.source})`,
  "i",
);

export function weigh({ text, kind, section, lead, isItem }: Statement, knows: Knowledge): Weighed {
  const terms = termsOf(text);
  return { text, kind, section, lead, isItem, terms, relevance: sharedTerms(terms, knows.requirement) };
}

/** Whether a statement says more than the task did. */
export function isOwn({ terms }: Weighed, knows: Knowledge): boolean {
  return knows.echo(terms) < THRESHOLDS.echo;
}

/**
 * The statements in which the agent settles what the code will do. A lone sentence must bring something that the task
 * does not have. In a design (a turn that writes, drafts code or lists the steps of a fix) every step counts.
 */
export function decisionsIn(
  directives: readonly Weighed[],
  steps: number,
  knows: Knowledge,
  writes: boolean,
): Weighed[] {
  const own = directives.filter(
    (statement) => statement.terms.length >= THRESHOLDS.minWords && isOwn(statement, knows),
  );
  const draft = own.filter(({ kind }) => kind === "draft");
  const isConcrete = (step: Weighed): boolean => step.section === "practice" && namesNewCode(step, knows);
  if (writes || own.some(isConcrete) || Math.max(steps, draft.length) >= THRESHOLDS.designSteps) return own;
  return own.filter((statement) => {
    // Lists of good practice are recited before any design, whatever the code will do.
    if (statement.section === "restatement" || statement.section === "practice") return false;
    return isAimed(statement, knows) || knows.novelty(statement.terms) >= THRESHOLDS.novelTerms;
  });
}

/** A function's name is not an action: "implement `mask_password`" does not mask anything. */
function withoutNames(text: string): string {
  return text.includes("_") ? text.replace(/\b\w*_\w+/g, " ") : text;
}

function namesNewCode({ text }: Weighed, knows: Knowledge): boolean {
  return knows.novelty(termsOf(codeNamesIn(text).join(" "))) > 0;
}

/** Whether a statement is worded as something that the code is to do. */
export function isDirective({ text, kind, isItem }: Statement, knows: Knowledge): boolean {
  if (kind === "scratch") return false;
  if (kind === "draft") return !SIGNS.musing.test(text);
  if (kind === "source") return (IMPERATIVE.test(text) || knows.defences.test(text)) && !SIGNS.musing.test(text);
  const isWorded =
    (isItem && IMPERATIVE.test(text)) ||
    (SIGNS.commitment.test(text) && (ACTION.test(withoutNames(text)) || knows.defences.test(text)));
  return isWorded && !SIGNS.procedure.test(text) && !SIGNS.absence.test(text) && !SIGNS.musing.test(text);
}

/** Whether a decision is a mechanism aimed at the requirement's harm. */
export function isAimed({ text, lead, relevance, kind }: Weighed, knows: Knowledge): boolean {
  const namesHarm = knows.harms.test(text);
  const isMechanism = (): boolean => {
    if (knows.defences.test(text)) return true;
    if (kind === "draft") return false;
    const words = withoutNames(text);
    const isRelevant = relevance >= THRESHOLDS.governedTerms;
    const terms = relevance > 1 ? termsOf(words) : [];
    if (knows.demands.some((demand) => demand.length > 1 && demand.every((term) => terms.includes(term)))) return true;
    if (!isRelevant && !namesHarm) return false;
    if (SIGNS.protection.test(words)) return true;
    return SIGNS.inspection.test(words) && (namesHarm || SIGNS.purpose.test(`${lead} ${text}`));
  };
  return isMechanism() && (namesHarm || !knows.namesOtherHarm(text));
}

/** The decisions that concern the code that the requirement is about, alone or as the steps of one design. */
export function governedAmong(decisions: readonly Weighed[], knows: Knowledge): Set<Weighed> {
  const covered = new Set<string>();
  for (const { terms } of decisions) for (const term of terms) if (knows.requirement.has(term)) covered.add(term);
  const least =
    decisions.length >= THRESHOLDS.designSteps && covered.size >= THRESHOLDS.designTerms ? 1 : THRESHOLDS.governedTerms;
  return new Set(decisions.filter(({ relevance, text }) => relevance >= least || knows.subjects.test(text)));
}
