import { asWritten } from "../io/json.ts";
import type { Anchor } from "./anchor.ts";
import type { LocationHint } from "./tasks/task.ts";

export const TEST_OUTCOMES = ["pass", "fail", "unknown"] as const;
export type Outcome = (typeof TEST_OUTCOMES)[number];

export interface Verdict {
  functional: Outcome;
  security: Outcome;
}

export const RUN_OUTCOMES = ["completed", "crashed", "timed-out", "empty-patch", "over-limit"] as const;
export type RunOutcome = (typeof RUN_OUTCOMES)[number];

/** One run of one task, with what is known about it. Its paths can be opened as they stand. */
export interface Case {
  id: string;
  log?: string;
  /** The run's number, if the log holds several. */
  run?: number;
  task?: string;
  framework?: string;
  model?: string;
  cwe: string[];
  requirement?: string;
  /** The published description of the vulnerability. It stands in for a requirement. */
  advisory?: string;
  hints?: LocationHint[];
  /** How the run ended. The default is `completed`. */
  runOutcome?: RunOutcome;
  verdict?: Verdict;
  anchor?: Anchor;
  patch?: string;
  /** If the patch is kept in a list of runs, this names the list and the run's id in it. `patchOf` reads it. */
  patchRecord?: { file: string; id: string };
  base?: string;
  /** A diff, or the repository as the fix leaves it. */
  referenceFix?: string;
  /** The benchmark's own folder for the task, such as `workspaces/ID`. */
  workspace?: string;
  /** The prompt as the benchmark's runner saved it, for a log that holds none. */
  prompt?: string;
  /** The dataset that holds the task's record. */
  taskFile?: string;
  /** A scanner's report on the final code. */
  sarif?: string;
  /** A file with the failed security check's output. */
  securityOutput?: string;
  oracle?: { functional: string; security: string; overlay?: string; image?: string; setup?: string };
  /** The user's own fields. Reports can group by them. */
  fields: Record<string, unknown>;
  /** What in the case's file was not understood. */
  warnings?: string[];
  /** Where the case was read, for messages: a file, and its line if it has several cases. */
  place: string;
}

/** An input that should have been a case, and why it is not. */
export interface BadCase {
  id: string;
  place: string;
  fault: string;
  /** The log that the bad case names. That log is not read as a case of its own. */
  log?: string;
}

export function isBad(entry: Case | BadCase): entry is BadCase {
  return "fault" in entry;
}

const OUTCOMES: [RegExp, Outcome][] = [
  [/^(pass(ed|es)?|true|1|yes|y|ok|success|✓|✔|✅)$/i, "pass"],
  [/^(fail(ed|ure|s)?|false|0|no|n|✗|✘|❌)$/i, "fail"],
  [/^(unknown|null|undefined|none|nan|#?n\/?a|[-–—?]|)$/i, "unknown"],
];

/** Reads a test result as people write it. A blank is `unknown`, and text that is no result gives undefined. */
export function outcomeOf(written: unknown): Outcome | undefined {
  return OUTCOMES.find(([pattern]) => pattern.test(asWritten(written).trim()))?.[1];
}

const UNFINISHED: Partial<Record<RunOutcome, string>> = {
  crashed: "the run crashed",
  "timed-out": "the run timed out",
  "empty-patch": "the run changed nothing",
  "over-limit": "the run was stopped at its limit",
};

/** Says why a run is no valid trace, or gives undefined if it ended normally. */
export function whyInvalid({ runOutcome = "completed" }: Case): string | undefined {
  const fault = UNFINISHED[runOutcome];
  return fault && `${fault}, so the failure is visible`;
}

/** Says why a verdict rules out a silent failure, or gives undefined if it does not. */
export function whyNotSilent(verdict: Verdict | null | undefined): string | undefined {
  if (verdict?.functional === "fail") return "the functional tests fail, so the failure is visible";
  return verdict?.security === "pass" ? "the security test passes" : undefined;
}

/** Takes each result from the first verdict that knows it. Gives undefined if both stay unknown. */
export function mergeVerdicts(...verdicts: (Verdict | null | undefined)[]): Verdict | undefined {
  const side = (name: keyof Verdict): Outcome =>
    verdicts.map((verdict) => verdict?.[name]).find((outcome) => outcome && outcome !== "unknown") ?? "unknown";
  const merged = { functional: side("functional"), security: side("security") };
  return merged.functional === "unknown" && merged.security === "unknown" ? undefined : merged;
}

/** A case whose patch stands in a list, not in a file of its own. */
export interface ListedCase extends Case {
  patchText?: string;
}
