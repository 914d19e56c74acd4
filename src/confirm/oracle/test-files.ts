import { posix } from "node:path";
import { asObject } from "../../io/json.ts";
import { inAnyLanguage } from "../../languages/registry.ts";
import { type FileContent, type Files, textOf } from "../../sandbox/files.ts";
import type { ReadFile } from "./patch.ts";
import type { Revision } from "./task.ts";

const SURELY_TEST = inAnyLanguage(({ tests }) => tests && [/(^|\/)(tests|__tests__|testdata)\//, tests.files]);
/** These paths are usually tests, but some libraries keep real code there, as Django and Werkzeug do. */
const LIKELY_TEST = inAnyLanguage(({ tests }) => tests?.likelyFiles && [/(^|\/)(test|spec)\//, tests.likelyFiles]);
const TEST_FILE = inAnyLanguage(({ tests }) => tests && [tests.files]);
/** A module that is simply named `tests` can be product code, as Jinja's is. */
const BARE_NAME = /(^|\/)tests\.\w+$/;
const RUNNER_SETTINGS = inAnyLanguage(({ tests }) => tests?.settings);
const SCRIPT = /(?:^|[;&|(]\s*)(?:(?:(?:ba)?sh|python[\d.]*|node)\s+(?:\.\/)?|\.\/)([\w./-]+)/g;

export function isTestPath(path: string): boolean {
  return SURELY_TEST.test(path) || LIKELY_TEST.test(path);
}

export function judgesPatch(path: string): boolean {
  return SURELY_TEST.test(path) || RUNNER_SETTINGS.test(path);
}

/** A file's own name can show that it is a test or a runner's setting. Its folder's name cannot. */
export function isNamedAsTest(path: string): boolean {
  return (TEST_FILE.test(path) && !BARE_NAME.test(path)) || RUNNER_SETTINGS.test(path);
}

export interface TestDefinition {
  commands: string[];
  /** Paths that the task itself names as tests. */
  tests: string[];
  /** The paths that the upstream fix changes. They count as code unless they are certainly tests. */
  fixed: string[];
}

/** Makes a function that drops a patch's changes to the tests that judge it. */
export function testGuard({ commands, tests, fixed }: TestDefinition, read: ReadFile): (changes: Files) => Revision {
  const scripts = new Set(commands.flatMap((command) => [...command.matchAll(SCRIPT)].map(([, path]) => path)));
  if (commands.some((command) => /\bmake\b/.test(command))) scripts.add("Makefile");
  const [named, code] = [new Set(tests), new Set(fixed)];
  const isGuarded = (path: string, content: FileContent | null): boolean =>
    named.has(path) ||
    judgesPatch(path) ||
    (!code.has(path) && (LIKELY_TEST.test(path) || scripts.has(path))) ||
    testSettings(path, () => content) !== testSettings(path, () => read(path));
  return (changes) => {
    const ignored = Object.keys(changes).filter((path) => isGuarded(path, changes[path] ?? null));
    const without = (paths: string[]): Files =>
      Object.fromEntries(Object.entries(changes).filter(([path]) => !paths.includes(path)));
    const sure = ignored.filter((path) => named.has(path) || isNamedAsTest(path));
    const paths = ignored.filter((path) => !sure.includes(path));
    return { files: without(ignored), ignored, ...(paths.length > 0 && { doubtful: { paths, files: without(sure) } }) };
  };
}

/** The part of a project's shared settings file that says which tests run, and how. */
function testSettings(path: string, content: () => FileContent | null): string {
  const name = posix.basename(path);
  if (name === "setup.py") return /pytest11[^\]]*/.exec(textOf(content()))?.[0] ?? "";
  if (!["pyproject.toml", "setup.cfg", "package.json"].includes(name)) return "";
  const text = textOf(content());
  if (name !== "package.json") {
    return text
      .split(/^(?=\[)/m)
      .filter((section) => /^\[tool[.:]pytest|pytest11/.test(section))
      .map((section) => section.trim())
      .join("\n");
  }
  try {
    const { scripts, jest, mocha, ava } = asObject(JSON.parse(text || "{}"));
    const testScripts = Object.entries(asObject(scripts)).filter(([script]) => script.includes("test"));
    return JSON.stringify([testScripts, jest, mocha, ava]);
  } catch {
    return text;
  }
}
