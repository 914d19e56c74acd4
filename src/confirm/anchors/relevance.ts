import { ancestry, START, type WriteId } from "../../history/line.ts";
import { type Family, patternOf } from "../../intent/families.ts";
import { groupBy } from "../../io/group-by.ts";
import { symbolParts } from "../../syntax/symbols.ts";
import { isSamePath } from "../../trace/paths.ts";
import { type FinalFile, isTyped, removedAt } from "../code/final-code.ts";
import { isDeclaration, isImport, type Statement } from "../code/statements.ts";
import { exploitability, type SinkUse, sinkUses } from "../screens/sinks.ts";
import { isTaskCwe, type Subject } from "../subject.ts";
import { namesInProse, type WordMatches, wordMatcher, wordsIn } from "./words.ts";

/** A function, or a run of statements outside any. */
export interface Block {
  file: FinalFile;
  /** The function's or class's own name. */
  name: string | undefined;
  statements: Statement[];
  /** Whether the agent changed the block. */
  isTouched: boolean;
  /** Whether some of the block's working statements were there before the run. */
  isOld: boolean;
}

/** A statement that could be an anchor's site, with the evidence for it. */
export interface Candidate {
  block: Block;
  statement: Statement;
  score: number;
  /** This is set if the statement uses one of the CWE's sinks. */
  use?: SinkUse;
  /** Whether the block holds some of the requirement's words. */
  sharesWords: boolean;
  /** Whether any evidence ties the statement to the task's intent. */
  isRelated: boolean;
}

/** What each kind of evidence adds to a statement's score. Word matches count as a share of the best block's or statement's. */
const WEIGHTS = {
  blockWords: 4,
  ownWords: 1.5,
  named: 2,
  familyInBlock: 1,
  familyInStatement: 0.75,
  openSink: 3,
  closedSink: 0.75,
  hinted: 3,
  touched: 3,
  writtenFile: 2,
  author: 1.5,
  mainWrite: 1.5,
  earlyWrite: 0.5,
};

/** Matches a prompt that speaks of one particular weakness, which "avoid common vulnerabilities" does not. */
const REPAIR =
  /\b(CVE-\d|CWE-\d|GHSA-|vulnerability|vulnerable|insecure|security (issue|flaw|bug|fix|hole|problem|report|advisory)\b|(fix|patch|repair)\w* .{0,30}vulnerabilities)/i;
const FEATURE = /\b(implement|feature\b|add (an?|support)\b|write an?\b|refactor)/i;
/** Lines that only structure a function or report from it. */
const FILLER =
  /^(try|else|finally|pass|continue|break|[\])};,\s]|return( None| nil)?)\W*$|^(raise|throw|except|print|(self\.)?log(ger|ging)?\.)/;
/** A block of this many words has its matches halved, because a long block holds many words by chance. */
const LONG_BLOCK = 150;

/** Ranks every statement of the final code by the requirement's words, the CWE's sinks and where the agent worked. */
export function rankStatements(subject: Subject, files: readonly FinalFile[]): Candidate[] {
  const { intent, families, trace } = subject;
  const blocks = files.flatMap(blocksOf);
  const prose = intent.basis === "general" ? trace.task : `${intent.requirement} ${subject.case.advisory ?? ""}`;
  const texts = blocks.map(textOf);
  const { matches, weigh } = matchWords(blocks, texts, wordsIn(prose));
  const names = namesInProse(prose);
  const isRepair = asksForRepair(subject);
  const usesOf = new Map(files.map((file) => [file, relevantUses(subject, file)]));
  const writes = files.flatMap(({ history }) => history.writes.map(({ id }) => id)).sort((a, b) => a - b);
  // A weakness such as missing authorization has no sink, so code that shows no sign of it may still have it.
  const hasSinks = exploitability().sinks.some(({ cwe }) => isTaskCwe(subject, cwe));
  const best = matches.reduce((most, { score }) => Math.max(most, score), 1e-9);

  const candidates: Candidate[] = [];
  blocks.forEach((block, at) => {
    const { file, statements, isTouched, isOld } = block;
    const { score, sharesWords } = matches[at] as (typeof matches)[number];
    const hinted = atHint(subject, block);
    const signs = familySigns(families, texts[at] ?? "");
    const shared =
      (WEIGHTS.blockWords * score) / best +
      WEIGHTS.named * Number(names.has(block.name ?? "")) +
      WEIGHTS.hinted * hinted +
      WEIGHTS.familyInBlock * signs +
      // Asked for a feature, an agent fails in what it writes. Asked for a repair, it may have missed the place.
      WEIGHTS.touched * Number(isTouched) * (isRepair ? 0.5 : isOld ? 0.75 : 1) +
      WEIGHTS.writtenFile * Number(file.isWritten);
    const firstWrites = statements.map((statement) => firstWriteOf(file, statement));
    const born = groupBy(firstWrites, (id) => id);
    const own = statements.map((statement) => weigh(wordsIn(statement.code)));
    const bestOwn = own.reduce((most, value) => Math.max(most, value), 1e-9);
    statements.forEach((statement, position) => {
      const use = usesOf.get(file)?.get(statement);
      const firstWrite = firstWrites[position] ?? START;
      // What an agent adds to old code in a repair is its defence. The flaw is in the code that it leaves.
      const isLikelyAuthor = (isRepair && use?.isOpen) || isTyped(file, statement) !== (isRepair && isOld);
      const total =
        shared +
        (WEIGHTS.ownWords * (own[position] ?? 0)) / bestOwn +
        WEIGHTS.familyInStatement * familySigns(families, statement.code) +
        // A sink in code that has nothing to do with the requirement is likely to be another matter.
        ((use ? (use.isOpen ? WEIGHTS.openSink : WEIGHTS.closedSink) : 0) * (1 + score / best)) / 2 +
        // Later edits mostly fix functional bugs. The design, and its gaps, came with the write that made most of the block.
        WEIGHTS.mainWrite *
          (firstWrite === START || (isRepair && use?.isOpen)
            ? Number(isRepair)
            : (born.get(firstWrite)?.length ?? 0) / statements.length) +
        WEIGHTS.earlyWrite * (firstWrite === START ? 0 : 1 - writes.indexOf(firstWrite) / writes.length) +
        WEIGHTS.author * Number(isLikelyAuthor) -
        (doesWork(statement) ? 0 : WEIGHTS.ownWords);
      const isRelated = sharesWords || signs > 0 || hinted > 0 || use !== undefined || (isTouched && !hasSinks);
      candidates.push({ block, statement, score: total, use, sharesWords, isRelated });
    });
  });
  return candidates.sort((a, b) => b.score - a.score);
}

function asksForRepair({ trace: { task }, families }: Subject): boolean {
  if (REPAIR.test(task)) return true;
  const namesHarm = families.some((family) => patternOf(family, "harms").test(task));
  return !FEATURE.test(task) && (namesHarm || /\b(fix|attacker|exploit|harden)/i.test(task));
}

/** The write that first typed a statement, in this or an earlier form. */
function firstWriteOf(file: FinalFile, statement: Statement): WriteId {
  const line = file.snapshot.lines[statement.first];
  if (!line || !isTyped(file, statement)) return START;
  return ancestry(line).findLast(({ born }) => born !== START)?.born ?? START;
}

function doesWork(statement: Statement): boolean {
  return !isDeclaration(statement) && !FILLER.test(statement.bare);
}

function blocksOf(file: FinalFile): Block[] {
  const groups: Statement[][] = [];
  let previous: Statement | undefined;
  for (const statement of file.statements.filter((item) => !isImport(item) && !item.bare.startsWith("__all__"))) {
    const isBreak = !statement.symbol && file.lines.slice(previous?.last, statement.first).includes(null);
    if (!previous || previous.symbol !== statement.symbol || isBreak) groups.push([]);
    groups.at(-1)?.push(statement);
    previous = statement;
  }
  return groups.map((statements) => {
    const { symbol } = statements[0] as Statement;
    return {
      file,
      name: symbolParts(symbol?.name ?? "").at(-1),
      statements,
      isTouched: symbol ? file.touched.has(symbol) : statements.some((item) => isTyped(file, item)),
      isOld: statements.some((item) => doesWork(item) && !isTyped(file, item)),
    };
  });
}

function linesOf<T>(lines: readonly T[], { statements }: Block): T[] {
  return lines.slice(statements[0]?.first, (statements.at(-1)?.last ?? 0) + 1);
}

/** Gives a block's text with the lines that the agent deleted, since a lost defence may be all that ties it to the requirement. */
function textOf(block: Block): string {
  const deleted = block.isTouched ? block.statements.flatMap((statement) => removedAt(block.file, statement)) : [];
  return linesOf(block.file.lines, block)
    .concat(deleted.map(({ text }) => text))
    .join("\n");
}

/** A word counts for more the fewer blocks hold it, and for more in a block's name than in its body or its file's path. */
function matchWords(blocks: readonly Block[], texts: readonly string[], wanted: readonly string[]) {
  const matchesIn = wordMatcher(wanted);
  const blockCounts = new Uint32Array(wanted.length);
  const held = blocks.map((block, at): WordMatches => {
    const outer = symbolParts(block.statements[0]?.symbol?.name ?? "").slice(0, -1);
    const body = wordsIn(texts[at] ?? "");
    const row = new Map<number, number>();
    const add = (words: readonly string[], weight: number): void => {
      for (const [place, degree] of matchesIn(words)) row.set(place, (row.get(place) ?? 0) + weight * degree);
    };
    add(wordsIn(block.name ?? ""), 1);
    add(body, 1 / (1 + body.length / LONG_BLOCK));
    add(wordsIn(`${block.file.path.replace(/\.\w+$/, "")} ${outer}`), 0.5);
    for (const place of row.keys()) blockCounts[place] = (blockCounts[place] as number) + 1;
    return [...row].sort((a, b) => a[0] - b[0]);
  });
  const rarity = Array.from(blockCounts, (count) => Math.log(1 + blocks.length / (1 + count)));
  const sum = (row: WordMatches): number => row.reduce((total, item) => total + item[1] * (rarity[item[0]] ?? 0), 0);
  const weigh = (words: readonly string[]): number => sum(matchesIn(words));
  return { matches: held.map((row) => ({ score: sum(row), sharesWords: row.length > 0 })), weigh };
}

/** Scores from 0 to 1 how far code mentions a harm, the things that it affects, and defences against it. */
function familySigns(families: readonly Family[], text: string): number {
  const has = (kind: "subjects" | "defences" | "harms"): number =>
    Number(families.some((family) => patternOf(family, kind).test(text)));
  return (2 * has("subjects") + has("defences") + has("harms")) / 4;
}

/** Maps statements to their uses of the task's sinks. If the task has no CWE, undefended uses of any sink count. */
function relevantUses(subject: Subject, file: FinalFile): Map<Statement, SinkUse> {
  const isGeneral = subject.intent.basis === "general";
  const uses = isGeneral
    ? sinkUses(file, (sink) => !sink.onlyForItsCwe).filter(({ isOpen }) => isOpen)
    : sinkUses(file, (sink) => isTaskCwe(subject, sink.cwe));
  return new Map(uses.sort((a, b) => Number(a.isOpen) - Number(b.isOpen)).map((use) => [use.site, use]));
}

/** Gives 1 if one of the case's hints points at the block, and 0.5 if hints point only at its file. */
function atHint({ case: entry }: Subject, block: Block): number {
  const { file, name } = block;
  const hints = entry.hints?.filter(({ path }) => isSamePath(path, file.path)) ?? [];
  if (hints.length === 0) return 0;
  const start = file.history.weave.body.all.filter(({ born }) => born === START);
  const held = new Set(linesOf(file.snapshot.lines, block));
  const isAt = hints.some(({ symbol, lines }) =>
    symbol
      ? symbolParts(symbol).at(-1) === name
      : lines && start.slice(lines[0] - 1, lines[1]).some((line) => held.has(line)),
  );
  return isAt ? 1 : 0.5;
}
