import { mkdirSync, readdirSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import pMap from "p-map";
import { currentStore } from "../../localize/current.ts";
import { type Analysis, findAnalysis } from "../../store/analyses.ts";
import { loadCases, type StoredCase } from "../../store/results.ts";
import type { Store } from "../../store/store.ts";
import { maskDeep, maskText } from "../masking.ts";
import type { StudyOptions } from "../report.ts";
import { caseView, reopenAll } from "./case-view.ts";
import { caseScript, pack, pageDocument } from "./document.ts";
import { type JudgedCase, judgedCaseLoader, loadRows } from "./judged-case.ts";
import { masked } from "./masked-case.ts";
import { openInBrowser } from "./open.ts";
import { overviewOf } from "./overview.ts";
import { abridged } from "./turn-views.ts";
import type { CaseRow, CaseView, Overview } from "./view.ts";

export interface HtmlReportOptions extends StudyOptions {
  store?: string;
  out: string;
  open?: boolean;
  /** With more bytes of packed cases than this, they go to a folder beside the page. */
  maxBytes?: number;
  onProgress?(done: number, expected: number): void;
  /** This is called when a log is gone, or when the report is too large to be one file. */
  onWarning?(message: string): void;
}

/** Mail adds a third to a file's size, and most services stop at 25 MB. */
const MAX_BYTES = 16_000_000;
const MAX_OUTPUT = 6000;
/** The store is opened once for this many cases, and is free for other commands while their logs are read. */
const BATCH = 100;
const CASE_FILE = /^\d+\.js$/;

/** Writes the report, and gives the path of the page to open. */
export async function writeHtmlReport(options: HtmlReportOptions): Promise<string> {
  const { out, unmasked, maxBytes = MAX_BYTES, onWarning } = options;
  const store = await currentStore(options.store);
  const mask = unmasked ? (text: string): string => text : maskText;
  const { analysis, rows, cases } = await store.read(async (database) => {
    const analysis = await findAnalysis(database, options.analysis);
    return {
      analysis,
      rows: await loadRows(database, analysis.name, mask),
      cases: await loadCases(database, analysis.name),
    };
  });
  const figures = await overviewOf(store, rows, { ...options, analysis: analysis.name });
  const folder = `${out.replace(/\.html?$/i, "")}.cases`;
  mkdirSync(dirname(out), { recursive: true });
  removeCaseFiles(folder);

  const held: string[] = [];
  const unshown: CaseView[] = [];
  let [bytes, written] = [0, 0];
  for await (const view of caseViews(store, analysis, cases, rows, mask)) {
    options.signal?.throwIfAborted();
    if (view.unavailable && view.row.turns !== null) unshown.push(view);
    const packed = pack(unmasked ? view : masked(view));
    held.push(packed);
    bytes += packed.length;
    if (bytes > maxBytes) {
      mkdirSync(folder, { recursive: true });
      for (const text of held.splice(0)) writeFileSync(join(folder, `${written}.js`), caseScript(written++, text));
    }
    options.onProgress?.(written + held.length, cases.length);
  }

  const overview: Overview = {
    ...figures,
    source: written > 0 ? { from: "folder", folder: basename(folder) } : { from: "inline" },
  };
  writeFileSync(out, pageDocument(unmasked ? overview : maskDeep(overview), held));
  if (unshown[0])
    onWarning?.(
      `${unshown.length} of ${cases.length} cases show only their stored story. The first, ${unshown[0].row.id}: ${unshown[0].unavailable}`,
    );
  if (written > 0) onWarning?.(`the cases are too large for one file, and are in ${folder}; keep it beside ${out}`);
  if (options.open) await openInBrowser(pathToFileURL(resolve(out)).href, onWarning);
  return out;
}

async function* caseViews(
  store: Store,
  analysis: Analysis,
  cases: readonly StoredCase[],
  rows: readonly CaseRow[],
  mask: (text: string) => string,
): AsyncGenerator<CaseView> {
  const abridge = (text: string): string => abridged(mask(text), MAX_OUTPUT);
  for (let from = 0; from < cases.length; from += BATCH) {
    const batch = cases.slice(from, from + BATCH);
    const judged = await store.read(async (database) =>
      pMap(batch, await judgedCaseLoader(database, analysis), { concurrency: 1 }),
    );
    let at = 0;
    for await (const reopened of reopenAll(batch, analysis))
      yield caseView(rows[from + at] as CaseRow, judged[at++] as JudgedCase, reopened, { abridge, withRead: false });
  }
}

/** An earlier report's cases must not linger: they may be unmasked. Files that sage did not write stay. */
function removeCaseFiles(folder: string): void {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  for (const name of readdirSync(folder)) if (CASE_FILE.test(name)) rmSync(join(folder, name));
  if (readdirSync(folder).length === 0) rmdirSync(folder);
}
