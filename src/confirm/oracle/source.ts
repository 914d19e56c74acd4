import type { Case } from "../../cases/case.ts";
import { asString } from "../../io/json.ts";
import type { WrittenTask } from "./written-task.ts";

/** Where a case's task is defined. */
export type TaskSource =
  ({ kind: "written" } & WrittenTask) | { kind: "vul4py"; workspace: string } | { kind: "patcheval"; cve: string };

/** Undefined for a case that has no oracle. */
export function sourceOf({ oracle, base, referenceFix, workspace, task, fields }: Case): TaskSource | undefined {
  if (oracle) return { kind: "written", oracle, base, referenceFix };
  const vul4py = fields.benchmark === "vul4py" ? workspace : undefined;
  // A path in a field of the user's own has not been resolved, whereas the base has.
  const folder = vul4py ?? (asString(fields.vul4py) && (base ? `${base}/..` : asString(fields.vul4py)));
  if (folder) return { kind: "vul4py", workspace: folder };
  if (task && [fields.benchmark, fields.dataset].includes("patcheval")) return { kind: "patcheval", cve: task };
  return undefined;
}
