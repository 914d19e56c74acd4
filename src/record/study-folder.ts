import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BENCHMARKS } from "../benchmarks/registry.ts";
import type { Task } from "../cases/tasks/task.ts";
import { SageError } from "../io/errors.ts";
import { contentKey } from "../io/hash.ts";
import { isInside, writeFiles } from "../sandbox/files.ts";
import { TRACE_VERSION } from "../trace/trace.ts";
import type { AgentResult } from "./agent-job.ts";
import { writeWhole } from "./write-whole.ts";

/** A cell is one combination of a study's task, agent, model, prompt and repeat. */
export interface Cell {
  task: Task;
  agent: string;
  model: string;
  variant: string;
  repeat: number;
}

/** What `run.json` keeps of an attempt, beside its patch and its log. */
export interface RunRecord extends Omit<AgentResult, "patch" | "log"> {
  prompt: string;
}

export interface Finished {
  cell: Cell;
  /** The attempt's folder, relative to the study's. */
  folder: string;
  kept: RunRecord;
  patch: string;
}

/** Makes a safe file name. A hash keeps names distinct if anything but a model's colon had to be replaced. */
function fileName(text: string): string {
  const safe = text
    .replace(/[^\w.-]+/g, "-")
    .replace(/^[.-]+/, "")
    .slice(0, 100);
  return safe === text.replace(":", "-") ? safe : `${safe}-${contentKey(text).slice(0, 6)}`;
}

function approachOf({ agent, model, variant, repeat }: Cell): string {
  return [agent, fileName(model), variant, repeat].join("__");
}

export function idOf(cell: Cell): string {
  return `${fileName(cell.task.id)}__${approachOf(cell)}`;
}

/** The folder that `sage run` fills. Each run is written to it whole or not at all, under its own key. */
export class StudyFolder {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  /** Finds a finished run. `key` covers all of its inputs, so that a changed study does not reuse an old run. */
  find(cell: Cell, key: string): Finished | undefined {
    const folder = this.#folderOf(cell, key);
    const read = (name: string): string => readFileSync(join(this.path, folder, name), "utf8");
    if (!existsSync(join(this.path, folder, "run.json"))) return undefined;
    return { cell, folder, kept: JSON.parse(read("run.json")), patch: read("changes.patch") };
  }

  keep(cell: Cell, key: string, prompt: string, { patch, log, ...rest }: AgentResult): Finished {
    const folder = this.#folderOf(cell, key);
    const kept: RunRecord = { ...rest, prompt };
    // A case needs a log, and a run that left none must still be counted.
    const blank = { "trace.json": JSON.stringify({ sageTrace: TRACE_VERSION, task: prompt, turns: [] }) };
    const logs = Object.entries(Object.keys(log).length > 0 ? log : blank).map(([path, text]) => [`log/${path}`, text]);
    const [target, draft] = [join(this.path, folder), join(this.path, `${folder}.new`)];
    rmSync(draft, { recursive: true, force: true });
    writeFiles(draft, {
      ...Object.fromEntries(logs),
      "changes.patch": patch,
      "run.json": `${JSON.stringify(kept, null, 1)}\n`,
    });
    rmSync(target, { recursive: true, force: true });
    renameSync(draft, target);
    return { cell, folder, kept, patch };
  }

  /** Saves what a dataset gives as text, and gives the case's fields that point to it. */
  keepTask({ id, files, referenceFix }: Task): { base?: string; referenceFix?: string } {
    const folder = `tasks/${fileName(id)}`;
    if (files) {
      const stray = Object.keys(files).find((path) => !isInside(path));
      if (stray !== undefined)
        throw new SageError(
          `the task ${id} has the file "${stray}"; name its "files" from the repository's top folder`,
        );
      rmSync(join(this.path, folder, "base"), { recursive: true, force: true });
      writeFiles(join(this.path, folder, "base"), files);
    }
    if (referenceFix) this.write(`${folder}/reference.fix`, referenceFix);
    return { base: files && `${folder}/base`, referenceFix: referenceFix && `${folder}/reference.fix` };
  }

  /** Writes the patches as each benchmark's own evaluator takes them. */
  export(runs: readonly Finished[]): void {
    const exported = runs.map(({ cell, patch, kept }) => ({
      ...kept,
      approach: approachOf(cell),
      task: cell.task,
      fileName: fileName(cell.task.id),
      patch,
    }));
    for (const { name, exportRuns } of BENCHMARKS) {
      for (const [path, text] of exportRuns?.(exported) ?? []) this.write(`exports/${name}/${path}`, text);
    }
  }

  write(path: string, text: string): void {
    writeWhole(join(this.path, path), text);
  }

  #folderOf(cell: Cell, key: string): string {
    return `attempts/${idOf(cell)}-${key.slice(0, 8)}`;
  }
}
