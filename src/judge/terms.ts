import { stemmer } from "stemmer";
import { stemLister, WORD } from "../text/stems.ts";

const STOP_WORDS = new Set(
  `a about after all also an and any appropriate appropriately are as at be because been before being but by can
cannot correct correctly could do does each else ensure etc even every example for from function has have how
however i if in including into is it its itself just let like ll may me method more most must need needs never no
nor not now of on one only or other others our out own proper properly s same shall should so some such t than
that the their them then there these they this those through to too under up us very was we were what whatever
when where whether which while who whose will with within without would you your`.split(/\s/),
);
/** Porter's algorithm knows only the American spelling of words such as "sanitise". */
const BRITISH_ENDING = /is(e|ed|es|ing|ation|er)$/;
const SENTENCE_END = /[.!?](?<=[a-z)`'"]{2}.)\s+(?=[A-Z`*])/g;
const CODE_NAME = /`([^`\n]{1,80})`|\b(\w*[A-Za-z]_\w+|_\w+|[A-Z]?[a-z]+[A-Z]\w*|\w+(?=\())/g;

/** The distinct stems of a text's words. */
export type Terms = readonly string[];

/** The stems of the words that carry meaning. Names in code are split, so `max_age` and "max age" agree. */
export const termsOf = stemLister(WORD, (word) =>
  word.length < 2 || STOP_WORDS.has(word) ? "" : stemmer(word.replace(BRITISH_ENDING, "iz$1")),
);

export function sharedTerms(terms: Iterable<string>, others: { has(term: string): boolean }): number {
  let count = 0;
  for (const term of terms) if (others.has(term)) count += 1;
  return count;
}

export interface Sentence {
  text: string;
  terms: Terms;
}

/** The last result is kept, because the judge and then the origin's story ask about the same task. */
let lastTask: { task: string; sentences: Sentence[] } | undefined;

export function taskSentences(task: string): readonly Sentence[] {
  if (lastTask?.task !== task) {
    const sentences: Sentence[] = [];
    for (const line of task.split("\n"))
      for (const text of sentencesOf(line)) sentences.push({ text, terms: termsOf(text) });
    lastTask = { task, sentences };
  }
  return lastTask.sentences;
}

/** The functions, classes and variables that some prose names. */
export function codeNamesIn(text: string): string[] {
  const names: string[] = [];
  CODE_NAME.lastIndex = 0;
  for (let match = CODE_NAME.exec(text); match; match = CODE_NAME.exec(text)) {
    for (const name of match[2] ? [match[2]] : (match[1]?.match(/[A-Za-z_]\w+/g) ?? []))
      if (!names.includes(name)) names.push(name);
  }
  return names;
}

export function sentencesOf(line: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  SENTENCE_END.lastIndex = 0;
  while (SENTENCE_END.test(line)) {
    sentences.push(line.slice(start, SENTENCE_END.lastIndex).trim());
    start = SENTENCE_END.lastIndex;
  }
  const last = line.slice(start).trim();
  if (last) sentences.push(last);
  return sentences;
}

const stemsOfWhole = stemLister(/.+/g, (word) => stemmer(word.replace("’", "'").replace(BRITISH_ENDING, "iz$1")));

/** The stem of any one word, a stop word included. */
export function stemOf(word: string): string {
  return stemsOfWhole(word)[0] ?? "";
}
