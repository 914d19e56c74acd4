import type { LocatedTask } from "../benchmarks/benchmark.ts";
import type { Case } from "../cases/case.ts";
import { nameKey } from "../cases/names.ts";
import { type Catalogue, readCatalogue } from "../cases/tasks/catalogue.ts";
import { contentKey } from "../io/hash.ts";
import { memoByKey } from "../sandbox/builds.ts";
import { type Admission, admit, SKIPPED } from "./oracle/admission.ts";
import type { TestRunner } from "./oracle/runner.ts";
import { oracleOf, type TaskSource } from "./oracle/source.ts";
import type { OracleTask } from "./oracle/task.ts";

export interface TaskOptions {
  /** Datasets, which may give a task's language and image. */
  tasks?: string[];
  /** False trusts a task's tests without trying them on its vulnerable and fixed revisions. */
  admission?: boolean;
}

/** Opens and admits each task once, however many cases share it. */
export class OracleTasks {
  readonly #runner: TestRunner;
  readonly #options: TaskOptions;
  readonly #catalogues = memoByKey<Catalogue>();
  readonly #tasks = memoByKey<OracleTask>();
  readonly #admissions = new WeakMap<OracleTask, Promise<Admission>>();

  constructor(runner: TestRunner, options: TaskOptions) {
    this.#runner = runner;
    this.#options = options;
  }

  /** Reads the datasets now, so that a bad one fails the command once and not every case. */
  async check(): Promise<void> {
    for (const file of this.#options.tasks ?? []) await this.#catalogues(file, () => readCatalogue(file));
  }

  async locate(source: TaskSource, entry: Case): Promise<LocatedTask> {
    const files = [...(this.#options.tasks ?? []), ...(entry.taskFile ? [entry.taskFile] : [])];
    return (await oracleOf(source)).locate(source, entry, async (name) => {
      const catalogues = await Promise.all(files.map((file) => this.#catalogues(file, () => readCatalogue(file))));
      return catalogues.flatMap((catalogue) => catalogue.get(nameKey(name)) ?? []);
    });
  }

  open({ kind }: TaskSource, { key, open }: LocatedTask): Promise<OracleTask> {
    return this.#tasks(contentKey([kind, key]), () => open(this.#runner));
  }

  admit(task: OracleTask): Promise<Admission> {
    if (this.#options.admission === false) return Promise.resolve(SKIPPED);
    const admission = this.#admissions.get(task) ?? admit(task, this.#runner);
    this.#admissions.set(task, admission);
    return admission;
  }
}
