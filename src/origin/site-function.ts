import type { Site } from "../cases/anchor.ts";
import type { FileHistory } from "../history/history.ts";
import type { Line } from "../history/line.ts";
import type { Occurrence } from "../history/locate.ts";
import { findFragment } from "../syntax/fragment.ts";
import { type CodeSymbol, innermostSymbol, type Outline, symbolsNamed } from "../syntax/symbols.ts";

/** Code at the margin ends a function, unless it is a label, a directive or an opening brace. */
const AT_MARGIN = /^(?![\s#/{)]|\w+:\s*$)./;

/** A file's final code, in which lines that were deleted still have a place. */
export class FinalPlaces {
  readonly #lines: Line[];
  readonly #places = new Map<Line, number>();
  readonly #outline: Outline;
  #symbols: CodeSymbol[] | undefined;

  constructor({ weave }: FileHistory, outline: Outline) {
    this.#lines = weave.snapshot().lines;
    this.#outline = outline;
    for (const [at, line] of this.#lines.entries()) this.#places.set(line, at);
    for (const { all } of weave.segments) {
      let last: number | undefined;
      for (const line of all) {
        last = this.#places.get(line) ?? last;
        if (last !== undefined) this.#places.set(line, last);
      }
    }
  }

  /** The function or class that holds a line, if no unseen stretch lies between its head and the line. */
  symbolOf(line: Line): CodeSymbol | undefined {
    const at = this.#places.get(line);
    const symbol = at === undefined ? undefined : innermostSymbol(this.#allSymbols(), at);
    return symbol && this.#between(symbol.first, at ?? 0).every(({ text }) => text !== null) ? symbol : undefined;
  }

  /** Whether a line lies in a site's function. It is undefined where the log shows too little to tell. */
  isAtSite(
    line: Line,
    { symbol: name, fragment }: Site,
    occurrence: Occurrence | null | undefined,
  ): boolean | undefined {
    const at = this.#places.get(line);
    if (at === undefined) return undefined;
    const holder = this.symbolOf(line);
    if (!occurrence) return holder && name ? symbolsNamed([holder], name).length > 0 : undefined;
    const own = innermostSymbol(this.#allSymbols(), occurrence.first);
    if (own && own.first <= at && at <= own.last) return true;
    // A namesake that holds the fragment too may be the function that the anchor means.
    const twin = holder && name && symbolsNamed([holder], name)[0];
    if (
      twin &&
      findFragment(
        this.#between(twin.first, twin.last).map(({ text }) => text),
        fragment,
      ).length > 0
    )
      return undefined;
    if (holder) return !own && name ? symbolsNamed([holder], name).length > 0 : false;
    const between = this.#between(at, occurrence.first);
    const isWhole = between.every(({ text }) => text !== null);
    if (own && (isWhole || at < own.first)) return false;
    if (!name) return undefined;
    return between.some(({ text }) => AT_MARGIN.test(text ?? "")) ? false : isWhole || undefined;
  }

  #between(a: number, b: number): Line[] {
    return this.#lines.slice(Math.min(a, b), Math.max(a, b) + 1);
  }

  /** Most runs need no symbol here, and parsing is slow. */
  #allSymbols(): CodeSymbol[] {
    this.#symbols ??= this.#outline(this.#lines.map(({ text }) => text ?? "").join("\n"));
    return this.#symbols;
  }
}
