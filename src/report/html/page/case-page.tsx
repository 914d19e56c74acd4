import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Decision } from "../../../review/decision.ts";
import type { CaseView, Overview } from "../view.ts";
import { CaseHeading } from "./case-heading.tsx";
import { FinalCode } from "./final-code.tsx";
import { Judges } from "./judges.tsx";
import { useKeys } from "./keys.ts";
import { Marked } from "./marked.tsx";
import { echoFinder, quoteMarks } from "./marks.ts";
import { type Decide, ReviewPanel } from "./review-panel.tsx";
import { go, hrefOf, type Route } from "./route.ts";
import { loadCase, sendDecision } from "./source.ts";
import { Story } from "./story.tsx";
import { Timeline } from "./timeline.tsx";

interface Props {
  id: string;
  overview: Overview;
  route: Route;
  onDecided(): void;
}

export function CasePage(props: Props): VNode {
  const { id, overview, onDecided } = props;
  const [view, setView] = useState<CaseView | Error | null>(null);
  const [saving, setSaving] = useState<string | Error>("");
  // Decisions are sent one at a time, so that the page ends up showing the reply to the last one.
  const sent = useRef<Promise<unknown>>(Promise.resolve());
  useLayoutEffect(() => {
    scrollTo(0, 0);
    loadCase(overview, id).then(setView, setView);
  }, [id]);
  if (view === null || view instanceof Error) {
    return (
      <main>
        <p class={view ? "notice" : "unmeasured"} role={view ? "alert" : "status"}>
          {view?.message ?? "Opening the case…"}
        </p>
      </main>
    );
  }
  const decide = (decision: Decision): Promise<unknown> => {
    setSaving("Saving…");
    onDecided();
    const saved = sent.current
      .then(() => sendDecision(id, decision))
      .then((next) => {
        setView(next);
        if (sent.current === saved) setSaving(decision.kind === "undo" ? "Undone." : "Saved.");
      }, setSaving);
    sent.current = saved;
    return saved;
  };
  return (
    <Case {...props} view={view} saving={saving} decide={overview.source.from === "server" ? decide : undefined} />
  );
}

function Case({
  id,
  overview,
  route,
  view,
  saving,
  decide,
}: Props & { view: CaseView; saving: string | Error; decide?: Decide }): VNode {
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
  const toTurn = (turn: number | undefined) => (turn ? () => go({ case: id, turn }) : undefined);
  useKeys({
    o: toTurn(result?.origin?.turn),
    w: toTurn(result?.introducingWrite?.turn),
    t: () => go({ case: id, tab: "timeline" }),
    c: () => go({ case: id, tab: "code" }),
  });
  useLayoutEffect(() => {
    if (route.tab && !route.line && !route.turn) nav.current?.scrollIntoView();
  }, [route]);
  const sentence = result?.taskInduced?.quote ?? result?.taskSentence ?? "";
  return (
    <main class={decide ? "case reviewing" : "case"}>
      <div class="summary">
        <CaseHeading view={view} />
        {view.unavailable && (
          <p class="notice" role="note">
            <strong>Only the stored story is shown.</strong> {view.unavailable}
          </p>
        )}
        <Story view={view} echoesIn={echoesIn} safeguards={overview.answer?.safeguards} />
      </div>
      {decide && <ReviewPanel view={view} saving={saving} decide={decide} />}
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
        {tab === "judges" && <Judges id={id} readings={view.answer?.readings ?? []} />}
        {tab === "task" && (
          <p class="card prose task">
            <Marked
              text={view.task || "The task's text is not at hand."}
              marks={quoteMarks(view.task, sentence, 0, "task")}
            />
          </p>
        )}
      </div>
    </main>
  );
}
