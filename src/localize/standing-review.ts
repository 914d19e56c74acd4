import type { Review } from "../confirm/review.ts";
import type { Run } from "../runs/read.ts";
import type { Store } from "../store/store.ts";
import { type Label, labelsOf } from "../study/labels.ts";

/**
 * What people have decided about a run: the latest ruling and the latest anchor. Blind labels are kept out, since sage
 * is measured against them, and so are decisions about another run that had the same id.
 */
export function reviewFor(run: Run, store: Store): Review | null {
  const labels = labelsOf(store.journal)
    .forNamesakes(run.case.id)
    .filter((label) => label.kind === "person" && !label.blind && isAbout(label, run));
  const ruled = labels.findLast(({ ruling }) => ruling);
  // Ruling on a proposal keeps a copy of it, which must displace neither a correction nor the case's own anchor.
  const isGiven = run.case.anchor && !run.case.anchor.proposed;
  const anchored =
    labels.findLast(({ anchor }) => anchor?.basis === "person") ??
    (isGiven ? undefined : labels.findLast(({ anchor }) => anchor));
  const latest = ruled ?? anchored;
  return latest
    ? { annotator: latest.annotator, ruling: ruled?.ruling ?? null, anchor: anchored?.anchor ?? null }
    : null;
}

/** A case is renamed `ID~2` only once its result is known, so the log must tell which of the namesakes a label is about. */
function isAbout({ id, fields }: Label, { case: entry, trace, logHash }: Run): boolean {
  if (!fields?.logHash) return id === entry.id;
  return fields.logHash === logHash && (fields.logRun ?? trace.run) === trace.run;
}
