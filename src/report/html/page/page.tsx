import { render, type VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { CaseRow, Overview } from "../view.ts";
import { CasePage } from "./case-page.tsx";
import { dismissRefusals, useDecisions } from "./decisions.ts";
import { REVIEW_SHORTCUTS, SHORTCUTS, useKeys } from "./keys.ts";
import { isToDo, listed } from "./listing.ts";
import { useLiveOverview } from "./live.ts";
import { OverviewPage } from "./overview-page.tsx";
import { CaveatMark } from "./parts.tsx";
import { go, hrefOf, type Route, useRoute } from "./route.ts";
import { loadOverview } from "./source.ts";
import "./theme.css";
import "./base.css";
import "./overview.css";
import "./story.css";
import "./run.css";
import "./score-grid.css";
import "./code.css";
import "./review.css";

const THEME = "sage-theme";

function App({ first }: { first: Overview }): VNode {
  const route = useRoute();
  const { overview, fault } = useLiveOverview(first, route.case);
  const { refusals } = useDecisions();
  const help = useRef<HTMLDialogElement>(null);
  // Next and previous follow the list as the reader last left it.
  const listRoute = useRef<Route>({});
  const lastCase = useRef<string | undefined>(undefined);
  if (route.case) lastCase.current = route.case;
  else listRoute.current = route;
  const order = useMemo(
    () => listed(overview.rows, listRoute.current, route.case),
    [overview, listRoute.current, route.case],
  );
  const at = order.findIndex(({ id }) => id === route.case);
  const [previous, next] = at < 0 ? [] : [order[at - 1], order[at + 1]];
  const opener = (row: CaseRow | undefined) => row && (() => go({ case: row.id }));
  const toDo = [...order.slice(at + 1), ...order.slice(0, Math.max(at, 0))].find(isToDo);
  useKeys({
    Escape: refusals.length > 0 ? dismissRefusals : undefined,
    d: opener(toDo),
    "?": () => help.current?.showModal(),
    u: () => go(listRoute.current),
    n: opener(next),
    p: opener(previous),
  });
  useEffect(() => {
    document.title = `${route.case ?? overview.analysis} · sage`;
  }, [route.case]);

  const { source, answer } = overview;
  const due = overview.rows.filter(({ review }) => review?.isDue);
  return (
    <>
      <header class="bar">
        <a class="brand" href={hrefOf(listRoute.current)}>
          sage
        </a>
        <span class="analysis">{overview.analysis}</span>
        {answer?.heuristic && <CaveatMark of="offline-judge" />}
        {source.from === "server" && (
          <span class="chip">
            {answer ? "Reviewing" : "Blind review"} as {source.annotator}
          </span>
        )}
        {source.from === "server" && (
          <span class="progress">
            <progress max={due.length} value={due.filter(({ reviewed }) => reviewed).length} aria-label="Cases done" />{" "}
            {due.filter(({ reviewed }) => reviewed).length} of {due.length} done,{" "}
            {due.filter(({ review }) => review?.progress === "labelled").length} fully labelled
          </span>
        )}
        <nav aria-label="Cases">
          {route.case && <a href={hrefOf(listRoute.current)}>All cases</a>}
          {previous && <a href={hrefOf({ case: previous.id })}>‹ Previous</a>}
          {at >= 0 && (
            <span class="place">
              {at + 1} of {order.length}
            </span>
          )}
          {next && <a href={hrefOf({ case: next.id })}>Next ›</a>}
          {toDo && <a href={hrefOf({ case: toDo.id })}>Next to do »</a>}
          <button type="button" class="quiet" onClick={switchTheme}>
            Theme
          </button>
          <button type="button" class="quiet keys" onClick={() => help.current?.showModal()}>
            Keys
          </button>
        </nav>
      </header>
      {(fault || refusals.length > 0) && (
        <div class="notice refusals" role="alert">
          {fault && <p>{fault}</p>}
          {refusals.map(({ id, message }, at) => (
            <p key={at}>
              <a href={hrefOf({ case: id })}>{id}</a>: {message}
            </p>
          ))}
          {refusals.length > 0 && (
            <button type="button" onClick={dismissRefusals}>
              Dismiss
            </button>
          )}
        </div>
      )}
      {route.case ? (
        <CasePage key={route.case} id={route.case} overview={overview} route={route} />
      ) : (
        <OverviewPage overview={overview} route={route} rows={order} last={lastCase.current} />
      )}
      <dialog ref={help} aria-label="Keys">
        <dl class="pairs">
          {[...SHORTCUTS, ...(source.from === "server" ? REVIEW_SHORTCUTS : [])].map(([keys, action]) => (
            <div key={keys}>
              <dt>
                <kbd>{keys}</kbd>
              </dt>
              <dd>{action}</dd>
            </div>
          ))}
        </dl>
        <button type="button" onClick={() => help.current?.close()}>
          Close
        </button>
      </dialog>
    </>
  );
}

function switchTheme(): void {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
  isThemeChosen = true;
  // A browser may refuse storage to a page from disk. The choice then lasts until a reload.
  try {
    localStorage.setItem(THEME, dataset.theme);
  } catch {}
}

function storedTheme(): string | null {
  try {
    return localStorage.getItem(THEME);
  } catch {
    return null;
  }
}

function showFault(error: Error): void {
  render(
    <main>
      <p class="notice" role="alert">
        {error.message}
      </p>
    </main>,
    root,
  );
}

const root = document.getElementById("app") as HTMLElement;
const dark = matchMedia("(prefers-color-scheme: dark)");
let isThemeChosen = false;
const followSystem = (): void => {
  if (!isThemeChosen) document.documentElement.dataset.theme = storedTheme() ?? (dark.matches ? "dark" : "light");
};
followSystem();
dark.addEventListener("change", followSystem);
loadOverview().then((overview) => render(<App first={overview} />, root), showFault);
