import type { ComponentChildren, VNode } from "preact";
import { isProminent, type Mark, markdownMarks, piecesOf } from "./marks.ts";

interface Props {
  text: string;
  marks: readonly Mark[];
  from?: number;
  to?: number;
  /** When this is set, each quotation is followed by what it was quoted for. */
  isLabelled?: boolean;
}

/** Shows a text with its quotations highlighted, and the words that it copies from the task underlined. */
export function Marked({ text, marks, from = 0, to, isLabelled }: Props): VNode {
  const runs: { labels: string[]; end: number; words: ComponentChildren[] }[] = [];
  let end = from;
  for (const { text: piece, labels, styles } of piecesOf(text, marks, from, to)) {
    end += piece.length;
    let words: ComponentChildren = styles.includes("markup") ? null : piece;
    if (words && styles.includes("code")) words = <code>{words}</code>;
    if (words && styles.includes("echo"))
      words = (
        <span class="echo" title="Copied from the task">
          {words}
        </span>
      );
    const last = runs.at(-1);
    if (last?.labels.join() !== labels.join()) runs.push({ labels, end, words: [words] });
    else {
      last.words.push(words);
      last.end = end;
    }
  }
  return (
    <>
      {runs.map(({ labels, end, words }) => {
        if (labels.length === 0) return words;
        const closing = isLabelled ? marks.flatMap((mark) => (mark.end === end && mark.label) || []) : [];
        return (
          <mark
            key={end}
            class={labels.includes("origin") ? "origin" : labels.some(isProminent) ? undefined : "minor"}
            title={isLabelled ? `Quoted for: ${labels.join(", ")}` : undefined}
            data-label={[...new Set(closing)].filter(isProminent).join(" · ") || undefined}
          >
            {words}
          </mark>
        );
      })}
    </>
  );
}

/** Shows an excerpt without its Markdown punctuation. The timeline shows the turn exactly as the log has it. */
export function Excerpt(props: Props): VNode {
  return <Marked {...props} marks={[...props.marks, ...markdownMarks(props.text)]} />;
}
