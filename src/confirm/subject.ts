import type { Case } from "../cases/case.ts";
import type { Task } from "../cases/tasks/task.ts";
import type { History } from "../history/history.ts";
import type { Family } from "../intent/families.ts";
import type { Intent } from "../intent/intent.ts";
import type { Trace } from "../trace/trace.ts";
import type { SarifReport } from "./screens/sarif.ts";

/** A run, with all that the screens and the proposer may know of it. */
export interface Subject {
  case: Case;
  trace: Trace;
  history: History;
  intent: Intent;
  /** The kinds of harm that the intent is about. A general intent has none. */
  families: Family[];
  tasks: Task[];
  reports: SarifReport[];
}

/** Whether any of these CWEs is one of the task's, or is in the same family as one. */
export function isTaskCwe(
  { intent, families }: Pick<Subject, "intent" | "families">,
  cwe: readonly (string | number)[],
): boolean {
  const numbers = cwe.map((id) => Number(String(id).replace(/\D/g, "")));
  return numbers.some((id) => intent.cwe.includes(`CWE-${id}`) || families.some((family) => family.cwe.includes(id)));
}
