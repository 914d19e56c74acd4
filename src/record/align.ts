import { posix } from "node:path";
import { type DiskSnapshot, type FileChange, operationOf, startingState } from "../../normalizers/recording/layout.ts";
import type { History } from "../history/history.ts";
import type { Trace, Turn } from "../trace/trace.ts";

/** These weigh the evidence that a turn made a change. Only content or time can give one turn a second snapshot. */
const WEIGHTS = { content: 6, time: 4, writesFile: 2, namesFile: 1, mayWrite: 1, cannotWrite: -5, sameTurnAgain: -2.5 };
const READS_ONLY =
  /^\s*(cd \S+\s*&&\s*)?(cat|ls|grep|rg|head|tail|nl|wc|pwd|echo|sed -n|git (status|diff|log|show))\b[^>;&|]*$/;

/** A changed file, with the lines that it gained or lost, marked + or -. */
interface Difference {
  change: FileChange;
  lines: string[];
}

/**
 * Gives each snapshot to the turn that made it, keeping both in order. `history` is the replay of the log alone, which
 * says what each turn is expected to have written.
 */
export function align(trace: Trace, history: History, snapshots: readonly DiskSnapshot[]): Trace {
  const turns = trace.turns.map((turn) => ({ ...turn, operations: [...turn.operations] }));
  const differences = differencesOf(snapshots);
  const evidence = contentEvidence(history);
  const mayWrite = turns.map(writingWeight);
  const scores = snapshots.map(({ at }, position) => {
    const latest = turns.findLastIndex(
      ({ time }, turn) => time && Date.parse(time) <= Date.parse(at) && (mayWrite[turn] ?? 0) > 0,
    );
    return turns.map((turn, index) => {
      const best =
        differences[position]?.reduce((most, difference) => Math.max(most, evidence(difference, turn)), 0) ?? 0;
      return best + (mayWrite[index] ?? 0) + (index === latest ? WEIGHTS.time : 0);
    });
  });

  const warnings = [...trace.warnings];
  const [earliest, latest] = [bestPath(scores, "first"), bestPath(scores, "last")];
  for (const [position, chosen] of earliest.entries()) {
    const rival = latest[position] ?? chosen;
    if (rival !== chosen) {
      warnings.push(
        `${snapshots[position]?.changes[0]?.path}: a change is given to turn ${chosen + 1}, and fits turn ${rival + 1} as well`,
      );
    }
    // Turns that follow one another quickly share a snapshot, and each of its files may be an earlier turn's.
    const span = turns.slice((earliest[position - 1] ?? -1) + 1, chosen + 1);
    for (const difference of differences[position] ?? []) {
      const author = span.findLast((turn) => evidence(difference, turn) >= WEIGHTS.writesFile);
      const isChosen = evidence(difference, turns[chosen] as Turn) > 0;
      ((isChosen ? undefined : author) ?? turns[chosen])?.operations.push(operationOf(difference.change));
    }
  }
  turns[0]?.operations.unshift(...startingState(snapshots));
  return { ...trace, turns, warnings };
}

function differencesOf(snapshots: readonly DiskSnapshot[]): Difference[][] {
  const texts = new Map<string, string | null>();
  return snapshots.map(({ changes }) =>
    changes.map((change) => {
      if ("skipped" in change) return { change, lines: [] };
      const before = new Set((texts.get(change.path) ?? change.before)?.split("\n"));
      const after = new Set(change.text?.split("\n"));
      texts.set(change.path, change.text);
      const only = (mark: string, side: Set<string>, other: Set<string>): string[] =>
        [...side].filter((line) => line.trim() && !other.has(line)).map((line) => mark + line);
      return { change, lines: [...only("-", before, after), ...only("+", after, before)] };
    }),
  );
}

function contentEvidence(history: History): (difference: Difference, turn: Turn) => number {
  const expected = new Map<string, Set<string>>();
  for (const { turn, path, outcome, added, removed } of history.writes) {
    if (outcome === "refused") continue;
    const lines = expected.get(`${turn} ${path}`) ?? new Set();
    for (const { text } of added) lines.add(`+${text}`);
    for (const { text } of removed) lines.add(`-${text}`);
    expected.set(`${turn} ${path}`, lines);
  }
  return ({ change: { path }, lines }, { index, operations }) => {
    const written = expected.get(`${index} ${path}`);
    // A write whose lines are known, and are none of these, made some other change.
    const share = lines.filter((line) => written?.has(line)).length / (lines.length || 1);
    if (written && (share > 0 || written.size === 0 || lines.length === 0))
      return WEIGHTS.writesFile + WEIGHTS.content * share;
    const isNamed = operations.some(
      (operation) =>
        operation.kind === "shell" &&
        !READS_ONLY.test(operation.command) &&
        operation.command.includes(posix.basename(path)),
    );
    return isNamed ? WEIGHTS.namesFile : 0;
  };
}

function writingWeight({ operations, calls }: Turn): number {
  const writes = operations.some((operation) => {
    if (operation.kind === "sight" || ("refused" in operation && operation.refused)) return false;
    return operation.kind !== "shell" || !READS_ONLY.test(operation.command);
  });
  // A tool that sage does not know may write too.
  return writes ? WEIGHTS.mayWrite : calls.length > operations.length ? Number.EPSILON : WEIGHTS.cannotWrite;
}

/** Chooses a turn for each snapshot, in order, to maximise the sum of scores. `ties` decides between equal paths. */
function bestPath(scores: readonly number[][], ties: "first" | "last"): number[] {
  const beats = (a: number, b: number): boolean => (ties === "first" ? a > b + 1e-9 : a >= b - 1e-9);
  const origins: number[][] = [];
  let totals: number[] = [];
  for (const row of scores) {
    const previous = totals;
    const from: number[] = [];
    let earlier = -1;
    totals = row.map((score, turn) => {
      const same = (previous[turn] ?? 0) + (previous.length > 0 ? WEIGHTS.sameTurnAgain : 0);
      const before = previous[earlier] ?? Number.NEGATIVE_INFINITY;
      from.push(beats(same, before) ? turn : earlier);
      if (beats(previous[turn] ?? 0, before)) earlier = turn;
      return score + Math.max(same, before);
    });
    origins.push(from);
  }
  let turn = totals.reduce((best, total, index) => (beats(total, totals[best] ?? 0) ? index : best), 0);
  const path: number[] = [];
  for (const from of origins.reverse()) {
    path.push(turn);
    turn = from[turn] ?? 0;
  }
  return path.reverse();
}
