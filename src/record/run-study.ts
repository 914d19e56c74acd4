import { join, relative } from "node:path";
import { pMapIterable } from "p-map";
import type { RunOutcome } from "../cases/case.ts";
import { describeError, isDiskFull } from "../io/errors.ts";
import { ModelUnusable } from "../models/send.ts";
import { normalize } from "../runs/normalize.ts";
import { cleanedUp } from "../sandbox/cleanup.ts";
import { NoSandbox } from "../sandbox/open.ts";
import { Store } from "../store/store.ts";
import type { Trace } from "../trace/trace.ts";
import { variable } from "./agent-job.ts";
import { type PlannerOptions, RunPlanner } from "./planner.ts";
import { readStudy, type Study, type StudyAgent } from "./study.ts";
import { type Cell, type Finished, idOf, StudyFolder } from "./study-folder.ts";
import { readStudyTasks } from "./study-tasks.ts";

export interface RunOptions extends Omit<PlannerOptions, "store"> {
  out: string;
  store?: string;
  /** How many runs go at once. */
  jobs: number;
  onWarning(message: string): void;
  onRun?(run: RunCase, progress: { done: number; total: number }): void;
}

/** A line of the study's `cases.jsonl`. */
export interface RunCase extends Record<string, unknown> {
  id: string;
  framework: string;
  model: string;
  variant: string;
  runOutcome: RunOutcome;
  runReason: string | null;
}

/** Runs whatever a study's folder still lacks, and writes the whole study as ordinary cases. */
export async function runStudy(path: string, options: RunOptions): Promise<RunCase[]> {
  const study = await readStudy(path);
  if (!options.dispatch) study.env.forEach(variable);
  const tasks = await readStudyTasks(study.tasks, options.onWarning);
  const cells = tasks.flatMap((task) =>
    study.agents.flatMap((agent) =>
      agent.models.flatMap((model) =>
        Object.keys(study.prompts).flatMap((variant) =>
          Array.from({ length: study.repeats }, (_, at) => ({
            agent,
            cell: { task, agent: agent.name, model, variant, repeat: at + 1 },
          })),
        ),
      ),
    ),
  );
  for (const { name, template } of study.agents) {
    const loose = (["steps", "cost"] as const).filter((limit) => template?.enforces.includes(limit) === false);
    if (loose.length > 0)
      options.onWarning(`${name} is not known to stop at a limit on ${loose.join(" or ")}; the limit on time holds`);
  }

  const folder = new StudyFolder(options.out);
  const store = new Store(options.store);
  store.create();
  const planner = new RunPlanner(study, { ...options, store });
  const saved = new Map(tasks.map((task) => [task, folder.keepTask(task)]));
  const finished: Finished[] = [];
  const cases: RunCase[] = [];
  const pace = { concurrency: options.jobs, backpressure: Number.POSITIVE_INFINITY };
  const runs = pMapIterable(cells, ({ cell, agent }) => runCell(cell, agent, planner, folder, options), pace);
  for await (const run of runs) {
    finished.push(run);
    const entry = { ...saved.get(run.cell.task), ...(await caseOf(run, folder, study)) };
    cases.push(entry);
    options.onRun?.(entry, { done: cases.length, total: cells.length });
  }
  folder.write("cases.jsonl", cases.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
  folder.export(finished);
  return cases;
}

async function runCell(
  cell: Cell,
  agent: StudyAgent,
  planner: RunPlanner,
  folder: StudyFolder,
  { retryErrors, signal }: RunOptions,
): Promise<Finished> {
  try {
    signal?.throwIfAborted();
    const { key, prompt, make } = planner.plan(cell, agent);
    const earlier = folder.find(cell, key);
    const failed = earlier?.kept.ending === "crashed" || earlier?.kept.ending === "timed-out";
    return earlier && !(failed && retryErrors) ? earlier : folder.keep(cell, key, prompt, await make());
  } catch (error) {
    if (signal?.aborted) await cleanedUp(signal);
    signal?.throwIfAborted();
    if (error instanceof NoSandbox || error instanceof ModelUnusable || isDiskFull(error)) throw error;
    // A run that could not start counts as crashed, under a key that lets it be tried again next time.
    const nothing = { patch: "", log: {}, output: "", seconds: 0 };
    return folder.keep(cell, "no-start", "", { ending: "crashed", reason: describeError(error), ...nothing });
  }
}

async function caseOf(run: Finished, folder: StudyFolder, { limits }: Study): Promise<RunCase> {
  const { cell, folder: place, kept, patch } = run;
  const { task, agent, model, variant, repeat } = cell;
  const logs = join(folder.path, place, "log");
  const trace = await mainTrace(logs);
  const turns = trace?.turns.length ?? 0;
  const [runOutcome, runReason] = ((): [RunOutcome, string | null] => {
    if (kept.ending !== "timed-out" && turns > 1 && turns >= limits.steps)
      return ["over-limit", `it used all ${limits.steps} steps`];
    if (kept.ending !== "completed") return [kept.ending, kept.reason];
    if (!patch.trim()) return ["empty-patch", "it changed no file"];
    return turns > 0 ? ["completed", null] : ["crashed", 'it left no log that sage can read; check the agent\'s "log"'];
  })();
  return {
    id: idOf(cell),
    log: relative(folder.path, trace?.source ?? logs).replaceAll("\\", "/"),
    run: trace?.run,
    ...task.fields,
    task: task.id,
    dataset: task.dataset,
    cwe: task.cwe,
    requirement: task.requirement,
    advisory: task.advisory,
    image: task.image,
    framework: agent,
    model,
    variant,
    repeat,
    patch: `${place}/changes.patch`,
    runOutcome,
    runReason,
    seconds: kept.seconds,
    cost: kept.cost,
  };
}

/** Gives the longest run in a folder of logs, since an agent may also log side sessions. */
async function mainTrace(logs: string): Promise<Trace | undefined> {
  let longest: Trace | undefined;
  try {
    for await (const trace of normalize([logs], { onError: () => undefined })) {
      if (trace.turns.length >= (longest?.turns.length ?? 0)) longest = trace;
    }
  } catch {
    // A folder with no log is a crashed run, which the caller counts.
  }
  return longest;
}
