import { pMapIterable } from "p-map";
import { type JournalFacts, journalFacts } from "../confirm/journal-facts.ts";
import type { Intent } from "../intent/intent.ts";
import { isDiskFull } from "../io/errors.ts";
import { isIncomplete, type Judgment } from "../judge/judgment.ts";
import { watched } from "../judge/registry.ts";
import { ModelUnusable } from "../models/send.ts";
import type { CaseData, JoinedRun } from "../runs/case-data.ts";
import { type Run, type RunHeading, RunReader, type Unread, unread } from "../runs/read.ts";
import { type Conclusion, rowsOf } from "../store/rows.ts";
import type { Cache } from "./cache.ts";
import { conclude, concludeUnread } from "./conclude.ts";
import { decided, UNJUDGED } from "./decided.ts";
import { examine, withTaskInduced } from "./examine.ts";
import { CaseKeys, traceKey } from "./key.ts";
import type { Method } from "./method.ts";
import { type CachedCase, definitionOf, type Outcome, outcomeOf } from "./outcome.ts";
import { type Job, type KnownRun, knownRun, rememberLog } from "./plan.ts";
import { score } from "./score.ts";

type Keyed<R extends RunHeading> = JoinedRun<R> & JournalFacts & { key: string };

/** The one loop that takes jobs to their outcomes. The calling thread runs it, and so does each thread of a pool. */
export class Localizer {
  readonly #method: Method;
  readonly #caseData: CaseData;
  readonly #cache: Cache;
  readonly #keys: CaseKeys;
  readonly #withFacts: ReturnType<typeof journalFacts>;

  constructor(method: Method, caseData: CaseData, cache: Cache) {
    this.#method = method;
    this.#caseData = caseData;
    this.#cache = cache;
    this.#keys = new CaseKeys(method);
    this.#withFacts = journalFacts(method.store);
  }

  /** Gives each job's outcomes, in order, with as many runs under way as the judge allows. */
  run(jobs: readonly Job[]): AsyncIterable<Outcome> {
    const { concurrency } = this.#method.judge;
    return pMapIterable(this.#steps(jobs), (step) => ("result" in step ? step : this.#outcomeOf(step)), {
      concurrency,
      backpressure: Number.POSITIVE_INFINITY,
    });
  }

  /** The outcome of a run whose log is unchanged, if the rest of its case is too. A fault is told when it is worked out. */
  stored(run: KnownRun & RunHeading): Promise<Outcome | undefined> {
    this.#method.signal?.throwIfAborted();
    return this.#keyed(run).then(
      (keyed) => this.#cached(keyed),
      () => undefined,
    );
  }

  async *#steps(jobs: readonly Job[]): AsyncGenerator<Outcome | Unread | (Run & KnownRun)> {
    const started = Date.now();
    const reader = new RunReader(jobs.filter(({ stored }) => !stored));
    try {
      for (const job of jobs) {
        this.#method.signal?.throwIfAborted();
        yield* job.stored ?? this.#read(job, reader, started);
      }
    } finally {
      await reader.close();
    }
  }

  async *#read(job: Job, reader: RunReader, since: number): AsyncGenerator<Unread | (Run & KnownRun)> {
    const runs: KnownRun[] = [];
    let opened: Iterable<string> | undefined;
    for await (const run of reader.read(job)) {
      if ("fault" in run) return yield run;
      const key = traceKey(run.trace);
      runs.push(knownRun(run, key));
      opened = run.opened;
      yield { ...run, traceKey: key };
    }
    if (opened) rememberLog(this.#cache, job, runs, opened, since);
  }

  async #outcomeOf(run: Unread | (Run & KnownRun)): Promise<Outcome> {
    const { judge, signal } = this.#method;
    if ("fault" in run) return rowsOf(concludeUnread(run, judge.identity), run.case && definitionOf(run.case));
    try {
      const keyed = await this.#keyed(run);
      return this.#cached(keyed) ?? (await this.#workOut(keyed));
    } catch (error) {
      // With nowhere to keep answers, going on would pay for them and lose them.
      if (error instanceof ModelUnusable || isDiskFull(error) || signal?.aborted) throw error;
      return this.#outcomeOf(unread(run.case, error));
    }
  }

  async #keyed<R extends KnownRun & RunHeading>(run: R): Promise<Keyed<R>> {
    const joined = await this.#withFacts(await this.#caseData.join(run));
    return { ...joined, key: await this.#keys.of(joined, run.traceKey) };
  }

  #cached({ key, case: entry, logHash }: Keyed<RunHeading>): Outcome | undefined {
    const cached = this.#cache.get<CachedCase>(key);
    if (!cached || (cached.answers && !this.#method.model?.reuse(cached.answers))) return undefined;
    return outcomeOf(cached, key, entry, logHash);
  }

  async #workOut(run: Keyed<Run & KnownRun>): Promise<Outcome> {
    const { key, case: entry, logHash } = run;
    const { judge, ask, asked } = watched(this.#method);
    const method = { ...this.#method, judge };
    let judgments: Judgment[][] = [];
    let judgedBy: Intent | undefined;
    const workOut = async (given: typeof run): Promise<Conclusion> => {
      const examination = await examine(given, ask, judgedBy);
      const { deficiency, intent } = examination;
      // A model is not paid to read a run that a person has ruled out.
      if (deficiency && method.model && run.review?.ruling === "false-positive") {
        const facts = { anchor: deficiency.anchor, reason: UNJUDGED };
        return conclude({ ...examination, deficiency: undefined, facts }, [], { ...method, judge: judge.identity });
      }
      // An estimate must count the turns that will be sent once the model has written the requirement.
      const isScored = !examination.noOrigin || (method.isEstimate && asked.hasGap && !deficiency?.broken);
      if (deficiency && isScored && judgments.length === 0) {
        judgments = await score({ ...given, intent }, method, this.#cache);
        judgedBy = intent;
      }
      return conclude(await withTaskInduced(examination, ask), judgments, { ...method, judge: judge.identity });
    };
    const rows = rowsOf(await decided(run, await workOut({ ...run, review: null }), workOut));

    // What the judge left open may be answered next time.
    if (asked.hasGap || judgments.flat().some(isIncomplete))
      return { ...rows, definition: definitionOf(entry, logHash) };
    const cached = { ...rows, place: entry.place, answers: method.model?.answersTo(asked.requests) };
    this.#cache.put(key, cached satisfies CachedCase);
    return outcomeOf(cached, key, entry, logHash);
  }
}
