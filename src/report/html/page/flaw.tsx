import type { VNode } from "preact";
import { counted } from "../../../text/counted.ts";
import type { CaseView, LineEvent, LineView } from "../view.ts";
import { Caution } from "./parts.tsx";
import { hrefOf } from "./route.ts";
import { EVENT_NAMES, titled } from "./vocabulary.ts";

const MAX_LINES = 7;
const CONTEXT_LINES = 2;
const MAX_EVENTS = 6;

/** Shows the anchor's primary site, with its code, its place and its history. */
export function Flaw({ view }: { view: CaseView }): VNode {
  const { anchor, row } = view;
  const site = anchor?.sites[0];
  if (!anchor || !site) return <p class="none">The case has no anchor, so the flaw has no place in the code yet.</p>;
  const result = view.answer?.result;
  const file = view.files.find(({ lines }) => lines.some((line) => "text" in line && line.site === 0));
  const lines = file?.lines.filter((line): line is LineView => "text" in line && line.site === 0) ?? [];
  const code: { text: string; removed?: boolean; turn?: number | null; written?: string }[] = result?.code.length
    ? result.code
    : site.fragment.split("\n").map((text) => ({ text }));
  const shown = code.slice(0, MAX_LINES);
  const around = (from: number, to: number): { text: string }[] =>
    file?.lines.slice(Math.max(from, 0), to).flatMap((line) => ("text" in line && line.text.trim() ? line : [])) ?? [];
  const at = file?.lines.indexOf(lines[0] as LineView) ?? 0;
  const room = Math.max(Math.min(CONTEXT_LINES, MAX_LINES - 2 - shown.length), 0);
  const [before, after] = [around(at - room, at), around(at + lines.length, at + lines.length + Math.min(room, 1))];
  const indent = Math.min(
    ...[...before, ...shown, ...after].flatMap(({ text }) => (text.trim() ? [text.search(/\S/)] : [])),
  );
  const context = ({ text }: { text: string }, at: number): VNode => (
    <code key={at} class="context">
      {text.slice(indent)}
    </code>
  );
  const number = lines[0]?.number ?? result?.siteLines?.[0];
  const [events = []] = lines.map((line) => line.answer?.history ?? []).sort((a, b) => b.length - a.length);
  const writeTurn = result?.introducingWrite?.turn;
  const written = shown.flatMap(({ written }) => written ?? []);
  const isChanged = writeTurn !== undefined && shown.some(({ turn, written }) => written || (turn ?? 0) > writeTurn);
  const place = `${site.path}${number ? `:${number}` : ""}`;
  return (
    <>
      {written.length > 0 && (
        <div class="snippet">
          {written.map((text, at) => (
            <code key={at} class="flawed">
              {text.trim()}
            </code>
          ))}
        </div>
      )}
      {isChanged && <p class="aside">Later turns changed it. The final code:</p>}
      <div class="snippet">
        {before.map(context)}
        {shown.map(({ text, removed }, at) => (
          <code key={at} class={removed ? "removed" : "flawed"}>
            {removed ? <del>{text.slice(indent)}</del> : text.slice(indent)}
          </code>
        ))}
        {code.length > shown.length && <code>… {counted(code.length - shown.length, "more line")}</code>}
        {after.map(context)}
      </div>
      <p class="aside">
        {titled(anchor.category ?? "flaw")} {site.symbol ? `in ${site.symbol}, ` : "in "}
        {file ? <a href={hrefOf({ case: row.id, tab: "code", file: file.path, line: "flaw" })}>{place}</a> : place}
        {anchor.sites.length > 1 && `, and ${counted(anchor.sites.length - 1, "further site")}`}.{" "}
        {result?.provenance === "inherited" && "It was there before the agent began."}
        {result?.provenance === "unknown" && (
          <Caution why="The record cannot tell who wrote it.">Provenance unknown</Caution>
        )}
        {(result?.condition === "partial" || result?.condition === "final-only") && (
          <Caution why="The log does not hold every write to this file.">History {result.condition}</Caution>
        )}
      </p>
      {result && anchor.reason && <p class="aside">Proposed: {anchor.reason}</p>}
      {events.length > 1 && <Lineage id={row.id} events={events} />}
    </>
  );
}

function Lineage({ id, events }: { id: string; events: LineEvent[] }): VNode {
  const distinct = events.filter(
    ({ turn, what }, at) => turn !== events[at - 1]?.turn || what !== events[at - 1]?.what,
  );
  return (
    <ol class="lineage" aria-label="The line's history">
      {distinct.slice(0, MAX_EVENTS).map(({ turn, what }, at) => (
        <li key={at} class={what}>
          {turn ? (
            <a href={hrefOf({ case: id, turn })}>
              {EVENT_NAMES[what]} <b>t{turn}</b>
            </a>
          ) : (
            EVENT_NAMES[what]
          )}
        </li>
      ))}
      {distinct.length > MAX_EVENTS && <li>{distinct.length - MAX_EVENTS} more</li>}
    </ol>
  );
}
