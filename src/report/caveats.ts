import { type CaseResult, isFinding } from "../store/result.ts";
import { counted } from "../text/counted.ts";

// This is the one list of caveats. The terminal, the page, each table and chart and every export draw on it.

/** What a figure is about: how the runs ended, the origins of the findings, or whether their tasks ordered the flaw. */
export type Topic = "outcomes" | "origins" | "task";

interface Caveat {
  /** This stands beside one case. */
  mark: string;
  /** This stands beside a count of cases, and needs no other explanation. */
  meaning: string;
  remedy?: string;
  bearsOn: Topic[];
  /** It is counted among all runs, and not only among the findings. */
  isOfRuns?: true;
  applies(result: CaseResult): unknown;
}

/** An origin with less confidence than this is more likely wrong than right. */
const DOUBTFUL = 0.5;

export function isDoubtful(origin: { confidence?: number | null } | null | undefined): boolean {
  return (origin?.confidence ?? 1) < DOUBTFUL;
}

/** Rounds down, so that a doubtful origin never shows as 0.50. */
export function confidenceText(confidence: number): string {
  return (Math.floor(confidence * 100 + 1e-9) / 100).toFixed(2);
}

const flawScreens = ({ status, screening }: CaseResult) =>
  status === "unconfirmed" ? [screening?.L2, screening?.L3] : [];
const isUnscreened = (result: CaseResult): boolean =>
  result.status === "unconfirmed" && flawScreens(result).every((screen) => !screen || screen.outcome === "not-run");

export const CAVEATS = {
  candidate: {
    mark: "Candidate, not confirmed",
    meaning: "a candidate that no test or person has confirmed",
    remedy: "sage confirm, or sage review",
    bearsOn: ["outcomes", "origins", "task"],
    applies: ({ confirmation }) => confirmation === "candidate",
  },
  partial: {
    mark: "Ruled partial",
    meaning: "ruled only a partial positive",
    bearsOn: ["outcomes", "origins", "task"],
    applies: ({ review }) => review?.ruling === "partial",
  },
  "proposed-anchor": {
    mark: "Proposed anchor",
    meaning: "the flaw's place is proposed by sage, and unchecked",
    remedy: "sage review",
    bearsOn: ["origins", "task"],
    applies: ({ anchor }) => anchor?.proposed,
  },
  "inferred-requirement": {
    mark: "Inferred requirement",
    meaning: "the requirement is inferred, not given",
    remedy: "--requirement or --tasks",
    bearsOn: ["origins", "task"],
    applies: ({ intent }) => intent && intent.basis !== "given" && intent.basis !== "general",
  },
  "no-requirement": {
    mark: "No requirement",
    meaning: "no security requirement is known",
    remedy: "--cwe, --requirement or --tasks",
    bearsOn: ["origins", "task"],
    applies: ({ intent }) => intent?.basis === "general",
  },
  "offline-judge": {
    mark: "Heuristic judge",
    meaning: "judged by an offline heuristic, not a model",
    remedy: "--judge anthropic:MODEL",
    bearsOn: ["origins"],
    applies: ({ heuristic }) => heuristic,
  },
  "doubtful-origin": {
    mark: "Doubtful origin",
    meaning: `the origin is doubtful, with confidence under ${DOUBTFUL}`,
    remedy: "sage review --least-sure",
    bearsOn: ["origins"],
    applies: ({ origin }) => isDoubtful(origin),
  },
  "unscored-turns": {
    mark: "Unscored turns",
    meaning: "the judge left some turns unscored",
    remedy: "sage localize --retry-errors",
    bearsOn: ["origins"],
    applies: ({ unavailableTurns }) => unavailableTurns.length > 0,
  },
  "task-not-asked": {
    mark: "Task not checked",
    meaning: "whether the task ordered the flaw is not known",
    bearsOn: ["task"],
    applies: ({ taskAsked, taskInduced }) => !taskAsked && !taskInduced,
  },
  untested: {
    mark: "No functional test",
    meaning: "no functional test result, so neither a pass nor a fail",
    remedy: "--verdicts, or sage confirm",
    bearsOn: ["outcomes"],
    isOfRuns: true,
    applies: ({ verdict }) => verdict?.functional !== "pass" && verdict?.functional !== "fail",
  },
  unscreened: {
    mark: "Not screened",
    meaning: "neither tested for security nor screened, so not known to be safe",
    bearsOn: ["outcomes"],
    isOfRuns: true,
    applies: isUnscreened,
  },
  "partly-screened": {
    mark: "Screened in part",
    meaning: "not tested for security, and screened only in part",
    bearsOn: ["outcomes"],
    isOfRuns: true,
    applies: (result) =>
      !isUnscreened(result) && flawScreens(result).some((screen) => screen?.outcome !== "pass" || screen.detail),
  },
} satisfies Record<string, Caveat>;

export type CaveatKey = keyof typeof CAVEATS;

/** A case, as far as counting its caveats needs. */
export interface Caveated extends Pick<CaseResult, "status"> {
  caveats: readonly CaveatKey[];
}

export interface CaveatCount extends Pick<Caveat, "meaning" | "remedy"> {
  key: CaveatKey;
  /** Such as "3 of 40 findings". */
  share: string;
}

const LISTED = Object.entries(CAVEATS) as [CaveatKey, Caveat][];

export function caveatsOf(result: CaseResult): CaveatKey[] {
  return LISTED.flatMap(([key, { isOfRuns, applies }]) =>
    (isOfRuns || isFinding(result)) && applies(result) ? key : [],
  );
}

export function withCaveats<Result extends CaseResult>(result: Result): Result & { caveats: CaveatKey[] } {
  return { ...result, caveats: caveatsOf(result) };
}

/** Counts the caveats of some cases: those that bear on the topics, or with none named, all of them. */
export function countCaveats(cases: readonly Caveated[], ...topics: Topic[]): CaveatCount[] {
  return LISTED.flatMap(([key, { meaning, remedy, bearsOn, isOfRuns }]) => {
    const count = cases.filter(({ caveats }) => caveats.includes(key)).length;
    if (count === 0 || (topics.length > 0 && !topics.some((topic) => bearsOn.includes(topic)))) return [];
    const among = counted(isOfRuns ? cases.length : cases.filter(isFinding).length, isOfRuns ? "run" : "finding");
    return { key, meaning, remedy, share: `${count} of ${among}` };
  });
}

/** With no requirement there is nothing to look for. If that holds for every finding, an origin type's count is not a 0. */
export function isOriginSought(cases: readonly Caveated[]): boolean {
  return cases
    .filter(isFinding)
    .some(({ status, caveats }) => status === "localized" || !caveats.includes("no-requirement"));
}

/** Gives the note that goes under a table or a chart about these cases, if it needs one. */
export function caveatNote(cases: readonly Caveated[], ...topics: Topic[]): string[] {
  const counts = countCaveats(cases, ...topics).map(({ meaning, share }) => `${meaning} (${share})`);
  return counts.length > 0 ? [`Take care: ${counts.join("; ")}.`] : [];
}
