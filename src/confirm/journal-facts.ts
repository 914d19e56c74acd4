import type { RunHeading } from "../runs/read.ts";
import { subjectOf } from "../store/label-events.ts";
import { labelsOf } from "../store/labels.ts";
import type { Store } from "../store/store.ts";
import type { OracleEvidence } from "./oracle/evidence.ts";
import type { Review } from "./review.ts";
import { oracleEvidenceFor } from "./stored-evidence.ts";

/** What the journal holds about one run: the oracle's results, and people's decisions. */
export interface JournalFacts {
  oracle: OracleEvidence | null;
  review: Review | null;
}

/** Gives a function that adds to a run what the journal then holds about it. */
export function journalFacts(store: Store): <R extends RunHeading>(run: R) => Promise<R & JournalFacts> {
  return async (run) => {
    const subject = subjectOf(run.case.id, run.case, { hash: run.logHash, run: run.trace.run });
    const review = labelsOf(store.journal).reviewOf(subject, run.case);
    return { ...run, oracle: await oracleEvidenceFor(run, store), review };
  };
}
