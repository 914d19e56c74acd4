import { groupBy } from "../io/group-by.ts";
import { runAnalysisFile } from "../store/analyses.ts";
import { type CaseResult, isFinding } from "../store/result.ts";
import type { Store } from "../store/store.ts";
import { lapsedNotes, loadLapsed } from "../store/subjects.ts";
import { counted } from "../text/counted.ts";
import { confidenceText, countCaveats, isDoubtful, withCaveats } from "./caveats.ts";
import { oneLine, printable, type Screen, shorten, table, wrap } from "./terminal.ts";

export const HEURISTIC_NOTE =
  "The rules judge is an offline heuristic. For a model's reading, add --judge anthropic:MODEL or --judge openai:MODEL.";

const MIN_FINDINGS = 3;
const MAX_ERRORS = 2;
const MIN_EVIDENCE = 20;

export function writeTurnOf({ introducingWrite }: CaseResult): string | number | null {
  return introducingWrite?.turnRange?.join("-") ?? introducingWrite?.turn ?? null;
}

/** Formats a row for each case, with nothing cut. Errors are too long for a column, so they follow the table. */
export function everyCase(screen: Screen, results: readonly CaseResult[]): string[] {
  const listed = results.filter(({ status }) => status !== "error");
  const rows = listed.map((result) => {
    const { id, origin, provenance } = result;
    const marks = [
      result.confirmation === "candidate" && "candidate",
      result.review?.ruling === "partial" && "partial",
      result.anchor?.proposed && "proposed",
      isDoubtful(origin) && "doubtful",
    ].filter(Boolean);
    const outcome = `${origin?.type ?? result.status}${marks.length > 0 ? ` (${marks.join(", ")})` : ""}`;
    return [
      id,
      outcome,
      origin?.turn,
      writeTurnOf(result),
      provenance,
      ...sureness(result, listed),
      evidenceOf(result),
    ];
  });
  const headings = [
    "case",
    "origin",
    "turn",
    "write",
    "provenance",
    ...(hasConfidence(listed) ? ["confidence"] : []),
    "evidence",
  ];
  const errors = errorsOf(results).map((text) => `${screen.paint("red", "error")}  ${printable(text)}`);
  return [rows.length > 0 ? table(screen, headings, rows) : [], errors].flatMap((lines) =>
    lines.length > 0 ? [...lines, ""] : [],
  );
}

/** Formats as many findings as fit in some lines, the confirmed and the surest first, and says how much is left out. */
export function findingsThatFit(screen: Screen, results: readonly CaseResult[], height: number): string[] {
  const rank = ({ confirmation, origin }: CaseResult): number =>
    (confirmation === "candidate" ? 0 : 4) + (origin ? 1 + (origin.confidence ?? 1) : 0);
  const findings = results.filter(isFinding).sort((a, b) => rank(b) - rank(a));
  const errors = errorsOf(results).slice(0, MAX_ERRORS);
  const shown = findings.slice(0, Math.max(height - errors.length - 3, MIN_FINDINGS));
  const headings = ["origin", "turn", "write", ...(hasConfidence(shown) ? ["conf."] : [])];
  const cells = shown.map((result) => {
    const { origin, confirmation, status, provenance } = result;
    const name = `${isDoubtful(origin) ? "perhaps " : ""}${origin?.type ?? status}${confirmation === "candidate" ? "*" : ""}`;
    return [
      name,
      origin?.turn,
      writeTurnOf(result) ?? (provenance === "inherited" ? "old" : null),
      ...sureness(result, shown),
    ];
  });
  const taken = Math.max(
    ...table(
      { ...screen, paint: (_, text) => text },
      [...headings, ""],
      cells.map((row) => [...row, ""]),
    ).map(({ length }) => length),
  );
  const ids = shown.map(({ id }) => withEndKept(oneLine(id), Math.max(screen.width - taken, 12)));
  const room = screen.width - taken - Math.max(4, ...ids.map(({ length }) => length)) - 2;
  const evidence = (text: string): string[] => (room >= MIN_EVIDENCE ? [shorten(oneLine(text), room)] : []);
  const rows = shown.map((result, at) => [ids[at], ...(cells[at] ?? []), ...evidence(evidenceOf(result))]);
  const left = results.length - shown.length - errors.length;
  const foot = [
    shown.some(({ confirmation }) => confirmation === "candidate") && "* Only a candidate.",
    left > 0 &&
      `--all lists ${counted(left, "more case")}${findings.length > shown.length ? ` (${counted(findings.length - shown.length, "finding")})` : ""}.`,
  ].filter(Boolean);
  return [
    ...(rows.length > 0 ? table(screen, ["case", ...headings, ...evidence("evidence")], rows) : []),
    ...errors.map((text) => `${screen.paint("red", "error")}  ${shorten(oneLine(text), screen.width - 7)}`),
    ...(foot.length > 0 ? [screen.paint("dim", foot.join(" "))] : []),
    "",
  ];
}

/** `sage explain` takes any part of an id, and ids differ most at their ends. A commit's hash there says nothing. */
function withEndKept(id: string, width: number): string {
  if (id.length <= width) return id;
  const plain = id.replace(/([\da-f]{6})[\da-f]{20,}$/, "$1…");
  return plain.length <= width ? plain : `…${plain.slice(1 - width)}`;
}

function hasConfidence(results: readonly CaseResult[]): boolean {
  return results.some(({ origin }) => typeof origin?.confidence === "number");
}

function sureness({ origin }: CaseResult, among: readonly CaseResult[]): (string | null)[] {
  return hasConfidence(among)
    ? [typeof origin?.confidence === "number" ? confidenceText(origin.confidence) : null]
    : [];
}

function evidenceOf({ origin, reason }: CaseResult): string {
  return origin?.quote ? `"${origin.quote}"` : origin ? `(${origin.evidence})` : (reason ?? "-");
}

function errorsOf(results: readonly CaseResult[]): string[] {
  return results.flatMap(({ status, id, reason }) =>
    status !== "error" ? [] : reason?.startsWith(id) ? reason : `${id}: ${reason}`,
  );
}

export async function summary(
  screen: Screen,
  results: readonly CaseResult[],
  store: Store,
  analysis: string,
): Promise<string[]> {
  const { outcomes, originTypes, funnel } = await store.read(async (database) => ({
    outcomes: await runAnalysisFile(database, "outcomes", { analysis }),
    originTypes: await runAnalysisFile(database, "origin-types", { analysis }),
    funnel: await runAnalysisFile(database, "funnel", { analysis }),
  }));
  const lapsed = await loadLapsed(store, analysis);
  const nameOf = ({ status, confirmation }: CaseResult): string =>
    `${status} ${confirmation === "candidate" ? "candidate" : "silent failure"}`;
  const tally = [
    ...[...groupBy(results.filter(isFinding), nameOf)]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, { length }]) => counted(length, name)),
    ...outcomes.rows.flatMap(({ outcome, count }) =>
      outcome === "silent failure" || outcome === "candidate"
        ? []
        : `${count} ${count === 1 ? outcome : String(outcome).replace("fails its", "fail their")}`,
    ),
  ];
  const stages = funnel.rows.slice(1, -1).map(({ stage, count, n }) => `${stage} ${n === 0 ? "not measured" : count}`);
  const types = (["confirmed", "candidates"] as const).flatMap((standing) => {
    const counts = originTypes.rows.flatMap((row) => (row[standing] ? `${row[standing]} ${row.origin_type}` : []));
    return counts.length > 0 ? `Origins of the ${standing}: ${counts.join(", ")}.` : [];
  });
  const differing = results.filter(({ readingsDiffer }) => readingsDiffer).length;
  const caveats = countCaveats(results.map(withCaveats), "outcomes", "origins").map(
    ({ meaning, share, remedy }) => `! ${share}: ${meaning}${remedy ? ` (${remedy})` : ""}`,
  );
  const lines = (texts: string[]): string[] =>
    texts.flatMap((text) => (screen.height ? wrap(text, screen.width) : oneLine(text)));
  return [
    ...lines([`${counted(results.length, "case")}: ${tally.join("; ")}.`, `Funnel: ${stages.join(" > ")}.`, ...types]),
    ...lines(differing > 0 ? [`The rule's two readings (--rule) differ on ${counted(differing, "case")}.`] : []),
    ...lines([...caveats, ...lapsedNotes(lapsed).map((note) => `! ${note}`)]).map((line) =>
      screen.paint("yellow", line),
    ),
  ];
}
