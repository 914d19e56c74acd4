import type { Case } from "../../cases/case.ts";
import type { Files } from "../../sandbox/files.ts";
import type { Execution } from "../../sandbox/sandbox.ts";
import type { TestRun } from "./test-run.ts";

/** The environment of a task's tests. It is plain JSON, and only `image` can name a folder of a machine. */
export interface TaskEnvironment {
  image?: string;
  /** The digest of the vulnerable revision's files. It is absent if the image holds them. */
  tree?: string;
  /** Files and folders with these names are left out of the tree. */
  exclude?: string[];
  setup?: string;
  /** A pinned version, such as `3.8`. The set-up and the tests then run in a virtual environment of it. */
  python?: string;
}

export interface Suite {
  command: string;
  /** These files are copied over the patched tree. */
  files: Files;
  /** If set, the command applies `fix.patch` itself, to code in this language. The name is part of journal keys. */
  patchEval?: Language;
  /** True for PatchEval-Verified, which classes a failure in its own way. */
  isVerified?: true;
}

export type Language = "Python" | "JavaScript" | "Go";

/** A change to the vulnerable revision, as the tests will see it. */
export interface Revision {
  files: Files;
  /** The tests and test settings that the change also touched. They are left as they were. */
  ignored: string[];
  /** How the patch was applied. */
  applied?: string;
  /** Those of `ignored` that may be product code. `files` is the revision with them, if the patch holds their data. */
  doubtful?: { paths: string[]; files?: Files };
}

export interface OracleTask {
  environment: TaskEnvironment;
  /** Where the tree of `environment` lies on this machine. */
  folder?: string;
  /** This is null if the task has no functional tests. */
  functional: Suite | null;
  security: Suite;
  seconds?: number;
  vulnerable: { files: Files; security?: Suite };
  /** The upstream fix. `whole` has its tests too, and `added` is the code that it adds. */
  fix?: { files: Files; whole?: Files; added: string };
  /** Turns a patch into a revision, or says why it does not apply. */
  apply(patch: string | Buffer): Revision | { fault: string };
  /** Turns changed files into a revision. A task that takes only patches lacks this. */
  accept?(changes: Files): Revision;
}

/** The fields of a case that define its task. */
export interface WrittenTask {
  base?: string;
  referenceFix?: string;
  oracle: NonNullable<Case["oracle"]>;
}

export type Runs = [TestRun, ...TestRun[]];
export type ImageOutput = Pick<Execution, "stdout" | "outputs">;

/** What opening, admitting and trying a task need of the test runner. */
export interface SuiteRunner {
  /** The folder in which checkouts and built environments are kept. */
  cache: string;
  signal?: AbortSignal;
  /** Gives the first run of a suite and its reruns. `expected` names the tests that must run. */
  runs(task: OracleTask, suite: Suite, patch: Files, expected?: string[]): Promise<Runs>;
  /** Runs a command that only reads an image. */
  inspect(image: string, command: string): Promise<ImageOutput>;
}
