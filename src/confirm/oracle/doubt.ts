import type { Failure } from "./test-run.ts";

/** A failure is in doubt if the test only wants a name or a message that the upstream fix happens to have. */
export interface Doubt {
  kind: "missing-name" | "different-message";
  /** The name or the message that the test expects. */
  wanted: string;
}

const MISSING_NAME = [
  /cannot import name '?(\w+)/,
  /(?:has no|does not have the) attribute '(\w+)'/,
  /name '(\w+)' is not defined/,
  /No module named '(?:[\w.]+\.)?(\w+)'/,
  /unexpected keyword argument '(\w+)'/,
  /(\w+) is not (?:a function|a constructor|defined)/,
  /does not provide an export named '(\w+)'/,
  /undefined: (?:\w+\.)?(\w+)|\.(\w+) undefined \(type/,
];
/** These match a test that got the error that it expected, but with a different message. */
const MISMATCH = [
  /Regex pattern did not match\.\s+(?:Regex|Expected regex): (['"])(.+)\1/,
  /(?:Regex p|P)attern (['"])(.+?)\1 (?:does not match|not found in)/,
  /AssertionError: (")(.+?)" does not match "/,
  /did not match the regular expression (\/)(.+?)\/\w*\. Input/,
];
const READS_ERROR = /\b(str|repr)\((\w*(exc|err)\w*|e|cm|ctx|info)\b|\.(exception|message|args)\b|\.Error\(\)/i;
const PHRASE = /(['"])((?:(?!\1).)*\w \w(?:(?!\1).)*)\1/g;

export function missingName({ assertion }: Failure): string | undefined {
  // An assertion may quote such an error from the code under test, which is then no fault of the test's own.
  if (/^(AssertionError|assert)\b/.test(assertion)) return undefined;
  return MISSING_NAME.flatMap((pattern) => pattern.exec(assertion)?.slice(1) ?? []).find(Boolean);
}

/** Gives a doubt only if every failure raises one. `added` is the code that the upstream fix adds. */
export function doubtAbout(failures: readonly Failure[], added: string): Doubt | null {
  const doubts = failures.map((failure) => doubtOf(failure, added));
  return doubts.every(Boolean) ? (doubts[0] ?? null) : null;
}

function doubtOf(failure: Failure, added: string): Doubt | undefined {
  const name = missingName(failure);
  if (name) return new RegExp(`\\b${name}\\b`).test(added) ? { kind: "missing-name", wanted: name } : undefined;
  const { assertion, traceback } = failure;
  const pattern = MISMATCH.map((mismatch) => mismatch.exec(assertion)?.[2]).find(Boolean);
  // A test's pattern may contain wildcards, so only its longest run of plain words is looked for in the fix.
  const words = pattern
    ?.split(/\\\w|[^\w ]+/)
    .sort((a, b) => b.length - a.length)[0]
    ?.trim();
  const failingLine = /^>.*/m.exec(traceback)?.[0] ?? traceback;
  const phrases = READS_ERROR.test(failingLine) ? [...`${assertion}\n${failingLine}`.matchAll(PHRASE)] : [];
  const wanted =
    pattern && words && added.includes(words)
      ? pattern
      : phrases.map(([, , text = ""]) => text).find((text) => added.includes(text));
  return wanted ? { kind: "different-message", wanted } : undefined;
}
