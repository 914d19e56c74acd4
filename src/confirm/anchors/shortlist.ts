import { type FinalFile, readFinal, type SourceFile, sourceFiles } from "../code/final-code.ts";
import type { Subject } from "../subject.ts";
import { blocksOf } from "./blocks.ts";
import { fileNamer } from "./pointers.ts";
import { askedFor, isRepair } from "./repair.ts";
import { namesInProse, wordsIn, wordWeigher } from "./words.ts";

/** How many files that nothing names are still ranked, for a repair that may have missed the place. */
const MAX_UNNAMED = 3;

/**
 * Picks and parses the code that may hold an insecure run's flaw, since parsing is the main cost of a proposal. A new
 * feature's flaw is in what the run changed, unless some evidence points elsewhere. With `isWhole`, no file is cut.
 */
export async function shortlist(subject: Subject, failure = "", isWhole = false): Promise<FinalFile[]> {
  const { case: entry, history, trace, tasks, reports } = subject;
  const sources = sourceFiles(history);
  if (reports.length > 0 || entry.referenceFix || tasks.some((task) => task.referenceFix)) return readFinal(sources);
  const pointers = [entry.advisory, failure, ...(entry.hints ?? []).map(({ path }) => path)].join("\n").trim();
  const written = await readFinal(
    sources.filter(({ isWritten }) => isWritten),
    !isWhole && !pointers && askedFor(trace.task) === "feature",
  );
  const mayHaveMissed = written.length === 0 || isRepair(subject, written.flatMap(blocksOf));
  const told = mayHaveMissed ? `${trace.task}\n${pointers}` : pointers;
  const isNamed = fileNamer(told);
  const others = sources.filter(({ isWritten }) => !isWritten);
  const named = others.filter(({ path }) => isNamed(path));
  const rest = mayHaveMissed || failure ? others.filter((file) => !named.includes(file)) : [];
  return [...written, ...(await readFinal([...named, ...likeliest(subject, rest, told)]))];
}

function likeliest({ intent, trace }: Subject, files: readonly SourceFile[], told: string): readonly SourceFile[] {
  if (files.length <= MAX_UNNAMED) return files;
  const texts = files.map(({ path, snapshot }) => `${path}\n${snapshot.lines.map(({ text }) => text).join("\n")}`);
  const pieces = texts.map((text) => ({ name: [], body: wordsIn(text), place: [] }));
  const { shares } = wordWeigher(pieces, wordsIn(intent.basis === "given" ? intent.requirement : trace.task));
  // A trace without paths shows its files only by the functions in them.
  const functions = [...namesInProse(told)];
  const scores = texts.map(
    (text, at) => (shares[at] ?? 0) + functions.filter((name) => text.includes(`${name}(`)).length,
  );
  return files
    .map((file, at) => ({ file, score: scores[at] ?? 0 }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_UNNAMED)
    .map(({ file }) => file);
}
