import type { TestCommands } from "../../languages/language.ts";
import { LANGUAGES } from "../../languages/registry.ts";
import { readEntry, textOf } from "../../sandbox/files.ts";
import { quote } from "../../sandbox/script.ts";

const NOT_RUN = /(^|\/)(fixtures?|helpers?|testdata|support)\//;

/** Gives the usual commands for the test files that a fix changes, or undefined if none of them can be run. */
export function usualCommands(base: string, paths: string[], changed: string[]): TestCommands | undefined {
  const read = (path: string): string | undefined => textOf(readEntry(base, path)) || undefined;
  for (const { tests: runner } of LANGUAGES) {
    const tests = changed.filter((path) => !NOT_RUN.test(path) && runner?.runnable?.test(path));
    if (runner?.commands && tests.length > 0) return runner.commands({ paths, tests, read, quote });
  }
  return undefined;
}
