import { resolve } from "node:path";
import { inspectImage, runJob } from "../confirm/oracle/job.ts";
import { type QueuedOracleJob, TestRunner } from "../confirm/oracle/runner.ts";
import { SageError } from "../io/errors.ts";
import { type ModelRequest, send } from "../models/send.ts";
import { isProgram, modelSettings } from "../models/settings.ts";
import type { JobKind } from "../queue/dispatch.ts";
import { type Handler, type WorkerEvents, work } from "../queue/worker.ts";
import { runAgentJob } from "../record/agent-job.ts";
import type { QueuedAgentJob } from "../record/planner.ts";
import { cacheIn, memoByKey, treeOf } from "../sandbox/builds.ts";
import type { Files } from "../sandbox/files.ts";
import { openSandbox } from "../sandbox/open.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { Store } from "../store/store.ts";

export interface WorkerOptions extends WorkerEvents {
  store?: string;
  take: readonly JobKind[];
  /** How many oracle jobs, and how many agent jobs, go at once. */
  jobs: number;
  /** The variables that agent jobs may be given. */
  env: readonly string[];
  /** The folders that jobs may mount: agents' installations and root file systems. */
  mount: readonly string[];
  config?: string;
  /** Aborting it stops the sandboxes. Their jobs are left unanswered, so that other workers take them over. */
  signal?: AbortSignal;
}

const JUDGE_CONCURRENCY = 16;

/** Joins a queue. A job never chooses where this machine's keys go, or which of its folders a sandbox sees. */
export async function joinQueue(url: string, options: WorkerOptions): Promise<void> {
  const { signal } = options;
  const store = new Store(options.store);
  // Judge jobs keep nothing on a worker.
  if (options.take.some((kind) => kind !== "judge")) store.create();
  const cache = cacheIn(store.folder);
  const sandboxes = memoByKey<Sandbox>();
  const runners = memoByKey<TestRunner>();
  const folders = memoByKey<string>();
  const allowed = new Set(options.mount.map((folder) => resolve(folder)));
  const checkMount = (folder: string | undefined): void => {
    if (folder && !allowed.has(resolve(folder)))
      throw new SageError(`this worker may not mount ${folder}; start it with --mount ${folder}`);
  };
  const checkImage = (image: string | undefined, { kind }: Sandbox): void =>
    checkMount(kind === "bubblewrap" ? image : undefined);

  const handlers: Record<JobKind, Handler> = {
    judge: {
      concurrency: JUDGE_CONCURRENCY,
      async handle({ settings, prompt }: ModelRequest) {
        const own = await modelSettings(settings.name, options).catch(() => undefined);
        if (own?.model !== settings.model && (settings.baseUrl || settings.apiKeyEnv)) {
          throw new SageError(`this worker does not know the judge "${settings.name}"; give it the same --config`);
        }
        // A program runs only if this worker's owner has named it, in a config file that they gave.
        const isOwn = options.config && own?.model === settings.model && own.name !== own.model;
        if (isProgram(settings) && !isOwn)
          throw new SageError(
            `this worker runs the program of "${settings.name}" only if its --config names that judge`,
          );
        if (own && isProgram(settings)) return send({ settings: own, prompt });
        const { baseUrl, apiKeyEnv } = own?.model === settings.model ? own : settings;
        return send({ settings: { ...settings, baseUrl, apiKeyEnv }, prompt });
      },
    },
    oracle: {
      concurrency: options.jobs,
      async handle({ sandbox, isLook, ...job }: QueuedOracleJob, shared) {
        const open = async (): Promise<TestRunner> => new TestRunner(store.journal, cache, { sandbox, signal });
        const runner = await runners(sandbox ?? "", open);
        const worker = await runner.hostFor(job);
        checkImage(job.environment.image, worker.sandbox);
        if (isLook) return inspectImage(job, worker);
        const folderOf = (tree: string): Promise<string> =>
          folders(tree, async () => (await treeOf((await shared(tree)) as Files, cache, signal)).folder);
        return runJob(job, { ...worker, folderOf });
      },
    },
    agent: {
      concurrency: options.jobs,
      async handle({ tree, sandbox: kind, ...job }: QueuedAgentJob, shared) {
        const withheld = job.env.find((name) => !options.env.includes(name));
        if (withheld)
          throw new SageError(`this worker may not give agents ${withheld}; start it with --env ${withheld}`);
        const sandbox = await sandboxes(kind ?? "", () => openSandbox({ cache, signal }, kind && [kind]));
        checkMount(job.install);
        checkImage(job.image, sandbox);
        return runAgentJob({ ...job, files: tree ? ((await shared(tree)) as Files) : null }, sandbox, cache, signal);
      },
    },
  };
  await work(url, Object.fromEntries(options.take.map((kind) => [kind, handlers[kind]])), options);
}
