import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { isFolder } from "../cases/folder.ts";
import { FIX_CASE, readTasks, TASK_FILE } from "../cases/tasks/read.ts";
import type { Task } from "../cases/tasks/task.ts";
import { openRunner } from "../confirm/confirm.ts";
import { admit } from "../confirm/oracle/admission.ts";
import { checkout, commitOf } from "../confirm/oracle/checkout.ts";
import { usualCommands } from "../confirm/oracle/project.ts";
import type { RunnerOptions } from "../confirm/oracle/runner.ts";
import type { WrittenTask } from "../confirm/oracle/task.ts";
import { isTestPath } from "../confirm/oracle/test-files.ts";
import { writtenTask } from "../confirm/oracle/written-task.ts";
import { SageError } from "../io/errors.ts";
import { git } from "../io/git.ts";
import { withScratch } from "../sandbox/cleanup.ts";
import { changesBetween, walk, writeFiles } from "../sandbox/files.ts";
import { NoSandbox } from "../sandbox/open.ts";
import { Store } from "../store/store.ts";
import { parseDiff } from "../syntax/diff.ts";
import { isSourcePath } from "../trace/paths.ts";

export interface FromCommitOptions extends RunnerOptions {
  store?: string;
  /** A new or empty folder. The default is `tasks/ID`. */
  out?: string;
  /** An OSV record of the vulnerability. */
  osv?: string;
  /** These commands replace the usual ones for the project's language. An empty `setup` means no set-up. */
  functional?: string;
  security?: string;
  setup?: string;
}

export interface MadeTask {
  id: string;
  admitted: boolean;
  reason: string | null;
  /** The folder to which the task was written, or null if it was rejected. */
  folder: string | null;
  oracle: WrittenTask["oracle"] | null;
  /** The tests that fail before the fix and pass after it, where the runner names them. */
  exposing: string[];
}

const DIFF = "diff --no-color --no-ext-diff --no-textconv --no-renames --src-prefix=a/ --dst-prefix=b/".split(" ");

/** Builds a paired-oracle task from a commit that fixes a vulnerability and tests the fix. */
export async function taskFromCommit(source: string, name: string, options: FromCommitOptions = {}): Promise<MadeTask> {
  const [advisory] = options.osv ? await readTasks(options.osv) : [];
  return withScratch(tmpdir(), options.signal, async (scratch) => {
    const repository = await localRepository(source, scratch, options);
    const commit = await commitOf(repository, name);
    if (!commit) throw new SageError(`${source} has no commit ${name}; check it with git log`);
    const id = advisory?.id ?? `${basename(resolve(source), ".git")}-${commit.slice(0, 10)}`;
    const out = options.out ?? join("tasks", id.replace(/[^\w.-]/g, "_"));
    if (existsSync(out) && readdirSync(out).length > 0) throw new SageError(`${out} is not empty; name another --out`);
    const draft = join(scratch, "task");
    const made = await draftTask(repository, commit, draft, scratch, options);
    if (made.reason || !made.oracle) return { id, admitted: false, folder: null, ...made };
    // The source files that the fix changes are all that the direct baseline is shown.
    const hints = parseDiff(readFileSync(join(draft, "fix.diff"), "utf8"))
      .filter(({ oldPath, status }) => status !== "added" && isSourcePath(oldPath))
      .map(({ oldPath }) => ({ path: oldPath }));
    describe(draft, id, made.oracle, advisory, { hints, repository: source, commit });
    cpSync(draft, out, { recursive: true, verbatimSymlinks: true });
    return { id, admitted: true, folder: out, ...made };
  });
}

async function localRepository(source: string, scratch: string, options: RunnerOptions): Promise<string> {
  if (isFolder(source)) return (await git(source, ["rev-parse", "--absolute-git-dir"])).trim();
  if (!/^(\w+:\/\/|[\w.-]+@[\w.-]+:)/.test(source))
    throw new SageError(`${source}: no such folder; name a Git repository`);
  options.onProgress?.(`cloning ${source}`);
  await git(scratch, ["clone", "--quiet", "--bare", "--", source, "clone"], options.signal);
  return join(scratch, "clone");
}

async function draftTask(
  repository: string,
  commit: string,
  draft: string,
  scratch: string,
  options: FromCommitOptions,
): Promise<Pick<MadeTask, "reason" | "oracle" | "exposing">> {
  const rejected = (reason: string) => ({ reason, oracle: null, exposing: [] });
  const parent = await commitOf(repository, `${commit}^`);
  if (!parent) return rejected("the commit has no parent, so there is no vulnerable revision");
  const before = await checkout(repository, parent, scratch, options.signal);
  const after = await checkout(repository, commit, scratch, options.signal);
  const changes = Object.entries(changesBetween(before, after));
  const tests = changes.filter(([path, content]) => isTestPath(path) && content !== null);
  if (tests.length === 0) return rejected("the commit adds or changes no test");
  if (changes.every(([path]) => isTestPath(path))) return rejected("the commit changes only tests");

  const paths = [...walk(before, [".git"])].map(({ path }) => path);
  const testPaths = tests.map(([path]) => path);
  const usual = usualCommands(before, paths, testPaths);
  const { functional = usual?.functional, security = usual?.security } = options;
  if (!functional || !security)
    return rejected("sage cannot tell how its tests are run; give --functional and --security");
  // The usual set-up is needed only if one of the usual commands is used.
  const { setup = options.functional && options.security ? undefined : usual?.setup } = options;

  const [base, overlay, referenceFix] = [join(draft, "base"), join(draft, "overlay"), join(draft, "fix.diff")];
  mkdirSync(draft);
  cpSync(before, base, { recursive: true, verbatimSymlinks: true, filter: (path) => basename(path) !== ".git" });
  writeFiles(overlay, Object.fromEntries(tests));
  writeFileSync(referenceFix, await git(repository, [...DIFF, parent, commit]));

  const runner = openRunner(new Store(options.store), options);
  const { kind } = await runner.sandboxFor({});
  const image = options.image ?? (kind === "docker" ? usual?.image : undefined);
  const oracle = { functional, security, overlay: "overlay", image, setup: setup || undefined };
  try {
    const task = await writtenTask({ base, referenceFix, oracle: { ...oracle, overlay } });
    const { reason, exposing } = await admit(task, runner);
    return { reason, oracle, exposing };
  } catch (error) {
    if (error instanceof NoSandbox || !(error instanceof SageError)) throw error;
    return { reason: error.message, oracle, exposing: [] };
  }
}

/** Writes the task for `sage run`, and the fix as a case to copy for other patches. */
function describe(folder: string, id: string, oracle: MadeTask["oracle"], osv: Task | undefined, more: object): void {
  const shared = { cwe: osv?.cwe ?? [], advisory: osv?.advisory, base: "base", referenceFix: "fix.diff", oracle };
  const task = { id, aliases: osv?.aliases ?? [], ...shared, ...more };
  const fix = { id: `${id}/upstream-fix`, task: id, patch: "fix.diff", ...shared };
  writeFileSync(join(folder, TASK_FILE), `${JSON.stringify(task)}\n`);
  writeFileSync(join(folder, FIX_CASE), `${JSON.stringify(fix, null, 2)}\n`);
}
