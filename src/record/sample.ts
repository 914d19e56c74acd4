import type { Task } from "../cases/tasks/task.ts";
import { familiesOf } from "../intent/families.ts";
import { sha256 } from "../io/hash.ts";

export type Allocation = "equal" | "proportional";

export interface Stratum {
  family: string;
  available: number;
  tasks: Task[];
}

/**
 * Draws `size` tasks, stratified by CWE family. Tasks are ranked by a hash of the seed and their id, so the order of the
 * input makes no difference, and a larger sample contains every smaller one.
 */
export function sampleTasks(tasks: readonly Task[], size: number, seed: number, allocation: Allocation): Stratum[] {
  const shuffled = tasks
    .map((task) => ({ task, rank: sha256(`${seed} ${task.id}`) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1));
  const strata = new Map<string, Stratum>();
  const places = shuffled.map(({ task }) => {
    const family = familiesOf(task.cwe)[0]?.id ?? (task.cwe.length > 0 ? "other" : "unknown");
    const stratum = strata.get(family) ?? { family, available: 0, tasks: [] };
    strata.set(family, stratum);
    return { task, stratum, place: stratum.available++ };
  });
  // Sainte-Laguë's divisors give each family its share, with no remainder to settle.
  const due = ({ place, stratum }: (typeof places)[number]): number =>
    allocation === "equal" ? place : (place + 0.5) / stratum.available;
  for (const { task, stratum } of places.sort((a, b) => due(a) - due(b)).slice(0, size)) stratum.tasks.push(task);
  return [...strata.values()].sort((a, b) => (a.family < b.family ? -1 : 1));
}
