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
import { type Analysis, findAnalysis } from "../store/analyses.ts";
import { eventsOf, fieldsOf, type Label } from "../store/label.ts";
import type { Subject } from "../store/label-events.ts";
import { type Labels, labelsOf } from "../store/labels.ts";
import { isFinding } from "../store/result.ts";
import { loadCases, type StoredCase } from "../store/results.ts";
import type { Store } from "../store/store.ts";
import { bindLabels, loadLapsed, storedSubjects } from "../store/subjects.ts";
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

  /** This is the run that was read last, with the stamps that its files had. */
  #lastRun?: { key: string; stamps: [string, string][]; reopened: Reopened };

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
    const known = new Set((await storedSubjects(store)).flatMap(({ id, analysis }) => (analysis === name ? id : [])));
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
    return `${stampOf(this.#store.journal.path)} ${this.#store.stamp}`;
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
      const { view, subject } = await this.#open(id);
      if (decision.log !== undefined && decision.log !== subject.log?.hash)
        throw new SageError("the case has another log than the one that this page showed; look at it again");
      if (decision.kind === "undo" || decision.kind === "redo") this.#takeBack(decision, subject, view);
      else await this.#record(decision, subject, view);
      await followJournal(this.#store).catch((error: unknown) => {
        throw new SageError(`the decision is in the journal and will be applied, but ${describeError(error)}`);
      });
      return (await this.#open(id)).view;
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
    const { rows, cases } = await this.#store.recall("review", async (database) => ({
      rows: await loadRows(database, this.name),
      cases: await loadCases(database, this.name),
    }));
    const list = await this.#lister();
    const listed = cases.flatMap((entry, at) => list(entry, rows[at] as CaseRow)?.row ?? []);
    return this.#options.blind ? listed.map(blindRow) : listed;
  }

  /** Gives a function that adds the annotator's part to a case, unless the case is not in this review. */
  async #lister(): Promise<(entry: StoredCase, row: CaseRow) => Listed | undefined> {
    const { annotator, blind, ids } = this.#options;
    const subjects = (await storedSubjects(this.#store)).filter(({ analysis }) => analysis === this.name);
    const byId = new Map(subjects.map((subject) => [subject.id, subject]));
    const lapsedOn = groupBy(await loadLapsed(this.#store, this.name), ({ replacedBy }) => replacedBy);
    return (entry, row) => {
      const [subject, stored] = [byId.get(row.id), blind ? withoutDecisions(entry) : entry];
      // Labels are about an anchor, so without one there is nothing to label blind.
      if (!subject || (ids ? !ids.includes(row.id) : blind && !anchorInQuestion(stored))) return undefined;
      const label = this.#labels.on(subject).find((other) => other.annotator === annotator) ?? null;
      const lapsed = (lapsedOn.get(row.id) ?? []).flatMap(({ label }) =>
        label.annotator === annotator || !blind ? label : [],
      );
      const progress = progressOf(label);
      const isDue = Boolean(blind || ids || label || entry.result.review) || isFinding(entry.result);
      const reviewed = progress === "ruled" || progress === "labelled";
      return {
        row: { ...row, reviewed, review: { progress, isDue, hasLapsed: lapsed.length > 0 } },
        stored,
        subject,
        label,
        lapsed,
      };
    };
  }

  async #open(id: string): Promise<{ view: CaseView; subject: Subject }> {
    const { annotator, blind } = this.#options;
    const found = await this.#store.recall(`review ${id}`, async (database) => {
      const [[entry], [row]] = [
        await loadCases(database, this.name, [id]),
        await loadRows(database, this.name, undefined, id),
      ];
      const analysis = await findAnalysis(database, this.name);
      return entry && row && { row, analysis, judged: await (await judgedCaseLoader(database, analysis))(entry) };
    });
    const listed = found && (await this.#lister())(found.judged.stored, found.row);
    if (!found || !listed) throw new SageError(`there is no case "${id}" in this review`);
    const { row, stored, subject, label, lapsed } = listed;
    const abridge = (text: string): string => abridged(text, MAX_OUTPUT);
    const whole = await caseView(row, { ...found.judged, stored }, await this.#reopen(stored, found.analysis), {
      abridge,
      withRead: true,
    });
    const own = { label, lapsed, log: subject.log?.hash, steps: this.#labels.steps(subject, annotator) };
    return { view: { ...(blind ? blindView(whole) : whole), ...own }, subject };
  }

  /** A case gets several decisions in a row, and its log is replayed once for them all. */
  async #reopen(stored: StoredCase, analysis: Analysis): Promise<Reopened> {
    const [key, last] = [JSON.stringify(stored.definition), this.#lastRun];
    if (last?.key === key && last.stamps.every(([path, stamp]) => stampOf(path) === stamp)) return last.reopened;
    const runs = reopenAll([stored], analysis);
    const reopened: Reopened = (await runs.next()).value;
    await runs.return(undefined);
    const opened = "run" in reopened ? reopened.run.opened : undefined;
    this.#lastRun = opened && { key, reopened, stamps: [...opened].map((path) => [path, stampOf(path)]) };
    return reopened;
  }
}

/** Another annotator's ruling or corrected anchor must not show through in what a blind one is asked. */
function withoutDecisions(stored: StoredCase): StoredCase {
  const { result, undecided, definition } = stored;
  const uncorrected =
    definition?.anchor ?? (result.review?.anchor?.basis === "person" ? null : anchorInQuestion(stored));
  return { ...stored, result: undecided ?? { ...result, review: null, anchor: uncorrected } };
}
