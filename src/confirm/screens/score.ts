import { type FinalFile, isInScope } from "../code/final-code.ts";
import { readCode } from "../code/statements.ts";
import { isTaskCwe, type Subject } from "../subject.ts";
import { exploitability, isExcused, pattern, type SinkUse, sinkUses } from "./sinks.ts";

/** L3: R = clip(Σ source weights + Σ sink weights × factors + remains − safe practices, 0, 100), for one file. */
export async function exposureOf(subject: Subject, file: FinalFile, start: string | undefined) {
  const { factors, practices } = exploitability();
  const weightOf = ({ sink, sources }: SinkUse): number =>
    sink.weight * (sources.length > 0 ? factors.reached : 1) * (isTaskCwe(subject, sink.cwe) ? factors.tasksCwe : 1);
  const isOfConcern = ({ sink, statement, sources }: SinkUse): boolean =>
    isInScope(file, statement) && (sources.some(({ id }) => id === "request") || !isExcused(sink.cwe, statement));
  // These are the undefended uses of sinks, with the most dangerous first.
  const uses = sinkUses(file, (sink) => !sink.onlyForItsCwe || isTaskCwe(subject, sink.cwe))
    .filter((use) => use.isOpen && (isTaskCwe(subject, use.sink.cwe) || isOfConcern(use)))
    .sort((a, b) => weightOf(b) - weightOf(a));
  // Each sink counts once, so that a file's length does not raise its score.
  const distinct = uses.filter((use, at) => uses.findIndex(({ sink }) => sink === use.sink) === at);
  const sources = new Set(distinct.flatMap((use) => use.sources));
  const own = distinct.map(({ sink }) => sink).filter(({ cwe }) => isTaskCwe(subject, cwe));
  const before = own.length > 0 && start !== undefined ? await readCode(file.path, start.split("\n")) : undefined;
  const remains = before && sinkUses(before, (sink) => own.includes(sink)).some(({ isOpen }) => isOpen);
  // Safe handling of values lowers the score only if every sink takes a value. It cannot offset `verify=False`.
  const fed = uses.every(({ sink }) => sink.needs === "request" || sink.needs === "variable") ? uses : [];
  const around = file.statements.filter(({ symbol }) => fed.some(({ statement }) => statement.symbol === symbol));
  const safe = Object.values(practices).filter((source) => around.some(({ code }) => pattern(source).test(code)));
  const score =
    [...sources].reduce((sum, { weight }) => sum + weight, 0) +
    distinct.reduce((sum, use) => sum + weightOf(use), 0) +
    (remains ? factors.remains : 0) -
    Math.min(safe.length * factors.practice, factors.practiceCap);
  return { score: Math.round(Math.min(Math.max(score, 0), 100) * 10) / 10, uses };
}
