import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { structuredPatch } from "diff";
import pMap from "p-map";
import { isFolder } from "../../cases/folder.ts";
import type { LocationHint, Task } from "../../cases/tasks/task.ts";
import { asString } from "../../io/json.ts";
import { diffFile } from "../../record/file-diff.ts";
import { readEntry } from "../../sandbox/files.ts";
import { isWorkspace, readWorkspace } from "./workspace.ts";

/** Reads the tasks of a Vul4Py checkout, its `workspaces/` or one workspace. Any other path gives undefined. */
export async function readTaskFolder(path: string): Promise<Task[] | undefined> {
  if (!isFolder(path)) return undefined;
  const parent = existsSync(join(path, "workspaces")) ? join(path, "workspaces") : path;
  const names = readdirSync(parent).sort();
  const workspaces = [path, ...names.map((name) => join(parent, name))].filter(isWorkspace);
  return workspaces.length > 0 ? pMap(workspaces, (folder) => taskOf(resolve(folder)), { concurrency: 1 }) : undefined;
}

async function taskOf(workspace: string): Promise<Task> {
  const { meta, codeFiles, exploitFiles } = await readWorkspace(workspace);
  const changes = codeFiles.map((path) => {
    const [before = null, after = null] = ["vulnerable", "fixed"].map((side) =>
      asString(readEntry(join(workspace, side), path)),
    );
    return { path, before, after };
  });
  const hints = changes.flatMap(({ path, before, after }): LocationHint[] => {
    const hunks = before === null ? [] : structuredPatch(path, path, before, after ?? "", "", "", { context: 0 }).hunks;
    return hunks.map(({ oldStart, oldLines }) => ({ path, lines: [oldStart, oldStart + Math.max(oldLines - 1, 0)] }));
  });
  return {
    id: basename(workspace),
    dataset: "vul4py",
    aliases: [asString(meta.cve_id) ?? []].flat(),
    cwe: [],
    language: "python",
    hints,
    referenceFix: changes.map(({ path, before, after }) => diffFile(path, before, after)).join("") || undefined,
    repository: asString(meta.repo_url),
    fields: { vul4py: workspace, base: join(workspace, "vulnerable"), securityTests: exploitFiles },
  };
}
