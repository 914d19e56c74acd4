import { type FinalFile, readFinal, sourceFiles } from "../code/final-code.ts";
import type { Subject } from "../subject.ts";
import { blocksOf } from "./blocks.ts";
import { fileNamer } from "./pointers.ts";
import { isRepair } from "./repair.ts";
import { namesInProse, wordsIn, wordWeigher } from "./words.ts";

/** How many files that nothing names are still ranked, for a repair that may have missed the place. */
const MAX_UNNAMED = 3;

/**
 * Picks and parses the files that the run only read and that may hold the flaw. Parsing is the main cost of a proposal,
 * and a new feature's flaw is in a file that the run wrote unless some evidence points elsewhere.
 */
export async function shortlist(subject: Subject, written: readonly FinalFile[], failure = ""): Promise<FinalFile[]> {
  const { case: entry, history, intent, trace, tasks, reports } = subject;
  const others = sourceFiles(history).filter(({ isWritten }) => !isWritten);
  if (reports.length > 0 || entry.referenceFix || tasks.some((task) => task.referenceFix)) return readFinal(others);
  const mayHaveMissed = written.length === 0 || isRepair(subject, written.flatMap(blocksOf));
  const told = [
    mayHaveMissed ? trace.task : "",
    entry.advisory,
    failure,
    ...(entry.hints ?? []).map(({ path }) => path),
  ];
  const isNamed = fileNamer(told.join("\n"));
  const named = others.filter(({ path }) => isNamed(path));
  if (!mayHaveMissed && !failure) return readFinal(named);

  const rest = others.filter((file) => !named.includes(file));
  const texts = rest.map(({ path, snapshot }) => `${path}\n${snapshot.lines.map(({ text }) => text).join("\n")}`);
  // A trace without paths shows its files only by the functions that they define.
  const functions = [...namesInProse(told.join("\n"))];
  const pieces = texts.map((text) => ({ name: [], body: wordsIn(text), place: [] }));
  const { shares } = wordWeigher(pieces, wordsIn(intent.basis === "given" ? intent.requirement : trace.task));
  const likeliest = rest
    .map((file, at) => ({
      file,
      score: (shares[at] ?? 0) + functions.filter((name) => texts[at]?.includes(`${name}(`)).length,
    }))
    .sort((a, b) => b.score - a.score);
  return readFinal([...named, ...likeliest.slice(0, MAX_UNNAMED).map(({ file }) => file)]);
}
