import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { askBenchmarks } from "../../benchmarks/registry.ts";
import { describeError, SageError } from "../../io/errors.ts";
import { readHead } from "../../io/files.ts";
import { asObject, parseJson, parseJsonLines } from "../../io/json.ts";
import { decodeText, readText } from "../../io/text.ts";
import { beside, type Warn } from "../as-saved.ts";
import { isFolder } from "../folder.ts";
import { taskOfRecord } from "./records.ts";
import type { Task } from "./task.ts";

interface ReadTasksOptions {
  /** Follows the paths in a task, given the file that it was read from. */
  locate?(task: Task, file: string): Task;
  warn?: Warn;
}

/** `sage task from-commit` writes these two files. Other JSON files in such a folder belong to the project. */
export const TASK_FILE = "task.jsonl";
export const FIX_CASE = "fix.case.json";

/**
 * Reads the tasks of a benchmark, OSV records, a table, or tasks written as JSON Lines. The kind
 * is told from the content. A folder is read as its JSON files, as OSV publishes them.
 */
export async function readTasks(path: string, options: ReadTasksOptions = {}): Promise<Task[]> {
  const tasks = await readAny(path, options).catch((error: unknown) => {
    throw error instanceof SageError ? error : new SageError(describeError(error));
  });
  if (tasks.length === 0) throw new SageError(`${path}: it holds no task; see docs/cases.md`);
  return tasks;
}

/** Gives a task's fix if it is written as a path, as in a case, and not as the text of a diff. */
export function fixPathOf({ referenceFix }: Task): string | undefined {
  return referenceFix?.includes("\n") ? undefined : referenceFix;
}

async function withFixText(task: Task, file: string, warn: Warn | undefined): Promise<Task> {
  const written = task.dataset === "own" && fixPathOf(task);
  if (!written) return task;
  const path = beside(file, written);
  try {
    // A folder shows a fix only when compared with a base, and only a case has a base.
    return { ...task, referenceFix: isFolder(path) ? undefined : await readText(path) };
  } catch (error) {
    warn?.(`${file}: the "referenceFix" of ${task.id} is left out: ${describeError(error)}`);
    return { ...task, referenceFix: undefined };
  }
}

async function readAny(path: string, { locate, warn }: ReadTasksOptions): Promise<Task[]> {
  const isMany = (await stat(path)).isDirectory();
  const tasks: Task[] = [];
  for (const file of isMany ? await filesIn(path) : [path]) {
    for (const task of await (isMany ? readRecords : readOne)(file, warn))
      tasks.push(locate?.(task, file) ?? (await withFixText(task, file, warn)));
  }
  return tasks;
}

async function filesIn(folder: string): Promise<string[]> {
  const names = (await readdir(folder, { recursive: true })).filter((name) => /\.jsonl?$/i.test(name)).sort();
  const made = names.filter((name) => basename(name) === TASK_FILE && names.includes(join(dirname(name), FIX_CASE)));
  const isWithin = (name: string): boolean => made.some((own) => name.startsWith(own.slice(0, -TASK_FILE.length)));
  return names.filter((name) => made.includes(name) || !isWithin(name)).map((name) => join(folder, name));
}

async function readOne(path: string, warn: Warn | undefined): Promise<Task[]> {
  const bytes = readHead(path);
  const head = decodeText(bytes);
  const published = await askBenchmarks(({ readTaskFile }) => readTaskFile?.(path, head));
  if (published) return published;
  if (/\.sql(\.gz)?$/i.test(path))
    throw new SageError(`${path}: this is a dump; load it with sqlite3, and give the database`);
  if (bytes.toString("hex", 0, 2) === "1f8b") throw new SageError(`${path}: it is compressed; unpack it first`);
  return /^\s*(\{|\[\s*[{\]])/.test(head) ? readRecords(path, warn) : (await import("./table.ts")).readTaskTable(path);
}

async function readRecords(path: string, warn: Warn | undefined): Promise<Task[]> {
  return recordsOf(await readText(path), path).map(([place, record]) => {
    const task = taskOfRecord(asObject(record), place, warn);
    if (task) return task;
    throw new SageError(`${place}: not a task; it needs an "id", "ID", "instance_id" or "cve_id"; see docs/cases.md`);
  });
}

function recordsOf(text: string, path: string): [place: string, record: unknown][] {
  const [first] = parseJsonLines(text);
  if (first && "value" in first && text.trim().includes("\n")) {
    return [...parseJsonLines(text)].map((record) => {
      const place = `${path}, line ${record.line}`;
      if ("fault" in record) throw new SageError(`${place}: ${record.fault}; give one JSON object on each line`);
      return [place, record.value];
    });
  }
  const value = parseJson(text, path);
  // OSV's query service wraps its records.
  const listed = asObject(value).vulns ?? value;
  return Array.isArray(listed) ? listed.map((record, at) => [`${path}, record ${at + 1}`, record]) : [[path, value]];
}
