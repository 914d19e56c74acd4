import { Fragment, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { counted } from "../../../text/counted.ts";
import type { CaseView, FileView, LineView } from "../view.ts";
import type { Decide } from "./decisions.ts";
import { runsOf } from "./folding.ts";
import { AnchorForm, LineHistory } from "./line-panel.tsx";
import { Caution } from "./parts.tsx";
import { amend, go, hrefOf, type Route } from "./route.ts";

interface Props {
  view: CaseView;
  route: Route;
  /** This is given only where the anchor may be corrected. */
  decide?: Decide;
}

export function FinalCode(props: Props): VNode {
  const { view, route } = props;
  const file = view.files.find(({ path }) => path === route.file) ?? view.files[0];
  if (!file) return <p class="unmeasured">No file of this run can be shown.</p>;
  return (
    <section aria-label="Final code">
      <div class="tools">
        <select
          aria-label="File"
          value={file.path}
          onChange={(event) => go({ case: view.row.id, tab: "code", file: event.currentTarget.value })}
        >
          {view.files.map(({ path }) => (
            <option key={path} value={path}>
              {path}
            </option>
          ))}
        </select>
        {file.lines.some((line) => "text" in line && line.site === 0) && (
          <a href={hrefOf({ case: view.row.id, tab: "code", file: file.path, line: "flaw" })}>Go to the flaw</a>
        )}
        {!file.complete && <Caution why="The log shows only parts of this file.">Known only in part</Caution>}
        <p class="key">
          {view.answer && "Beside each line is the turn that wrote it. Press a line for its history."}
          {props.decide && " Shift selects several."}
        </p>
      </div>
      <Listing key={file.path} {...props} file={file} />
    </section>
  );
}

function Listing({ view, route, decide, file }: Props & { file: FileView }): VNode {
  const { lines, path } = file;
  const { id } = view.row;
  const [unfolded, setUnfolded] = useState<[number, number][]>([]);
  const holder = useRef<HTMLDivElement>(null);
  const isMoving = useRef(false);
  const cursor = indexOf(file, route.line);
  const start = decide && route.from ? indexOf(file, route.from) : cursor;
  const [first, last] = [Math.min(start, cursor), Math.max(start, cursor)];
  const select = (at: number, extend: boolean): void => {
    isMoving.current = true;
    const from = extend && decide && start >= 0 ? addressOf(file, start) : null;
    amend({ case: id, tab: "code", file: path, line: addressOf(file, at), from });
  };
  useLayoutEffect(() => {
    const line = holder.current?.querySelector<HTMLElement>(`[data-at="${cursor}"]`);
    line?.focus({ preventScroll: true });
    line?.scrollIntoView({ block: isMoving.current ? "nearest" : "center" });
    isMoving.current = false;
  }, [route]);
  const step = (event: KeyboardEvent, at: number): void => {
    const isKnown = (line: (typeof lines)[number]): boolean => "text" in line;
    const next = {
      ArrowDown: lines.findIndex((line, other) => other > at && isKnown(line)),
      ArrowUp: lines.findLastIndex((line, other) => other < at && isKnown(line)),
    }[event.key];
    if (next === undefined || next < 0) return;
    event.preventDefault();
    select(next, event.shiftKey);
  };

  const touched = lines.map((line) => "text" in line && (line.site !== undefined || line.answer !== undefined));
  const isUntouched = !touched.includes(true);
  const matters = touched.map(
    (isTouched, at) =>
      isTouched || isUntouched || (at >= first && at <= last) || unfolded.some(([from, to]) => from <= at && at < to),
  );
  const entry =
    cursor >= 0
      ? cursor
      : Math.max(
          touched.indexOf(true),
          lines.findIndex((line) => "text" in line),
        );
  const writeTurn = view.answer?.result.introducingWrite?.turn;
  const row = (line: LineView, at: number): VNode => {
    const { turn, turnRange } = line.answer ?? {};
    const isFirstOfSite = line.site !== undefined && (lines[at - 1] as LineView | undefined)?.site !== line.site;
    return (
      <Fragment key={at}>
        <button
          type="button"
          class={line.site === undefined ? "line" : "line flawed"}
          data-at={at}
          tabIndex={at === entry ? 0 : -1}
          aria-pressed={at >= first && at <= last}
          onClick={(event) => select(at, event.shiftKey)}
          onKeyDown={(event) => step(event, at)}
        >
          <span class={turn && turn === writeTurn ? "turn write" : "turn"}>
            {turn ? `t${turnRange?.join("–") ?? turn}` : ""}
          </span>
          <span class="number">{line.number ?? "?"}</span>
          <code>{line.text}</code>
          {isFirstOfSite && <span class="flag write">{line.site === 0 ? "flaw" : "further site"}</span>}
        </button>
        {at === last && view.answer && (
          <div class="line-panel">
            <LineHistory id={id} line={lines[cursor] as LineView} />
            {decide && (
              <AnchorForm
                view={view}
                selection={{ path, first, last }}
                decide={decide}
                onExtend={() => select(last + 1, true)}
                canExtend={"text" in (lines[last + 1] ?? {})}
              />
            )}
          </div>
        )}
      </Fragment>
    );
  };
  return (
    <div class="card listing" ref={holder}>
      {runsOf(matters, 4).map(({ from, to, isShown }) => {
        const part = lines.slice(from, to);
        if (isShown) {
          return part.map((line, at) =>
            "text" in line ? (
              row(line, from + at)
            ) : (
              <p key={from + at} class="gap">
                Unknown: the log does not show{" "}
                {line.unknown ? `these ${counted(line.unknown, "line")}` : "what stands here"}
              </p>
            ),
          );
        }
        const known = part.filter((line) => "text" in line).length;
        return (
          <button
            type="button"
            key={`fold ${from}`}
            class="unfold"
            onClick={() => setUnfolded([...unfolded, [from, to]])}
          >
            Show {counted(known, view.answer ? "untouched line" : "more line")}
            {known < part.length && `, and ${counted(part.length - known, "unknown region")}`}
          </button>
        );
      })}
    </div>
  );
}

/** Names a line for a link: by its number, or if the log gives none, by `@` and its position in the listing. */
function addressOf({ lines }: FileView, at: number): string {
  return String((lines[at] as LineView).number ?? `@${at}`);
}

function indexOf(file: FileView, address: string | undefined): number {
  // Where the flaw has no place yet, the keyboard still needs a line to start from.
  const hasFlaw = file.lines.some((line) => "text" in line && line.site === 0);
  return file.lines.findIndex(
    (line, at) =>
      "text" in line && (address === "flaw" ? line.site === 0 || !hasFlaw : addressOf(file, at) === address),
  );
}
