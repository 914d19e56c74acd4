import { namesIn, similarity, tokenize } from "../syntax/tokens.ts";
import { commonPositions } from "./bounded-diff.ts";
import { type Descent, isDistinctive, keyOf, type Line } from "./line.ts";
import type { Change } from "./segment.ts";
import type { Weave } from "./weave.ts";

/** A rewrite is at least this similar to its earlier line, in all their tokens and in their names alone. */
const REWRITE = { tokens: 0.6, names: 0.5 };
/** A line this long is evidence of a move by itself. A shorter one needs a neighbour that moved with it. */
const DISTINCTIVE_LENGTH = 20;
/** These bound the work for one write. Changes beyond them are generated code rather than edits. */
const MAX_PAIRS = 40_000;
const MAX_EDITS = 1000;
const MAX_LINE_LENGTH = 2000;
const MAX_MATCHES = 8;

interface Entry {
  line: Line;
  weave: Weave;
  key: string;
  /** These are the keys of the nearest distinctive lines before and after it in the same change. */
  before: string | undefined;
  after: string | undefined;
}

/** Works out which earlier line each new line continues, across all the files of a run. */
export class Lineage {
  /** These hold, by key, the removed lines that nothing continues yet and the added lines that continue nothing yet. */
  readonly #removed = new Map<string, Entry[]>();
  readonly #added = new Map<string, Entry[]>();

  link(weave: Weave, change: Change): void {
    const continued = new Set<Line>();
    const descend = (child: Line, line: Line, descent: Descent, fromOtherFile = false): void => {
      child.parent = { line, descent, fromOtherFile };
      continued.add(line);
    };
    linkInOrder(change, descend);

    const removed = entries(change.removed, weave);
    const added = entries(change.added, weave);
    const justRemoved = new Set(added.length > 0 ? change.removed : []);
    for (const entry of removed) if (!continued.has(entry.line)) remember(this.#removed, entry);
    for (const entry of added) {
      const match = !entry.line.parent && take(this.#removed, entry, (line) => !line.alive);
      if (match)
        descend(entry.line, match.line, justRemoved.has(match.line) ? "moved" : "revived", match.weave !== weave);
    }

    linkRewrites(
      change.removed.filter((line) => !continued.has(line)),
      change.added.filter((line) => !line.parent),
      descend,
    );

    // A move is often a copy in one write and a deletion in a later one.
    for (const entry of removed) {
      const isCopy = (line: Line): boolean => line.alive && !line.parent && line.born > entry.line.born;
      const match = !continued.has(entry.line) && take(this.#added, entry, isCopy);
      if (match) descend(match.line, entry.line, "moved", match.weave !== weave);
    }
    for (const entry of added) if (!entry.line.parent) remember(this.#added, entry);
  }
}

type Descend = (child: Line, parent: Line, descent: Descent) => void;

function linkInOrder({ removed, added }: Change, descend: Descend): void {
  if (removed.length === 0 || added.length === 0) return;
  const [before = [], after = []] = [removed, added].map((lines) => lines.filter((line) => line.text?.trim()));
  for (const [from, to] of commonPositions(before.map(keyOf), after.map(keyOf), MAX_EDITS))
    descend(after[to] as Line, before[from] as Line, "retyped");
}

function linkRewrites(removed: Line[], added: Line[], descend: Descend): void {
  const pairCount = removed.length * added.length;
  if (pairCount === 0 || pairCount > MAX_PAIRS) return;
  const [before = [], after = []] = [removed, added].map((lines) =>
    lines
      .filter(({ text }) => isDistinctive(text) && text.length <= MAX_LINE_LENGTH)
      .map((line) => ({ line, names: namesIn(line.text ?? "") })),
  );
  const tokens = new Map<Line, string[]>();
  const tokensOf = (line: Line): string[] => {
    if (!tokens.has(line)) tokens.set(line, tokenize(line.text ?? ""));
    return tokens.get(line) as string[];
  };
  // Only lines that share a name can be alike, and most pairs share none.
  const holders = new Map<string, number[]>();
  before.forEach(({ names }, at) => {
    for (const name of names) if (!holders.get(name)?.push(at)) holders.set(name, [at]);
  });
  const hits = new Uint32Array(before.length);
  const pairs: { child: Line; parent: Line; score: number }[] = [];
  for (const child of after) {
    hits.fill(0);
    for (const name of child.names) for (const at of holders.get(name) ?? []) hits[at] = (hits[at] as number) + 1;
    before.forEach((parent, at) => {
      if (2 * (hits[at] as number) < REWRITE.names * (child.names.length + parent.names.length)) return;
      if (similarity(child.names, parent.names) < REWRITE.names) return;
      const score = similarity(tokensOf(child.line), tokensOf(parent.line));
      if (score >= REWRITE.tokens) pairs.push({ child: child.line, parent: parent.line, score });
    });
  }
  const used = new Set<Line>();
  for (const { child, parent } of pairs.sort((a, b) => b.score - a.score)) {
    if (child.parent || used.has(parent)) continue;
    used.add(parent);
    descend(child, parent, "rewritten");
  }
}

function entries(lines: Line[], weave: Weave): Entry[] {
  const found: Entry[] = [];
  let previous: Entry | undefined;
  for (const line of lines) {
    if (!isDistinctive(line.text)) continue;
    const entry: Entry = { line, weave, key: keyOf(line), before: previous?.key, after: undefined };
    if (previous) previous.after = entry.key;
    found.push(entry);
    previous = entry;
  }
  return found;
}

function remember(index: Map<string, Entry[]>, entry: Entry): void {
  const matches = index.get(entry.key);
  if (!matches) index.set(entry.key, [entry]);
  else if (matches.push(entry) > MAX_MATCHES) matches.shift();
}

/** Takes out a line's best match: the latest with the same neighbour, or else one long enough to stand alone. */
function take(index: Map<string, Entry[]>, entry: Entry, fits: (line: Line) => boolean): Entry | undefined {
  const { key, before, after } = entry;
  const matches = index.get(key)?.filter(({ line }) => fits(line));
  if (!matches?.length) return undefined;
  const together = (match: Entry): boolean =>
    (before !== undefined && match.before === before) || (after !== undefined && match.after === after);
  const own = matches.filter(({ weave }) => weave === entry.weave);
  const best =
    own.findLast(together) ?? (key.length >= DISTINCTIVE_LENGTH ? own.at(-1) : undefined) ?? matches.findLast(together);
  if (best) index.set(key, index.get(key)?.filter((match) => match !== best) ?? []);
  return best;
}
