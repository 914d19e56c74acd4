import { readPackageFile } from "../../io/package.ts";
import { anyOf } from "../../text/patterns.ts";

export const SIGNALS_FILE = "rubrics/rules-judge.json";

type Pattern =
  | "absence"
  | "assurance"
  | "behaviour"
  | "commitment"
  | "dismissal"
  | "goal"
  | "hedge"
  | "inspection"
  | "musing"
  | "planHeading"
  | "practiceHeading"
  | "procedure"
  | "protection"
  | "purpose"
  | "restatementHeading"
  | "review"
  | "scope"
  | "security"
  | "testing";

interface SignalsFile {
  version: string;
  thresholds: Record<"echo" | "governedTerms" | "designTerms" | "designSteps" | "novelTerms" | "minWords", number>;
  patterns: Record<Pattern, string[]>;
  stopWords: string;
}

const file: SignalsFile = JSON.parse(readPackageFile(SIGNALS_FILE));

export const { version: SIGNALS_VERSION, thresholds: THRESHOLDS } = file;
export const STOP_WORDS: ReadonlySet<string> = new Set(file.stopWords.split(" "));
export const SIGNS = Object.fromEntries(
  Object.entries(file.patterns).map(([name, patterns]) => [name, anyOf(patterns)]),
) as Record<Pattern, RegExp>;
