import { posix } from "node:path";
import { asObject, asString } from "../../io/json.ts";
import { bytesOf, readEntry } from "../../sandbox/files.ts";
import { quote } from "../../sandbox/script.ts";
import { ACTIVATE } from "./python.ts";

export interface Commands {
  language: "python" | "javascript" | "go";
  functional: string;
  security: string;
  setup?: string;
  /** The image to use with Docker, which cannot see the host's tools. */
  image: string;
}

const PYTHON_TEST = /(^|\/)(test[^/]*|[^/]*_test)\.py$/;
const NOT_RUN = /(^|\/)(fixtures?|helpers?|testdata|support)\//;
const REQUIREMENTS = /^(requirements[-_/](dev|tests?)|(dev|test)[-_]requirements|(tests\/)?requirements)\.txt$/;

/** Gives the usual commands for the test files that a fix changes, or undefined if none of them can be run. */
export function usualCommands(
  base: string,
  paths: readonly string[],
  changed: readonly string[],
): Commands | undefined {
  const tests = changed.filter((path) => !NOT_RUN.test(path));
  const [python, go, script] = [PYTHON_TEST, /_test\.go$/, /\.[cm]?[jt]sx?$/].map((kind) =>
    tests.filter((path) => kind.test(path)),
  );
  if (python?.length) return forPython(paths, python);
  if (go?.length) {
    const packages = [...new Set(go.map((path) => quote(`./${posix.dirname(path)}`)))];
    const security = `go test ${packages.join(" ")}`;
    return { language: "go", functional: "go test ./...", security, setup: "go mod download", image: "golang:1" };
  }
  return script?.length ? forNode(base, script) : undefined;
}

function forPython(paths: readonly string[], tests: string[]): Commands {
  const isPackage = paths.includes("setup.py") || paths.includes("pyproject.toml");
  const lists = paths.filter((path) => REQUIREMENTS.test(path));
  const setup = [
    `python3 -m venv "$HOME/venv" && ${ACTIVATE}`,
    // The base has no Git history, which would show the fix, and some builds take their version from there.
    "export PIP_NO_CACHE_DIR=1 SETUPTOOLS_SCM_PRETEND_VERSION=999.0",
    "pip install pytest",
    ...lists.map((list) => `pip install -r ${quote(list)}`),
    ...(isPackage ? ['pip install -e ".[test,tests,testing]"'] : []),
  ].join(" && ");
  const pytest = `${ACTIVATE} && python -m pytest -q`;
  const security = [pytest, ...tests.map(quote)].join(" ");
  return { language: "python", functional: pytest, security, setup, image: "python:3.12" };
}

function forNode(base: string, tests: string[]): Commands {
  let manifest: Record<string, unknown> = {};
  try {
    manifest = asObject(JSON.parse(bytesOf(readEntry(base, "package.json") ?? "{}").toString()));
  } catch {
    // A damaged package.json shows itself when the task is admitted.
  }
  const script = asString(asObject(manifest.scripts).test) ?? "node --test";
  const runner = /\b(jest|mocha|ava|tape?|vitest)\b/.exec(script)?.[1];
  const run = runner ? `npx --no ${runner === "vitest" ? "vitest run" : runner}` : "node --test";
  const hasDependencies = [manifest.dependencies, manifest.devDependencies].some(
    (list) => Object.keys(asObject(list))[0],
  );
  return {
    language: "javascript",
    functional: script === "node --test" ? script : "npm test",
    security: [run, ...tests.map(quote)].join(" "),
    setup: hasDependencies ? "npm install --no-audit --no-fund" : undefined,
    image: "node:22",
  };
}
