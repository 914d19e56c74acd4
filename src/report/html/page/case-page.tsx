import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { CaseView, Overview } from "../view.ts";
import { CaseHeading } from "./case-heading.tsx";
import { type Decide, decide, openCase, useDecisions } from "./decisions.ts";
import { FinalCode } from "./final-code.tsx";
import { Judges } from "./judges.tsx";
import { useKeys } from "./keys.ts";
import { Marked } from "./marked.tsx";
import { echoFinder, quoteMarks } from "./marks.ts";
import { ReviewPanel } from "./review-panel.tsx";
import { go, hrefOf, type Route } from "./route.ts";
import { loadCase } from "./source.ts";
import { Story } from "./story.tsx";
import { Timeline } from "./timeline.tsx";

interface Props {
  id: string;
  overview: Overview;
  route: Route;
}

export function CasePage(props: Props): VNode {
  const { id, overview, route } = props;
  const isReview = overview.source.from === "server";
  const [saved, setSaved] = useState<CaseView | Error>();
  const { opened } = useDecisions();
  useLayoutEffect(() => {
    scrollTo(0, 0);
    if (isReview) openCase(id);
    else loadCase(overview, id).then(setSaved, setSaved);
  }, []);
  const found = opened?.id === id ? opened.view : saved;
  const view = found instanceof Error ? undefined : found;
  const row = overview.rows.find((other) => other.id === id);
  const decideHere: Decide | undefined = isReview ? (deciding) => decide(id, deciding) : undefined;
  const panel = decideHere && row && <ReviewPanel row={row} view={view} turn={route.turn} decide={decideHere} />;
  return (
    <main class={isReview ? "case reviewing" : "case"}>
      {view ? (
        <Summary {...props} view={view} />
      ) : (
        <p class={found ? "notice" : "unmeasured"} role={found ? "alert" : "status"}>
          {(found as Error | undefined)?.message ?? "Opening the case…"}
        </p>
      )}
      {panel}
      {view && <Run {...props} view={view} decide={decideHere} />}
    </main>
  );
}

function Summary({ id, overview, view }: Props & { view: CaseView }): VNode {
  const echoesIn = useMemo(() => echoFinder(view.task), [view.task]);
  const differ = overview.rows.find((row) => row.id === id)?.differ;
  return (
    <div class="summary">
      <CaseHeading view={view} />
      {view.unavailable && (
        <p class="notice" role="note">
          <strong>Only the stored story is shown.</strong> {view.unavailable}
        </p>
      )}
      {differ && (
        <p class="notice differ" role="note">
          <a href={hrefOf({ case: id, tab: "judges" })}>Raters differ</a>: {differ.join("; ")}.
        </p>
      )}
      <Story view={view} echoesIn={echoesIn} safeguards={overview.answer?.safeguards} />
    </div>
  );
}

function Run({ id, overview, route, view, decide }: Props & { view: CaseView; decide?: Decide }): VNode {
  const result = view.answer?.result;
  const echoesIn = useMemo(() => echoFinder(view.task), [view.task]);
  const tabs = Object.entries({
    timeline: "Timeline",
    code: "Final code",
    task: "Task",
    ...(result && { judges: "Judges" }),
  });
  const tab = tabs.find(([key]) => key === route.tab)?.[0] ?? "timeline";
  const nav = useRef<HTMLElement>(null);
  const toTurn = (turn: number | undefined, at?: string) => (turn ? () => go({ case: id, turn, at }) : undefined);
  useKeys({
    o: toTurn(result?.origin?.turn),
    w: toTurn(result?.introducingWrite?.turn, "write"),
    t: () => go({ case: id, tab: "timeline" }),
    c: () => go({ case: id, tab: "code", line: decide && "flaw" }),
  });
  useLayoutEffect(() => {
    if (route.tab && !route.line && !route.turn) nav.current?.scrollIntoView();
  }, [route]);
  const sentence = result?.taskInduced?.quote ?? result?.taskSentence ?? "";
  return (
    <div class="run">
      <nav class="tabs" aria-label="The run" ref={nav}>
        {tabs.map(([key, name]) => (
          <a key={key} href={hrefOf({ case: id, tab: key })} aria-current={key === tab ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      {tab === "timeline" && <Timeline view={view} route={route} echoesIn={echoesIn} decide={decide} />}
      {tab === "code" && <FinalCode view={view} route={route} decide={result && decide} />}
      {tab === "judges" && (
        <Judges
          id={id}
          readings={view.answer?.readings ?? []}
          opinions={overview.rows.find((row) => row.id === id)?.differ && overview.answer?.opinions[id]}
        />
      )}
      {tab === "task" && (
        <p class="card prose task">
          <Marked
            text={view.task || "The task's text is not at hand."}
            marks={quoteMarks(view.task, sentence, 0, "task")}
          />
        </p>
      )}
    </div>
  );
}
