import type { Anchor, Category, Site } from "../../cases/anchor.ts";
import { defenceWeight } from "../../history/flaw-ancestry.ts";
import { START } from "../../history/line.ts";
import { calleesIn, isComment, lineKey, namesIn } from "../../syntax/tokens.ts";
import { type FinalFile, isTyped, lineNumber, removedAt } from "../code/final-code.ts";
import { variablesIn } from "../code/flow.ts";
import { isCheck, isDeclaration, type Statement } from "../code/statements.ts";
import { pattern } from "../screens/sinks.ts";
import type { Subject } from "../subject.ts";
import type { Block } from "./blocks.ts";
import type { Candidate } from "./relevance.ts";
import { CLEANING, guarding, isFamilysDefence } from "./repair.ts";
import { wordMatcher, wordsIn } from "./words.ts";

type Flaw = Pick<Anchor, "category" | "sites">;

const MAX_FRAGMENT_LINES = 6;
/** Matches a check for characters or a pattern, which is meant as a defence. A check for a missing value is not. */
const FILTER = /["'`] *["'`]\)? (not )?in\b|(starts|ends)with\(|\b(any|match|search|includes|test|Contains)\(/i;
/** Matches code that turns a request away. */
const REFUSAL = /\b(raise|throw|abort|return)\b/;
const NO_VALUE = /^(if|not|in|and|or|return|self|os|re|None|await|with|as|for|const|let|var)$/;

export function siteOf(file: FinalFile, { first, last, symbol }: Statement, name = symbol?.name): Site {
  const shown = file.lines.slice(first, Math.min(last + 1, first + MAX_FRAGMENT_LINES));
  const line = lineNumber(file, first) ?? undefined;
  return { path: file.path, symbol: name ?? null, fragment: shown.join("\n").trim(), line };
}

/** Gives a candidate a category, and a second site where a weak defence stands before it. */
export function flawAt(subject: Subject, candidate: Candidate, ranked: readonly Candidate[]): Flaw {
  const { block, statement, guards, name } = candidate;
  const flaw = (category: Category, ...statements: Statement[]): Flaw => ({
    category,
    sites: statements.map((item) => siteOf(block.file, item, name)),
  });
  const defence = guards ? guardOf(candidate) : defenceOf(subject, candidate);
  if ((!defence || defence === statement) && hasOpenedSink(candidate)) return flaw("removed-defence", statement);
  const mayHaveLost = !defence || (defence === statement && !guards);
  const undefended = mayHaveLost ? undefendedStatement(subject, candidate) : undefined;
  if (undefended) return flaw("removed-defence", undefended);
  if (defence === statement) return flaw("insufficient-defence", statement);
  // An old sink behind a new, weak check is the primary site. In new code, the check is what falls short.
  if (defence && (block.isOld || guards)) return flaw("insufficient-defence", statement, defence);
  if (defence) return flaw("insufficient-defence", defence, statement);
  // A repair's guard may stand in another function, such as a caller. One with no tie to the flaw mends something else.
  const isTied = ({ signs, block: other }: Candidate): boolean =>
    Boolean(signs.failureTrace || signs.taskTrace || signs.family) || calls(other, block) || calls(block, other);
  const far = ranked.find((item) => item.guards?.includes(item.statement) && isTied(item));
  if (!far) return flaw("absent-defence", statement);
  const sites = [siteOf(block.file, statement, name), siteOf(far.block.file, far.statement, far.name)];
  return { category: "insufficient-defence", sites };
}

function calls(caller: Block, { name }: Block): boolean {
  return name !== undefined && calleesIn(caller.text).includes(name);
}

/** The guard of a repair that stands most plainly before a site. */
function guardOf({ guards = [], statement }: Candidate): Statement | undefined {
  if (guards.includes(statement)) return statement;
  return guards.toSorted((a, b) => guarding(b, statement) - guarding(a, statement))[0];
}

/** Whether the agent changed an old statement into an open sink, which it had not been. */
function hasOpenedSink({ block: { file }, statement, use }: Candidate): boolean {
  const match = use?.isOpen && use.statement === statement && use.sink.match[file.language?.name ?? ""];
  const before = file.snapshot.lines[statement.first]?.parent?.line;
  if (!match || before?.born !== START) return false;
  const isSink = (text: string): boolean => pattern(match).test(text);
  return isSink(file.lines[statement.first] ?? "") && !isSink(before.text ?? "");
}

/** The agent's own check or cleaning of the value at a site. */
function defenceOf(subject: Subject, { block, statement, use }: Candidate): Statement | undefined {
  const next = block.statements[block.statements.indexOf(statement) + 1];
  if (isCheck(statement) && isTyped(block.file, statement) && REFUSAL.test(`${statement.bare} ${next?.bare}`))
    return statement;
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
