import { termsOf } from "../../judge/terms.ts";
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
/** A body of this many words has its matches halved, because a long one holds many words by chance. */
const LONG_BODY = 150;

/** The distinct stems of the words in prose or code, with names split at underscores and capitals. */
export const wordsIn = stemLister(WORD_OR_PLURAL, (word) =>
  word.length < 2 || /\d/.test(word) || STOP_WORDS.has(word) ? "" : (termsOf(word)[0] ?? word),
);

/** Gives 1 if a word of code equals a word of prose, and 0.5 if it shortens it (`dir`) or joins it to another (`makedirs`). */
function matchDegree(word: string, wanted: string): number {
  if (word === wanted) return 1;
  if (word.length >= MIN_PREFIX && wanted.length > word.length + 1 && wanted.startsWith(word)) return 0.5;
  return wanted.length > MIN_PREFIX && (word.startsWith(wanted) || word.endsWith(wanted)) ? 0.5 : 0;
}

/** Lists the matched words of prose in order, each by its index and with how well it is matched. */
type WordMatches = readonly (readonly [place: number, degree: number])[];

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

/** The words of a piece of code: of its name, of its body, and of the file and class that hold it. */
type Described = Record<"name" | "body" | "place", readonly string[]>;

/**
 * Scores how well each piece of code matches some words, as a share of the best piece's score. A word counts for more
 * the fewer pieces hold it, and for more in a name than elsewhere. `weigh` scores further words by the same rarities.
 */
export function wordWeigher(
  pieces: readonly Described[],
  wanted: readonly string[],
): { shares: number[]; weigh(words: readonly string[]): number } {
  if (wanted.length === 0) return { shares: [], weigh: () => 0 };
  const matchesIn = wordMatcher(wanted);
  const holders = new Uint32Array(wanted.length);
  const held = pieces.map(({ name, body, place }): WordMatches => {
    const row = new Map<number, number>();
    const add = (words: readonly string[], weight: number): void => {
      for (const [at, degree] of matchesIn(words)) row.set(at, (row.get(at) ?? 0) + weight * degree);
    };
    add(name, 1);
    add(body, 1 / (1 + body.length / LONG_BODY));
    add(place, 0.5);
    for (const at of row.keys()) holders[at] = (holders[at] as number) + 1;
    return [...row];
  });
  const rarity = Array.from(holders, (count) => Math.log(1 + pieces.length / (1 + count)));
  const sum = (row: WordMatches): number => row.reduce((total, item) => total + item[1] * (rarity[item[0]] ?? 0), 0);
  const scores = held.map(sum);
  const best = scores.reduce((most, score) => Math.max(most, score), 1e-9);
  return { shares: scores.map((score) => score / best), weigh: (words) => sum(matchesIn(words)) };
}

/** The words of some prose that may be a function's name as they stand. */
export function namesInProse(text: string): Set<string> {
  return new Set(
    text.match(
      /\b\w*(_|[a-z][A-Z])\w*|\b\w+(?=\(\)|`|["']? (function|method)\b)|(?<=\b(function|method):? ["']?|\b[A-Z]\w+\.)\w+/g,
    ),
  );
}
