import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { structuredPatch } from "diff";
import { isFolder } from "../cases/layouts/folder.ts";
import type { LocationHint, Task } from "../cases/tasks/task.ts";
import { isWorkspace, readWorkspace, strings } from "../cases/vul4py-workspace.ts";
import { asString } from "../io/json.ts";
import { type Files, readEntry } from "../sandbox/files.ts";
import { diffFile } from "./file-diff.ts";

/** The tasks of a Vul4Py checkout, its `workspaces/` or one workspace. Undefined if the path is none of these. */
export async function readVul4PyTasks(path: string): Promise<Task[] | undefined> {
  if (!isFolder(path)) return undefined;
  const parent = existsSync(join(path, "workspaces")) ? join(path, "workspaces") : path;
  const workspaces = [
    path,
    ...readdirSync(parent)
      .sort()
      .map((name) => join(parent, name)),
  ].filter(isWorkspace);
  const tasks: Task[] = [];
  for (const workspace of workspaces) tasks.push(await taskOf(resolve(workspace)));
  return tasks.length > 0 ? tasks : undefined;
}

async function taskOf(workspace: string): Promise<Task> {
  const { meta, codeFiles, exploitFiles } = await readWorkspace(workspace);
  const changes = codeFiles.map((path) => {
    const [before = null, after = null] = ["vulnerable", "fixed"].map((side) =>
      asString(readEntry(join(workspace, side), path)),
    );
    return { path, before, after };
  });
  const hints = changes.flatMap(({ path, before, after }): LocationHint[] =>
    before === null
      ? []
      : structuredPatch(path, path, before, after ?? "", "", "", { context: 0 }).hunks.map(
          ({ oldStart, oldLines }) => ({
            path,
            lines: [oldStart, oldStart + Math.max(oldLines - 1, 0)],
          }),
        ),
  );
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

/** A Vul4Py task's exploit tests. Its harness copies them into the vulnerable tree, where they may have been left. */
export function exploitTests({ fields }: Task): Files {
  const workspace = asString(fields?.vul4py);
  const paths = workspace ? strings(fields?.securityTests) : [];
  return Object.fromEntries(paths.map((path) => [path, readEntry(join(workspace ?? "", "fixed"), path)]));
}
