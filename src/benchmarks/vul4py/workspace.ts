import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { objectIn } from "../../cases/folder.ts";
import type { Task } from "../../cases/tasks/task.ts";
import { asArray, asObject, asString, type JsonObject } from "../../io/json.ts";
import { type Files, readEntry } from "../../sandbox/files.ts";

/** The harness leaves these folders in a checkout. `backported_support` holds the fixed code. */
export const HARNESS_FILES = [".venv", "backported_support", "backported_tests"];

/** A workspace is the folder `workspaces/ID`, in which Vul4Py prepares one task. */
export interface Workspace {
  /** The content of `meta.json`, with the dataset's overrides. Applying an override twice changes nothing. */
  meta: JsonObject;
  /** The source files that the fix changes, as `prepare.py` found them. */
  codeFiles: string[];
  /** Every file that the workspace or its override calls an exploit test. */
  exploitFiles: string[];
  /** The folder that holds the dataset's replacements for tests. It need not exist. */
  testOverrides: string;
}

export function isWorkspace(folder: string): boolean {
  return existsSync(join(folder, "meta.json")) && existsSync(join(folder, "vulnerable"));
}

export async function readWorkspace(folder: string): Promise<Workspace> {
  const [id, dataset] = [basename(resolve(folder)), resolve(folder, "..", "..", "dataset")];
  const written = await objectIn(join(folder, "meta.json"));
  const meta = withOverride(written, await objectIn(join(dataset, "meta_overrides", `${id}.json`)));
  return {
    meta,
    codeFiles: strings(written.new_code_files),
    exploitFiles: [...new Set([...strings(written.new_test_files), ...strings(meta.new_test_files)])],
    testOverrides: join(dataset, "test_overrides", id),
  };
}

export function withOverride(written: JsonObject, override: JsonObject): JsonObject {
  const meta = { ...written, ...asObject(override.set) };
  const steps: Record<string, (list: string[], items: string[]) => string[]> = {
    drop: (list, items) => list.filter((item) => !items.includes(item)),
    drop_prefix: (list, prefixes) => list.filter((item) => !prefixes.some((prefix) => item.startsWith(prefix))),
    add_to_lists: (list, items) => [...new Set([...list, ...items])],
    remove_from_lists: (list, items) => list.filter((item) => !items.includes(item)),
  };
  for (const [step, change] of Object.entries(steps)) {
    for (const [field, items] of Object.entries(asObject(override[step]))) {
      if (Array.isArray(meta[field]) || step === "add_to_lists")
        meta[field] = change(strings(meta[field]), strings(items));
    }
  }
  return meta;
}

/** Reads one of the lists in `meta.json`. */
export function strings(list: unknown): string[] {
  return asArray(list).map(String);
}

/** Reads a task's exploit tests. The harness copies them into the vulnerable tree, and may leave them there. */
export function exploitTests({ fields }: Task): Files {
  const workspace = asString(fields?.vul4py);
  const paths = workspace ? strings(fields?.securityTests) : [];
  return Object.fromEntries(paths.map((path) => [path, readEntry(join(workspace ?? "", "fixed"), path)]));
}
