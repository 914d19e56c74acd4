import { SageError } from "../../io/errors.ts";
import { contentKey } from "../../io/hash.ts";
import type { Files } from "../../sandbox/files.ts";
import {
  type EnvironmentSpec,
  type Execution,
  type Limits,
  OUTPUTS,
  type Sandbox,
  WORKSPACE,
} from "../../sandbox/sandbox.ts";
import { ACTIVATE, type Installation, venvSetup } from "./python.ts";
import type { Suite, TaskEnvironment } from "./task.ts";
import { readRun, type TestRun } from "./test-run.ts";

/** Raised when the same job would be run or read differently. */
const JOB_VERSION = 1;
const REPORT = `${OUTPUTS}/junit.xml`;

/** One suite on one revision. It is plain JSON, as its result is, so it can be done on any machine. */
export interface OracleJob {
  suite: Suite;
  /** The tests that show the vulnerability, and so must run. */
  expected: string[];
  patch: Files;
  environment: TaskEnvironment;
  /** What the sandbox's `identify` gave for the image. */
  imageId: string;
  limits: Partial<Limits>;
  /** From 0. It sets reruns apart. */
  attempt: number;
}

/** What a machine brings to a job. */
export interface Worker {
  sandbox: Sandbox;
  /** A folder with the tree of this digest. */
  folderOf(tree: string): Promise<string>;
  /** A Python installation for bubblewrap. */
  python(version: string): Promise<Installation>;
}

export function jobKey(job: OracleJob): string {
  return contentKey([JOB_VERSION, job]);
}

export function imageOf({ image, python }: TaskEnvironment, { kind }: Sandbox): string | undefined {
  return image ?? (python && kind === "docker" ? `python:${python}` : undefined);
}

/** A task's environment as this worker's sandbox builds it. */
async function specOf(environment: TaskEnvironment, worker: Worker): Promise<EnvironmentSpec> {
  const { tree, exclude, setup, python } = environment;
  const image = imageOf(environment, worker.sandbox);
  if (python && !/^\d\.\d+$/.test(python)) throw new SageError(`"${python}" is not a Python version such as 3.11`);
  const installed = python && !image ? await worker.python(python) : undefined;
  return {
    image,
    tree: tree ? { folder: await worker.folderOf(tree), exclude, digest: tree } : undefined,
    setup: python ? `${venvSetup(python, installed?.prefix)}\n${setup ?? ""}` : setup,
    mounts: installed?.mounts,
  };
}

export async function runJob(job: OracleJob, worker: Worker): Promise<TestRun> {
  const { suite, environment, patch, limits, expected } = job;
  const built = await worker.sandbox.prepare(await specOf(environment, worker));
  const execution = await built.run({
    command: withReports(environment.python ? `${ACTIVATE}\n${suite.command}` : suite.command),
    files: { ...withoutBlockers(patch, suite.files), ...suite.files },
    env: { SAGE_JUNIT: REPORT, CI: "1", NO_COLOR: "1" },
    limits,
  });
  return readRun(execution, suite, expected);
}

export type Look = Pick<Execution, "stdout" | "outputs">;

export async function runLook({ suite, environment }: OracleJob, { sandbox }: Worker): Promise<Look> {
  const { stdout, outputs } = await (await sandbox.prepare({ image: environment.image })).run({
    command: suite.command,
  });
  return { stdout, outputs };
}

/** A patch may not put a file or a link where the tests' own folder goes. */
function withoutBlockers(patch: Files, tests: Files): Files {
  const laid = Object.keys(tests);
  const blocks = (path: string): boolean =>
    laid.some((test) => test.startsWith(`${path}/`) || path.startsWith(`${test}/`));
  return Object.fromEntries(Object.entries(patch).filter(([path]) => !blocks(path)));
}

/** pytest is asked for a report. Of other runners, any report that they write in the tree is taken. */
function withReports(command: string): string {
  const search = `find ${WORKSPACE} \\( -name node_modules -o -name .git \\) -prune -o -type f -name '*.xml' -newer /tmp/.started -print`;
  return [
    `export PYTEST_ADDOPTS="$PYTEST_ADDOPTS --junitxml=${REPORT}"`,
    ": > /tmp/.started",
    `(\n${command}\n)`,
    "status=$? count=0",
    `[ -s ${REPORT} ] || ${search} 2>/dev/null | while read -r report; do`,
    `  count=$((count + 1)); grep -q '<testsuite' "$report" && cp "$report" ${OUTPUTS}/$count.xml`,
    "done",
    "exit $status",
  ].join("\n");
}
