// The keys of the cache. Each lists everything that goes into one piece of work.
import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { registered } from "../../normalizers/registry.ts";
import { openBase } from "../cases/base.ts";
import { runNames } from "../cases/names.ts";
import { patchOf } from "../cases/patch.ts";
import type { JournalFacts } from "../confirm/journal-facts.ts";
import { isAbout, type SarifReport } from "../confirm/screens/sarif.ts";
import type { Intent } from "../intent/intent.ts";
import { contentKey, sha256 } from "../io/hash.ts";
import { packagePath, readPackageFile } from "../io/package.ts";
import { readText } from "../io/text.ts";
import type { Judge } from "../judge/judge.ts";
import type { JoinedRun } from "../runs/case-data.ts";
import type { Reading, RunHeading } from "../runs/read.ts";
import { findProgram } from "../sandbox/host-view.ts";
import type { Trace } from "../trace/trace.ts";
import type { Method } from "./method.ts";

let build: string | undefined;

/** Covers sage's code and its packaged rubrics. Both are loaded once in a process, so this is worked out once too. */
export function buildKey(): string {
  const rubrics = (): string[] => readdirSync(packagePath("rubrics")).map((name) => `rubrics/${name}`);
  build ??= contentKey(["dist/build-id", ...rubrics().sort()].map((path) => sha256(readPackageFile(path))));
  return build;
}

/** Changes whenever a file's content does, since nothing can set its change time back. */
export function stampOf(path: string): string {
  try {
    const { size, mtimeMs, ctimeMs } = statSync(path);
    return `${ctimeMs} ${mtimeMs} ${size}`;
  } catch {
    return "absent";
  }
}

/** The key of reading a log. There is none beside a user's normalizer that has no version, since it may have changed. */
export function logKey(log: string, run: number | "all" | undefined, { format, tools }: Reading): string | undefined {
  const normalizers = registered().map(({ format, version }) => ({ format, version }));
  if (normalizers.some(({ version }) => version === undefined)) return undefined;
  return contentKey(["log", log, resolve(log), run, format, tools, normalizers]);
}

/** The same for every copy of a run, wherever its log lies. */
export function traceKey(trace: Trace): string {
  return sha256(JSON.stringify({ ...trace, source: undefined }));
}

/** A user's judge is known by its identity. Its code is added in case the user changes the one and forgets the other. */
function judgeKey({ identity, begin }: Judge): unknown {
  return [identity, String(begin)];
}

/** The key of a judge's work on a run. It has no anchor and no rule, so a change to those calls no judge. */
export function judgmentsKey(trace: string, intent: Intent, judge: Judge, repeat: number): string {
  return contentKey(["judgments", trace, intent, judgeKey(judge), repeat]);
}

/** Makes the keys of cases for one pass over them, in which it looks at each shared folder and report once. */
export class CaseKeys {
  readonly #method: unknown;
  readonly #store: string;
  readonly #digests = new Map<string | SarifReport, string>();

  constructor({ judge, model, rule, repeats, store }: Method) {
    const bandit = findProgram("bandit");
    this.#method = [judgeKey(judge), model?.settings.maxOutputTokens, rule, repeats, bandit && stampOf(bandit)];
    this.#store = resolve(store.folder);
  }

  /** The names and paths of a case are left out, so that its work is found again however its log is reached. */
  async of(run: JoinedRun<RunHeading> & JournalFacts, trace: string): Promise<string> {
    const {
      id,
      place,
      log,
      patch,
      patchRecord,
      base,
      referenceFix,
      sarif,
      securityOutput,
      taskFile,
      oracle,
      ...stated
    } = run.case;
    return contentKey({
      method: this.#method,
      run: [trace, run.logHash],
      stated,
      patch: await patchOf(run.case),
      base: base && this.#once(base, () => openBase(base).hash ?? this.#treeStamp(base)),
      referenceFix: referenceFix && this.#once(referenceFix, () => this.#treeStamp(referenceFix)),
      securityOutput: securityOutput && (await readText(securityOutput)),
      tasks: run.tasks,
      reports: this.#reports(run),
      oracle: run.oracle,
      review: run.review,
    });
  }

  /** A report that covers many runs finds a run's results by the run's names. */
  #reports({ case: entry, trace, reports = [] }: JoinedRun<RunHeading>): unknown {
    const names = new Set(reports.length > 0 ? runNames(entry, trace.name) : []);
    return reports
      .filter((report) => isAbout(report, names))
      .map((report) => [
        this.#once(report, () => contentKey([report.tools, [...report.results]])),
        report.isOwn || report.runName ? "own" : [report.isShared, ...names],
      ]);
  }

  /** Hashing a repository's content would take longer than working out its case. */
  #treeStamp(top: string): string {
    const stamps = (path: string, isFolder: boolean | undefined): unknown =>
      isFolder
        ? readdirSync(path, { withFileTypes: true })
            .filter(({ name }) => name !== ".git" && join(path, name) !== this.#store)
            .map((entry) => [entry.name, stamps(join(path, entry.name), entry.isDirectory())])
        : stampOf(path);
    return contentKey(stamps(resolve(top), statSync(top, { throwIfNoEntry: false })?.isDirectory()));
  }

  #once(input: string | SarifReport, digest: () => string): string {
    const known = this.#digests.get(input) ?? digest();
    this.#digests.set(input, known);
    return known;
  }
}
