import { journalFacts } from "../confirm/journal-facts.ts";
import { describeError, SageError } from "../io/errors.ts";
import { contentKey } from "../io/hash.ts";
import { VERSION } from "../io/package.ts";
import { anchorInQuestion, caseView, type Reopened, reopen } from "../report/html/case-view.ts";
import { type JudgedCase, judgedCaseLoader, loadRows, logHashOf } from "../report/html/judged-case.ts";
import { overviewOf } from "../report/html/overview.ts";
import { abridged } from "../report/html/turn-views.ts";
import type { CaseRow, CaseView, Overview } from "../report/html/view.ts";
import { withoutAnswers } from "../report/html/withholding.ts";
import { type Analysis, findAnalysis } from "../store/analyses.ts";
import { type Label, type Labels, labelsOf } from "../store/labels.ts";
import { loadCases } from "../store/results.ts";
import { Store } from "../store/store.ts";
import { annotatorSpeller, idSpeller } from "../study/spelling.ts";
import type { Decision } from "./decision.ts";
import { changeOf } from "./decision.ts";
import { recompute } from "./recompute.ts";

export interface SessionOptions {
  store?: string;
  analysis?: string;
  annotator: string;
  /** Send the browser none of sage's answers, and nobody else's labels. */
  blind?: boolean;
  /** Review only these cases. */
  ids?: readonly string[];
}

interface Opened {
  row: CaseRow;
  analysis: Analysis;
  judged: JudgedCase;
  reopened: Reopened;
}

const MAX_OUTPUT = 100_000;

/** One annotator's review of one analysis. The store is opened for each request, and held at no other time. */
export class ReviewSession {
  /** The analysis's name. */
  readonly name: string;
  /** Resolves when every decision received so far is saved. Decisions take turns, since each builds on the last. */
  settled: Promise<unknown> = Promise.resolve();
  readonly #store: Store;
  readonly #labels: Labels;
  readonly #options: SessionOptions;
  readonly #ids: ReadonlySet<string> | undefined;

  private constructor(store: Store, name: string, options: SessionOptions) {
    this.name = name;
    this.#store = store;
    this.#labels = labelsOf(store.journal);
    this.#options = options;
    this.#ids = options.ids && new Set(options.ids);
  }

  static async open(options: SessionOptions): Promise<ReviewSession> {
    if (!options.annotator.trim()) throw new SageError("decisions need a name; give --annotator NAME");
    const store = new Store(options.store);
    const { name, cases } = await store.read(async (database) => {
      const { name } = await findAnalysis(database, options.analysis);
      return { name, cases: options.ids || options.blind ? await loadCases(database, name) : [] };
    });
    const known = new Set(cases.map(({ result }) => result.id));
    const listed = options.ids?.map(idSpeller(known));
    const unknown = listed?.find((id) => !known.has(id));
    if (unknown !== undefined)
      throw new SageError(`analysis ${name} has no case "${unknown}"; correct the list, or name another --analysis`);
    // Labels are about an anchor, so without one there is nothing to label blind.
    const anchored = options.blind ? cases.filter(anchorInQuestion).map(({ result }) => result.id) : undefined;
    const ids = listed ?? anchored;
    if (ids?.length === 0) throw new SageError(`analysis ${name} has no case to review; name another --analysis`);
    const annotators = labelsOf(store.journal)
      .all()
      .map((label) => label.annotator);
    return new ReviewSession(store, name, {
      ...options,
      ids,
      annotator: annotatorSpeller(annotators)(options.annotator),
    });
  }

  async rows(): Promise<CaseRow[]> {
    const rows = await this.#store.read((database) => loadRows(database, this.name));
    return rows.filter(({ id }) => this.#ids?.has(id) ?? true).map((row) => this.#marked(row));
  }

  async overview(): Promise<Overview> {
    const { annotator, blind } = this.#options;
    const source = { from: "server", annotator } as const;
    const rows = await this.rows();
    if (blind) return withoutAnswers({ analysis: this.name, version: VERSION, source, rows, answer: null });
    return { ...(await overviewOf(this.#store, rows, { analysis: this.name, unmasked: true })), source };
  }

  async view(id: string): Promise<CaseView> {
    return this.#viewOf(await this.#open(id));
  }

  decide(id: string, decision: Decision): Promise<CaseView> {
    const saved = this.settled.then(() => this.#decide(id, decision));
    this.settled = saved.catch(() => undefined);
    return saved;
  }

  async #decide(id: string, decision: Decision): Promise<CaseView> {
    const { annotator } = this.#options;
    const opened = await this.#open(id);
    const { analysis, judged, reopened } = opened;
    const view = await this.#viewOf(opened);
    if (decision.kind !== "undo") this.#labels.amend(await this.#labelFor(decision, opened, view));
    else if (!this.#labels.undo(id, annotator)) throw new SageError("you have no decision on this case to undo");

    if ("run" in reopened) {
      const { review } = await journalFacts(this.#store)(reopened.run);
      if (contentKey(review) !== contentKey(judged.stored.result.review)) {
        await recompute(this.#store, analysis, judged, reopened.run).catch((error: unknown) => {
          throw new SageError(`the decision is saved, and sage localize will apply it, but ${describeError(error)}`);
        });
        return this.#viewOf(await this.#open(id, reopened));
      }
    }
    return { ...view, row: this.#marked(view.row), label: this.#labels.get(id, annotator) ?? null };
  }

  async #labelFor(decision: Exclude<Decision, { kind: "undo" }>, opened: Opened, view: CaseView): Promise<Label> {
    const { annotator, blind = false } = this.#options;
    const { reopened, judged } = opened;
    if (decision.kind === "anchor" && blind) throw new SageError("an anchor cannot be corrected in blind review");
    if (decision.kind === "ruling" && "unavailable" in reopened)
      throw new SageError(`a ruling needs the run: ${reopened.unavailable}`);
    const { anchor, label, row } = view;
    const logHash = "run" in reopened ? reopened.run.logHash : logHashOf(judged.stored.definition);
    // A ruling is about one proposal, so it keeps that proposal from changing under it.
    const pins =
      decision.kind === "ruling" && !blind && anchor && anchor.basis !== "given" && anchor.basis !== "person";
    return {
      id: row.id,
      annotator,
      kind: "person",
      // One decision made with the answer in sight is enough to make the whole label sighted.
      blind: blind && (!label || label.blind === true),
      fields: { ...label?.fields, logHash, logRun: judged.stored.result.run ?? undefined },
      ...(pins && {
        anchor: decision.ruling ? { basis: anchor.basis, category: anchor.category, sites: anchor.sites } : undefined,
      }),
      ...(await changeOf(decision, view)),
    };
  }

  async #open(id: string, known?: Reopened): Promise<Opened> {
    const found = await this.#store.read(async (database) => {
      const [row] = (this.#ids?.has(id) ?? true) ? await loadRows(database, this.name, undefined, id) : [];
      if (!row) throw new SageError(`there is no case "${id}" in this review`);
      const analysis = await findAnalysis(database, this.name);
      return { row, analysis, judged: await (await judgedCaseLoader(database, analysis))(id) };
    });
    return { ...found, reopened: known ?? (await reopen(found.judged, found.analysis)) };
  }

  async #viewOf({ row, judged, reopened }: Opened): Promise<CaseView> {
    const view = await caseView(this.#marked(row), judged, reopened, {
      abridge: (text) => abridged(text, MAX_OUTPUT),
      withRead: true,
    });
    const label = this.#labels.get(row.id, this.#options.annotator) ?? null;
    return { ...(this.#options.blind ? withoutAnswers(view) : view), label };
  }

  #marked(row: CaseRow): CaseRow {
    return { ...row, reviewed: this.#labels.get(row.id, this.#options.annotator) !== undefined };
  }
}
