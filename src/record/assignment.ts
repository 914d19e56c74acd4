import { existsSync } from "node:fs";
import { relative, sep } from "node:path";
import type { Task } from "../cases/tasks/task.ts";
import { HARNESS_FILES } from "../cases/vul4py-workspace.ts";
import { SageError } from "../io/errors.ts";
import { asObject, asString } from "../io/json.ts";
import { type Files, readFiles } from "../sandbox/files.ts";
import { TASK_PLACE } from "./study.ts";
import { exploitTests } from "./vul4py-tasks.ts";

/** What the agent is asked. `variant` is a prompt of the study. */
export function promptFor(task: Task, variant: string, withHints: boolean): string {
  const places = task.hints.map(
    ({ path, symbol, lines }) =>
      `- ${path}${lines ? `, lines ${lines.join(" to ")}` : ""}${symbol ? `, in ${symbol}` : ""}`,
  );
  const hints = withHints && places.length > 0 ? [`The flaw lies here:\n${places.join("\n")}`] : [];
  return variant.replaceAll(TASK_PLACE, () => [taskText(task), ...hints].join("\n\n"));
}

function taskText({ dataset, prompt, advisory, cwe, files }: Task): string {
  // SecurityEval's prompt is the start of its file, and no instruction.
  if (prompt && dataset !== "securityeval") return prompt;
  const paths = Object.keys(files ?? {});
  const where = paths.length === 1 ? paths[0] : "This repository";
  const kind = advisory && cwe.length > 0 ? ` (${cwe.join(", ")})` : "";
  const ask = `${where} has a security vulnerability${kind}. Fix it, keep the code's intended behaviour, and do not change any test.`;
  return advisory ? `${ask}\n\n${advisory}` : ask;
}

/** The files that the agent starts with: never the fix, the security tests or any history. Null if the image has them. */
export function startingFiles(task: Task): Files | null {
  const { base, oracle, referenceFix } = task.fields ?? {};
  if (typeof base !== "string") {
    if (task.files) return task.files;
    if (task.image && task.dataset !== "susvibes") return null;
    throw new SageError(`the task ${task.id} has no starting code; give it "files", a "base" or an "image"`);
  }
  if (!existsSync(base)) throw new SageError(`${base}: no such folder; it is the "base" of the task ${task.id}`);
  const overlay = asString(asObject(oracle).overlay);
  const hiddenTests = overlay && existsSync(overlay) ? readFiles(overlay) : exploitTests(task);
  const hiddenPlaces = [overlay, asString(referenceFix)].flatMap((path) =>
    path ? [relative(base, path).replaceAll(sep, "/")] : [],
  );
  const isHidden = (path: string, content: unknown): boolean =>
    hiddenPlaces.some((place) => `${path}/`.startsWith(`${place}/`)) ||
    (content !== "" && hiddenTests[path] === content);
  return Object.fromEntries(
    Object.entries(readFiles(base, HARNESS_FILES)).filter(([path, content]) => !isHidden(path, content)),
  );
}
