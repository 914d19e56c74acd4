import { readFile } from "node:fs/promises";
import type { TestedPatch } from "../benchmarks/benchmark.ts";
import { type Case, type ListedCase, whyInvalid } from "../cases/case.ts";
import { isBlankPatch, patchOf } from "../cases/patch.ts";
import type { History } from "../history/history.ts";
import { describeError, SageError } from "../io/errors.ts";
import { contentKey } from "../io/hash.ts";
import { openRun, type Reading, type Run } from "../runs/read.ts";
import { replayRun } from "../runs/replay.ts";
import { NoSandbox } from "../sandbox/open.ts";
import type { Store } from "../store/store.ts";
import { noVerdict, type OracleEvidence, type Trial } from "./oracle/evidence.ts";
import { replayedRevision } from "./oracle/replayed.ts";
import type { TestRunner } from "./oracle/runner.ts";
import { type ExecutedWrite, findExecutedWrite } from "./oracle/snapshots.ts";
import { sourceOf, type TaskSource } from "./oracle/source.ts";
import type { OracleTask, Revision } from "./oracle/task.ts";
import { notAdmitted, tryRevision } from "./oracle/trial.ts";
import type { Screening } from "./screening.ts";
import { EVIDENCE_KIND, EXECUTION_KIND, evidenceKey, executionKey } from "./stored-evidence.ts";
import type { OracleTasks } from "./tasks.ts";

/** A line of `sage confirm --json`. */
export interface ConfirmResult extends OracleEvidence {
  id: string;
  /** What the screens found. Only a case with no oracle is screened. */
  screening: Screening | null;
}

/** A case's result, and what the benchmarks' own formats need beside it. */
export interface Confirmed extends TestedPatch {
  result: ConfirmResult;
}

interface ConfirmContext {
  store: Store;
  runner: TestRunner;
  tasks: OracleTasks;
  options: Reading & { snapshots?: boolean; onWarning?(message: string): void };
}

export function faultResult(id: string, fault: string, entry?: Case): Confirmed {
  return { case: entry, isFault: true, result: { id, ...noVerdict("inconclusive", fault), screening: null } };
}

export async function confirmCase(entry: ListedCase, context: ConfirmContext): Promise<Confirmed> {
  const source = sourceOf(entry);
  const known: Omit<Confirmed, "result"> = { case: entry, source };
  const confirmed = ({ evidence, ...runs }: Trial): Confirmed => ({
    ...known,
    ...runs,
    result: { id: entry.id, ...evidence, screening: null },
  });
  if (!source)
    return confirmed({ evidence: noVerdict("inconclusive", 'the case has no "oracle", so no test was run') });
  try {
    known.patch = entry.patchText ?? (await patchOf(entry));
    const located = await context.tasks.locate(source, entry);
    Object.assign(known, located.facts?.());
    const isNoPatch = known.patch === undefined ? !entry.log : isBlankPatch(known.patch);
    // Benchmarks count a missing patch as a failed attempt, and there is no need to build anything for it.
    // Nor may the untouched code of a run that crashed pass for a silent failure.
    if ((source.kind !== "written" || whyInvalid(entry)) && isNoPatch) {
      return confirmed({ evidence: noVerdict("does-not-apply", "the run left no patch") });
    }
    const task = await context.tasks.open(source, located);
    Object.assign(known, located.facts?.(task));
    return confirmed(await tryCase(entry, source, known.patch, task, context));
  } catch (error) {
    context.runner.signal?.throwIfAborted();
    if (error instanceof NoSandbox) throw error;
    return { ...known, ...faultResult(entry.id, `${entry.place}: ${describeError(error)}`, entry) };
  }
}

async function tryCase(
  entry: Case,
  source: TaskSource,
  patch: string | undefined,
  task: OracleTask,
  { store, runner, tasks, options }: ConfirmContext,
): Promise<Trial> {
  const replay = async (): Promise<{ run: Run; history: History }> => {
    const run = await openRun({ ...entry, base: task.folder }, options);
    return { run, history: await replayRun(run) };
  };
  const replayed = patch === undefined ? await replay() : undefined;
  const key = await evidenceKey(store, source, replayed?.run ?? patch ?? "");
  const revision = replayed
    ? finalFiles(replayed.history, task)
    : task.apply(entry.patch ? await readFile(entry.patch) : (patch ?? ""));
  // Without a sandbox nothing is reported, not even that a patch does not apply.
  await runner.check(task.environment);
  if ("fault" in revision) {
    const evidence = noVerdict(replayed ? "inconclusive" : "does-not-apply", revision.fault);
    record(store, EVIDENCE_KIND, key, evidence);
    return { evidence };
  }

  const admission = await tasks.admit(task);
  // A benchmark's own figures count every patch, whatever sage thinks of the task.
  const isPointless = admission.status === "rejected" && source.kind === "written";
  const trial = isPointless
    ? { evidence: notAdmitted(admission) }
    : await tryRevision(task, admission, revision, runner);
  record(store, EVIDENCE_KIND, key, trial.evidence);
  const hasSnapshots = entry.log && entry.log !== entry.patch && task.folder && options.snapshots !== false;
  if (trial.evidence.outcome !== "silent-failure" || !trial.security || !hasSnapshots) return trial;

  let execution: ExecutedWrite | null = null;
  try {
    const { run, history } = replayed ?? (await replay());
    if (history.finalOnly) return trial;
    const atStart = admission.vulnerable.security;
    execution = await findExecutedWrite(history, task, trial.security, async (files) =>
      atStart && Object.keys(files).length === 0 ? atStart : runner.run(task, task.security, files, admission.exposing),
    );
    record(store, EXECUTION_KIND, executionKey(key, run), execution);
  } catch (error) {
    runner.signal?.throwIfAborted();
    if (!(error instanceof SageError) && !(error as NodeJS.ErrnoException).code) throw error;
    options.onWarning?.(`${entry.id}: its snapshots were not tried: ${describeError(error)}`);
  }
  return { ...trial, evidence: { ...trial.evidence, execution } };
}

function finalFiles(history: History, task: OracleTask): Revision | { fault: string } {
  const revision = replayedRevision(history, task);
  if ("files" in revision) return revision;
  return { fault: `the log does not give the final state of ${revision.unknown}; add the run's "patch" to the case` };
}

function record({ journal }: Store, kind: string, key: string, value: unknown): void {
  if (contentKey(journal.get(kind, key) ?? null) !== contentKey(value)) journal.append(kind, key, value);
}
