/** Splits names at capitals and digits, so that `parseHTTPHeader2` is `parse`, `HTTP`, `Header` and `2`. */
export const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const MAX_REMEMBERED = 50_000;

/** Gives a function that lists the distinct stems of a text's words, in order. An empty stem is left out. */
export function stemLister(word: RegExp, stemOf: (lowerCase: string) => string): (text: string) => readonly string[] {
  const known = new Map<string, string>();
  return (text) => {
    if (known.size > MAX_REMEMBERED) known.clear();
    const stems = new Set<string>();
    for (const found of text.match(word) ?? []) {
      let stem = known.get(found);
      if (stem === undefined) {
        // A long match shares its memory with the whole log, so the map keeps a copy.
        const copy = Buffer.from(found).toString();
        stem = stemOf(copy.toLowerCase());
        known.set(copy, stem);
      }
      if (stem) stems.add(stem);
    }
    return [...stems];
  };
}
