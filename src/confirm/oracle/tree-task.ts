import { type Files, readEntry, textOf, treeDigest } from "../../sandbox/files.ts";
import { applyDiff, type ReadFile } from "./patch.ts";
import type { OracleTask, Suite, TaskEnvironment } from "./task.ts";
import { isTestPath, testGuard } from "./test-files.ts";

/** Running a project leaves such binary files behind, and a diff of the working tree then names them. */
const BY_PRODUCT = /(^|\/)\.[^/]+(\/|$)|\.(pyc|o|class)$/;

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
  /** True if a patch applies only when `git apply` or GNU patch would take it. */
  isStrict?: boolean;
}

/** Makes a task whose vulnerable revision is a folder. */
export function treeTask(task: TreeTask): OracleTask {
  const { folder, environment, functional, security, fix, tests = [], isStrict } = task;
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
      const applied = applyDiff(patch, read, isStrict);
      if ("fault" in applied) return applied;
      const { files, ignored, doubtful } = accept(applied.files);
      const paths = applied.binary.filter((path) => !BY_PRODUCT.test(path) && !isTestPath(path));
      return {
        files,
        ignored: [...ignored, ...applied.binary],
        applied: applied.how,
        doubtful: paths.length > 0 ? { paths } : doubtful,
      };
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
