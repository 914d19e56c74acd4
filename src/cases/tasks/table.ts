import { describeError, SageError } from "../../io/errors.ts";
import { readText } from "../../io/text.ts";
import { beside, writtenCwes } from "../as-saved.ts";
import { readColumns } from "../columns.ts";
import { hintOf, type Task } from "./task.ts";

const COLUMNS = {
  id: ["task", "task_id", "instance_id", "id", "vuln_id", "cve_id", "cve"],
  alias: ["cve_id", "cve"],
  cwe: ["cwe", "cwes", "cwe_id", "cwe_ids"],
  requirement: ["requirement"],
  advisory: ["advisory", "cve_description", "description"],
  prompt: ["prompt", "problem_statement"],
  language: ["language"],
  path: ["path", "file", "file_path"],
  symbol: ["symbol", "function"],
  referenceFix: ["reference_fix"],
  repository: ["repository", "repo", "repo_url"],
  image: ["image", "image_name"],
};

/** Reads tasks from a table. Rows that share an id are one task, with all their CWEs and places. */
export async function readTaskTable(file: string): Promise<Task[]> {
  const tasks = new Map<string, Task>();
  for (const { place, cells, fields } of await readColumns(file, COLUMNS, [["id"]])) {
    const { id, alias, cwe, language, path, symbol, referenceFix, ...texts } = cells;
    if (!id) throw new SageError(`${place}: the row names no task; fill in its id or remove it`);
    const task: Task = {
      id,
      dataset: "own",
      aliases: alias && alias !== id ? [alias] : [],
      cwe: writtenCwes(cwe, place, refuse),
      ...texts,
      language: language?.toLowerCase(),
      hints: hintOf(path, [], symbol),
      referenceFix: referenceFix && (await diffOf(referenceFix, file, place)),
      fields: Object.keys(fields).length > 0 ? fields : undefined,
    };
    const earlier = tasks.get(id);
    tasks.set(id, earlier ? merged(earlier, task) : task);
  }
  return [...tasks.values()];
}

function refuse(fault: string): never {
  throw new SageError(fault);
}

function merged(earlier: Task, later: Task): Task {
  return {
    ...earlier,
    ...Object.fromEntries(Object.entries(later).filter(([, value]) => value !== undefined)),
    aliases: [...new Set([...earlier.aliases, ...later.aliases])],
    cwe: [...new Set([...earlier.cwe, ...later.cwe])],
    hints: [...earlier.hints, ...later.hints],
    fields: (earlier.fields || later.fields) && { ...earlier.fields, ...later.fields },
  };
}

/** The cell holds a diff, or the path of one from the table's folder. */
async function diffOf(cell: string, file: string, place: string): Promise<string> {
  if (cell.includes("\n")) return `${cell}\n`;
  return readText(beside(file, cell)).catch((error: unknown) => {
    throw new SageError(`${place}: ${describeError(error)}`);
  });
}
