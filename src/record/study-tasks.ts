import { resolve } from "node:path";
import { askBenchmarks, BENCHMARKS, benchmarkNamed } from "../benchmarks/registry.ts";
import { beside, type Warn } from "../cases/as-saved.ts";
import { fixPathOf, readTasks } from "../cases/tasks/read.ts";
import type { Task } from "../cases/tasks/task.ts";
import { SageError } from "../io/errors.ts";
import { asString, isObject } from "../io/json.ts";

/**
 * Reads the tasks of some files and folders, with every path in their fields made absolute. A record of a task that has
 * come before, under any of its names, only fills what that one lacks: an OSV record gives a benchmark's task its CWEs.
 */
export async function readStudyTasks(paths: readonly string[], warn?: Warn): Promise<Task[]> {
  const tasks: Task[] = [];
  const byName = new Map<string, Task>();
  for (const path of paths) {
    const read =
      (await askBenchmarks(({ readTaskFolder }) => readTaskFolder?.(path))) ??
      (await readTasks(path, { locate: withAbsolutePaths, warn }));
    const added: Task[] = [];
    for (const task of read) {
      const known = [task.id, ...task.aliases].map((name) => byName.get(name)).find(Boolean);
      if (known && (known.id === task.id || !hasCode(task))) {
        known.cwe = known.cwe.length > 0 ? known.cwe : task.cwe;
        known.advisory ??= task.advisory;
        known.requirement ??= task.requirement;
      } else added.push(task);
    }
    for (const task of added) {
      // Two tasks with one id would share their runs' names and their folder of starting files.
      const twin = byName.get(task.id);
      if (twin?.id === task.id && hasCode(twin) && hasCode(task))
        throw new SageError(`${path}: two tasks have the id ${task.id}; rename or remove one`);
      tasks.push(task);
      for (const name of [task.id, ...task.aliases]) byName.set(name, task);
    }
  }
  return tasks;
}

export function hasCode({ files, image, fields, dataset }: Task): boolean {
  return Boolean(files || fields?.base || (image && !benchmarkNamed(dataset)?.imageIsForTests));
}

function withAbsolutePaths(task: Task, file: string): Task {
  const fields = { ...task.fields };
  const fix = fixPathOf(task);
  if (fix) fields.referenceFix = fix;
  // A field that is named after a benchmark holds the path of its folder for the task.
  const folders = BENCHMARKS.flatMap(({ name, readTaskFolder }) => (readTaskFolder ? name : []));
  for (const name of ["base", "referenceFix", ...folders]) {
    const path = asString(fields[name]);
    if (path) fields[name] = resolve(beside(file, path));
  }
  const overlay = isObject(fields.oracle) && asString(fields.oracle.overlay);
  if (overlay) fields.oracle = { ...(fields.oracle as object), overlay: resolve(beside(file, overlay)) };
  return {
    ...task,
    referenceFix: fix ? undefined : task.referenceFix,
    fields: Object.keys(fields).length > 0 ? fields : undefined,
  };
}
