import { patchOf } from "../cases/patch.ts";
import { contentKey, sha256 } from "../io/hash.ts";
import type { RunHeading } from "../runs/read.ts";
import { memoByKey } from "../sandbox/builds.ts";
import type { Store } from "../store/store.ts";
import type { OracleEvidence } from "./oracle/evidence.ts";
import type { ExecutedWrite } from "./oracle/snapshots.ts";
import { oracleOf, sourceOf, type TaskSource } from "./oracle/source.ts";

export const EVIDENCE_KIND = "oracle-evidence";
export const EXECUTION_KIND = "oracle-write";

const identities = new WeakMap<Store, ReturnType<typeof memoByKey<string>>>();

/** Finds what `sage confirm` has recorded for a run. A changed patch, test or base has no record. */
export async function oracleEvidenceFor(run: RunHeading, store: Store): Promise<OracleEvidence | null> {
  const source = sourceOf(run.case);
  if (!source || store.journal.entries(EVIDENCE_KIND).length === 0) return null;
  // A case with an unreadable input has no evidence. `sage confirm` is the command that reports the fault.
  const key = await patchOf(run.case)
    .then((patch) => evidenceKey(store, source, patch ?? run))
    .catch(() => undefined);
  const evidence = key && store.journal.get<OracleEvidence>(EVIDENCE_KIND, key);
  if (!key || !evidence) return null;
  const isSilent = evidence.outcome === "silent-failure";
  const execution = isSilent ? store.journal.get<ExecutedWrite>(EXECUTION_KIND, executionKey(key, run)) : undefined;
  return { ...evidence, execution: execution ?? null };
}

/** Gives the key of a patch, or of a run that has none, on a task. It holds no path, so a study can be moved. */
export async function evidenceKey(store: Store, source: TaskSource, change: string | RunHeading): Promise<string> {
  const memo = identities.get(store) ?? memoByKey<string>();
  identities.set(store, memo);
  const identity = memo(contentKey(source), async () => (await oracleOf(source)).identity(source));
  return contentKey([await identity, typeof change === "string" ? sha256(change) : [change.logHash, change.trace.run]]);
}

export function executionKey(evidence: string, { logHash, trace }: RunHeading): string {
  return contentKey([evidence, logHash, trace.run]);
}
