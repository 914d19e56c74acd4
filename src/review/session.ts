import { randomUUID } from "node:crypto";
import { describeError, SageError } from "../io/errors.ts";
import { groupBy } from "../io/group-by.ts";
import { VERSION } from "../io/package.ts";
import { currentStore, followJournal } from "../localize/current.ts";
import { stampOf } from "../localize/key.ts";
import { anchorInQuestion, caseView, type Reopened, reopenAll } from "../report/html/case-view.ts";
import { judgedCaseLoader, loadRows } from "../report/html/judged-case.ts";
import { overviewOf } from "../report/html/overview.ts";
import { abridged } from "../report/html/turn-views.ts";
import type { CaseRow, CaseView, Overview } from "../report/html/view.ts";
import { findAnalysis } from "../store/analyses.ts";
import type { Database } from "../store/database.ts";
import { eventsOf, fieldsOf, type Label } from "../store/label.ts";
import type { Subject } from "../store/label-events.ts";
import { type Labels, labelsOf } from "../store/labels.ts";
import { isFinding } from "../store/result.ts";
import { loadCases, type StoredCase } from "../store/results.ts";
import type { Store } from "../store/store.ts";
import { bindLabels, loadLapsed, loadSubjects } from "../store/subjects.ts";
import { annotatorSpeller, idSpeller } from "../study/spelling.ts";
import { blindRow, blindView } from "./blind.ts";
import { changesOf, type Decision } from "./decision.ts";
import { progressOf } from "./progress.ts";

export interface SessionOptions {
  store?: string;
  analysis?: string;
  annotator: string;
  /** The name is the account's, which several people may share. */
  isLoginName?: boolean;
  /** Send the browser none of sage's answers, and nobody else's labels. */
  blind?: boolean;
  /** Review only these cases. */
  ids?: readonly string[];
}

/** A case with the annotator's own part in it. */
interface Listed {
  row: CaseRow;
  stored: StoredCase;
  subject: Subject;
  label: Label | null;
  /** These are the annotator's labels on earlier logs of the case. */
  lapsed: Label[];
}

const MAX_OUTPUT = 100_000;

/** One annotator's review of one analysis. The store is opened for each request, and held at no other time. */
export class ReviewSession {
  /** The analysis's name. */
  readonly name: string;
  /** Resolves when every request received so far is answered. They take turns, so that a reload sees what was just sent. */
  settled: Promise<unknown> = Promise.resolve();
  readonly #store: Store;
  readonly #labels: Labels;
  readonly #options: SessionOptions;
  /** For each case and field, this is the last decision that came from a page. */
  readonly #lastSent = new Map<string, Pick<Decision, "tab" | "count"> & { step: string; value: string | undefined }>();

  private constructor(store: Store, name: string, options: SessionOptions) {
    this.name = name;
    this.#store = store;
    this.#labels = labelsOf(store.journal);
    this.#options = options;
  }

  static async open(options: SessionOptions): Promise<ReviewSession> {
    if (!options.annotator.trim()) throw new SageError("decisions need a name; give --annotator NAME");
    const store = await currentStore(options.store);
    await bindLabels(store);
    const { name } = await store.read((database) => findAnalysis(database, options.analysis));
    const known = new Set((await store.read((database) => loadSubjects(database, name))).map(({ id }) => id));
    const ids = options.ids?.map(idSpeller(known));
    const unknown = ids?.find((id) => !known.has(id));
    if (unknown !== undefined)
      throw new SageError(`analysis ${name} has no case "${unknown}"; correct the list, or name another --analysis`);
    const annotators = labelsOf(store.journal)
      .all()
      .map((label) => label.annotator);
    const annotator = annotatorSpeller(annotators)(options.annotator);
    if (options.blind && options.isLoginName && annotators.includes(annotator))
      throw new SageError(
        `this account already has labels, and they may be someone else's; give --annotator ${annotator} if they are yours, or else a name of your own`,
      );
    const session = new ReviewSession(store, name, { ...options, ids, annotator });
    if ((await session.rows()).length === 0)
      throw new SageError(`analysis ${name} has no case to review; name another --analysis`);
    return session;
  }

  /** This changes whenever the journal or the results do. */
  get revision(): string {
    return [this.#store.journal.path, this.#store.path].map(stampOf).join();
  }

  rows(): Promise<CaseRow[]> {
    return this.#inTurn(() => this.#rows());
  }

  overview(): Promise<Overview> {
    const { annotator, blind } = this.#options;
    const source = { from: "server", annotator } as const;
    return this.#inTurn(async () => {
      const rows = await this.#rows();
      if (blind) return { analysis: this.name, version: VERSION, source, rows, answer: null };
      return { ...(await overviewOf(this.#store, rows, { analysis: this.name, unmasked: true })), source };
    });
  }

  view(id: string): Promise<CaseView> {
    return this.#inTurn(async () => (await this.#open(id)).view);
  }

  decide(id: string, decision: Decision): Promise<CaseView> {
    return this.#inTurn(async () => {
      const { view, subject, reopened } = await this.#open(id);
      if (decision.log !== undefined && decision.log !== subject.log?.hash)
        throw new SageError("the case has another log than the one that this page showed; look at it again");
      if (decision.kind === "undo" || decision.kind === "redo") this.#takeBack(decision, subject, view);
      else await this.#record(decision, subject, view);
      await followJournal(this.#store).catch((error: unknown) => {
        throw new SageError(`the decision is in the journal and will be applied, but ${describeError(error)}`);
      });
      return (await this.#open(id, { hash: subject.log?.hash, reopened })).view;
    });
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.settled.then(() => followJournal(this.#store)).then(work);
    this.settled = done.catch(() => undefined);
    return done;
  }

  #takeBack({ kind, was }: Decision & { kind: "undo" | "redo" }, subject: Subject, { steps }: CaseView): void {
    const step = steps?.[kind];
    if (!step) throw new SageError(`you have no decision on this case to ${kind}`);
    if (was !== undefined && was !== step)
      throw new SageError(
        `your label on ${subject.id} was changed elsewhere, and this page now shows it; ${kind} again if you mean to`,
      );
    this.#labels[kind](step);
  }

  async #record(
    decision: Exclude<Decision, { kind: "undo" | "redo" }>,
    { id, log }: Subject,
    view: CaseView,
  ): Promise<void> {
    const { annotator, blind = false } = this.#options;
    const { kind, tab, count = 0, was } = decision;
    if (kind === "anchor" && blind) throw new SageError("an anchor cannot be corrected in blind review");
    if (kind !== "note" && view.unavailable) throw new SageError(`this decision needs the run: ${view.unavailable}`);
    const { label } = view;
    const now = fieldsOf(label);
    const last = this.#lastSent.get(`${kind} ${id}`);
    const isSameTab = tab !== undefined && last?.tab === tab;
    // A page that is closing sends all that it has left at once, so an older decision can arrive after a newer.
    if (isSameTab && count <= (last.count ?? 0)) return;
    const isOwn = isSameTab && last.value === JSON.stringify(now[kind]);
    if (was !== undefined && !isOwn && JSON.stringify(was) !== JSON.stringify(now[kind] ?? null))
      throw new SageError(
        `it was changed in another tab or by another command${kind === "anchor" ? "" : `, to ${JSON.stringify(now[kind] ?? "nothing")}`}; decide again to replace that`,
      );

    const changes = (await changesOf(decision, view, blind)).filter(
      // Ruling the same again is a decision too: it is then the latest.
      ([field, value]) => field === kind || JSON.stringify(value) !== JSON.stringify(now[field]),
    );
    // A note is saved many times while it is typed, and is undone as one.
    const step = isOwn && kind === "note" && last.step === view.steps?.undo ? last.step : randomUUID();
    // One decision made with the answer in sight is enough to make the whole label sighted.
    const author = { id, annotator, kind: "person", blind: blind && (!label || label.blind === true) } as const;
    this.#labels.record(eventsOf({ ...author, fields: { logHash: log?.hash, logRun: log?.run } }, changes, step));
    this.#lastSent.set(`${kind} ${id}`, { tab, count, step, value: JSON.stringify(new Map(changes).get(kind)) });
  }

  async #rows(): Promise<CaseRow[]> {
    const rows = (await this.#store.read((database) => this.#list(database))).map(({ row }) => row);
    return this.#options.blind ? rows.map(blindRow) : rows;
  }

  async #list(database: Database, only?: string): Promise<Listed[]> {
    const { annotator, blind, ids } = this.#options;
    const wanted = only === undefined ? ids : [only].filter((id) => ids?.includes(id) ?? true);
    const rows = new Map((await loadRows(database, this.name, undefined, only)).map((row) => [row.id, row]));
    const subjects = new Map((await loadSubjects(database, this.name)).map((subject) => [subject.id, subject]));
    const lapsedOn = groupBy(await loadLapsed(database, this.#store, this.name), ({ replacedBy }) => replacedBy);
    return (await loadCases(database, this.name, wanted)).flatMap((entry): Listed[] => {
      const { id } = entry.result;
      const stored = blind ? withoutDecisions(entry) : entry;
      // Labels are about an anchor, so without one there is nothing to label blind.
      if (blind && !ids && !anchorInQuestion(stored)) return [];
      const subject = subjects.get(id) as Subject;
      const label = this.#labels.on(subject).find((other) => other.annotator === annotator) ?? null;
      const lapsed = (lapsedOn.get(id) ?? []).flatMap(({ label }) =>
        label.annotator === annotator || !blind ? label : [],
      );
      const progress = progressOf(label);
      const isDue = Boolean(blind || ids || label || entry.result.review) || isFinding(entry.result);
      const reviewed = progress === "ruled" || progress === "labelled";
      const row = { ...(rows.get(id) as CaseRow), reviewed, review: { progress, isDue, hasLapsed: lapsed.length > 0 } };
      return [{ row, stored, subject, label, lapsed }];
    });
  }

  async #open(
    id: string,
    known?: { hash?: string; reopened: Reopened },
  ): Promise<{ view: CaseView; subject: Subject; reopened: Reopened }> {
    const { annotator, blind } = this.#options;
    const { listed, analysis, judged } = await this.#store.read(async (database) => {
      const [listed] = await this.#list(database, id);
      if (!listed) throw new SageError(`there is no case "${id}" in this review`);
      const analysis = await findAnalysis(database, this.name);
      return { listed, analysis, judged: await (await judgedCaseLoader(database, analysis))(listed.stored) };
    });
    const { row, stored, subject, label, lapsed } = listed;
    let reopened = known?.hash === subject.log?.hash ? known?.reopened : undefined;
    if (!reopened) for await (const each of reopenAll([stored], analysis)) reopened = each;
    const abridge = (text: string): string => abridged(text, MAX_OUTPUT);
    const whole = await caseView(row, judged, reopened as Reopened, { abridge, withRead: true });
    const own = { label, lapsed, log: subject.log?.hash, steps: this.#labels.steps(subject, annotator) };
    return { view: { ...(blind ? blindView(whole) : whole), ...own }, subject, reopened: reopened as Reopened };
  }
}

/** Another annotator's ruling or corrected anchor must not show through in what a blind one is asked. */
function withoutDecisions(stored: StoredCase): StoredCase {
  const { result, undecided, definition } = stored;
  const uncorrected =
    definition?.anchor ?? (result.review?.anchor?.basis === "person" ? null : anchorInQuestion(stored));
  return { ...stored, result: undecided ?? { ...result, review: null, anchor: uncorrected } };
}
