import { findFragment, type Span } from "../syntax/fragment.ts";
import { type Outline, symbolsNamed } from "../syntax/symbols.ts";
import { isComment } from "../syntax/tokens.ts";
import type { Line } from "./line.ts";
import type { Snapshot } from "./weave.ts";

/** An occurrence is one place where a fragment stands. */
export interface Occurrence extends Span {
  lines: Line[];
}

/** Finds where a function or class stands in a snapshot. Unknown lines are parsed as blank ones. */
export function symbolSpans({ lines }: Snapshot, symbol: string, outline: Outline): Span[] {
  return symbolsNamed(outline(lines.map((line) => line.text ?? "").join("\n")), symbol);
}

/** Finds a fragment in a snapshot. Among repeats, code goes before comments, then the symbol chooses, and then the line. */
export function locate(
  snapshot: Snapshot,
  { fragment, symbol, line }: { fragment: string; symbol?: string | null; line?: number },
  outline: Outline,
): Occurrence[] {
  const texts = snapshot.lines.map((line) => line.text);
  let spans = findFragment(texts, fragment);
  spans = prefer(spans, ({ first, last }) => texts.slice(first, last + 1).some((text) => !isComment(text ?? "")));
  if (spans.length > 1 && symbol) {
    const symbols = symbolSpans(snapshot, symbol, outline);
    spans = prefer(spans, (span) => symbols.some(({ first, last }) => span.last >= first && span.first <= last));
  }
  if (line) {
    const distance = ({ first, last }: Span): number => Math.max(first + 1 - line, line - last - 1, 0);
    spans = spans.toSorted((a, b) => distance(a) - distance(b)).slice(0, 1);
  }
  return spans.map((span) => ({ ...span, lines: snapshot.lines.slice(span.first, span.last + 1) }));
}

function prefer(spans: Span[], isBetter: (span: Span) => boolean): Span[] {
  const better = spans.filter(isBetter);
  return better.length > 0 ? better : spans;
}
