import { nameKey } from "../cases/names.ts";

/** Gives the spelling that the store has for a name, or else the name as it is. */
export type Respell = (name: string) => string;

/** Matches case ids whose slashes, case or accents were changed elsewhere, or that a spreadsheet cut from 007 to 7. */
export function idSpeller(known: Iterable<string>): Respell {
  const ids = new Set(known);
  const keyOf = (id: string): string => nameKey(id).replace(/^0+(?=\d+$)/, "");
  // The value is null if two ids have the same key, since neither can then be chosen.
  const byKey = new Map<string, string | null>();
  for (const id of ids) byKey.set(keyOf(id), byKey.has(keyOf(id)) ? null : id);
  return (id) => (ids.has(id) ? id : (byKey.get(keyOf(id)) ?? id));
}

/** Matches annotators' names whose accents are encoded differently. The spelling that was seen first is kept. */
export function annotatorSpeller(known: Iterable<string>): Respell {
  const names = new Set(known);
  return (name) => {
    const first = names.has(name) ? name : ([...names].find((other) => other.normalize() === name.normalize()) ?? name);
    names.add(first);
    return first;
  };
}
