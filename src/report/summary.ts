import { runAnalysisFile } from "../store/analyses.ts";
import { type CaseResult, isFinding, type Status } from "../store/result.ts";
import type { Store } from "../store/store.ts";
import { counted } from "../text/counted.ts";
import { printable, type Screen, table } from "./terminal.ts";

export const HEURISTIC_NOTE =
  "The rules judge is an offline heuristic. For a model's reading, add --judge anthropic:MODEL or --judge openai:MODEL.";

const STATUSES: [Status, string][] = [
  ["localized", "localized"],
  ["undetermined", "undetermined"],
  ["not-silent", "not silent"],
  ["unconfirmed", "unconfirmed"],
  ["error", "with an error"],
];

export function writeTurnOf({ introducingWrite }: CaseResult): string | number | null {
  return introducingWrite?.turnRange?.join("-") ?? introducingWrite?.turn ?? null;
}

/** Formats a row for each case. Errors are too long for a column, so they follow the table in full. */
export function resultTable(screen: Screen, results: readonly CaseResult[]): string[] {
  const rows = results
    .filter(({ status }) => status !== "error")
    .map((result) => {
      const { id, status, origin, provenance, reason, confirmation } = result;
      const evidence = origin?.quote ? `"${origin.quote}"` : origin && `(${origin.evidence})`;
      const marks = [confirmation === "candidate" && "candidate", result.anchor?.proposed && "proposed"].filter(
        Boolean,
      );
      const outcome = `${origin?.type ?? status}${marks.length > 0 ? ` (${marks.join(", ")})` : ""}`;
      return [id, outcome, origin?.turn, writeTurnOf(result), provenance, evidence ?? reason];
    });
  const errors = results
    .filter(({ status }) => status === "error")
    .map(({ id, reason }) => {
      const text = reason?.startsWith(id) ? reason : `${id}: ${reason}`;
      return `${screen.paint("red", "error")}  ${printable(text)}`;
    });
  const listed =
    rows.length > 0
      ? [...table(screen, ["case", "origin", "turn", "write", "provenance", "evidence"], rows, true), ""]
      : [];
  return [...listed, ...errors, ...(errors.length > 0 ? [""] : [])];
}

export async function summary(
  screen: Screen,
  results: readonly CaseResult[],
  store: Store,
  analysis: string,
): Promise<string[]> {
  const { originTypes, funnel } = await store.read(async (database) => ({
    originTypes: await runAnalysisFile(database, "origin-types", { analysis }),
    funnel: await runAnalysisFile(database, "funnel", { analysis }),
  }));
  const tally = STATUSES.map(([status, name]) => ({
    name,
    count: results.filter((result) => result.status === status).length,
  }));
  const hasCandidates = originTypes.rows.some(({ candidates }) => candidates);
  const columns = originTypes.columns.filter((column) => hasCandidates || column !== "candidates");
  const headings = columns.map((column) => column.replace("_", " "));
  const types = originTypes.rows.map((row) => columns.map((column) => row[column]));
  const differing = results.filter(({ readingsDiffer }) => readingsDiffer).length;
  return [
    `${counted(results.length, "case")}: ${tally.flatMap(({ name, count }) => (count ? [`${count} ${name}`] : [])).join(", ")}.`,
    `Funnel: ${funnel.rows.map(({ stage, count }) => `${stage} ${count}`).join(" > ")}.`,
    ...(types.length > 0 ? ["", ...table(screen, headings, types), ""] : []),
    ...caveats(results),
    ...(differing > 0 ? [`The rule's two readings (--rule) differ on ${counted(differing, "case")}.`] : []),
    ...(types.length > 0 && results.some(({ heuristic }) => heuristic) ? [screen.paint("yellow", HEURISTIC_NOTE)] : []),
  ];
}

/** Warns of the results that rest on an unconfirmed failure, a proposed anchor or a general requirement. */
function caveats(results: readonly CaseResult[]): string[] {
  const found = results.filter(isFinding);
  const cases = (applies: (result: CaseResult) => unknown): string | false =>
    found.some(applies) && counted(found.filter(applies).length, "case");
  const candidates = cases(({ confirmation }) => confirmation === "candidate");
  const proposed = cases(({ anchor }) => anchor?.proposed);
  const general = cases(({ intent }) => intent?.basis === "general");
  const inferred = cases(({ intent }) => intent?.basis === "inferred");
  return [
    candidates && `Only candidates: ${candidates}. Confirm them with sage confirm or sage review.`,
    proposed && `The anchor is proposed in ${proposed}. Check it with sage review.`,
    inferred && `The requirement is inferred in ${inferred}. Check it with sage explain.`,
    general && `There is no requirement for ${general}. Give one with --cwe, --requirement or --tasks.`,
  ].flatMap((line) => line || []);
}
