import { stat } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { pMapIterable } from "p-map";
import { askBenchmarks } from "../benchmarks/registry.ts";
import { type BadCase, type Case, isBad } from "../cases/case.ts";
import { intentOf } from "../intent/intent.ts";
import { describeError, SageError } from "../io/errors.ts";
import { type CaseData, type CaseDataOptions, openCaseData } from "../runs/case-data.ts";
import { type DiscoverOptions, discover, type Found } from "../runs/discover.ts";
import { type Run, readFound, type Unread } from "../runs/read.ts";
import { replayRun } from "../runs/replay.ts";
import { cacheIn } from "../sandbox/builds.ts";
import { Store } from "../store/store.ts";
import { type Confirmed, confirmCase, faultResult } from "./confirm-case.ts";
import { establish } from "./establish.ts";
import { journalFacts } from "./journal-facts.ts";
import { noVerdict } from "./oracle/evidence.ts";
import { type RunnerOptions, TestRunner } from "./oracle/runner.ts";
import { sourceOf } from "./oracle/source.ts";
import { OracleTasks, type TaskOptions } from "./tasks.ts";

export interface ConfirmOptions extends RunnerOptions, TaskOptions, DiscoverOptions, CaseDataOptions {
  store?: string;
  /** How many cases are under way at once. */
  jobs?: number;
  /** False skips running the security test on a silent failure's snapshots. */
  snapshots?: boolean;
  /** This is called once, when the cases have been found. */
  onFound?(expected: number): void;
}

/** More jobs at once would slow the tests that measure time, as those for denial of service do. */
const MAX_DEFAULT_JOBS = 4;

export function openRunner(store: Store, options: RunnerOptions): TestRunner {
  // Environments are whole checkouts, which must not find their way into the user's repository.
  store.create();
  return new TestRunner(store.journal, cacheIn(store.folder), options);
}

/** Runs each case's functional and security tests in a sandbox. A case that has none is screened. */
export async function* confirm(paths: readonly string[], options: ConfirmOptions = {}): AsyncGenerator<Confirmed> {
  options.signal?.throwIfAborted();
  const found = await discoverWithLists(paths, options);
  const expected = found.cases.length + found.logs.length;
  if (expected === 0)
    throw new SageError(`no cases in ${paths.join(", ")}; see docs/confirm.md for what confirm reads`);
  options.onFound?.(expected);
  const store = new Store(options.store);
  const runner = openRunner(store, options);
  const tasks = new OracleTasks(runner, options);
  await tasks.check();
  // A table that cannot be read must stop the command before any test is run.
  let data = options.verdicts || options.sarif || options.cwe ? openCaseData(options) : undefined;
  await data;
  const jobs = options.jobs ?? Math.min(availableParallelism(), MAX_DEFAULT_JOBS);
  const confirmItem = async (item: Case | Run | Unread): Promise<Confirmed> => {
    options.signal?.throwIfAborted();
    if ("fault" in item) return faultResult(item.id, item.fault);
    if (!("trace" in item))
      return confirmCase(item, { store, runner, tasks, options: { ...options, tools: found.tools } });
    data ??= openCaseData(options);
    return screened(item, await data, store);
  };
  const running = new Set<Promise<Confirmed>>();
  const start = (item: Case | Run | Unread): Promise<Confirmed> => {
    const result = confirmItem(item).finally(() => running.delete(result));
    running.add(result);
    return result;
  };
  try {
    yield* pMapIterable(inOrder(found), start, { concurrency: jobs, backpressure: Number.POSITIVE_INFINITY });
  } finally {
    // The call does not end until every sandbox that it started is gone.
    await Promise.allSettled(running);
  }
  // Cases with an oracle are joined to no table, so their rows would seem to match nothing.
  if (!found.cases.some(isDirect)) (await data)?.finish();
}

async function discoverWithLists(paths: readonly string[], options: DiscoverOptions): Promise<Found> {
  const listed: (Case | BadCase)[][] = [];
  const others: string[] = [];
  for (const path of paths) {
    const isFile = (await stat(path).catch(() => undefined))?.isFile();
    const cases = isFile
      ? await askBenchmarks(({ readPatchList }) => readPatchList?.(path)).catch((error: unknown) => [
          { id: path, place: path, fault: describeError(error) },
        ])
      : undefined;
    if (cases) listed.push(cases);
    else others.push(path);
  }
  const found = await discover(others, options);
  return { ...found, cases: [...listed.flat(), ...found.cases] };
}

function isDirect(entry: Case | BadCase): entry is Case {
  return !isBad(entry) && (!entry.log || Boolean(sourceOf(entry)));
}

/** Lists the cases in order. Only those without an oracle have their logs read, as the others may not need them. */
async function* inOrder(found: Found): AsyncGenerator<Case | Run | Unread> {
  const runs = readFound({ ...found, cases: found.cases.filter((entry) => !isDirect(entry)) });
  for (const entry of found.cases) yield isDirect(entry) ? entry : ((await runs.next()).value as Run | Unread);
  yield* runs;
}

async function screened(bare: Run, data: CaseData, store: Store): Promise<Confirmed> {
  try {
    const run = await journalFacts(store)(await data.join(bare));
    const { facts } = await establish(run, await replayRun(run), intentOf(run.case, run.trace.task));
    const screening = facts.screening ?? null;
    const screens = screening ? `; the screens flag ${screening.flagged ? "it as a candidate" : "nothing"}` : "";
    const evidence = noVerdict("inconclusive", `the case has no "oracle", so no test was run${screens}`);
    return { case: run.case, result: { id: run.case.id, ...evidence, screening } };
  } catch (error) {
    return faultResult(bare.case.id, `${bare.case.place}: ${describeError(error)}`, bare.case);
  }
}
