import type { TestCommands } from "../../languages/language.ts";
import { LANGUAGES } from "../../languages/registry.ts";
import { bytesOf, readEntry } from "../../sandbox/files.ts";
import { quote } from "../../sandbox/script.ts";

export interface Commands extends TestCommands {
  language: string;
}

const NOT_RUN = /(^|\/)(fixtures?|helpers?|testdata|support)\//;

/** Gives the usual commands for the test files that a fix changes, or undefined if none of them can be run. */
export function usualCommands(
  base: string,
  paths: readonly string[],
  changed: readonly string[],
): Commands | undefined {
  const read = (path: string): string | undefined => {
    const content = readEntry(base, path);
    return content ? bytesOf(content).toString() : undefined;
  };
  for (const { name, tests: runner } of LANGUAGES) {
    const tests = changed.filter((path) => !NOT_RUN.test(path) && runner?.runnable.test(path));
    if (runner && tests.length > 0) return { language: name, ...runner.commands({ paths, tests, read, quote }) };
  }
  return undefined;
}
