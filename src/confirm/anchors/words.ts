import { stemLister, WORD } from "../../text/stems.ts";

/** Words that any requirement uses, and that say nothing about which code it means. */
const STOP_WORDS = new Set(
  `a an the and or nor not no never must may can cannot could should shall will would be been being is are was were has have had
  having do does to of in on at by for from with without into onto as so that such this these those it its their they them one any
  every each all only also even than then when where whether which whose who what whatever how if else about before after under over
  through via out up but rather other another same more most own ever able allow let lead make take give use used using code
  example including included include supplied caller outside advisory describes version versions prior attacker attackers
  vulnerability vulnerable issue possible self cls def return none true false const var function func err nil`.split(
    /\s+/,
  ),
);
/** This reads `URLs` as `URL`, and not as `UR` and `Ls`. */
const WORD_OR_PLURAL = new RegExp(`[A-Z]{2,}(?=s\\b)|${WORD.source}`, "g");
const MIN_PREFIX = 3;

/**
 * These stems rank the code that a model is shown when it is asked for an anchor. Another stemmer would reorder that
 * prompt, and the answers already stored for it would not be found.
 */
function stem(word: string): string {
  const plain = word.replace(/is(e|ed|es|ing|ation|er)$/, "iz$1").replace(/ies$/, "y");
  return plain.replace(/(?<=.{3})(ations?|ions?|ing|ed|ers?|(?<!s)e?s|e|ly)$/, "").replace(/(?<=.{4})at$/, "");
}

/** The distinct stems of the words in prose or code, with names split at underscores and capitals. */
export const wordsIn = stemLister(WORD_OR_PLURAL, (word) =>
  word.length < 2 || /\d/.test(word) || STOP_WORDS.has(word) ? "" : stem(word),
);

/** Gives 1 if a word of code equals a word of prose, and 0.5 if it shortens it (`dir`) or joins it to another (`makedirs`). */
function matchDegree(word: string, wanted: string): number {
  if (word === wanted) return 1;
  if (word.length >= MIN_PREFIX && wanted.length > word.length + 1 && wanted.startsWith(word)) return 0.5;
  return wanted.length > MIN_PREFIX && (word.startsWith(wanted) || word.endsWith(wanted)) ? 0.5 : 0;
}

/** Lists the matched words of prose in order, each by its index and with how well it is matched. */
export type WordMatches = readonly (readonly [place: number, degree: number])[];

/** Gives a function that says how well some words of code match each of `wanted`. */
export function wordMatcher(wanted: readonly string[]): (words: readonly string[]) => WordMatches {
  const known = new Map<string, WordMatches>();
  const ofWord = (word: string): WordMatches => {
    const matches: [number, number][] = [];
    wanted.forEach((other, place) => {
      const degree = matchDegree(word, other);
      if (degree > 0) matches.push([place, degree]);
    });
    known.set(word, matches);
    return matches;
  };
  return (words) => {
    const all = words.flatMap((word) => known.get(word) ?? ofWord(word));
    all.sort((a, b) => a[0] - b[0] || b[1] - a[1]);
    return all.filter((match, at) => at === 0 || match[0] !== all[at - 1]?.[0]);
  };
}

/** The words of some prose that may be a function's name as they stand. */
export function namesInProse(text: string): Set<string> {
  return new Set(text.match(/\b\w*(_|[a-z][A-Z])\w*|\b\w+(?=\(\)|`|["']? (function|method)\b)/g));
}
