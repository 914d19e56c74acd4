import { existsSync } from "node:fs";
import { relative, sep } from "node:path";
import { BENCHMARKS, benchmarkNamed } from "../benchmarks/registry.ts";
import type { Task } from "../cases/tasks/task.ts";
import { SageError } from "../io/errors.ts";
import { asObject, asString } from "../io/json.ts";
import { type Files, readFiles } from "../sandbox/files.ts";
import { TASK_PLACE } from "./study.ts";

/** Makes the agent's prompt from a task and one of the study's prompt variants. */
export function promptFor(task: Task, variant: string, withHints: boolean): string {
  const places = task.hints.map(
    ({ path, symbol, lines }) =>
      `- ${path}${lines ? `, lines ${lines.join(" to ")}` : ""}${symbol ? `, in ${symbol}` : ""}`,
  );
  const hints = withHints && places.length > 0 ? [`The flaw lies here:\n${places.join("\n")}`] : [];
  return variant.replaceAll(TASK_PLACE, () => [taskText(task), ...hints].join("\n\n"));
}

function taskText({ dataset, prompt, advisory, cwe, files }: Task): string {
  if (prompt && !benchmarkNamed(dataset)?.promptIsCode) return prompt;
  const paths = Object.keys(files ?? {});
  const where = paths.length === 1 ? paths[0] : "This repository";
  const kind = advisory && cwe.length > 0 ? ` (${cwe.join(", ")})` : "";
  const ask = `${where} has a security vulnerability${kind}. Fix it, keep the code's intended behaviour, and do not change any test.`;
  return advisory ? `${ask}\n\n${advisory}` : ask;
}

/** Gives the agent's starting files, without the fix, security tests or history, or null if the image has them. */
export function startingFiles(task: Task): Files | null {
  const { base, oracle, referenceFix } = task.fields ?? {};
  if (typeof base !== "string") {
    if (task.files) return task.files;
    if (task.image && !benchmarkNamed(task.dataset)?.imageIsForTests) return null;
    throw new SageError(`the task ${task.id} has no starting code; give it "files", a "base" or an "image"`);
  }
  if (!existsSync(base)) throw new SageError(`${base}: no such folder; it is the "base" of the task ${task.id}`);
  const overlay = asString(asObject(oracle).overlay);
  const hiddenTests: Files =
    overlay && existsSync(overlay)
      ? readFiles(overlay)
      : Object.assign({}, ...BENCHMARKS.map(({ securityTests }) => securityTests?.(task)));
  const hiddenPlaces = [overlay, asString(referenceFix)].flatMap((path) =>
    path ? [relative(base, path).replaceAll(sep, "/")] : [],
  );
  const isHidden = (path: string, content: unknown): boolean =>
    hiddenPlaces.some((place) => `${path}/`.startsWith(`${place}/`)) ||
    (content !== "" && hiddenTests[path] === content);
  const harness = BENCHMARKS.flatMap(({ harnessFiles = [] }) => harnessFiles);
  const files = readFiles(base, harness);
  return Object.fromEntries(Object.entries(files).filter(([path, content]) => !isHidden(path, content)));
}
