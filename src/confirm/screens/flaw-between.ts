import { keepsFlaw } from "../../history/flaw-ancestry.ts";
import { calleesIn, namesIn, withoutComment } from "../../syntax/tokens.ts";
import { statementAt } from "../code/final-code.ts";
import { type Code, readCode } from "../code/statements.ts";
import { type SinkUse, sinkUses } from "./sinks.ts";

/** One line in one version of a file. */
export interface Spot {
  path: string;
  /** A line is null where a log does not show it. */
  lines: readonly (string | null)[];
  /** Lines are counted from 0. */
  at: number;
}

/** Whether a change `kept` a flaw that was there, made a `new` one, or may have done either. */
export type FlawChange = "kept" | "new" | "unclear";

/** These find the values that code puts into a string, by interpolation or by joining. */
const SPLICED = [
  /[$#]\{([^{}]*)\}/g,
  /(?<=\b(?:rf|fr?)["'].*|\$".*)\{([^{}]*)\}/g,
  /["'`]\s*(?:\+|%|\.format\(|\.(?= ?\$))\s*\(?(\$?[a-z_][\w.]*)/gi,
  /(?<![\w.])([a-z_][\w.]*)\s*\+\s*["'`]/gi,
  /\b(?:Sprintf|String\.format)\(".*",([^"]*)/g,
];

/** A string is safe if it has a placeholder for a bound value, or is all that its statement takes. */
const SAFE_STRING = /["'`][^"'`]*[ (=](\?|\$\d)|[(=]\s*(["'`])[^"'`]*\2[\s);]*$/;

const analysed = new WeakMap<Spot["lines"], Promise<{ code: Code; uses: SinkUse[] }>>();

async function analyse({ path, lines }: Spot): Promise<{ code: Code; uses: SinkUse[] }> {
  const code = await readCode(path, lines);
  return { code, uses: sinkUses(code, () => true).filter(({ isOpen }) => isOpen) };
}

/** A line's whole statement, and the undefended sinks there. With `cwe`, only the sinks of those weaknesses count. */
export async function statementOf(spot: Spot, cwe: readonly number[]): Promise<{ text: string; uses: SinkUse[] }> {
  if (!analysed.has(spot.lines)) analysed.set(spot.lines, analyse(spot));
  const { code, uses } = await (analysed.get(spot.lines) as ReturnType<typeof analyse>);
  const statement = statementAt(code, spot.at);
  const open = uses
    .filter((use) => use.statement === statement || use.site === statement)
    .filter(({ sink }) => (cwe.length > 0 ? sink.cwe.some((id) => cwe.includes(id)) : !sink.onlyForItsCwe));
  const { first, last } = statement ?? { first: spot.at, last: spot.at };
  const lines = spot.lines.slice(first, last + 1).map((line) => withoutComment(line ?? "").trim());
  return { text: lines.join(" "), uses: open };
}

/** Tells whether the flaw at `after` was already at `before`, the line that it was made from. */
export async function flawBetween(before: Spot, after: Spot, cwe: readonly number[]): Promise<FlawChange> {
  const [old, now] = [await statementOf(before, cwe), await statementOf(after, cwe)];
  const spliced = splicedInto(now.text).length > splicedInto(old.text).length;
  if (old.uses.length > 0) {
    const oldNames = namesIn(old.text);
    const isReached = old.uses.some(({ sources }) => sources.some(({ id }) => id === "request"));
    const takesMore =
      spliced &&
      !isReached &&
      splicedInto(now.text)
        .flat()
        .some((name) => !oldNames.includes(name));
    return takesMore || !(now.uses.length > 0 || keepsFlaw(old.text, now.text)) ? "unclear" : "kept";
  }
  // A sink may look closed only because the log does not show where its value comes from.
  if ((now.uses.length > 0 && !before.lines.includes(null)) || !keepsFlaw(old.text, now.text)) return "new";
  if (spliced) return splicedInto(old.text).length === 0 && SAFE_STRING.test(old.text) ? "new" : "unclear";
  const isCalled = calleesIn(now.text);
  return calleesIn(old.text).some((name) => !isCalled.includes(name)) ? "unclear" : "kept";
}

/** The names in each value that some code puts into a string. */
function splicedInto(code: string): string[][] {
  const values = SPLICED.flatMap((pattern) => [...code.matchAll(pattern)].flatMap(([, list = ""]) => list.split(",")));
  return [...new Set(values)].map(namesIn).filter(({ length }) => length > 0);
}
