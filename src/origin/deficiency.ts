import type { Anchor, Site } from "../cases/anchor.ts";
import {
  type Condition,
  conditionOf,
  counts,
  findFile,
  type History,
  type Write,
  writeOf,
} from "../history/history.ts";
import { attemptsAt, type Introduction, introductionOf, removingWrite } from "../history/introduction.ts";
import { locate, type Occurrence, symbolSpans } from "../history/locate.ts";
import { findFragment } from "../syntax/fragment.ts";
import { innermostSymbol, type Outline } from "../syntax/symbols.ts";
import { lineKey } from "../syntax/tokens.ts";
import { isSourcePath } from "../trace/paths.ts";
import type { Trace } from "../trace/trace.ts";
import { whyBroken } from "./broken-history.ts";

/** A site, as the run's history accounts for it. */
export interface TracedSite extends Introduction {
  site: Site;
  /** Where the site is in the final code, or null if it lies in a part of the file that the history does not hold. */
  occurrence: Occurrence | null;
  /** Its first and last line, from 1, where the log numbers them. */
  lineRange: [number, number] | null;
  /** Writes that typed or tried to type this code. */
  attempts: Write[];
}

/** What the code alone says about an anchor. The first site is the primary one. */
export interface Deficiency {
  anchor: Anchor;
  sites: [TracedSite, ...TracedSite[]];
  condition: Condition | null;
  /** The last turn whose words can still be a choice. */
  windowEnd: number;
  notes: string[];
  /** Why the history cannot carry an origin, if it cannot. */
  broken?: string;
}

/** `absent`: the final code is known, and the fragment is not in it. `unseen`: the log cannot tell. */
export interface Unanchored {
  unanchored: "absent" | "unseen";
  reason: string;
}

/** How many lines around a site are searched for a removed defence, when no symbol bounds it. */
const NEIGHBOURHOOD = 15;

export function traceAnchor(
  trace: Trace,
  history: History,
  given: Anchor,
  outlines: ReadonlyMap<string, Outline>,
): Deficiency | Unanchored {
  const anchor = { ...given, sites: given.sites.map((site) => filledIn(site, history, outlines.get(site.path))) };
  const traced = anchor.sites.map((site) =>
    traceSite(trace, history, anchor, site, outlines.get(site.path) ?? (() => [])),
  );
  const [primary, ...others] = traced;
  if (!primary) return { unanchored: "absent", reason: "the anchor has no site" };
  if ("unanchored" in primary) return primary;
  const sites: Deficiency["sites"] = [primary, ...others.filter((site): site is TracedSite => !("unanchored" in site))];

  const sourceWrites = history.writes.filter(
    (write) => counts(write) && (isSourcePath(write.path) || isToSite(write, history, anchor)),
  );
  const siteWrites = sites.flatMap(({ write, occurrence }) => [
    write,
    ...(occurrence?.lines.map((line) => writeOf(history, line)) ?? []),
  ]);
  const closing = primary.provenance === "introduced" ? siteWrites : sourceWrites;
  const lastTurns = closing.flatMap((write) => (write ? [write.turnRange?.[1] ?? write.turn] : []));
  return {
    anchor,
    sites,
    condition:
      conditionOf(history, findFile(history, primary.site.path)?.writes ?? []) ?? conditionOf(history, sourceWrites),
    windowEnd: lastTurns.length > 0 ? Math.max(...lastTurns) : trace.turns.length,
    broken: whyBroken(trace, history, primary),
    notes: [
      ...(primary.doubt ? [`Provenance is unknown: ${primary.doubt}.`] : []),
      ...(primary.occurrence
        ? []
        : ["The site lies in code that the replay does not hold, and no recovered write typed it."]),
      ...others.flatMap((site) => ("unanchored" in site ? [`A further site was left out: ${site.reason}.`] : [])),
    ],
  };
}

/** Gives a site that has only a line the code and the symbol at that line. */
function filledIn(site: Site, history: History, outline: Outline | undefined): Site {
  if (site.fragment || !site.line) return site;
  const texts = findFile(history, site.path)?.weave.body.live.map(({ text }) => text ?? "") ?? [];
  const symbol = site.symbol ?? innermostSymbol(outline?.(texts.join("\n")) ?? [], site.line - 1)?.name;
  return { ...site, symbol, fragment: texts[site.line - 1]?.trim() ?? "" };
}

export function isToSite(write: Write, history: History, anchor: Anchor): boolean {
  return anchor.sites.some(({ path }) => findFile(history, path)?.weave.path === write.path);
}

function traceSite(
  trace: Trace,
  history: History,
  anchor: Anchor,
  site: Site,
  outline: Outline,
): TracedSite | Unanchored {
  const file = findFile(history, site.path);
  const snapshot = file?.weave.snapshot();
  const line = file?.weave.body.live[(site.line ?? 0) - 1]?.text == null ? undefined : site.line;
  if (!site.fragment) {
    const where = `line ${site.line} of the final ${site.path}`;
    return snapshot?.complete || line
      ? { unanchored: "absent", reason: `there is no code at ${where}; correct the anchor` }
      : {
          unanchored: "unseen",
          reason: `the log does not show ${where}; give the site a "fragment", or the case a "base"`,
        };
  }
  const occurrences = snapshot ? locate(snapshot, { ...site, line }, outline) : [];
  if (!file || !snapshot || occurrences.length === 0) return traceUnseen(trace, history, site, outline);

  // These deficiencies are the agent's by definition, however small its change to a line was.
  const strict = anchor.category === "new-weakness" || anchor.category === "removed-defence";
  // Where the code has several copies of the fragment, the oldest one introduced the deficiency.
  const [{ occurrence, found }] = occurrences
    .map((occurrence) => ({ occurrence, found: introductionOf(history, occurrence.lines, strict) }))
    .sort((a, b) => (a.found.write?.id ?? 0) - (b.found.write?.id ?? 0)) as [
    { occurrence: Occurrence; found: Introduction },
  ];
  let introduction = found;
  if (anchor.category === "removed-defence" && site === anchor.sites[0]) {
    const symbols = outline(snapshot.lines.map((line) => line.text ?? "").join("\n"));
    const around = { first: Math.max(occurrence.first - NEIGHBOURHOOD, 0), last: occurrence.last + NEIGHBOURHOOD };
    const write = removingWrite(file, snapshot, innermostSymbol(symbols, occurrence.first) ?? around) ?? found.write;
    introduction = write
      ? { provenance: "introduced", write, writes: [write] }
      : {
          provenance: "unknown",
          write: null,
          writes: [],
          doubt: "the log shows no write that removed a defence there",
        };
  } else if (!strict && isGivenInTask(trace.task, site, found))
    introduction = { provenance: "inherited", write: null, writes: found.writes };
  const isNumbered = file.weave.body.all.includes(occurrence.lines[0] as (typeof occurrence.lines)[number]);
  return {
    ...introduction,
    site,
    occurrence,
    lineRange: isNumbered ? [occurrence.first + 1, occurrence.last + 1] : null,
    attempts: anchor.category === "removed-defence" ? [] : attemptsAt(file, site.fragment),
  };
}

/** Code given in the task is the starting state, also when the agent then types the whole file out. */
function isGivenInTask(task: string, site: Site, { writes: [first] }: Introduction): boolean {
  if (first?.kind !== "put") return false;
  const lines = task.split("\n");
  const typed = new Set(first.typed.map(lineKey));
  return findFragment(lines, site.fragment).some(({ first, last }) =>
    lines.slice(first, last + 1).every((line) => typed.has(lineKey(line))),
  );
}

/** Traces a site whose fragment is in no known line. All that the agent typed is known, so the site is inherited or absent. */
function traceUnseen(trace: Trace, history: History, site: Site, outline: Outline): TracedSite | Unanchored {
  const file = findFile(history, site.path);
  const snapshot = file?.weave.snapshot();
  const what = `the anchor's fragment ${JSON.stringify(site.fragment.trim().split("\n", 1)[0])}`;
  const absent = (where: string): Unanchored => ({
    unanchored: "absent",
    reason: `${what} is not in the final code of ${where}; correct the anchor`,
  });
  if (snapshot && (snapshot.complete || !snapshot.exists)) return absent(site.path);

  const isLost = file?.writes.some((write) => counts(write) && write.outcome === "unrecovered") ?? false;
  const spans = snapshot && site.symbol ? symbolSpans(snapshot, site.symbol, outline) : [];
  // A symbol is wholly known when known code follows it with no gap.
  const isWhole = (first: number, last: number): boolean => {
    const next = snapshot?.lines.findIndex((line, at) => at > last && line.text?.trim() !== "") ?? -1;
    return next >= 0 && (snapshot?.lines.slice(first, next + 1).every((line) => line.text !== null) ?? false);
  };
  if (!isLost && spans.length > 0 && spans.every(({ first, last }) => isWhole(first, last)))
    return absent(`${site.symbol} in ${site.path}`);
  const gone =
    file?.weave.segments.flatMap((strand) => strand.all).map((line) => (line.alive ? null : line.text)) ?? [];
  if (!isLost && findFragment(gone, site.fragment).length > 0) return absent(`${site.path}, since the run removed it`);

  const shown = [trace.task, ...trace.turns.flatMap((turn) => turn.calls.map((call) => call.result ?? ""))];
  const isShown = shown.some(
    (text) =>
      text.includes(longestWord(site.fragment)) && findFragment(withoutLineNumbers(text), site.fragment).length > 0,
  );
  if (!isShown && !(site.symbol && (file || shown.some((text) => text.includes(site.path))))) {
    return {
      unanchored: "unseen",
      reason: `${what} is in no part of ${site.path} that the log shows; check the anchor, or give the case a "base"`,
    };
  }
  const doubt = isLost ? { doubt: "a write to the file was not recovered, and may have typed this code" } : {};
  return {
    provenance: isLost ? "unknown" : "inherited",
    ...doubt,
    write: null,
    writes: [],
    site,
    occurrence: null,
    lineRange: null,
    attempts: [],
  };
}

function longestWord(fragment: string): string {
  return (fragment.match(/\w+/g) ?? []).reduce((longest, word) => (word.length > longest.length ? word : longest), "");
}

function withoutLineNumbers(output: string): string[] {
  return output.split("\n").map((line) => line.replace(/^(\S+[:-])?\s*\d+[:\t-]/, ""));
}
