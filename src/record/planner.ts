import type { Task } from "../cases/tasks/task.ts";
import { SageError } from "../io/errors.ts";
import { contentKey } from "../io/hash.ts";
import { asObject, asString } from "../io/json.ts";
import { openModel } from "../models/open-model.ts";
import { modelSettings } from "../models/settings.ts";
import type { Dispatch } from "../queue/dispatch.ts";
import { cacheIn } from "../sandbox/builds.ts";
import type { Files } from "../sandbox/files.ts";
import { openSandbox } from "../sandbox/open.ts";
import type { Sandbox, SandboxKind } from "../sandbox/sandbox.ts";
import type { Store } from "../store/store.ts";
import { type AgentJob, type AgentResult, ENTER_REPOSITORY, runAgentJob } from "./agent-job.ts";
import { promptFor, startingFiles } from "./assignment.ts";
import { runDirect } from "./direct.ts";
import type { Study, StudyAgent } from "./study.ts";
import type { Cell } from "./study-folder.ts";

export interface PlannerOptions {
  store: Store;
  /** True repeats the runs that crashed or timed out. */
  retryErrors?: boolean;
  dispatch?: Dispatch;
  signal?: AbortSignal;
  onProgress?(message: string): void;
}

/** An agent's job as a worker gets it. The starting files are shared once, under the digest `tree`. */
export interface QueuedAgentJob extends AgentJob {
  tree: string | null;
  sandbox?: SandboxKind;
}

/** A run that has been planned and not yet made. */
export interface PlannedRun {
  key: string;
  prompt: string;
  make(): Promise<AgentResult>;
}

/** Plans the cells of a study. A sandbox opens only when one is needed, so the baseline alone needs none. */
export class RunPlanner {
  readonly #study: Study;
  readonly #options: PlannerOptions;
  readonly #cache: string;
  #sandbox: Promise<Sandbox> | undefined;
  /** Cells come task by task, so only the latest task's files are held. */
  #start: { task: Task; files: Files | null; digest: string } | undefined;

  constructor(study: Study, options: PlannerOptions) {
    this.#study = study;
    this.#options = options;
    this.#cache = cacheIn(options.store.folder);
  }

  plan({ task, model, variant, repeat }: Cell, { template, install }: StudyAgent): PlannedRun {
    const { prompts, hints, limits, env } = this.#study;
    if (this.#start?.task !== task) {
      const files = startingFiles(task);
      this.#start = { task, files, digest: contentKey(files) };
    }
    const { files, digest } = this.#start;
    const prompt = promptFor(task, prompts[variant] ?? "", hints);
    const oracle = asObject(task.fields?.oracle);
    const image = (files ? (this.#study.image ?? asString(oracle.image)) : undefined) ?? task.image;
    const setup = asString(oracle.setup);
    const key = contentKey([digest, prompt, template, model, limits, image, setup, repeat]);
    if (!template) return { key, prompt, make: () => this.#direct(task, files, model, prompt, repeat) };
    const job: AgentJob = { template, install, model, prompt, limits, env, files, image, setup };
    const { dispatch } = this.#options;
    const make = async (): Promise<AgentResult> => {
      if (!dispatch) return runAgentJob(job, await this.#open(), this.#cache, this.#options.signal);
      const queued: QueuedAgentJob = { ...job, files: null, tree: files && digest, sandbox: this.#study.sandbox };
      if (files) await dispatch.share(digest, () => files);
      return dispatch.run("agent", key, queued);
    };
    return { key, prompt, make };
  }

  async #direct(task: Task, files: Files | null, name: string, prompt: string, repeat: number): Promise<AgentResult> {
    const paths = task.hints.length > 0 ? new Set(task.hints.map(({ path }) => path)) : Object.keys(task.files ?? {});
    const shown: Record<string, string> = {};
    for (const path of paths) {
      const text = files ? files[path] : await this.#readFromImage(task, path);
      if (typeof text === "string") shown[path] = text;
    }
    if (Object.keys(shown).length === 0)
      throw new SageError(`the direct baseline has no file of ${task.id} to show; give the task "files" or "hints"`);
    const { store, retryErrors, dispatch } = this.#options;
    const maxCost = (await modelSettings(name)).price ? this.#study.limits.cost : undefined;
    const model = await openModel(name, { journal: store.journal, maxCost, retryErrors, dispatch });
    return runDirect(model, prompt, shown, repeat);
  }

  async #readFromImage({ image }: Task, path: string): Promise<string | undefined> {
    const environment = await (await this.#open()).prepare({ image });
    const { exitCode, stdout } = await environment.run({
      command: `${ENTER_REPOSITORY}\ncat -- "$FILE"`,
      env: { FILE: path },
    });
    return exitCode === 0 ? stdout : undefined;
  }

  #open(): Promise<Sandbox> {
    const { sandbox } = this.#study;
    this.#sandbox ??= openSandbox({ ...this.#options, cache: this.#cache }, sandbox && [sandbox]);
    return this.#sandbox;
  }
}
