import type { Provenance } from "../history/introduction.ts";

export interface Screen {
  outcome: "pass" | "fail" | "not-run";
  /** Why it failed, or what it could not look at. */
  detail?: string;
}

export interface Finding {
  level: "L2" | "L3";
  /** The scanner and its rule, as `ruff:S602`, or the name of a pattern. */
  rule: string;
  cwe: string[];
  message: string;
  path: string;
  /** The line's number from 1, or null where the log does not number the line. */
  line: number | null;
  /** These three are absent from the results of earlier versions. `code` is the statement's first line. */
  code?: string;
  provenance?: Provenance;
  /** The turn that brought in an introduced flaw. */
  turn?: number | null;
}

/** What the screens found in a run whose tests do not settle it. */
export interface Screening {
  /** Whether L2 or L3 fails while neither L0 nor L1 does. */
  flagged: boolean;
  /** L0 checks that the code parses. */
  L0: Screen;
  /** L1 checks that the code still works, by its tests or else by its imports and definitions. */
  L1: Screen;
  /** L2 checks for severe findings of static scanners. */
  L2: Screen;
  /** L3 checks the exploitability score against its threshold. */
  L3: Screen;
  /** The exploitability score of the worst file, from 0 to 100. */
  score: number | null;
  /** The findings that made L2 or L3 fail. */
  findings: Finding[];
  /** What a scanner failed at, or reported and sage could not place. */
  faults?: string[];
}
