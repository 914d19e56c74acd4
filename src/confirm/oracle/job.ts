import { SageError } from "../../io/errors.ts";
import { contentKey } from "../../io/hash.ts";
import { ACTIVATE } from "../../languages/python.ts";
import type { Files } from "../../sandbox/files.ts";
import { type EnvironmentSpec, type Limits, OUTPUTS, type Sandbox, WORKSPACE } from "../../sandbox/sandbox.ts";
import { type Installation, venvSetup } from "./python.ts";
import { readRun } from "./read-run.ts";
import type { ImageOutput, Suite, TaskEnvironment } from "./task.ts";
import type { TestRun } from "./test-run.ts";

/** Increase this whenever the same job would be run or read differently. */
const JOB_VERSION = 1;
const REPORT = `${OUTPUTS}/junit.xml`;

/** A job runs one suite on one revision. It and its result are plain JSON, so any machine can do it. */
export interface OracleJob {
  suite: Suite;
  /** The tests that show the vulnerability, and so must run. */
  expected: string[];
  patch: Files;
  environment: TaskEnvironment;
  /** What the sandbox's `identify` gave for the image. */
  imageId: string;
  limits: Partial<Limits>;
  /** The number of the rerun, from 0, which gives each rerun its own key. */
  attempt: number;
}

/** What the machine that runs a job provides for it. */
export interface JobHost {
  sandbox: Sandbox;
  /** Gives a folder that holds the tree with this digest. */
  folderOf(tree: string): Promise<string>;
  /** Gives a Python installation for bubblewrap. */
  python(version: string): Promise<Installation>;
}

export function jobKey(job: OracleJob): string {
  return contentKey([JOB_VERSION, job]);
}

export function imageOf({ image, python }: TaskEnvironment, { kind }: Sandbox): string | undefined {
  return image ?? (python && kind === "docker" ? `python:${python}` : undefined);
}

/** Describes a task's environment in the form that this machine's sandbox builds. */
async function specOf(environment: TaskEnvironment, worker: JobHost): Promise<EnvironmentSpec> {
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

export async function runJob(job: OracleJob, worker: JobHost): Promise<TestRun> {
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

export async function inspectImage({ suite, environment }: OracleJob, { sandbox }: JobHost): Promise<ImageOutput> {
  const built = await sandbox.prepare({ image: environment.image });
  const { stdout, outputs } = await built.run({ command: suite.command });
  return { stdout, outputs };
}

/** A patch may not put a file or a link where the tests' own folder goes. */
function withoutBlockers(patch: Files, tests: Files): Files {
  const laid = Object.keys(tests);
  const blocks = (path: string): boolean =>
    laid.some((test) => test.startsWith(`${path}/`) || path.startsWith(`${test}/`));
  return Object.fromEntries(Object.entries(patch).filter(([path]) => !blocks(path)));
}

/** Wraps a command so that pytest writes a JUnit report, and any that another runner writes is collected. */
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
