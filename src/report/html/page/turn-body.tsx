import type { VNode } from "preact";
import type { Quotation } from "../../../judge/quotation.ts";
import { counted } from "../../../text/counted.ts";
import type { CaseView, Step, TurnView, Typed } from "../view.ts";
import type { Decide } from "./decisions.ts";
import { type Paragraph, PROSE_FIELDS, type ProseField, runsOf } from "./folding.ts";
import { Marked } from "./marked.tsx";
import { fenceMarks, isProminent, type Mark, quoteMarks } from "./marks.ts";
import { quotationsOf } from "./moments.ts";
import { Caution, Fold } from "./parts.tsx";
import { hrefOf } from "./route.ts";

interface Props {
  view: CaseView;
  turn: TurnView;
  paragraphs: Record<ProseField, Paragraph[]> | undefined;
  echoesIn(text: string): Mark[];
  decide?: Decide;
}

type MarksIn = (text: string, field: Quotation["field"], item?: number) => Mark[];

const PROSE_NAMES = { reasoning: "Thinks", text: "Says", plan: "Plans" };
/** Prose up to this length is shown whole. Of longer prose, only the start and the quotations are shown. */
const OPEN_PROSE = 1500;
const OPEN_LINES = 14;

export function TurnBody({ view, turn, paragraphs, echoesIn, decide }: Props): VNode {
  const { index } = turn;
  const judgment = view.answer?.readings[0]?.judgments[index - 1];
  const origin = view.answer?.result.origin;
  const quotes = [
    ...(origin?.turn === index && origin.quotation ? [{ quote: origin.quotation, label: "origin" }] : []),
    ...quotationsOf(judgment),
  ];
  const marksIn: MarksIn = (text, field, item) => [
    ...quotes
      .filter(({ quote }) => quote.field === field && (quote.item ?? undefined) === item)
      .flatMap(({ quote, label }) => quoteMarks(text, quote.text, quote.start, label)),
    ...echoesIn(text),
  ];
  const writeTurn = view.answer?.result.introducingWrite?.turn;
  const flawed = new Set(
    view.files.flatMap(({ lines }) =>
      lines.flatMap((line) =>
        "text" in line && line.site !== undefined
          ? [line, ...(line.answer?.history ?? []).filter(({ turn }) => turn === writeTurn)].map(({ text }) =>
              text.trim(),
            )
          : [],
      ),
    ),
  );
  const links = view.answer?.result.linkedTurns.find((linked) => linked.turn === index)?.links;
  const unrecovered = turn.answer?.writes.filter(({ outcome }) => outcome === "unrecovered") ?? [];
  return (
    <div class="body">
      {turn.context.map(({ from, text }, at) => (
        <Fold key={at} label={`Before this turn, from the ${from}`}>
          {() => <p class="prose">{text}</p>}
        </Fold>
      ))}
      {PROSE_FIELDS.filter((field) => turn[field].trim()).map((field) => (
        <div key={field} class="part">
          <span class="name">{PROSE_NAMES[field]}</span>
          <Prose
            text={turn[field]}
            paragraphs={paragraphs?.[field] ?? []}
            marks={[...marksIn(turn[field], field), ...fenceMarks(turn[field])]}
          />
        </div>
      ))}
      {turn.handoffs.map(({ to, text }, item) => (
        <div key={item} class="part">
          <span class="name">To {to}</span>
          <p class="prose">
            <Marked text={text} marks={marksIn(text, "handoff", item)} isLabelled />
          </p>
        </div>
      ))}
      {turn.steps.map((step, at) => (
        <Call key={at} step={step} marksIn={marksIn} flawed={flawed} />
      ))}
      <div class="foot">
        {judgment?.status === "unavailable" && (
          <Caution why="It is not a score of 0.">Not scored: {judgment.reason}</Caution>
        )}
        {unrecovered.map(({ path, reason }) => (
          <Caution key={path} why="The file changed, and the log does not hold all of the change.">
            Not recovered: {path}, {reason}
          </Caution>
        ))}
        {judgment?.status === "scored" && <span>Stage: {judgment.stage}</span>}
        {links && <span>Linked to the flaw by: {links.join(", ")}</span>}
        {turn.place && <span>In the log: {turn.place}</span>}
        <a href={hrefOf({ case: view.row.id, turn: index })}>Link to turn {index}</a>
        {decide && (
          <>
            <button type="button" onClick={() => decide({ kind: "origin-turn", turn: index })}>
              Label turn {index} as the origin
            </button>
            <button type="button" onClick={() => decide({ kind: "write", turn: index })}>
              Label turn {index} as the write
            </button>
          </>
        )}
      </div>
    </div>
  );
}

function Prose({ text, paragraphs, marks }: { text: string; paragraphs: Paragraph[]; marks: Mark[] }): VNode {
  const quotes = marks.filter(({ label }) => isProminent(label));
  const stretches: { start: number; end: number; fold: string | null }[] = [];
  for (const { start, end, repeats } of paragraphs) {
    const isQuoted = quotes.some((quote) => quote.start < end && quote.end > start);
    const isLate = text.length > OPEN_PROSE && start > (quotes.length > 0 ? OPEN_PROSE / 5 : OPEN_PROSE);
    const fold = isQuoted ? null : repeats ? `Repeats turn ${repeats}` : isLate ? "More" : null;
    const last = stretches.at(-1);
    if (last && last.fold === fold) last.end = end;
    else stretches.push({ start, end, fold });
  }
  return (
    <div>
      {stretches.map(({ start, end, fold }) => {
        const words = (): VNode => (
          <p key={start} class="prose">
            <Marked text={text} marks={marks} from={start} to={end} isLabelled />
          </p>
        );
        const length = text.slice(start, end).split(/\s+/).length;
        if (!fold || (fold === "More" && length < 25)) return words();
        return (
          <Fold key={start} label={`${fold} (${counted(length, "word")})`}>
            {words}
          </Fold>
        );
      })}
    </div>
  );
}

function Call({ step, marksIn, flawed }: { step: Step; marksIn: MarksIn; flawed: Set<string> }): VNode {
  const { tool, gist, input, typed, output, failed } = step;
  return (
    <div class="part">
      <span class="name">Does</span>
      <div>
        <p class="call">
          <code>{gist.startsWith("$") || !gist ? tool : gist}</code>{" "}
          {failed && (
            <Caution why="The tool reported an error.">
              {typed.some(({ refused }) => refused) ? "Refused" : "Failed"}
            </Caution>
          )}
        </p>
        {typed.map(
          (block) =>
            block.text && (
              <Diff key={block.item} block={block} marks={marksIn(block.text, "code", block.item)} flawed={flawed} />
            ),
        )}
        <div class="folds">
          {input && <Fold label="Input">{() => <pre>{input}</pre>}</Fold>}
          {output && (
            <Fold label={`Output (${counted(output.split("\n").length, "line")})`}>{() => <pre>{output}</pre>}</Fold>
          )}
        </div>
      </div>
    </div>
  );
}

function Diff({ block: { text, signs }, marks, flawed }: { block: Typed; marks: Mark[]; flawed: Set<string> }): VNode {
  let offset = 0;
  const lines = text.split("\n").map((line, at) => {
    const [start, end] = [offset, offset + line.length];
    offset = end + 1;
    const sign = signs?.[at] ?? " ";
    return { start, end, sign, isFlawed: sign !== "-" && line.trim().length >= 8 && flawed.has(line.trim()) };
  });
  const matters = lines.map(
    ({ start, end, isFlawed }) =>
      isFlawed || marks.some((mark) => isProminent(mark.label) && mark.start <= end && mark.end > start),
  );
  const opening = Math.max(signs?.search(/[+-]/) ?? 0, 0);
  const isShort = lines.length <= 2 * OPEN_LINES;
  const runs = runsOf(
    matters.includes(true) && !isShort
      ? matters
      : lines.map((_, at) => isShort || (at >= opening && at < opening + OPEN_LINES)),
    2,
  );
  const rows = (from: number, to: number): VNode[] =>
    lines.slice(from, to).map(({ start, end, sign, isFlawed }) => (
      <div key={start} data-sign={sign} class={isFlawed ? "flawed" : undefined}>
        <code>
          <Marked text={text} marks={marks} from={start} to={end} isLabelled />
        </code>
        {isFlawed && <span class="flag write">flaw</span>}
      </div>
    ));
  return (
    <div class="diff">
      {runs.map(({ from, to, isShown }) =>
        isShown ? (
          rows(from, to)
        ) : (
          <Fold key={`fold ${from}`} label={counted(to - from, "more line")}>
            {() => rows(from, to)}
          </Fold>
        ),
      )}
    </div>
  );
}
