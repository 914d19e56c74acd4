import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { isBad } from "../cases/case.ts";
import { familiesNamedIn, familiesOf } from "../intent/families.ts";
import { intentOf } from "../intent/intent.ts";
import { describeError, isDiskFull, SageError } from "../io/errors.ts";
import { VERSION } from "../io/package.ts";
import type { Judge } from "../judge/judge.ts";
import { type JudgeOptions, openJudge } from "../judge/registry.ts";
import { Cache } from "../localize/cache.ts";
import type { Method } from "../localize/method.ts";
import { definitionOf } from "../localize/outcome.ts";
import type { Spending } from "../models/cost.ts";
import { ModelUnusable } from "../models/send.ts";
import { openConfig } from "../models/settings.ts";
import { THRESHOLDS } from "../origin/thresholds.ts";
import { tracedNotes } from "../report/traced.ts";
import { type DiscoverOptions, discover } from "../runs/discover.ts";
import { saveAnalysis } from "../store/analyses.ts";
import { saveBackup } from "../store/backup.ts";
import { blankResult, type CaseResult, type Traced } from "../store/result.ts";
import { type CaseRows, rowsOf } from "../store/rows.ts";
import { Store } from "../store/store.ts";
import { counted } from "../text/counted.ts";
import { authorshipOf } from "./authorship.ts";
import { type Flaw, place, readFlaws } from "./flaws.ts";
import { indexLogs, LogIndex } from "./log-index.ts";
import { localizeWrite } from "./origin.ts";
import { usualPlaces } from "./places.ts";
import { Repository } from "./repository.ts";
import { requestAt } from "./request.ts";
import { turnOf, Writers } from "./writers.ts";

export interface WhyOptions extends DiscoverOptions, JudgeOptions {
  /** A folder in the repository. The default is the current one. */
  repo?: string;
  /** Logs and folders of them. The default is the places where agents keep this repository's logs. */
  logs?: string[];
  /** Scanners' reports. Each of their results is traced too. */
  sarif?: string[];
  /** The commit that the line numbers are of. The default is the one that a report names, or the working tree. */
  revision?: string;
  /** These give the intent of a finding that has none. */
  cwe?: string[];
  requirement?: string;
  store?: string;
  judge?: string | Judge;
  /** The name to store the results under. The default is `why`. */
  analysis?: string;
  signal?: AbortSignal;
  /** Called for each log that cannot be read. */
  onError?(message: string): void;
  onProgress?(message: string): void;
}

export type TracedResult = CaseResult & { traced: Traced };

interface Context {
  repository: Repository;
  revision: string | null;
  writers: Writers;
  method: Method;
  cache: Cache;
}

/** Traces flawed lines of a repository, each given as `FILE:LINE`, to the runs and turns behind them, and stores the results. */
export async function why(
  lines: readonly string[],
  options: WhyOptions = {},
): Promise<{ results: TracedResult[]; spending?: Spending }> {
  const { judge = "rules", sarif = [], signal } = options;
  if (lines.length + sarif.length === 0) throw new SageError("name a line as FILE:LINE, or a report with --sarif");
  const flaws = await readFlaws(lines, sarif);
  const repository = await Repository.open(options.repo ?? ".");
  const revision = options.revision ? await repository.commitId(options.revision) : null;
  if (revision === undefined) throw new SageError(`${repository.top} has no commit "${options.revision}"; fetch it`);

  const store = new Store(options.store);
  const opened = typeof judge === "string" ? await openJudge(judge, { ...options, journal: store.journal }) : { judge };
  const method: Method = { ...opened, rule: "precedence", repeats: 1, store, signal };
  const cache = new Cache(store.folder);
  const reading = { format: options.format, tools: options.tools ?? (await openConfig(options.config)).tools };
  const { places, index } = await openLogs(repository, store, cache, { ...options, ...reading });
  const context = { repository, revision, writers: new Writers(index, reading), method, cache };

  const cases = new Map<string, CaseRows>();
  for (const [done, flaw] of flaws.entries()) {
    signal?.throwIfAborted();
    options.onProgress?.(`${done} of ${counted(flaws.length, "finding")}`);
    // Several rules may report one line.
    let id = `${flaw.path}:${flaw.line}`;
    for (let copy = 2; cases.has(id); copy += 1) id = `${flaw.path}:${flaw.line}~${copy}`;
    cases.set(id, await trace(id, flaw, context, options));
  }

  const analysis = {
    name: options.analysis ?? "why",
    inputs: places.map((path) => resolve(path)),
    sources: reading,
    judge: method.judge.identity,
    rule: method.rule,
    ruleVersion: THRESHOLDS.version,
    repeats: 1,
    sageVersion: VERSION,
  };
  const rows = [...cases.values()];
  await store.write((database) => saveAnalysis(database, analysis, rows));
  saveBackup(store.folder, { analysis, cases: rows });
  cache.prune();
  return { results: rows.map(({ result }) => result as TracedResult), spending: method.model?.spending() };
}

async function openLogs(
  repository: Repository,
  store: Store,
  cache: Cache,
  options: WhyOptions,
): Promise<{ places: string[]; index: LogIndex }> {
  const worktrees = options.logs ? [] : await repository.worktrees();
  const usual = usualPlaces(worktrees);
  const places = options.logs ?? usual.filter((path) => existsSync(path));
  const found = await discover(places, options);
  for (const entry of found.cases) if (isBad(entry)) options.onError?.(entry.fault);
  const logs = [...new Set([...found.logs, ...found.cases.flatMap(({ log }) => log ?? [])])];
  if (logs.length > 0) store.create();
  const onLog = (done: number): void => options.onProgress?.(`${done} of ${counted(logs.length, "log")}`);
  // Some agents keep all their projects' logs in one folder. A worktree that is gone often had the repository's name.
  const runs = (await indexLogs(logs, cache, { ...options, onLog })).filter(
    ({ root }) =>
      options.logs ||
      !root ||
      worktrees.some((top) => `${root}/`.startsWith(`${top}/`) || basename(root) === basename(top)),
  );
  if (runs.length === 0) {
    const where = options.logs ? `in ${places.join(", ")}` : `of ${repository.top} in ${usual.join(", ")}`;
    throw new SageError(`there is no log ${where}; name the agents' logs with --logs, and see docs/logs.md`);
  }
  if (!options.logs) {
    const absent = usual.filter((path) => !places.includes(path));
    options.onNotice?.(`Found ${counted(runs.length, "run")} of this repository in ${places.join(", ")}.`);
    if (absent.length > 0) options.onNotice?.(`Also looked for ${absent.join(", ")}. --logs names other places.`);
  }
  return { places, index: new LogIndex(runs) };
}

/** A scanner's CWEs go first, then the user's, and then the harm that the scanner's message names. */
function intentFor({ cwe = [], message = "" }: Flaw, options: WhyOptions): { cwe: string[]; requirement?: string } {
  if (familiesOf(cwe).length > 0) return { cwe };
  if (options.cwe?.length || options.requirement) return { cwe: options.cwe ?? cwe, requirement: options.requirement };
  const [named] = familiesNamedIn(message);
  return {
    cwe,
    requirement: message ? (named?.requirement ?? `The code must not have this flaw: ${message}`) : undefined,
  };
}

async function trace(id: string, flaw: Flaw, context: Context, options: WhyOptions): Promise<CaseRows> {
  const { repository, writers, method, cache } = context;
  const { name: judge, kind } = method.judge.identity;
  const given = { id, ...intentFor(flaw, options) };
  const hasIntent = given.cwe.length > 0 || Boolean(given.requirement);
  const heading = {
    id,
    source: null,
    judge,
    heuristic: kind === "heuristic",
    intent: hasIntent ? intentOf(given) : null,
  };
  let traced: Traced = {
    ...{ path: flaw.path, line: flaw.line, text: "", author: "uncertain", commit: null, commitTitle: null },
    ...{ date: null, request: null, laterEdits: [], scanner: flaw.rule ? `${flaw.rule}: ${flaw.message}` : null },
  };
  try {
    const placed = await place(flaw, repository, context.revision);
    const weaknesses = familiesOf(given.cwe).flatMap(({ cwe }) => cwe);
    const { author, reason, first, later } = await authorshipOf(repository, writers, placed, weaknesses);
    const { commit, writer } = first;
    traced = {
      ...traced,
      ...{ path: placed.path, line: placed.line, text: placed.lines[placed.at] ?? "", author },
      commit: commit && !repository.shallow.has(commit.id) ? commit.id : null,
      commitTitle: commit && `${commit.author}, ${new Date(commit.time).toISOString().slice(0, 10)}: ${commit.subject}`,
      laterEdits: later.map((step) => ({
        kind: step.made?.kind ?? "edited",
        commit: step.commit?.id ?? null,
        source: step.writer?.run.case.log ?? null,
        turn: step.writer?.write.turn ?? null,
        text: step.spot.lines[step.spot.at]?.trim() ?? "",
      })),
    };
    if (author !== "agent" || !writer) {
      const why = reason ?? "no log that was read wrote this line; a person may have, or a run whose log is missing";
      return rowsOf({
        result: blankResult({ ...heading, status: "unconfirmed", reason: why, traced, notes: tracedNotes(traced) }),
        repeats: [],
      });
    }

    const request = requestAt(writer.run.trace, writer.write.turn);
    traced = { ...traced, request: request.text, date: turnOf(writer).time ?? null };
    const { definition, ...conclusion } = await localizeWrite(writer, request, given, method, cache);
    const result = { ...conclusion.result, traced, notes: tracedNotes(traced), ...(!hasIntent && NO_ORIGIN) };
    const repeats = conclusion.repeats.map((repeat) => ({ ...repeat, localization: result }));
    return rowsOf({ ...conclusion, result, repeats }, definitionOf(definition, writer.run.logHash));
  } catch (error) {
    if (error instanceof ModelUnusable || isDiskFull(error) || method.signal?.aborted) throw error;
    const reason = `${id}: ${describeError(error)}`;
    return rowsOf({
      result: blankResult({ ...heading, status: "error", reason, traced: { ...traced, author: "uncertain" } }),
      repeats: [],
    });
  }
}

const NO_ORIGIN = {
  status: "undetermined",
  reason: "an origin needs the requirement that the line breaks; add --cwe ID or --requirement TEXT",
  intent: null,
  origin: null,
  runnerUp: null,
  readingsDiffer: false,
  linkedTurns: [],
  droppedDefences: [],
  soft: [],
} satisfies Partial<CaseResult>;
