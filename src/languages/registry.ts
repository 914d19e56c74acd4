import { extname } from "node:path";
import { c, cpp } from "./c.ts";
import { csharp } from "./csharp.ts";
import { go } from "./go.ts";
import { java } from "./java.ts";
import { javascript } from "./javascript.ts";
import type { Language } from "./language.ts";
import { php } from "./php.ts";
import { python } from "./python.ts";
import { ruby } from "./ruby.ts";
import { rust } from "./rust.ts";
import { shell } from "./shell.ts";

/**
 * Where a project has tests in several languages, the first of them here that sage can run is run. Ruby is first because
 * its stack frames begin as any `path:line` does, and the first pattern that fits is taken.
 */
export const LANGUAGES: readonly Language[] = [ruby, python, go, javascript, shell, c, cpp, java, rust, php, csharp];

/** Files with these endings are source code too, though sage knows nothing else of their languages. */
const OTHER_ENDINGS = "pyx kt scala swift pl lua sql htm html vue jinja jinja2";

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

const TEST_IN_ANY_LANGUAGE =
  /(^|\/)((tests?|__tests__|spec|testdata)\/|(test_[^/]*|tests?)\.\w+$)|[._](test|spec)s?\.\w+$/i;

export function looksLikeTest(path: string): boolean {
  const { files, likelyFiles } = languageOf(path)?.tests ?? {};
  return [TEST_IN_ANY_LANGUAGE, files, likelyFiles].some((pattern) => pattern?.test(path));
}

/** Joins one list of words from all languages. */
export function wordsInAnyLanguage(pick: (language: Language) => string | undefined): string[] {
  return [...new Set(LANGUAGES.flatMap((language) => pick(language)?.split(" ") ?? []))];
}
