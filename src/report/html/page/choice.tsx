import type { VNode } from "preact";
import type { CaseResult } from "../../../store/result.ts";
import { confidenceText } from "../../caveats.ts";
import type { CaseView } from "../view.ts";
import { Excerpt } from "./marked.tsx";
import { echoShare, type Mark, quoteMarks } from "./marks.ts";
import { Caution, KindName } from "./parts.tsx";
import { shortened } from "./vocabulary.ts";

interface Props {
  view: CaseView;
  result: CaseResult;
  echoesIn(text: string): Mark[];
}

const LEAD_IN = 120;
const MAX_QUOTE = 360;
const FIELD_NAMES = { text: "message", reasoning: "thinking", plan: "plan", handoff: "handoff", code: "code" };

/** Shows the origin's quotation, and whether its words are the agent's own or repeat the task. */
export function Choice({ view, result: { origin, stability }, echoesIn }: Props): VNode {
  if (!origin) return <p class="none">No turn can be named.</p>;
  const turn = view.turns[origin.turn - 1];
  const field = origin.quotation?.field;
  const quote = origin.quote ?? "";
  const prose = field === "text" || field === "reasoning" || field === "plan" ? turn?.[field] : undefined;
  const passage = prose?.includes(quote) ? prose : quote;
  const [mark] = quoteMarks(passage, quote, origin.quotation?.start ?? 0, "origin");
  const echoes = echoesIn(passage);
  const share = mark && turn ? Math.round(100 * echoShare(echoes, mark)) : null;
  const said = shortened((turn?.text || turn?.reasoning || turn?.plan || "").trim(), 2 * LEAD_IN);
  const isCode = field === "code" || passage.slice(0, mark?.start).split("```").length % 2 === 0;
  const from = mark && !isCode ? leadInOf(passage, mark.start) : (mark?.start ?? 0);
  return (
    <>
      <p>
        <KindName kind={origin.type} />
      </p>
      {mark ? (
        <blockquote class={isCode ? "choice typed" : "choice"}>
          {from !== mark.start && (
            <span class="lead-in">
              <Excerpt
                text={passage}
                marks={echoes}
                from={from}
                to={from + passage.slice(from, mark.start).replace(/\n[^\p{L}\n]*$/u, "").length}
              />
            </span>
          )}
          <Excerpt
            text={passage}
            marks={[mark, ...echoes]}
            from={mark.start}
            to={Math.min(mark.end, mark.start + MAX_QUOTE)}
          />
          {mark.end - mark.start > MAX_QUOTE && " …"}
        </blockquote>
      ) : (
        <>
          <p class="silence">
            {origin.evidence === "not-recorded"
              ? "The log holds no words for this turn."
              : "It said nothing about this choice."}
          </p>
          {said && (
            <blockquote class="lead-in">
              The turn says: <Excerpt text={said} marks={echoesIn(said)} />
            </blockquote>
          )}
        </>
      )}
      <p class="aside">
        {field && `From ${origin.role ? `the ${origin.role}'s` : "its"} ${FIELD_NAMES[field]}. `}
        {share === 0 && "Not copied from the task. "}
        {!!share && <Caution why="The underlined words stand in the task too.">{share}% copied from the task</Caution>}
        {typeof origin.confidence === "number" &&
          ` Confidence ${confidenceText(origin.confidence)}, that both the type and the turn are right.`}
        {stability && ` ${stability.agreeing} of ${stability.repeats} repeats gave this origin.`}
      </p>
    </>
  );
}

/** Finds where the sentences before a quotation begin in its paragraph. They often say what it is about. */
function leadInOf(text: string, start: number): number {
  const paragraph = text.lastIndexOf("\n\n", start);
  const earliest = Math.max(start - LEAD_IN, paragraph + 1);
  const lead = text.slice(earliest, start);
  const opening = (earliest === paragraph + 1 ? /^\s*/ : /\n\s*|\p{L}[.!?]\s+/u).exec(lead);
  const from = opening ? earliest + opening.index + opening[0].length : start;
  return /\p{L}/u.test(text.slice(from, start)) ? from : start;
}
