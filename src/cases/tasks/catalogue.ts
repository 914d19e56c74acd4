import type { Warn } from "../as-saved.ts";
import type { Case } from "../case.ts";
import { nameKey } from "../names.ts";
import { readTasks } from "./read.ts";
import type { Task } from "./task.ts";

/** A file's tasks, by each of their names. */
export type Catalogue = Map<string, Task>;

export async function readCatalogue(path: string, warn?: Warn): Promise<Catalogue> {
  const tasks = await readTasks(path, { warn });
  const owners = new Map<string, Task[]>();
  for (const task of tasks) {
    for (const alias of task.aliases.map(nameKey)) if (!owners.get(alias)?.push(task)) owners.set(alias, [task]);
  }
  // Several tasks may share a CVE. They then agree on the weakness, but not on the code.
  const shared = ({ dataset, cwe, advisory }: Task, id: string): Task => ({
    id,
    dataset,
    cwe,
    advisory,
    aliases: [],
    hints: [],
  });
  return new Map([
    ...[...owners].map(
      ([alias, all]) => [alias, all.length > 1 ? shared(all[0] as Task, alias) : (all[0] as Task)] as const,
    ),
    ...tasks.map((task) => [nameKey(task.id), task] as const),
  ]);
}

/** Fills in what a case does not say itself. */
export function withTask(entry: Case, task: Task): Case {
  return {
    ...entry,
    task: entry.task ?? task.id,
    cwe: entry.cwe.length > 0 ? entry.cwe : task.cwe,
    requirement: entry.requirement ?? task.requirement,
    advisory: entry.advisory ?? task.advisory,
    hints: entry.hints?.length ? entry.hints : task.hints,
    fields: { ...task.fields, ...(task.image && { image: task.image }), ...entry.fields },
  };
}
