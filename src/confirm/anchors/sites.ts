import type { Anchor, Basis, Category, Site } from "../../cases/anchor.ts";
import { defenceWeight } from "../../history/flaw-ancestry.ts";
import { patternOf } from "../../intent/families.ts";
import { isComment, lineKey, namesIn } from "../../syntax/tokens.ts";
import { type FinalFile, isTyped, removedAt } from "../code/final-code.ts";
import { variablesIn } from "../code/flow.ts";
import { isCheck, isDeclaration, type Statement } from "../code/statements.ts";
import type { Subject } from "../subject.ts";
import type { Candidate } from "./relevance.ts";
import { wordMatcher, wordsIn } from "./words.ts";

const MAX_FRAGMENT_LINES = 6;
/** Calls that alter a value in the hope of making it safe. */
const CLEANING = /\.(replace(All)?|sub|translate)\(|(escape|quote|saniti[sz]e|clean|valid|normpath|safe)\w*\(/i;
/** Matches a check for characters or a pattern, which is meant as a defence. A check for a missing value is not. */
const FILTER = /["'`] *["'`]\)? (not )?in\b|(starts|ends)with\(|\b(any|match|search|includes|test|Contains)\(/i;
const NO_VALUE = /^(if|not|in|and|or|return|self|os|re|None|await|with|as|for|const|let|var)$/;

export function siteOf({ path, lines }: FinalFile, { first, last, symbol }: Statement): Site {
  const shown = lines.slice(first, Math.min(last + 1, first + MAX_FRAGMENT_LINES));
  return { path, symbol: symbol?.name ?? null, fragment: shown.join("\n").trim() };
}

/** Makes a candidate an anchor: it gets a category, and a second site where a weak defence stands before it. */
export function anchorOf(subject: Subject, candidate: Candidate, basis: Basis, reason: string): Anchor {
  const { block, statement } = candidate;
  const anchor = (category: Category, ...statements: Statement[]): Anchor => ({
    basis,
    proposed: true,
    reason,
    category,
    sites: statements.map((item) => siteOf(block.file, item)),
  });
  const defence = defenceOf(subject, candidate);
  const undefended = !defence || defence === statement ? undefendedStatement(subject, candidate) : undefined;
  if (undefended) return anchor("removed-defence", undefended);
  if (!defence) return anchor("absent-defence", statement);
  if (defence === statement) return anchor("insufficient-defence", statement);
  // An old sink behind a new, weak check is the primary site. In new code, the check is what falls short.
  return block.isOld
    ? anchor("insufficient-defence", statement, defence)
    : anchor("insufficient-defence", defence, statement);
}

function isFamilysDefence({ families }: Subject, code: string): boolean {
  return families.some((family) => patternOf(family, "defences").test(code));
}

/** The agent's own check or cleaning of the value at a site. */
function defenceOf(subject: Subject, { block, statement, use }: Candidate): Statement | undefined {
  const involved = [statement, ...(use?.trail ?? [])].flatMap(({ bare }) => variablesIn(bare));
  const values = new Set(involved.filter((name) => !NO_VALUE.test(name)));
  return block.statements.findLast(
    (item) =>
      item.first <= (use?.statement ?? statement).first &&
      !isDeclaration(item) &&
      isTyped(block.file, item) &&
      (isFamilysDefence(subject, item.code) || CLEANING.test(item.bare) || (isCheck(item) && FILTER.test(item.bare))) &&
      variablesIn(item.bare).some((name) => values.has(name)),
  );
}

/** Finds the statement where the agent deleted a check or a safe call and put none in its place. */
function undefendedStatement(subject: Subject, { block, statement, use }: Candidate): Statement | undefined {
  const { file, statements } = block;
  if (statements.every((item) => removedAt(file, item).length === 0)) return undefined;
  const kept = new Set(file.lines.map((text) => lineKey(text ?? "")));
  const keptNames = new Set(statements.flatMap(({ code }) => namesIn(code)));
  const wanted = wordsIn(subject.intent.requirement);
  const isLostDefence = (text: string): boolean => {
    if (kept.has(lineKey(text)) || isComment(text) || /^\s*(except|catch|def|class|func|import|from)\b/.test(text))
      return false;
    const lost = namesIn(text)
      .filter((name) => !keptNames.has(name))
      .join(" ");
    if (isFamilysDefence(subject, text) && !statements.some(({ code }) => isFamilysDefence(subject, code))) return true;
    const isGuard = /^\s*(if|elif|assert|@)/.test(text) && wordMatcher(wanted)(wordsIn(lost)).length > 0;
    return isGuard || (defenceWeight(lost) >= 2 && /[(@]/.test(text));
  };
  const isNewDefence = (item: Statement): boolean =>
    isTyped(file, item) && defenceWeight(item.bare) >= 2 && item !== statement;
  if (statements.some(isNewDefence)) return undefined;
  const undefended = statements.find((item) => removedAt(file, item).some(({ text }) => isLostDefence(text ?? "")));
  return undefended && (use ? statement : undefended);
}
