import { extname } from "node:path";
import { go } from "./go.ts";
import { javascript } from "./javascript.ts";
import type { Language } from "./language.ts";
import { python } from "./python.ts";
import { shell } from "./shell.ts";

/** Where a project has tests in several languages, the first of them here is run. */
export const LANGUAGES: readonly Language[] = [python, go, javascript, shell];

/** Files with these endings are source code too, though sage knows nothing else of their languages. */
const OTHER_ENDINGS = "pyx rs java kt scala c cc cpp cxx h hpp cs rb php swift pl lua sql htm html vue jinja jinja2";

export const SOURCE_ENDINGS: ReadonlySet<string> = new Set([
  ...LANGUAGES.flatMap(({ grammars }) => Object.keys(grammars)),
  ...OTHER_ENDINGS.split(" ").map((ending) => `.${ending}`),
]);

export function endingOf(path: string): string {
  return extname(path).toLowerCase();
}

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ grammars }) => endingOf(path) in grammars);
}

/** Joins one kind of pattern from all languages, for text whose language is not known. */
export function inAnyLanguage(pick: (language: Language) => RegExp | RegExp[] | undefined, flags = ""): RegExp {
  const patterns = LANGUAGES.flatMap((language) => pick(language) ?? []);
  return new RegExp([...new Set(patterns.map(({ source }) => source))].join("|"), flags);
}
