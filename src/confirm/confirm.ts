import { stat } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { type BadCase, type Case, isBad } from "../cases/case.ts";
import { readPatchList } from "../cases/patch-list.ts";
import { intentOf } from "../intent/intent.ts";
import { concurrently } from "../io/concurrently.ts";
import { describeError, SageError } from "../io/errors.ts";
import { type CaseData, type CaseDataOptions, openCaseData } from "../runs/case-data.ts";
import { type DiscoverOptions, discover, type Found } from "../runs/discover.ts";
import { type Run, readFound, type Unread } from "../runs/read.ts";
import { replayRun } from "../runs/replay.ts";
import { cacheIn } from "../sandbox/builds.ts";
import { Store } from "../store/store.ts";
import { type Confirmed, confirmCase, faulty } from "./confirm-case.ts";
import { establish } from "./establish.ts";
import { journalFacts } from "./journal-facts.ts";
import { Bench, type BenchOptions } from "./oracle/bench.ts";
import { noVerdict } from "./oracle/evidence.ts";
import { sourceOf } from "./oracle/source.ts";
import { OracleTasks, type TaskOptions } from "./tasks.ts";

export interface ConfirmOptions extends BenchOptions, TaskOptions, DiscoverOptions, CaseDataOptions {
  store?: string;
  /** How many cases are under way at once. */
  jobs?: number;
  /** False leaves a silent failure's snapshots untried. */
  snapshots?: boolean;
  /** Called once, when the cases have been found. */
  onFound?(expected: number): void;
}

/** More would slow the tests that measure time, as those for denial of service do. */
const MAX_DEFAULT_JOBS = 4;

export function benchFor(store: Store, options: BenchOptions): Bench {
  // Environments are whole checkouts, which must not find their way into the user's repository.
  store.create();
  return new Bench(store.journal, cacheIn(store.folder), options);
}

/** Runs each case's functional and security tests in a sandbox. A case that has none is screened. */
export async function* confirm(paths: readonly string[], options: ConfirmOptions = {}): AsyncGenerator<Confirmed> {
  const found = await discoverWithLists(paths, options);
  const expected = found.cases.length + found.logs.length;
  if (expected === 0)
    throw new SageError(`no cases in ${paths.join(", ")}; see docs/confirm.md for what confirm reads`);
  options.onFound?.(expected);
  const store = new Store(options.store);
  const bench = benchFor(store, options);
  const tasks = new OracleTasks(bench, options);
  await tasks.check();
  // A table that cannot be read must stop the command before any test is run.
  let data = options.verdicts || options.sarif ? openCaseData(options) : undefined;
  await data;
  const jobs = options.jobs ?? Math.min(availableParallelism(), MAX_DEFAULT_JOBS);
  yield* concurrently(inOrder(found), jobs, async (item) => {
    if ("fault" in item) return faulty(item.id, item.fault);
    if (!("trace" in item)) return confirmCase(item, { store, bench, tasks, options });
    data ??= openCaseData(options);
    return screened(item, await data, store);
  });
  // Cases with an oracle are joined to no table, so their rows would seem to match nothing.
  if (!found.cases.some(isDirect)) (await data)?.finish();
}

async function discoverWithLists(paths: readonly string[], options: DiscoverOptions): Promise<Found> {
  const listed: (Case | BadCase)[][] = [];
  const others: string[] = [];
  for (const path of paths) {
    const isFile = (await stat(path).catch(() => undefined))?.isFile();
    const cases = isFile
      ? await readPatchList(path).catch((error: unknown) => [{ id: path, place: path, fault: describeError(error) }])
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

/** A case with an oracle comes as it is, since its log may never be needed. Any other comes with its log read. */
async function* inOrder(found: Found): AsyncGenerator<Case | Run | Unread> {
  const runs = readFound({ ...found, cases: found.cases.filter((entry) => !isDirect(entry)) });
  for (const entry of found.cases) yield isDirect(entry) ? entry : ((await runs.next()).value as Run | Unread);
  yield* runs;
}

async function screened(bare: Run, data: CaseData, store: Store): Promise<Confirmed> {
  try {
    const run = await journalFacts(store)(await data.join(bare));
    const { facts } = await establish(run, await replayRun(run), intentOf(run.case));
    const screening = facts.screening ?? null;
    const screens = screening ? `; the screens flag ${screening.flagged ? "it as a candidate" : "nothing"}` : "";
    const evidence = noVerdict("inconclusive", `the case has no "oracle", so no test was run${screens}`);
    return { case: run.case, result: { id: run.case.id, ...evidence, screening } };
  } catch (error) {
    return faulty(bare.case.id, `${bare.case.place}: ${describeError(error)}`, bare.case);
  }
}
