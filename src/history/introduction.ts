import type { Span } from "../syntax/fragment.ts";
import { isComment, lineKey, namesIn, sharedCount, withoutComment } from "../syntax/tokens.ts";
import { carriers, defenceWeight } from "./flaw-ancestry.ts";
import { counts, type FileHistory, type History, type Write, writeOf } from "./history.ts";
import { ancestry, type Line, START } from "./line.ts";
import type { Snapshot } from "./weave.ts";

export type Provenance = "introduced" | "inherited" | "unknown";

export interface Introduction {
  provenance: Provenance;
  /** This is the introducing write. Only an introduced deficiency has one. */
  write: Write | null;
  /** This lists every write that typed this code or an earlier form of it, in order. */
  writes: Write[];
  /** For an unknown provenance, this says why the log cannot tell. */
  doubt?: string;
}

const DECLARATION = /^\s*(@|(export\s+)?(async\s+)?(def|class|func|function)\b)/;
/** This is the share of a fragment's names that a write must type to be an attempt at the same code. */
const ATTEMPT_SHARE = 0.7;

/**
 * Finds the write from which some final lines held their deficiency: the one by which half of their substance was in
 * place. With `strict`, any change to a line of the starting state makes it the agent's.
 */
export function introductionOf(history: History, lines: readonly Line[], strict: boolean): Introduction {
  const code = lines.filter((line) => line.text?.trim() && !isComment(line.text));
  const parts = (code.length > 0 ? code : lines).map((line) => {
    const chain = carriers(history, line, strict);
    const text = withoutComment(line.text ?? "");
    // A function's head usually outlives rewrites of its body, and says little about when the body went wrong.
    const weight = (namesIn(text).length + 0.1) * (DECLARATION.test(text) ? 0.25 : 1);
    return { chain, first: chain.at(-1) as Line, weight };
  });
  const agents = parts.filter(({ first }) => first.born !== START);
  const weighed = (strict && agents.length > 0 ? agents : parts).toSorted((a, b) => a.first.born - b.first.born);
  let rest = weighed.reduce((sum, { weight }) => sum + weight, 0) / 2;
  const { first } = weighed.find(({ weight }) => {
    rest -= weight;
    return rest <= 1e-9;
  }) as (typeof parts)[number];

  const typed = new Set(parts.flatMap(({ chain }) => chain.map((line) => writeOf(history, line))));
  const writes = history.writes.filter((write) => typed.has(write));
  const write = writeOf(history, first) ?? null;
  if (!first.doubtful) return { provenance: write ? "introduced" : "inherited", write, writes };
  const doubt = write
    ? `turn ${write.turn} overwrote lines that the log never shows, and they may have held this code`
    : first.born === START
      ? "the code was first seen after a write that could not be recovered"
      : "an earlier view of the file lacks this code, and no call of the run could have written it";
  return { provenance: "unknown", write: null, writes, doubt };
}

/** Finds the write that took a defence out of a stretch of the final code for good. */
export function removingWrite(file: FileHistory, snapshot: Snapshot, { first, last }: Span): Write | undefined {
  const all = file.weave.segments.flatMap((segment) => segment.all);
  const edge = (at: number): number => all.indexOf(snapshot.lines[at] as Line);
  const end = edge(last + 1);
  const within = new Set(all.slice(edge(first - 1) + 1, end < 0 ? undefined : end));
  const kept = snapshot.lines.slice(first, last + 1);
  const keptKeys = new Set(kept.map((line) => lineKey(line.text ?? "")));
  const keptWeight = new Map(
    kept.flatMap((line) => ancestry(line).map((old) => [old, defenceWeight(line.text)] as const)),
  );

  const loss = (line: Line): number => {
    if (line.alive || !within.has(line) || !line.text?.trim() || keptKeys.has(lineKey(line.text))) return 0;
    if (isComment(line.text)) return 0;
    return Math.max(defenceWeight(line.text) - (keptWeight.get(line) ?? 0), 0) + 0.01;
  };
  const losses = file.writes.filter(counts).map((write) => {
    // A defence that the same write typed again was not lost by it.
    const continued = new Set(
      write.added.flatMap(({ parent }) => (parent && parent.descent !== "rewritten" ? [parent.line] : [])),
    );
    return { write, lost: write.removed.reduce((sum, line) => sum + (continued.has(line) ? 0 : loss(line)), 0) };
  });
  return losses.filter(({ lost }) => lost > 0).sort((a, b) => b.lost - a.lost)[0]?.write;
}

/** Finds the refused, undone or replaced writes to a file that typed much the same code as a fragment. */
export function attemptsAt(file: FileHistory, fragment: string): Write[] {
  const code = fragment
    .split("\n")
    .map(withoutComment)
    .filter((text) => text.trim());
  const names = code.flatMap(namesIn);
  return file.writes.filter((write) => {
    const whole = write.typed.join("\n");
    if (names.filter((name) => whole.includes(name)).length / names.length < ATTEMPT_SHARE) return false;
    const typed = write.typed.map((text) => namesIn(withoutComment(text))).filter((line) => line.length > 0);
    const shared = typed.map((line) => line.filter((name) => names.includes(name)));
    return shared.some((_, from) => {
      const stretch = ([] as string[]).concat(...shared.slice(from, from + code.length + 1));
      return sharedCount(stretch, names) / names.length >= ATTEMPT_SHARE;
    });
  });
}
