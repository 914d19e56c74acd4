import { resolve } from "node:path";
import { groupBy } from "../io/group-by.ts";
import type { RunHeading } from "../runs/read.ts";
import { type Label, labelsOf } from "../store/labels.ts";
import type { Store } from "../store/store.ts";
import type { OracleEvidence } from "./oracle/evidence.ts";
import type { Review } from "./review.ts";
import { oracleEvidenceFor } from "./stored-evidence.ts";

/** What the journal holds about one run: the oracle's results, and people's decisions. */
export interface JournalFacts {
  oracle: OracleEvidence | null;
  review: Review | null;
}

/** Gives a function that adds the journal's facts to a run. It uses the decisions that stand now. */
export function journalFacts(store: Store): <R extends RunHeading>(run: R) => Promise<R & JournalFacts> {
  const labels = labelsOf(store.journal);
  // Blind labels are kept out, since sage is measured against them.
  const isDecision = ({ kind, blind }: Label): boolean => kind === "person" && !blind;
  // A label that does not know its log's content is listed under the path that its id would stand for.
  const byLog = groupBy(labels.all().filter(isDecision), ({ id, fields }) => fields?.logHash ?? resolve(id));
  return async (run) => {
    const { id, place, log } = run.case;
    // A log that no case names has its path for an id. That changes with how the path is typed, and its content does not.
    const elsewhere = place === log ? [resolve(id), run.logHash].flatMap((key) => byLog.get(key) ?? []) : [];
    const own = labels
      .forSharedId(id)
      .filter((label) => isDecision(label) && (label.fields?.logHash || label.id === id));
    const decisions = [...elsewhere, ...own].filter((label) => isOfSameRun(label, run));
    return { ...run, oracle: await oracleEvidenceFor(run, store), review: reviewOf(decisions, run) };
  };
}

function isOfSameRun({ fields }: Label, { trace, logHash }: RunHeading): boolean {
  return !fields?.logHash || (fields.logHash === logHash && (fields.logRun ?? trace.run) === trace.run);
}

/** The latest ruling and the latest anchor stand. */
function reviewOf(decisions: readonly Label[], { case: entry }: RunHeading): Review | null {
  const ruled = decisions.findLast(({ ruling }) => ruling);
  // Ruling on a proposal keeps a copy of it, which must displace neither a correction nor the case's own anchor.
  const isGiven = entry.anchor && !entry.anchor.proposed;
  const anchored =
    decisions.findLast(({ anchor }) => anchor?.basis === "person") ??
    (isGiven ? undefined : decisions.findLast(({ anchor }) => anchor));
  const latest = ruled ?? anchored;
  return latest
    ? { annotator: latest.annotator, ruling: ruled?.ruling ?? null, anchor: anchored?.anchor ?? null }
    : null;
}
