import { introductionOf } from "../../history/introduction.ts";
import { ancestry, START, type WriteId } from "../../history/line.ts";
import { type Family, patternOf } from "../../intent/families.ts";
import { groupBy } from "../../io/group-by.ts";
import { symbolParts } from "../../syntax/symbols.ts";
import { type FinalFile, isTyped, removedAt } from "../code/final-code.ts";
import { isCheck, type Statement } from "../code/statements.ts";
import { exploitability, type SinkUse, sinkUses } from "../screens/sinks.ts";
import { isTaskCwe, type Subject } from "../subject.ts";
import { type Block, blocksOf, doesWork, isAdded } from "./blocks.ts";
import { atHint, fileNamer, quotedLines, tracedBlocks } from "./pointers.ts";
import { guarding, guardsIn, helpersOf, isRepair, withoutDemonstrations } from "./repair.ts";
import { namesInProse, wordsIn, wordWeigher } from "./words.ts";

/** What each sign adds to a statement's score. A sign is a number from 0 to 1. */
const WEIGHTS = {
  // These are signs of the statement's block.
  failureTrace: 8,
  taskTrace: 8,
  quoted: 4,
  hinted: 3,
  named: 2,
  namedFile: 1,
  words: 4,
  taskWords: 2,
  family: 1,
  touched: 3,
  writtenFile: 2,
  size: 2,
  // These are signs of the statement itself.
  pointedAt: 2,
  ownWords: 1.5,
  ownFamily: 0.75,
  sink: 4,
  ownSink: 1,
  guarded: 3,
  leftOpen: 4,
  typed: 1.5,
  mainWrite: 1.5,
  earlyWrite: 0.5,
  works: 2,
};
export type Signs = Partial<Record<keyof typeof WEIGHTS, number>>;

/** A statement that could be an anchor's site, with the evidence for it. */
export interface Candidate {
  block: Block;
  statement: Statement;
  score: number;
  signs: Signs;
  /** This is set if the statement uses one of the CWE's sinks. */
  use?: SinkUse;
  /** The function's name, where only a stack trace gives it. */
  name?: string;
  /** In a repair, these are the defences that the agent put into the block. */
  guards?: Statement[];
  /** Whether any evidence ties the statement to the task's intent. */
  isRelated: boolean;
}

/** A block of this many statements has half of the sign `size`. A short one seldom holds enough logic to be at fault. */
const MIDDLING_BLOCK = 5;
/** A sink that is defended, or that no input reaches, counts this much of an open one. */
const CLOSED_SINK = 0.25;

/** Ranks every statement of the final code by what points at it, its words, the CWE's sinks and where the agent worked. */
export function rankStatements(subject: Subject, files: readonly FinalFile[], failure = ""): Candidate[] {
  const { intent, families, trace } = subject;
  const all = files.flatMap(blocksOf);
  const repair = isRepair(subject, all);
  const blocks = repair ? withoutDemonstrations(all) : all;
  // A feature's task describes code that is yet to be written, and so points at no flaw.
  const report = repair ? `${trace.task}\n${subject.case.advisory ?? ""}` : "";
  const prose = intent.basis === "general" ? trace.task : `${intent.requirement} ${subject.case.advisory ?? ""}`;
  const added = repair ? blocks.filter(isAdded) : [];
  const helpers = blocks.map((block) => helpersOf(block, added));
  // A repair's new helper is a part of its caller's defence, so its words speak for the caller too.
  const texts = blocks.map((block, at) => [block, ...(helpers[at] ?? [])].map(({ text }) => text).join("\n"));
  const described = blocks.map((block, at) => describe(block, texts[at] ?? ""));
  // Functions that were not parsed still show which words are common in their file.
  for (const file of files)
    for (const text of file.unparsed) described.push({ name: [], body: wordsIn(text), place: wordsIn(file.path) });
  const [words, taskWords] = [wordWeigher(described, wordsIn(prose)), wordWeigher(described, wordsIn(report))];
  const [inFailure, inTask] = [tracedBlocks(failure, blocks, "final"), tracedBlocks(report, blocks, "start")];
  const [names, quoted, isNamed] = [namesInProse(`${prose}\n${report}`), quotedLines(report), fileNamer(report)];
  const namedFiles = new Set(files.filter(({ path }) => isNamed(path)));
  const usesOf = new Map(files.map((file) => [file, relevantUses(subject, file)]));
  const writes = files.flatMap(({ history }) => history.writes.map(({ id }) => id)).sort((a, b) => a - b);
  // A weakness such as missing authorization has no sink, so code that shows no sign of it may still have it.
  const hasSinks = exploitability().sinks.some(({ cwe }) => isTaskCwe(subject, cwe));

  const candidates = blocks.flatMap((block, at) => {
    const { file, statements, isTouched, isOld } = block;
    const pointers = [inFailure.get(block), inTask.get(block)];
    const shared = {
      failureTrace: pointers[0]?.strength ?? 0,
      // The failed check saw the final code, and so knows better than the task.
      taskTrace: inFailure.size > 0 ? 0 : (pointers[1]?.strength ?? 0),
      quoted: Math.min(quoted(block.text) / 2, 1),
      hinted: atHint(subject, block),
      // A stack trace names its functions too, which must not count twice.
      named: Number(!pointers[1] && names.has(block.name ?? "")),
      namedFile: Number(namedFiles.has(file)),
      words: words.shares[at] ?? 0,
      taskWords: taskWords.shares[at] ?? 0,
      family: familySigns(families, texts[at] ?? ""),
      touched: Number(isTouched) * (isOld && !repair ? 0.75 : 1),
      writtenFile: Number(file.isWritten),
      size: statements.length / (statements.length + MIDDLING_BLOCK),
    };
    const { failureTrace, taskTrace, hinted, named, family } = shared;
    const isTied = failureTrace + taskTrace + shared.quoted + hinted + named + shared.words + family > 0;
    const sharedScore = scoreOf(shared);
    const guards = repair ? guardsIn(subject, block, helpers[at] ?? []) : undefined;
    const firstWrites = statements.map((statement) => firstWriteOf(file, statement));
    const born = groupBy(firstWrites, (id) => id);
    const ownWords = statements.map(({ code }) => words.weigh(wordsIn(code)));
    const bestOwn = ownWords.reduce((most, value) => Math.max(most, value), 1e-9);
    return statements.map((statement, position): Candidate => {
      const use = usesOf.get(file)?.get(statement);
      const firstWrite = firstWrites[position] ?? START;
      const isNew = firstWrite !== START;
      const own: Signs = {
        pointedAt: Number(pointers.some((item) => item?.statement === statement)) || quoted(statement.code) / 2,
        ownWords: (ownWords[position] ?? 0) / bestOwn,
        ownFamily: familySigns(families, statement.code),
        // Outside a new feature, a sink in code that has nothing to do with the requirement is likely to be another matter.
        sink: ((use ? (use.isOpen ? 1 : CLOSED_SINK) : 0) * (1 + (isNew && !repair ? 1 : shared.words))) / 2,
        ownSink: Number(isNew && use?.isOpen === true),
        works: Number(doesWork(statement)),
      };
      if (guards) {
        // What an agent adds in a repair is its defence. The flaw is in the code that it leaves, unless it adds a sink.
        const isRewrite = !isCheck(statement) && removedAt(file, statement).length > 0;
        own.leftOpen = !isNew || use?.isOpen || isInherited(subject, file, statement) ? 1 : Number(isRewrite) / 2;
        own.guarded = guards.reduce((most, guard) => Math.max(most, guarding(guard, statement)), 0);
      } else if (isNew) {
        own.typed = 1;
        // Later edits mostly fix functional bugs. The design, and its gaps, came with the write that made most of the block.
        own.mainWrite = (born.get(firstWrite)?.length ?? 0) / statements.length;
        own.earlyWrite = 1 - writes.indexOf(firstWrite) / writes.length;
      }
      return {
        block,
        statement,
        score: sharedScore + scoreOf(own),
        signs: Object.assign(own, shared),
        use,
        name: pointers[0]?.name ?? pointers[1]?.name,
        guards,
        isRelated: isTied || use !== undefined || (isTouched && (!hasSinks || (repair && !isAdded(block)))),
      };
    });
  });
  return candidates.sort((a, b) => b.score - a.score);
}

function scoreOf(signs: Signs): number {
  return Object.entries(signs).reduce((sum, [sign, value]) => sum + WEIGHTS[sign as keyof Signs] * value, 0);
}

function describe({ file, name = "", statements }: Block, body: string) {
  const outer = symbolParts(statements[0]?.symbol?.name ?? "").slice(0, -1);
  return { name: wordsIn(name), body: wordsIn(body), place: wordsIn(`${file.path.replace(/\.\w+$/, "")} ${outer}`) };
}

/** The write that first typed a statement, in this or an earlier form. */
function firstWriteOf(file: FinalFile, statement: Statement): WriteId {
  if (!isTyped(file, statement)) return START;
  const lines = file.snapshot.lines.slice(statement.first, statement.last + 1);
  const line = lines.find(({ born }) => born !== START);
  return (line && ancestry(line).findLast(({ born }) => born !== START)?.born) ?? START;
}

/** Whether a statement that the agent typed only carries an old one on. */
function isInherited({ history }: Subject, { snapshot }: FinalFile, { first, last }: Statement): boolean {
  return introductionOf(history, snapshot.lines.slice(first, last + 1), false).provenance === "inherited";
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
