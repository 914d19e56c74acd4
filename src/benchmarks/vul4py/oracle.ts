import { existsSync } from "node:fs";
import { join } from "node:path";
import { isFolder } from "../../cases/folder.ts";
import { checkout, commitOf } from "../../confirm/oracle/checkout.ts";
import { applyDiff } from "../../confirm/oracle/patch.ts";
import type { OracleTask, SuiteRunner } from "../../confirm/oracle/task.ts";
import { isTestPath } from "../../confirm/oracle/test-files.ts";
import { treeTask } from "../../confirm/oracle/tree-task.ts";
import { SageError } from "../../io/errors.ts";
import { contentKey } from "../../io/hash.ts";
import { asObject, asString, type JsonObject } from "../../io/json.ts";
import { bytesOf, changesBetween, type Files, readEntry, readFiles } from "../../sandbox/files.ts";
import { quote } from "../../sandbox/script.ts";
import type { BenchmarkOracle } from "../benchmark.ts";
import { HARNESS_FILES, readWorkspace, strings } from "./workspace.ts";

const BOOTSTRAP = ["python -m pip install -U pip setuptools wheel", "python -m pip install -U pytest"];
const DEFAULT_INSTALL = ["python -m pip install -U pip wheel", "pip install -e ."];

export const oracle: BenchmarkOracle<{ kind: "vul4py"; workspace: string }> = {
  identity: async ({ workspace }) => contentKey(await readDefinition(workspace)),
  locate: async ({ workspace }) => ({ key: workspace, open: (runner) => openTask(workspace, runner) }),
};

/** Reads everything that defines a workspace's task, apart from its two revisions. */
async function readDefinition(workspace: string): Promise<{ meta: JsonObject; testOverrides: Files }> {
  const path = join(workspace, "meta.json");
  if (!existsSync(path)) throw new SageError(`${path}: no such file; make the workspace with Vul4Py's prepare.py`);
  const { meta, testOverrides } = await readWorkspace(workspace);
  return { meta, testOverrides: isFolder(testOverrides) ? readFiles(testOverrides) : {} };
}

async function openTask(workspace: string, runner: SuiteRunner): Promise<OracleTask> {
  const { meta, testOverrides } = await readDefinition(workspace);
  const vulnerable = await revisionOf(workspace, "vulnerable", meta, runner);
  const fixed = await revisionOf(workspace, "fixed", meta, runner);
  const fix = changesBetween(vulnerable.folder, fixed.folder, HARNESS_FILES);
  const baseline = strings(meta.baseline_test_files).filter((path) => readEntry(vulnerable.folder, path) !== null);
  const exploits = strings(meta.new_test_files).filter((path) => readEntry(fixed.folder, path) !== null);
  if (exploits.length === 0)
    throw new SageError(`${workspace}: meta.json names no "new_test_files" that are in fixed/`);

  const fixtures = Object.keys(fix).filter((path) => isTestPath(path) && readEntry(vulnerable.folder, path) === null);
  const overlay = Object.fromEntries([...fixtures, ...exploits].map((path) => [path, readEntry(fixed.folder, path)]));
  for (const [path, content] of Object.entries(testOverrides)) {
    const read = (file: string) => overlay[file] ?? readEntry(vulnerable.folder, file);
    // The harness, too, goes on when an override does not apply.
    const applied = path.endsWith(".patch") ? applyDiff(bytesOf(content ?? ""), read, true) : undefined;
    Object.assign(overlay, applied ? "files" in applied && applied.files : { [path]: content });
  }
  const command = (field: string, paths: string[]): string =>
    [(asString(meta[field]) ?? "pytest -q").trim(), ...paths.map(quote)].join(" ");
  const steps = [...BOOTSTRAP, ...strings(meta.install_cmds ?? DEFAULT_INSTALL)];
  const code = strings(meta.new_code_files);
  return treeTask({
    folder: vulnerable.folder,
    environment: {
      tree: vulnerable.commit && `commit ${vulnerable.commit}`,
      exclude: HARNESS_FILES,
      python: String(meta.python_version ?? "3.11")
        .trim()
        .replace(/^(\d\.\d+)\.\d+$/, "$1"),
      setup: steps.map((step) => `(${step}\n) || exit`).join("\n"),
    },
    functional: baseline.length > 0 ? { command: command("functional_test_cmd_base", baseline), files: {} } : null,
    security: {
      command: `python -m pytest ${command("exploit_test_cmd_base", exploits).replace(/^(python -m )?pytest\b/, "")}`,
      files: overlay,
    },
    fix,
    tests: baseline.filter((path) => isTestPath(path) && !code.includes(path)),
    isStrict: true,
  });
}

/** The harness copies tests into its own checkouts as it runs, so a clean one is made if Git has the commit. */
async function revisionOf(
  workspace: string,
  name: "vulnerable" | "fixed",
  meta: JsonObject,
  { cache, signal }: SuiteRunner,
): Promise<{ folder: string; commit?: string }> {
  const folder = join(workspace, name);
  if (!isFolder(folder)) throw new SageError(`${folder}: no such folder; make the workspace with Vul4Py's prepare.py`);
  if (!existsSync(join(folder, ".git"))) return { folder };
  const ref = asString(meta[`${name}_ref`]) ?? asString(asObject(asObject(meta.versions)[name]).git_ref);
  const commit = ref && (await commitOf(folder, ref));
  return commit ? { folder: await checkout(folder, commit, cache, signal), commit } : { folder };
}
