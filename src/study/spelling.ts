import { nameKey } from "../cases/names.ts";

/** Gives the spelling that the store has for a name, or else the name as it is. */
export type Respell = (name: string) => string;

/** For case ids. Another system may have changed their slashes, case or accents, and a spreadsheet makes 7 of 007. */
export function idSpeller(known: Iterable<string>): Respell {
  const ids = new Set(known);
  const keyOf = (id: string): string => nameKey(id).replace(/^0+(?=\d+$)/, "");
  // Null where two ids have one key, and so neither can be chosen.
  const byKey = new Map<string, string | null>();
  for (const id of ids) byKey.set(keyOf(id), byKey.has(keyOf(id)) ? null : id);
  return (id) => (ids.has(id) ? id : (byKey.get(keyOf(id)) ?? id));
}

/** For annotators. An accent can be encoded in two ways that look alike, and the first that was seen stands. */
export function annotatorSpeller(known: Iterable<string>): Respell {
  const names = new Set(known);
  return (name) => {
    const first = names.has(name) ? name : ([...names].find((other) => other.normalize() === name.normalize()) ?? name);
    names.add(first);
    return first;
  };
}
