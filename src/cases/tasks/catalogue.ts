import { groupBy } from "../../io/group-by.ts";
import type { Warn } from "../as-saved.ts";
import type { Case } from "../case.ts";
import { nameKey } from "../names.ts";
import { readTasks } from "./read.ts";
import type { Task } from "./task.ts";

/** A catalogue maps each id and alias in a dataset to its task. */
export type Catalogue = Map<string, Task>;

export async function readCatalogue(path: string, warn?: Warn): Promise<Catalogue> {
  const tasks = await readTasks(path, { warn });
  const aliases = tasks.flatMap((task) => task.aliases.map((alias) => ({ alias, task })));
  const catalogue: Catalogue = new Map();
  for (const [alias, [first, second]] of groupBy(aliases, ({ alias }) => nameKey(alias))) {
    if (!first) continue;
    // Several tasks may share a CVE. They then agree on the weakness, but not on the code.
    const { dataset, cwe, advisory } = first.task;
    catalogue.set(alias, second ? { id: alias, dataset, cwe, advisory, aliases: [], hints: [] } : first.task);
  }
  for (const task of tasks) catalogue.set(nameKey(task.id), task);
  return catalogue;
}

/** Fills the fields that a case lacks from its task. */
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
