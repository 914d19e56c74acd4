import type { Case } from "../cases/case.ts";
import { nameKey } from "../cases/names.ts";
import { type Catalogue, readCatalogue } from "../cases/tasks/catalogue.ts";
import { contentKey } from "../io/hash.ts";
import { asString } from "../io/json.ts";
import { sharing } from "../sandbox/builds.ts";
import { type Admission, admit, SKIPPED } from "./oracle/admission.ts";
import type { Bench } from "./oracle/bench.ts";
import { defaultImage, languageNamed, patchEvalTask } from "./oracle/patcheval.ts";
import type { TaskSource } from "./oracle/source.ts";
import type { Language, OracleTask } from "./oracle/task.ts";
import { vul4pyTask } from "./oracle/vul4py.ts";
import { writtenTask } from "./oracle/written-task.ts";

export interface TaskOptions {
  /** Datasets. PatchEval's give each CVE's language and image. */
  tasks?: string[];
  /** False believes a task's tests without trying them on its vulnerable and fixed revisions. */
  admission?: boolean;
}

/** Opens and admits each task once, however many cases share it. */
export class OracleTasks {
  readonly #bench: Bench;
  readonly #options: TaskOptions;
  readonly #catalogues = sharing<Catalogue>();
  readonly #tasks = sharing<OracleTask>();
  readonly #admissions = new WeakMap<OracleTask, Promise<Admission>>();

  constructor(bench: Bench, options: TaskOptions) {
    this.#bench = bench;
    this.#options = options;
  }

  /** Fails early, and once, for a dataset that cannot be read. */
  async check(): Promise<void> {
    for (const file of this.#options.tasks ?? []) await this.#catalogues(file, () => readCatalogue(file));
  }

  async open(source: TaskSource, entry: Case): Promise<OracleTask> {
    if (source.kind === "written") return this.#tasks(contentKey(source), () => writtenTask(source));
    if (source.kind === "vul4py") {
      return this.#tasks(contentKey(source), () => vul4pyTask(source.workspace, this.#bench.cache));
    }
    const { image, language } = await this.patchEvalFacts(source.cve, entry);
    return this.#tasks(contentKey([image, language]), () => patchEvalTask(image, language, this.#bench));
  }

  admit(task: OracleTask): Promise<Admission> {
    if (this.#options.admission === false) return Promise.resolve(SKIPPED);
    const admission = this.#admissions.get(task) ?? admit(task, this.#bench);
    this.#admissions.set(task, admission);
    return admission;
  }

  async patchEvalFacts(cve: string, { taskFile, fields }: Case): Promise<{ image: string; language?: Language }> {
    let image = asString(fields.image);
    let language = languageNamed(fields.language);
    for (const file of [...(this.#options.tasks ?? []), ...(taskFile ? [taskFile] : [])]) {
      const task = (await this.#catalogues(file, () => readCatalogue(file))).get(nameKey(cve));
      image ??= task?.image;
      language ??= languageNamed(task?.language);
    }
    return { image: image ?? defaultImage(cve), language };
  }
}
