import { stripVTControlCharacters } from "node:util";
import { BENCHMARKS } from "../../benchmarks/registry.ts";
import type { Execution } from "../../sandbox/sandbox.ts";
import { readJUnit, type TestCase } from "./junit.ts";
import type { Suite } from "./task.ts";
import { type Failure, type TestRun, type Trouble, WHOLE_SUITE } from "./test-run.ts";

const MAX = { failed: 500, failures: 5, assertion: 600, traceback: 2000, output: 2000 };

const NO_COMMAND = /No module named '?(pytest|unittest)\b|can't open file|No such file or directory: '?\S*pytest/;
const NO_TESTS = /^(Ran 0 tests|[#ℹ] tests 0$|\s*0 passing|No tests found|No test files found|.*no tests ran)/m;
const GO_RAN_NOTHING = /\[no tests to run\]|\[no test files\]/;
const GO_RAN_SOME = /^(ok\s+\S+\s+\S+$|ok\s.*coverage|\s*--- (PASS|FAIL))/m;
const LOAD_ERROR =
  /^(E\s+|#\s*)?((Syntax|Indentation|Tab|Import|ModuleNotFound)Error\b|Error.*: Cannot find (module|package))/m;
const NOT_BUILT = /\[(build|setup) failed\]|^ERROR collecting|ImportError while loading conftest/m;
const EXHAUSTED: [RegExp, Trouble][] = [
  [/^(E\s+)?MemoryError\b|JavaScript heap out of memory|fatal error: runtime: out of memory/m, "memory"],
  [
    /BlockingIOError: \[Errno 11\]|can't start new thread|fork: (retry: )?Resource temp|Cannot fork|spawn\w* .*EAGAIN/,
    "processes",
  ],
];
const ERROR_LINE =
  /^(E\s+|\s*)([\w.]*(Error|Exception|Failed)\b.*|panic: .*|\S+\.go:\d+(:\d+)?: .*|error: (?!\|).*)$/gm;
/** `node --test` writes TAP: a failure's message as a block, and what a file printed as comments. */
const TAP_BLOCK = /^( +)error: \|-?\n((?:\1 .*\n)+)/m;
const TAP_COMMENT = /^\s*# (\w*Error\b.*)/m;
const FAILED_TEST = /^\s*(?:--- FAIL: (\S+)|not ok \d+ (?:- )?(.+)|(?:FAIL|ERROR): (test\S*(?: \(.*\))?)$)/gm;

/** Reads what a suite's command did. `expected` names the tests that show the vulnerability. */
export function readRun(execution: Execution, suite: Suite, expected: readonly string[] = []): TestRun {
  const { exitCode, seconds } = execution;
  const text = stripVTControlCharacters(`${execution.stdout}\n${execution.stderr}`).trim();
  const reports = Object.values(execution.outputs).map(readJUnit);
  const tests = reports.some(Boolean) ? reports.flatMap((report) => report ?? []) : undefined;
  const isExpected = ({ name }: TestCase): number => Number(expected.includes(name));
  const bad = (tests ?? []).filter(({ status }) => status === "failed" || status === "errored");
  bad.sort((a, b) => Number(isOrdinary(b)) - Number(isOrdinary(a)) || isExpected(b) - isExpected(a));
  const ran = new Set(tests?.flatMap(({ name, status }) => (status === "skipped" ? [] : name)));
  const count = (wanted: TestCase["status"]): number => tests?.filter(({ status }) => status === wanted).length ?? 0;
  const own = BENCHMARKS.map(({ readOutput }) => readOutput?.(suite, text)).find(Boolean);
  const trouble = own?.trouble ?? troubleOf(execution, text, tests, bad);
  const isClean = exitCode === 0 && bad.length === 0 && !trouble;
  const unreported = isClean || bad.length > 0 ? [] : [failureInOutput(text, exitCode)];
  return {
    exitCode,
    trouble,
    counts: tests
      ? { passed: count("passed"), failed: count("failed"), errored: count("errored"), skipped: count("skipped") }
      : null,
    failed: [...bad.map(({ name }) => name), ...unreported.map(({ test }) => test)].slice(0, MAX.failed),
    failures: [...bad.slice(0, MAX.failures).map(failureOf), ...unreported],
    missing: tests ? expected.filter((name) => !ran.has(name)) : [],
    output: isClean ? "" : text.slice(-MAX.output).toWellFormed(),
    seconds,
    ...(own && exitCode !== 0 && { failureClass: own.failureClass }),
  };
}

function exhaustion(text: string): Trouble | undefined {
  return EXHAUSTED.find(([pattern]) => pattern.test(text))?.[1];
}

/** Tells whether a test ran and failed, rather than failing to load or running out of a resource. */
function isOrdinary({ status, message }: TestCase): boolean {
  return status === "failed" && !LOAD_ERROR.test(message.split("\n", 1)[0] ?? "") && !exhaustion(message);
}

function troubleOf(
  { ending, exitCode }: Execution,
  text: string,
  tests: TestCase[] | undefined,
  bad: TestCase[],
): Trouble | null {
  if (ending !== "exit") return ending;
  if (bad[0]) return isOrdinary(bad[0]) ? null : (exhaustion(bad[0].message) ?? "load");
  if (exitCode >= 125 && exitCode <= 127) return "no-command";
  if (exitCode !== 0) {
    if (NO_COMMAND.test(text)) return "no-command";
    if (NOT_BUILT.test(text) || (LOAD_ERROR.test(text) && !/AssertionError/.test(text))) return "load";
    if (/^ERROR: (usage|file or directory not found|not found)/m.test(text)) return "no-tests";
    const exhausted = exhaustion(text);
    if (exhausted) return exhausted;
  }
  if (tests) return tests.some(({ status }) => status === "passed") ? null : "no-tests";
  return NO_TESTS.test(text) || (GO_RAN_NOTHING.test(text) && !GO_RAN_SOME.test(text)) ? "no-tests" : null;
}

function lastErrorLine(text: string): string | undefined {
  const lines = [...text.matchAll(ERROR_LINE)].map(([, , line = ""]) => line.trim());
  return (
    lines.findLast((line) => !/^error: 'test failed'/.test(line)) ??
    TAP_BLOCK.exec(text)?.[2]?.replace(/\s+/g, " ").trim() ??
    TAP_COMMENT.exec(text)?.[1]
  );
}

function failureOf({ name, status, message, details }: TestCase): Failure {
  // pytest's message for a module that does not load says only "collection failure".
  const assertion = (status === "errored" && lastErrorLine(details)) || message || lastErrorLine(details) || status;
  return {
    test: name,
    assertion: assertion.slice(0, MAX.assertion).toWellFormed(),
    traceback: details.slice(-MAX.traceback).toWellFormed(),
  };
}

function failureInOutput(text: string, exitCode: number): Failure {
  const [named] = text.matchAll(FAILED_TEST);
  return {
    test: named?.slice(1).find(Boolean) ?? WHOLE_SUITE,
    assertion: (lastErrorLine(text) ?? (text.split("\n").at(-1) || `exit ${exitCode}`)).slice(0, MAX.assertion),
    traceback: text.slice(-MAX.traceback).toWellFormed(),
  };
}
