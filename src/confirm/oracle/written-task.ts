import { readFile } from "node:fs/promises";
import type { BenchmarkOracle } from "../../benchmarks/benchmark.ts";
import { isFolder } from "../../cases/folder.ts";
import { SageError } from "../../io/errors.ts";
import { contentKey } from "../../io/hash.ts";
import { readText } from "../../io/text.ts";
import { changesBetween, type Files, readEntry, readFiles, treeDigest } from "../../sandbox/files.ts";
import { applyDiff } from "./patch.ts";
import type { OracleTask, WrittenTask } from "./task.ts";
import { treeTask } from "./tree-task.ts";

export const writtenOracle: BenchmarkOracle<{ kind: "written" } & WrittenTask> = {
  async identity({ base, referenceFix, oracle: { overlay, ...commands } }) {
    const contents = [base, overlay, referenceFix].map(
      async (path) => path && (isFolder(path) ? treeDigest(path) : readText(path)),
    );
    return contentKey([commands, await Promise.all(contents)]);
  },
  locate: async (source) => ({ key: source, open: () => writtenTask(source) }),
};

export async function writtenTask({ base, referenceFix, oracle }: WrittenTask): Promise<OracleTask> {
  const { functional, security, overlay, image, setup } = oracle;
  if (!base) throw new SageError('the case has an "oracle" but no "base"; name the repository before the patch');
  for (const [field, folder] of Object.entries({ base, overlay })) {
    if (!folder || isFolder(folder)) continue;
    const isRevision = field === "base" && isFolder(folder.replace(/@[^@]+$/, ""));
    const remedy = isRevision ? "tests need a folder, so check that revision out" : `check the case's "${field}"`;
    throw new SageError(`${folder}: no such folder; ${remedy}`);
  }
  return treeTask({
    folder: base,
    environment: { image, setup },
    functional: functional.trim() ? { command: functional, files: {} } : null,
    security: { command: security, files: overlay ? readFiles(overlay) : {} },
    fix: referenceFix ? await fixOf(base, referenceFix) : undefined,
  });
}

async function fixOf(base: string, referenceFix: string): Promise<Files> {
  if (isFolder(referenceFix)) return changesBetween(base, referenceFix);
  const applied = applyDiff(await readFile(referenceFix), (path) => readEntry(base, path));
  if ("files" in applied) return applied.files;
  throw new SageError(`${referenceFix}: the reference fix does not apply to ${base} (${applied.fault})`);
}
