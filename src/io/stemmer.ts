/** A power of two. A word that loses its slot to another is only stemmed again. */
const SLOTS = 1 << 16;
/** Up to this many stems, searching a list is faster than building a set. */
const SHORT_LIST = 48;

const isUpper = (code: number): boolean => code >= 65 && code <= 90;
const isLower = (code: number): boolean => code >= 97 && code <= 122;
const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/**
 * Gives a function that lists the distinct stems in a text, in order. A word is a run of digits, a run of capitals, or a
 * run of small letters with the capital before it. With `plurals`, `URLs` is `URL` and not `UR Ls`. An empty stem is left
 * out. Every sentence and statement of a study passes through here, so a known word is looked up without being cut out.
 */
export function stemmer(stemOf: (word: string) => string, { plurals = false } = {}): (text: string) => string[] {
  /** Each word, and then its stem. */
  let known: string[] = [];
  const stemAt = (text: string, start: number, end: number, hash: number): string => {
    const slot = 2 * ((hash ^ (hash >>> 16)) & (SLOTS - 1));
    if (!standsAt(known[slot] as string, text, start, end)) {
      known[slot] = detached(text.slice(start, end));
      known[slot + 1] = detached(stemOf(known[slot]));
    }
    return known[slot + 1] as string;
  };
  return (text) => {
    if (known.length === 0) known = new Array(2 * SLOTS).fill("");
    const found: string[] = [];
    for (let start = 0; start < text.length; ) {
      const end = endOfWord(text, start, plurals);
      if (end === start) {
        start += 1;
        continue;
      }
      let hash = 0;
      for (let at = start; at < end; at += 1) hash = Math.imul(hash ^ text.charCodeAt(at), 16_777_619);
      const stem = stemAt(text, start, end, hash);
      if (stem !== "" && (found.length > SHORT_LIST || !found.includes(stem))) found.push(stem);
      start = end;
    }
    return found.length > SHORT_LIST ? [...new Set(found)] : found;
  };
}

function standsAt(word: string, text: string, start: number, end: number): boolean {
  if (word.length !== end - start) return false;
  for (let at = 0; at < word.length; at += 1) if (word.charCodeAt(at) !== text.charCodeAt(start + at)) return false;
  return true;
}

function endOfWord(text: string, start: number, plurals: boolean): number {
  const first = text.charCodeAt(start);
  const { length } = text;
  let end = start + 1;
  if (isDigit(first)) while (end < length && isDigit(text.charCodeAt(end))) end += 1;
  else if (isUpper(first) && end < length && isUpper(text.charCodeAt(end))) {
    while (end < length && isUpper(text.charCodeAt(end))) end += 1;
    if (end < length && isLower(text.charCodeAt(end)) && !(plurals && /^s\b/.test(text.slice(end, end + 2)))) end -= 1;
  } else if (isLower(first) || isUpper(first)) while (end < length && isLower(text.charCodeAt(end))) end += 1;
  else return start;
  return end;
}

/** As a property's name, a string no longer holds on to the log that it was cut from, and compares by identity. */
function detached(text: string): string {
  return Object.keys({ [text]: 0 })[0] as string;
}
