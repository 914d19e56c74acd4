/** A mark covers the text from `start` up to `end`. It is a quotation with a `label`, or words with a `style`. */
export interface Mark {
  start: number;
  end: number;
  label?: string;
  /** `echo` repeats the task. `markup` is Markdown's own punctuation. */
  style?: "echo" | "code" | "markup";
}

export interface Piece {
  text: string;
  labels: string[];
  styles: Mark["style"][];
}

/** Two texts often share fewer consecutive words than this by chance. */
const ECHO_WORDS = 5;
const WORD = /[\p{L}\p{N}]+/gu;

function* shingles(text: string): Generator<[key: string, start: number, end: number]> {
  const words = [...text.matchAll(WORD)];
  for (let at = 0; at + ECHO_WORDS <= words.length; at += 1) {
    const run = words.slice(at, at + ECHO_WORDS);
    const [first, last] = [run[0], run.at(-1)] as [RegExpExecArray, RegExpExecArray];
    yield [run.join(" ").toLowerCase(), first.index, last.index + last[0].length];
  }
}

/** Gives a function that finds the runs of words that a text shares with the task, whatever their case and punctuation. */
export function echoFinder(task: string): (text: string) => Mark[] {
  const known = new Set(Array.from(shingles(task), ([key]) => key));
  return (text) => {
    const echoes: Mark[] = [];
    for (const [key, start, end] of shingles(text)) {
      if (!known.has(key)) continue;
      const last = echoes.at(-1);
      if (last && start <= last.end) last.end = end;
      else echoes.push({ start, end, style: "echo" });
    }
    return echoes;
  };
}

/**
 * Finds a quotation. Masking and diffs shift the offsets, so the copy nearest to `near` is taken, and a
 * quotation that a diff has split is found line by line.
 */
export function quoteMarks(text: string, quote: string, near: number, label: string): Mark[] {
  const starts = quote ? [text.lastIndexOf(quote, near), text.indexOf(quote, near)].filter((at) => at >= 0) : [];
  const [start] = starts.sort((a, b) => Math.abs(a - near) - Math.abs(b - near));
  if (start !== undefined) return [{ start, end: start + quote.length, label }];
  return quote.includes("\n") ? quote.split("\n").flatMap((line) => quoteMarks(text, line.trim(), near, label)) : [];
}

/** Choices are marked faintly, because a plan can hold dozens and they would hide the origin and the scores. */
export function isProminent(label: string | undefined): boolean {
  return label !== undefined && label !== "choice";
}

export function fenceMarks(text: string): Mark[] {
  return Array.from(text.matchAll(/```[\s\S]*?```/g), ({ 0: block, index }) => ({
    start: index,
    end: index + block.length,
    style: "code",
  }));
}

/** Marks Markdown's code spans and bold type, so that an excerpt can be read without their punctuation. */
export function markdownMarks(text: string): Mark[] {
  // The pattern is slow to compile, and most texts have no need of it.
  if (!text.includes("`") && !text.includes("**")) return [];
  const spans = /(?<!`)`[^`\n]+`(?!`)|(?<![\w*(])\*\*(?=[\p{L}`])[^*\n]+(?<=\S)\*\*(?![\w*])/gu;
  return [...text.matchAll(spans)].flatMap(({ 0: span, index: start }): Mark[] => {
    const [width, end] = [span.startsWith("`") ? 1 : 2, start + span.length];
    const inner: Mark[] =
      width === 1
        ? [{ start, end, style: "code" }]
        : markdownMarks(span.slice(2, -2)).map((mark) => ({
            ...mark,
            start: mark.start + start + 2,
            end: mark.end + start + 2,
          }));
    return [{ start, end: start + width, style: "markup" }, ...inner, { start: end - width, end, style: "markup" }];
  });
}

/** Cuts a text into pieces wherever a mark begins or ends. */
export function piecesOf(text: string, marks: readonly Mark[], from = 0, to = text.length): Piece[] {
  const within = marks.filter(({ start, end }) => start < to && end > from);
  const edges = within.flatMap(({ start, end }) => [Math.max(start, from), Math.min(end, to)]);
  const cuts = [...new Set([from, to, ...edges])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, at) => {
    const start = cuts[at] as number;
    const over = within.filter((mark) => mark.start <= start && end <= mark.end);
    return {
      text: text.slice(start, end),
      labels: [...new Set(over.flatMap(({ label }) => label ?? []))],
      styles: over.flatMap(({ style }) => style ?? []),
    };
  });
}

/** Gives the share of a passage that repeats the task, from 0 to 1. */
export function echoShare(echoes: readonly Mark[], { start, end }: Mark): number {
  const shared = echoes.map((echo) => Math.max(Math.min(echo.end, end) - Math.max(echo.start, start), 0));
  return shared.reduce((sum, length) => sum + length, 0) / (end - start);
}
