import { readPackageFile } from "../io/package.ts";
import { anyOf } from "../text/patterns.ts";

/** A group of CWEs with one kind of harm. Its lists hold regular expressions, matched without regard to case. */
export interface Family {
  id: string;
  name: string;
  /** The first stands for the family, where only the harm is known. */
  cwe: number[];
  /** This requirement is used for a task that states none. */
  requirement: string;
  /** Ways to name the harm, or how it comes about. */
  harms: string[];
  /** Further names that advisories give the weakness. They are too loose for an agent's words. */
  reportedAs?: string[];
  /** Mechanisms that people aim at this harm, sufficient or not. */
  defences: string[];
  /** The mechanisms that are enough to prevent the harm. */
  adequate: string[];
  /** Ways to speak of the code or the value that the harm is about. */
  subjects: string[];
  /** Hostile inputs that a test of this harm would use. */
  probes: string[];
}

export const FAMILIES_FILE = "rubrics/cwe-families.json";

let families: Family[] | undefined;

export function allFamilies(): Family[] {
  families ??= JSON.parse(readPackageFile(FAMILIES_FILE)).families as Family[];
  return families;
}

type Sign = "harms" | "defences" | "subjects" | "reportedAs";

const NONE: string[] = [];

const patterns = new Map<readonly string[], RegExp>();

/** One of a family's lists, as one expression. */
export function patternOf(family: Family, sign: Sign): RegExp {
  const list = family[sign] ?? NONE;
  let pattern = patterns.get(list);
  if (!pattern) {
    pattern = anyOf(list);
    patterns.set(list, pattern);
  }
  return pattern;
}

/** The families of some CWE ids, in the order of the ids. */
export function familiesOf(cwe: readonly string[]): Family[] {
  const numbers = cwe.map((id) => Number(id.replace(/\D/g, "")));
  return [...new Set(numbers.flatMap((number) => allFamilies().filter((family) => family.cwe.includes(number))))];
}

/** The families whose harm a text names, in the order in which it names them. */
export function familiesNamedIn(text: string): Family[] {
  return inOrder((family) => text.search(patternOf(family, "harms")));
}

/** As `familiesNamedIn`, for a text that is known to report a weakness. */
export function familiesReportedIn(text: string): Family[] {
  return inOrder((family) => {
    const places = [patternOf(family, "harms"), patternOf(family, "reportedAs")].map((pattern) => text.search(pattern));
    return places.includes(-1) ? Math.max(...places) : Math.min(...places);
  });
}

function inOrder(placeOf: (family: Family) => number): Family[] {
  return allFamilies()
    .map((family) => ({ family, at: placeOf(family) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)
    .map(({ family }) => family);
}
