import { SageError } from "../../io/errors.ts";
import { contentKey } from "../../io/hash.ts";
import type { Journal } from "../../io/journal.ts";
import type { Dispatch } from "../../queue/dispatch.ts";
import { memoByKey } from "../../sandbox/builds.ts";
import { type Files, readFiles } from "../../sandbox/files.ts";
import { openSandbox } from "../../sandbox/open.ts";
import type { Sandbox, SandboxKind } from "../../sandbox/sandbox.ts";
import { imageOf, inspectImage, type JobHost, jobKey, type OracleJob, runJob } from "./job.ts";
import { hostPython, type Installation } from "./python.ts";
import type { ImageOutput, OracleTask, Runs, Suite, SuiteRunner, TaskEnvironment } from "./task.ts";
import type { TestRun } from "./test-run.ts";

const JOURNAL_KIND = "oracle-run";
const FLAKY_KIND = "oracle-flaky";

export interface RunnerOptions {
  sandbox?: SandboxKind;
  /** The image for tasks that name none. */
  image?: string;
  /** The time limit for each suite, in seconds. */
  timeout?: number;
  /** The memory limit for each suite, in megabytes. */
  memory?: number;
  /** How many more times each suite is run, to expose flaky tests. */
  reruns?: number;
  /** True runs suites again even if the journal has their results. */
  fresh?: boolean;
  onProgress?(message: string): void;
  /** With this queue, workers run the suites. */
  dispatch?: Dispatch;
  /** Aborting it stops the running sandboxes and removes their files. A suite that was stopped is not recorded. */
  signal?: AbortSignal;
}

/** A job as a worker gets it. Its tree is shared under the digest that it names. */
export interface QueuedOracleJob extends OracleJob {
  sandbox?: SandboxKind;
  /** True if the command only inspects an image, and so gives an `ImageOutput` and no test run. */
  isLook?: true;
}

/** Runs suites in whichever sandbox fits. No job is done twice: each result is journalled under its content. */
export class TestRunner implements SuiteRunner {
  readonly signal: AbortSignal | undefined;
  readonly cache: string;
  readonly #journal: Journal;
  readonly #options: RunnerOptions;
  readonly #sandboxes = memoByKey<Sandbox>();
  readonly #pythons = memoByKey<Installation>();
  readonly #running = new Map<string, Promise<TestRun>>();
  readonly #renewed = new Set<string>();

  constructor(journal: Journal, cache: string, options: RunnerOptions = {}) {
    this.#journal = journal;
    this.cache = cache;
    this.signal = options.signal;
    this.#options = options;
  }

  /** An image needs Docker and a root folder needs bubblewrap. A task with neither prefers the host's tools. */
  sandboxFor({ image = this.#options.image, python }: TaskEnvironment): Promise<Sandbox> {
    const { sandbox, onProgress, signal } = this.#options;
    const fitting: SandboxKind[] = image && !/^[./]/.test(image) ? ["docker", "bubblewrap"] : ["bubblewrap", "docker"];
    const kinds = sandbox ? [sandbox] : python && !image ? fitting.toReversed() : fitting;
    return this.#sandboxes(kinds.join(), () => openSandbox({ cache: this.cache, onProgress, signal }, kinds));
  }

  async hostFor({ environment, folder }: Pick<OracleTask, "environment" | "folder">): Promise<JobHost> {
    return {
      sandbox: await this.sandboxFor(environment),
      folderOf: async (tree) => folder ?? Promise.reject(new SageError(`the tree ${tree} is not on this machine`)),
      python: (version) => this.#pythons(version, () => hostPython(version, { ...this.#options, cache: this.cache })),
    };
  }

  /** Runs that once disagreed are never forgotten, so a flaky test cannot get a verdict by being run less often. */
  async runs(task: OracleTask, suite: Suite, patch: Files, expected: string[] = []): Promise<Runs> {
    const runs: Runs = [await this.run(task, suite, patch, expected)];
    while (runs.length <= (this.#options.reruns ?? 0))
      runs.push(await this.run(task, suite, patch, expected, runs.length));
    const job = await this.#job(task, suite, patch, expected, 0);
    while (!this.#options.fresh) {
      const earlier = this.#journal.get<TestRun>(JOURNAL_KIND, jobKey({ ...job, attempt: runs.length }));
      if (!earlier) break;
      runs.push(earlier);
    }
    // Runs that met a limit are left out, since a higher limit may cure them.
    const results = new Set(runs.flatMap(({ trouble, failed }) => (trouble ? [] : [failed.toSorted().join()])));
    const key = contentKey([suite, patch, job.environment]);
    const seen = this.#journal.get<Runs>(FLAKY_KIND, key);
    if (results.size > 1 && (seen?.length ?? 0) < runs.length) this.#journal.append(FLAKY_KIND, key, runs);
    return seen && results.size <= 1 ? [...runs, ...seen] : runs;
  }

  async #job(task: OracleTask, suite: Suite, patch: Files, expected: string[], attempt: number): Promise<OracleJob> {
    const { image, timeout, memory, dispatch, sandbox } = this.#options;
    const environment = { ...task.environment, image: task.environment.image ?? image };
    const local = dispatch ? undefined : await this.sandboxFor(environment);
    const imageId = local ? await local.identify(imageOf(environment, local)) : `queue:${sandbox ?? "any"}`;
    const limits = { seconds: timeout ?? task.seconds, memoryMb: memory };
    return { suite, expected, patch, environment, imageId, limits, attempt };
  }

  async run(task: OracleTask, suite: Suite, patch: Files, expected: string[] = [], attempt = 0): Promise<TestRun> {
    this.signal?.throwIfAborted();
    const { fresh } = this.#options;
    const job = await this.#job(task, suite, patch, expected, attempt);
    const key = jobKey(job);
    const known = fresh && !this.#renewed.has(key) ? undefined : this.#journal.get<TestRun>(JOURNAL_KIND, key);
    if (known) return known;
    const runAndRecord = async (): Promise<TestRun> => {
      const run = await this.#run(job, key, task);
      // A missing program is not recorded, since the user is likely to install it and try again.
      if (run.trouble === "no-command") return run;
      this.#journal.append(JOURNAL_KIND, key, run);
      this.#renewed.add(key);
      return run;
    };
    const running = this.#running.get(key) ?? runAndRecord().finally(() => this.#running.delete(key));
    this.#running.set(key, running);
    return running;
  }

  /** With a queue a worker runs the command, so that this machine needs no sandbox. */
  async inspect(image: string, command: string): Promise<ImageOutput> {
    const { dispatch, sandbox } = this.#options;
    const suite = { command, files: {} };
    const job = { suite, expected: [], patch: {}, environment: { image }, imageId: "", limits: {}, attempt: 0 };
    const queued: QueuedOracleJob = { ...job, sandbox, isLook: true };
    const seen = await dispatch?.run<ImageOutput | TestRun>("oracle", jobKey(queued), queued);
    // A worker of an older version runs the job as a test and drops its output, so the job is then done here.
    return seen && "outputs" in seen ? seen : inspectImage(job, await this.hostFor(job));
  }

  /** Fails if there is nowhere to run a task. With a queue, that is for the workers to find out. */
  async check(environment: TaskEnvironment): Promise<void> {
    if (!this.#options.dispatch) await this.sandboxFor(environment);
  }

  async #run(job: OracleJob, key: string, task: OracleTask): Promise<TestRun> {
    const { dispatch, sandbox } = this.#options;
    if (!dispatch) return runJob(job, await this.hostFor(task));
    const { tree, exclude = [] } = job.environment;
    const { folder } = task;
    // Builds may ask git for the version, so the history goes along.
    if (tree && folder) await dispatch.share(tree, () => readFiles(folder, exclude, []));
    return dispatch.run("oracle", key, { ...job, sandbox } satisfies QueuedOracleJob);
  }
}
