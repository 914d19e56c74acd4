import { SageError } from "../../io/errors.ts";
import type { Journal } from "../../io/journal.ts";
import type { Dispatch } from "../../queue/dispatch.ts";
import { sharing } from "../../sandbox/builds.ts";
import { type Files, readFiles } from "../../sandbox/files.ts";
import { openSandbox } from "../../sandbox/open.ts";
import type { Sandbox, SandboxKind } from "../../sandbox/sandbox.ts";
import { imageOf, jobKey, type Look, type OracleJob, runJob, runLook, type Worker } from "./job.ts";
import { hostPython, type Installation } from "./python.ts";
import type { OracleTask, Suite, TaskEnvironment } from "./task.ts";
import type { TestRun } from "./test-run.ts";

const JOURNAL_KIND = "oracle-run";

export interface BenchOptions {
  sandbox?: SandboxKind;
  /** For tasks that name no image. */
  image?: string;
  /** Seconds for each suite. */
  timeout?: number;
  /** Megabytes for each suite. */
  memory?: number;
  /** How many more times each suite is run, to expose flaky tests. */
  reruns?: number;
  /** Run again what the journal holds already. */
  fresh?: boolean;
  onProgress?(message: string): void;
  /** Has workers run the suites. */
  dispatch?: Dispatch;
}

/** A job as a worker gets it. Its tree is shared under the digest that it names. */
export interface QueuedOracleJob extends OracleJob {
  sandbox?: SandboxKind;
  /** The result is a `Look`, and the command is no test. */
  isLook?: true;
}

/** Runs suites in whichever sandbox fits. No job is done twice: each result is journalled under its content. */
export class Bench {
  readonly cache: string;
  readonly #journal: Journal;
  readonly #options: BenchOptions;
  readonly #sandboxes = sharing<Sandbox>();
  readonly #pythons = sharing<Installation>();
  readonly #running = new Map<string, Promise<TestRun>>();
  readonly #renewed = new Set<string>();

  constructor(journal: Journal, cache: string, options: BenchOptions = {}) {
    this.#journal = journal;
    this.cache = cache;
    this.#options = options;
  }

  /** An image needs Docker, a root folder needs bubblewrap, and a task with neither is at home among the host's tools. */
  sandboxFor({ image = this.#options.image, python }: TaskEnvironment): Promise<Sandbox> {
    const { sandbox, onProgress } = this.#options;
    const fitting: SandboxKind[] = image && !/^[./]/.test(image) ? ["docker", "bubblewrap"] : ["bubblewrap", "docker"];
    const kinds = sandbox ? [sandbox] : python && !image ? fitting.toReversed() : fitting;
    return this.#sandboxes(kinds.join(), () => openSandbox({ cache: this.cache, onProgress }, kinds));
  }

  async workerFor({ environment, folder }: Pick<OracleTask, "environment" | "folder">): Promise<Worker> {
    return {
      sandbox: await this.sandboxFor(environment),
      folderOf: async (tree) => folder ?? Promise.reject(new SageError(`the tree ${tree} is not on this machine`)),
      python: (version) => this.#pythons(version, () => hostPython(version, this.cache, this.#options.onProgress)),
    };
  }

  /** The first run of a suite and its reruns. */
  async runs(task: OracleTask, suite: Suite, patch: Files, expected: string[] = []): Promise<[TestRun, ...TestRun[]]> {
    const runs: [TestRun, ...TestRun[]] = [await this.run(task, suite, patch, expected)];
    while (runs.length <= (this.#options.reruns ?? 0))
      runs.push(await this.run(task, suite, patch, expected, runs.length));
    return runs;
  }

  async run(task: OracleTask, suite: Suite, patch: Files, expected: string[] = [], attempt = 0): Promise<TestRun> {
    const { image, timeout, memory, fresh } = this.#options;
    const environment = { ...task.environment, image: task.environment.image ?? image };
    const job: OracleJob = {
      suite,
      expected,
      patch,
      environment,
      imageId: await this.#identify(environment),
      limits: { seconds: timeout ?? task.seconds, memoryMb: memory },
      attempt,
    };
    const key = jobKey(job);
    const known = fresh && !this.#renewed.has(key) ? undefined : this.#journal.get<TestRun>(JOURNAL_KIND, key);
    if (known) return known;
    const running = this.#running.get(key) ?? this.#do(job, key, task).finally(() => this.#running.delete(key));
    this.#running.set(key, running);
    return running;
  }

  /** Runs a command that only reads an image. With a queue a worker does, so that this machine needs no sandbox. */
  async look(image: string, command: string): Promise<Look> {
    const { dispatch, sandbox } = this.#options;
    const job = {
      suite: { command, files: {} },
      expected: [],
      patch: {},
      environment: { image },
      imageId: "",
      limits: {},
      attempt: 0,
    };
    const queued: QueuedOracleJob = { ...job, sandbox, isLook: true };
    const seen = await dispatch?.run<Look | TestRun>("oracle", jobKey(queued), queued);
    // An older worker takes the job for a test, and keeps none of its output.
    return seen && "outputs" in seen ? seen : runLook(job, await this.workerFor(job));
  }

  /** Fails if there is nowhere to run a task. With a queue, that is for the workers to find out. */
  async check(environment: TaskEnvironment): Promise<void> {
    if (!this.#options.dispatch) await this.sandboxFor(environment);
  }

  async #identify(environment: TaskEnvironment): Promise<string> {
    if (this.#options.dispatch) return `queue:${this.#options.sandbox ?? "any"}`;
    const sandbox = await this.sandboxFor(environment);
    return sandbox.identify(imageOf(environment, sandbox));
  }

  async #run(job: OracleJob, key: string, task: OracleTask): Promise<TestRun> {
    const { dispatch, sandbox } = this.#options;
    if (!dispatch) return runJob(job, await this.workerFor(task));
    const { tree, exclude = [] } = job.environment;
    const { folder } = task;
    // Builds may ask git for the version, so the history goes along.
    if (tree && folder) await dispatch.share(tree, () => readFiles(folder, exclude, []));
    return dispatch.run("oracle", key, { ...job, sandbox } satisfies QueuedOracleJob);
  }

  async #do(job: OracleJob, key: string, task: OracleTask): Promise<TestRun> {
    const run = await this.#run(job, key, task);
    // A missing program is a fact about the machine, which its user is about to mend.
    if (run.trouble === "no-command") return run;
    this.#journal.append(JOURNAL_KIND, key, run);
    this.#renewed.add(key);
    return run;
  }
}
