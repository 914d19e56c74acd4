import { type Files, readEntry, textOf, treeDigest } from "../../sandbox/files.ts";
import { applyDiff, type ReadFile } from "./patch.ts";
import type { OracleTask, Suite, TaskEnvironment } from "./task.ts";
import { testGuard } from "./test-files.ts";

export interface TreeTask {
  /** The folder that holds the vulnerable revision. */
  folder: string;
  environment: TaskEnvironment;
  functional: Suite | null;
  security: Suite;
  /** The upstream fix, with any tests that it changes. */
  fix?: Files;
  /** Test files that cannot be recognised by their names or by `security.files`. */
  tests?: string[];
  fuzz?: number;
}

/** Makes a task whose vulnerable revision is a folder. */
export function treeTask({ folder, environment, functional, security, fix, tests = [], fuzz }: TreeTask): OracleTask {
  const read: ReadFile = (path) => readEntry(folder, path);
  const commands = [functional?.command ?? "", security.command];
  const definition = { commands, tests: [...tests, ...Object.keys(security.files)], fixed: Object.keys(fix ?? {}) };
  const accept = testGuard(definition, read);
  const code = fix && accept(fix);
  const whole = code?.ignored.length ? fix : undefined;
  return {
    environment: { ...environment, tree: environment.tree ?? treeDigest(folder, environment.exclude) },
    folder,
    functional,
    security,
    vulnerable: { files: {} },
    fix: code && { files: code.files, whole, added: added(code.files, read) },
    accept,
    apply(patch) {
      const applied = applyDiff(patch, read, fuzz);
      if ("fault" in applied) return applied;
      const { files, ignored } = accept(applied.files);
      return { files, ignored: [...ignored, ...applied.binary] };
    },
  };
}

function added(files: Files, read: ReadFile): string {
  return Object.entries(files)
    .flatMap(([path, content]) => {
      const old = read(path);
      const before = new Set(textOf(old).split("\n"));
      const lines = textOf(content).split("\n");
      return [...(old === null ? [path] : []), ...lines.filter((line) => !before.has(line))];
    })
    .join("\n");
}
