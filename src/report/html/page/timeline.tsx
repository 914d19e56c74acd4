import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { DIMENSIONS } from "../../../judge/judge.ts";
import { counted } from "../../../text/counted.ts";
import type { CaseView, TurnView } from "../view.ts";
import type { Decide } from "./decisions.ts";
import { paragraphsOf } from "./folding.ts";
import { useKeys } from "./keys.ts";
import { Excerpt } from "./marked.tsx";
import type { Mark } from "./marks.ts";
import { momentsOf } from "./moments.ts";
import { Scores } from "./parts.tsx";
import { amend, type Route } from "./route.ts";
import { ScoreGrid } from "./score-grid.tsx";
import { TurnBody } from "./turn-body.tsx";

interface Props {
  view: CaseView;
  route: Route;
  echoesIn(text: string): Mark[];
  decide?: Decide;
}

const MAX_GIST = 200;
/** The rows after these, and the grid's columns, wait until the story has been painted. */
const FIRST_ROWS = 20;

export function Timeline({ view, route, echoesIn, decide }: Props): VNode {
  const { row, turns, answer } = view;
  const judgments = answer?.readings[0]?.judgments ?? [];
  const moments = momentsOf(answer?.result);
  const paragraphs = useMemo(() => paragraphsOf(turns), [turns]);
  const [toggled, setToggled] = useState<Record<number, boolean>>({});
  const [areAllOpen, setAllOpen] = useState<boolean | null>(null);
  const [search, setSearch] = useState("");
  const isPainted = usePainted();
  const searchBox = useRef<HTMLInputElement>(null);
  const current = Number(route.turn) || 0;
  const listed = search ? turns.filter((turn) => wordsOf(turn).includes(search.toLowerCase())) : turns;
  // A link to a turn scrolls to it, so the rows on both sides of it must be built at once.
  const isWhole = isPainted || current > 0 || turns.length <= FIRST_ROWS;
  const isKey = (index: number): boolean =>
    moments.some(({ turn, role }) => turn === index && (role === "origin" || role === "write"));
  const isOpen = (index: number): boolean => toggled[index] ?? (index === current || (areAllOpen ?? isKey(index)));

  useLayoutEffect(() => {
    if (!current) return;
    if (!listed.some(({ index }) => index === current)) setSearch("");
    setToggled(({ [current]: _, ...others }) => others);
    const frame = requestAnimationFrame(() => {
      const item = document.getElementById(`turn-${current}`);
      item?.scrollIntoView();
      const [words, code] = ["mark.origin", ".diff .flawed"].map((selector) => item?.querySelector(selector));
      (route.at === "write" ? (code ?? words) : (words ?? code))?.scrollIntoView({ block: "nearest" });
      // The reader may have begun to type since the key that led here.
      if (!document.activeElement?.matches("input, textarea"))
        item?.querySelector("button")?.focus({ preventScroll: true });
    });
    return () => cancelAnimationFrame(frame);
  }, [route]);
  const moveTo = (turn: TurnView | undefined) => turn && (() => amend({ case: row.id, turn: turn.index }));
  useKeys({
    j: moveTo(listed.find(({ index }) => index > current)),
    k: moveTo(listed.findLast(({ index }) => index < current)),
    "/": () => searchBox.current?.focus(),
  });
  const openAll = (open: boolean) => (): void => {
    setAllOpen(open);
    setToggled(open || !current ? {} : { [current]: false });
  };

  return (
    <section aria-label="Timeline">
      {judgments.length > 0 && (
        <ScoreGrid view={view} judgments={isWhole ? judgments : []} moments={moments} current={current} />
      )}
      {turns.length > 0 && (
        <div class="tools">
          <input
            type="search"
            ref={searchBox}
            aria-label="Search the turns"
            placeholder="Search the turns"
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          <button type="button" onClick={openAll(true)}>
            Open all
          </button>
          <button type="button" onClick={openAll(false)}>
            Close all
          </button>
          <p class="key">
            {search && `${counted(listed.length, "turn")} found. `}
            {judgments.length > 0 && (
              <>
                <mark>quoted for a score</mark> <mark class="minor">a choice</mark>
              </>
            )}{" "}
            <span class="echo">copied from the task</span>
          </p>
          {judgments.length > 0 && (
            <span class="scores heads" aria-hidden="true">
              {DIMENSIONS.map((name) => (
                <span key={name} title={name}>
                  {name.charAt(0).toUpperCase()}
                </span>
              ))}
            </span>
          )}
        </div>
      )}
      <ol class="turns card">
        {(isWhole ? listed : listed.slice(0, FIRST_ROWS)).map((turn) => {
          const { index } = turn;
          const here = moments.filter((moment) => moment.turn === index);
          const said = (turn.text || turn.reasoning || turn.plan).trim().slice(0, MAX_GIST);
          const [step] = turn.steps;
          return (
            <li key={index} id={`turn-${index}`} class={here[0]?.role} aria-current={index === current || undefined}>
              <button
                type="button"
                aria-expanded={isOpen(index)}
                onClick={() => setToggled({ ...toggled, [index]: !isOpen(index) })}
              >
                <b class="index">{index}</b>
                <span class="gist">
                  {here.map(({ role, name }) => (
                    <span key={name} class={`flag ${role}`}>
                      {name}
                    </span>
                  ))}
                  {turn.role && <span class="flag">{turn.role}</span>}
                  <WriteFlags turn={turn} />
                  {said ? (
                    <Excerpt text={said} marks={[]} />
                  ) : (
                    <span class="none">
                      <code>{step?.gist || step?.tool || "(empty)"}</code>
                    </span>
                  )}
                </span>
                {judgments.length > 0 && <Scores judgment={judgments[index - 1]} />}
              </button>
              {isOpen(index) && (
                <TurnBody
                  view={view}
                  turn={turn}
                  paragraphs={paragraphs[index - 1]}
                  echoesIn={echoesIn}
                  decide={decide}
                />
              )}
            </li>
          );
        })}
      </ol>
    </section>
  );
}

/** Returns false until the first frame is painted. `useEffect` can run before that on a slow machine. */
function usePainted(): boolean {
  const [isPainted, setPainted] = useState(false);
  useLayoutEffect(() => {
    const frame = requestAnimationFrame(() => setTimeout(() => setPainted(true)));
    return () => cancelAnimationFrame(frame);
  }, []);
  return isPainted;
}

function WriteFlags({ turn }: { turn: TurnView }): VNode {
  const edits = turn.steps.flatMap(({ typed }) => typed);
  // Without sage's answers, the log's own calls still say which files a turn tried to edit.
  const writes =
    turn.answer?.writes ??
    edits.flatMap(({ path, refused }) => (path ? [{ path, outcome: refused ? "refused" : "applied" }] : []));
  const names = new Set(
    writes.map(({ path, outcome }) => `${path.split("/").at(-1)}${outcome === "applied" ? "" : `, ${outcome}`}`),
  );
  return (
    <>
      {[...names].slice(0, 2).map((name) => (
        <span key={name} class="flag file">
          ✎ {name}
        </span>
      ))}
    </>
  );
}

function wordsOf({ text, reasoning, plan, handoffs, steps }: TurnView): string {
  const done = steps.flatMap(({ gist, typed, output }) => [gist, ...typed.map(({ text }) => text), output]);
  return [text, reasoning, plan, ...handoffs.map(({ text }) => text), ...done].join("\n").toLowerCase();
}
