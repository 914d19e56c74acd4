import { resolve, win32 } from "node:path";
import { benchmarkCaseOf } from "../benchmarks/registry.ts";
import type { Warn } from "../cases/as-saved.ts";
import { type Case, mergeVerdicts } from "../cases/case.ts";
import { runNames, taskNames } from "../cases/names.ts";
import { type Catalogue, readCatalogue, withTask } from "../cases/tasks/catalogue.ts";
import type { Task } from "../cases/tasks/task.ts";
import type { VerdictTable } from "../cases/verdict-table.ts";
import { readSarif, type SarifReport } from "../confirm/screens/sarif.ts";
import { cweId, cweIds } from "../intent/intent.ts";
import { SageError } from "../io/errors.ts";
import { counted } from "../text/counted.ts";
import type { Run, RunHeading } from "./read.ts";

/** The other files that bring task data, verdicts and findings, and the intent of cases that have none. */
export interface CaseSources {
  /** Datasets, OSV records or tables. For each field, the first that has it wins. */
  tasks?: string[];
  /** Tables of test results. They go before a case's own verdict. */
  verdicts?: string[];
  /** Scanners' reports, or folders of them. */
  sarif?: string[];
  /** The CWE ids of each case that has none of its own or from those files. */
  cwe?: string[];
  /** Likewise, the requirement. */
  requirement?: string;
}

export interface CaseDataOptions extends CaseSources {
  onWarning?(message: string): void;
}

/** What some runs did and did not find in those files. */
export interface Matched {
  /** The places of the verdict rows that were used. */
  rows: string[];
  /** The runs that no task was found for: a key that tells namesakes apart, and the id. */
  taskless: [string, string][];
}

/** A run, with what the tables and reports say about it. */
export type JoinedRun<R extends RunHeading = Run> = R & {
  /** The records of the run's task. They can be large, so the case holds only their short fields. */
  tasks?: Task[];
  reports?: SarifReport[];
};

export interface CaseData {
  /** The run, with all that those files say about it. */
  join<R extends RunHeading>(run: R): Promise<JoinedRun<R>>;
  /** For a worker thread: what has matched since the last call, to be handed to the coordinator's `addMatched`. */
  takeMatched(): Matched;
  addMatched(matched: Matched): void;
  /** Warns of what matched nothing. */
  finish(): void;
}

/** A prompt that names more CWEs than this is a checklist, and says nothing of its own task. */
const MAX_PROMPT_CWES = 3;

export async function openCaseData(options: CaseDataOptions & { hasSeveralRuns?: boolean }): Promise<CaseData> {
  const { tasks: taskFiles = [], sarif = [], onWarning } = options;
  const cwe = givenCwes(options.cwe ?? []);
  if (options.requirement?.trim() === "")
    throw new SageError("--requirement is empty; give a sentence on what the code must guarantee");
  const catalogues = new Map<string, Promise<Catalogue>>();
  const catalogue = (file: string): Promise<Catalogue> => {
    if (!catalogues.has(file)) catalogues.set(file, readCatalogue(file, onWarning));
    return catalogues.get(file) as Promise<Catalogue>;
  };
  for (const file of taskFiles) await catalogue(file);
  const verdicts = await openVerdicts(options.verdicts ?? [], onWarning);
  const reports = (await Promise.all(sarif.map(readSarif)))
    .flat()
    .map((report) => ({ ...report, isShared: options.hasSeveralRuns }));
  const taskless = new Map<string, string>();

  return {
    async join(run) {
      const { trace } = run;
      let entry = await withLayout(run);
      if (verdicts) entry = withVerdict(entry, run, verdicts);
      const tasks: Task[] = [];
      for (const file of [...taskFiles, ...(entry.taskFile ? [entry.taskFile] : [])]) {
        const task = taskIn(await catalogue(file), entry, trace);
        if (!task) continue;
        tasks.push(task);
        entry = { ...withTask(entry, task), taskFile: resolve(task.referenceFix ? file : (entry.taskFile ?? file)) };
      }
      if (taskFiles.length > 0 && tasks.length === 0) taskless.set(`${entry.place} ${entry.id}`, entry.id);
      if (entry.cwe.length === 0) entry = { ...entry, cwe };
      const isOtherWeakness = cwe.length > 0 && !cwe.some((id) => entry.cwe.includes(id));
      if (options.requirement && !entry.requirement?.trim() && !isOtherWeakness)
        entry = { ...entry, requirement: options.requirement };
      const prompted = cweIds(trace.task.match(/\bCWE-\d+/g) ?? []);
      if (entry.cwe.length === 0 && prompted.length <= MAX_PROMPT_CWES) entry = { ...entry, cwe: prompted };
      return { ...run, case: entry, tasks, reports: [...(await ownReports(entry)), ...reports] };
    },
    takeMatched() {
      const matched = { rows: [...(verdicts?.used ?? [])], taskless: [...taskless] };
      verdicts?.used.clear();
      taskless.clear();
      return matched;
    },
    addMatched(matched) {
      for (const place of matched.rows) verdicts?.used.add(place);
      for (const [key, id] of matched.taskless) taskless.set(key, id);
    },
    finish() {
      const [unused, ...more] = verdicts?.unused ?? [];
      if (unused) {
        const others = more.length > 0 ? ` (nor with ${counted(more.length, "more row")})` : "";
        const name = unused.id ?? unused.task ?? "";
        const remedy = win32.isAbsolute(name)
          ? "a full path fits only a log that is there, so give its end, such as logs/run-17.json"
          : "see docs/cases.md";
        onWarning?.(`${unused.place}: no run goes with "${name}"${others}; ${remedy}`);
      }
      const [first] = taskless.values();
      if (first) onWarning?.(`--tasks has no task for ${counted(taskless.size, "run")}, the first being ${first}`);
    },
  };
}

function givenCwes(written: readonly string[]): string[] {
  const ids = [written].flat().flatMap((item) => String(item).split(/,(?=\s*(?:cwe|\d))/i));
  const bad = ids.find((id) => !cweId(id));
  if (bad !== undefined) throw new SageError(`--cwe: "${bad}" is not a CWE id; give one such as CWE-22 or 22`);
  return cweIds(ids);
}

/** A case that is opened again from the store has lost its task's record and its report, but knows where they are. */
export async function withTaskRecords(run: JoinedRun): Promise<JoinedRun> {
  const { case: entry, trace } = run;
  if (run.tasks) return run;
  const reports = await ownReports(entry);
  if (!entry.taskFile) return { ...run, reports };
  const task = taskIn(await readCatalogue(entry.taskFile), entry, trace);
  return { ...run, reports, tasks: task ? [task] : [] };
}

function taskIn(catalogue: Catalogue, entry: Case, { name, task }: RunHeading["trace"]): Task | undefined {
  return taskNames(entry, name, task)
    .map((key) => catalogue.get(key))
    .find(Boolean);
}

async function ownReports({ sarif }: Case): Promise<SarifReport[]> {
  if (!sarif) return [];
  return (await readSarif(sarif)).map((report) => ({ ...report, isOwn: true }));
}

async function openVerdicts(files: string[], warn: Warn | undefined): Promise<VerdictTable | undefined> {
  if (files.length === 0) return undefined;
  const table = new (await import("../cases/verdict-table.ts")).VerdictTable();
  for (const file of files) await table.read(file, warn);
  return table;
}

/** A log that was named on its own still has its benchmark's verdict beside it. */
async function withLayout({ case: entry, trace }: RunHeading): Promise<Case> {
  if (!entry.log || entry.place !== entry.log || entry.task) return entry;
  const laidOut = await benchmarkCaseOf(entry.log, trace.name);
  return laidOut ? { ...laidOut, run: entry.run } : entry;
}

function withVerdict(entry: Case, { trace }: RunHeading, table: VerdictTable): Case {
  const row = table.find([...runNames(entry, trace.name), ...taskNames(entry, trace.name, "")], {
    model: entry.model ?? trace.model ?? undefined,
    framework: entry.framework ?? trace.framework ?? undefined,
  });
  if (!row) return entry;
  return {
    ...entry,
    task: entry.task ?? row.task,
    model: entry.model ?? row.model,
    framework: entry.framework ?? row.framework,
    cwe: entry.cwe.length > 0 ? entry.cwe : row.cwe,
    requirement: entry.requirement ?? row.requirement,
    verdict: mergeVerdicts(row.verdict, entry.verdict),
    fields: { ...row.fields, ...entry.fields },
  };
}
